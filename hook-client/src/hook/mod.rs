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
mod twins;

use std::time::Instant;

use anyhow::Result;
use sayso_agents::{Agent, Delivery, Event, EventKind};
use sayso_doctor::Kept;
use sayso_protocol::{Home, Message};

use self::caller::{Caller, Leave};
pub use self::options::Options;
use crate::asking::Deadline;
use crate::guard::{self, OnFault};
use crate::{ExitCode, SUCCESS, granting};

/// Answers the event on standard input.
pub fn run(options: Options) -> ExitCode {
    let start = Instant::now();
    guard::arm(options.agent, start + options.wait(EventKind::ToolCall));
    let read = input::read(options.agent, |kind| {
        if kind != EventKind::ToolCall {
            guard::on_fault(OnFault::Pass);
            guard::move_deadline(start + options.wait(kind));
        }
    });
    let may_upgrade = matches!(read, Ok((Event::Prompt { .. } | Event::SessionStart { .. }, _)));
    let answer = read.and_then(|(event, delivery)| answer(event, delivery, options, start));
    if may_upgrade {
        // The copy that works stays, and `sayso doctor` says that it is behind.
        let _ = Home::locate().map(|home| Kept::within(&home).refresh());
    }
    answer.unwrap_or_else(|fault| guard::fail_on_record(&sayso_model::visible(&fault.to_string())))
}

fn answer(event: Event, delivery: Delivery, mut options: Options, start: Instant) -> Result<ExitCode> {
    let is_guest = delivery.agent.id != options.agent.id;
    options.agent = delivery.agent;
    let deadline = |kind| Deadline { start, wait: options.wait(kind) };
    if is_guest {
        guard::answer_to(options.agent);
        guard::move_deadline(deadline(EventKind::ToolCall).end());
    }
    match event {
        Event::ToolCall { session, call } => {
            guard::on_fault(OnFault::Refuse);
            let _ = Home::locate().map(|home| sayso_doctor::mark_call(&home, options.agent));
            let deadline = |wait| Deadline { start, wait: options.cap(wait, EventKind::ToolCall) };
            call::answer(&Caller::new(delivery, session), call, deadline)
        }
        Event::Prompt { session, text, cwd } => {
            prompt::answer(&Caller::new(delivery, session), &text, cwd, deadline(EventKind::Prompt))
        }
        Event::SessionStart { session, cwd, beginning } => {
            let caller = Caller::new(delivery, session);
            // Without it, a later change of settings is merely judged more strictly.
            let _ = config_change::start(&caller, cwd.as_deref(), beginning);
            Ok(caller.brief(start::briefing(&caller, cwd)?))
        }
        Event::ConfigChange { session, cwd, source, file } => {
            config_change::answer(&Caller::new(delivery, session), cwd, &source, file)
        }
        Event::SessionEnd { session } => {
            end_session(options.agent, session, deadline(EventKind::SessionEnd)).map(|()| SUCCESS)
        }
        Event::Other => Ok(Caller::new(delivery, String::new()).let_through(Leave::Unasked)),
    }
}

fn end_session(agent: &Agent, session: String, deadline: Deadline) -> Result<()> {
    sessions::clear_denial(agent, &session);
    sessions::abandon_calls(agent, &session);
    for mut app in granting::running_apps(deadline.for_client())? {
        app.tell(&Message::SessionEnded { agent: agent.id.into(), session: session.clone() })?;
    }
    sessions::remove_stale();
    Ok(())
}
