//! `sayso hook`: one event in, and a pass or a refusal out.
//!
//! Nearly every call passes, so that path opens no socket or database and starts no thread.

mod call;
mod caller;
mod config_change;
mod input;
mod options;
mod prompt;
mod refusal;
mod sessions;
mod start;

use std::time::Instant;

use anyhow::Result;
use sayso_agents::{Agent, Event, EventKind};
use sayso_doctor::Kept;
use sayso_protocol::{Home, Message};

use self::caller::Caller;
pub use self::options::Options;
use crate::asking::Deadline;
use crate::os::guard::{self, OnFault};
use crate::{ExitCode, SUCCESS, granting};

/// The exit code that every agent takes as a refusal.
pub const REFUSED: u8 = 2;

/// Answers the event on standard input.
pub fn run(options: Options) -> ExitCode {
    let start = Instant::now();
    let deadline = |kind| Deadline { start, wait: options.wait(kind) };
    guard::arm(deadline(EventKind::ToolCall).end());

    let event = input::read(options.agent, |kind| {
        if kind != EventKind::ToolCall {
            guard::on_fault(OnFault::Pass);
            guard::move_deadline(deadline(kind).end());
        }
    });
    let caller = |session| Caller { agent: options.agent, session };
    let may_upgrade = matches!(event, Ok(Event::Prompt { .. } | Event::SessionStart { .. }));
    let answer = event.and_then(|event| match event {
        Event::ToolCall { session, call } => {
            guard::on_fault(OnFault::Refuse);
            let _ = Home::locate().map(|home| sayso_doctor::mark_call(&home, options.agent));
            call::answer(&caller(session), call, |wait| Deadline {
                start,
                wait: options.cap(wait, EventKind::ToolCall),
            })
        }
        Event::Prompt { session, text, cwd } => {
            prompt::answer(&caller(session), &text, cwd, deadline(EventKind::Prompt)).map(|()| SUCCESS)
        }
        Event::SessionStart { session, cwd } => {
            let caller = caller(session);
            Ok(caller.brief(start::briefing(&caller, cwd)?))
        }
        Event::ConfigChange { session, cwd, source, file } => {
            config_change::answer(&caller(session), cwd, &source, file)
        }
        Event::SessionEnd { session } => {
            end_session(options.agent, session, deadline(EventKind::SessionEnd)).map(|()| SUCCESS)
        }
        Event::Other => Ok(SUCCESS),
    });
    if may_upgrade {
        // The copy that works stays, and `sayso doctor` says that it is behind.
        let _ = Home::locate().map(|home| Kept::within(&home).refresh());
    }
    answer.unwrap_or_else(|fault| guard::fail(&sayso_model::visible(&fault.to_string())))
}

fn end_session(agent: &Agent, session: String, deadline: Deadline) -> Result<()> {
    sessions::clear_denial(agent, &session);
    for mut app in granting::running_apps(deadline.for_client())? {
        app.tell(&Message::SessionEnded { agent: agent.id.into(), session: session.clone() })?;
    }
    sessions::remove_stale();
    Ok(())
}
