//! `sayso hook`: one event in, and a pass or a refusal out.
//!
//! Nearly every call passes, so that path opens no socket or database and starts no thread.

mod input;
mod options;
mod prompt;
mod refusal;
mod sessions;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_agents::{Agent, Event, EventKind};
use sayso_consent::{Need, directive};
use sayso_model::{Outcome, Request, ToolCall, Verdict};
use sayso_policy::{Judgement, Surroundings};
use sayso_protocol::{Decision, Message};

pub use self::options::Options;
use crate::asking::{self, Deadline};
use crate::os::guard::{self, OnFault};
use crate::{ExitCode, SUCCESS};
use crate::{granting, record};

/// The exit code that every agent takes as a refusal.
pub const REFUSED: u8 = 2;

/// The longest that recording a refusal may take.
const RECORDING: Duration = Duration::from_secs(3);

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
    let answer = event.and_then(|event| match event {
        Event::ToolCall { session, call } => answer(options.agent, session, call, deadline(EventKind::ToolCall)),
        Event::Prompt { session, text, cwd } => {
            prompt::answer(options.agent, session, &text, cwd, deadline(EventKind::Prompt)).map(|()| SUCCESS)
        }
        Event::SessionEnd { session } => {
            end_session(options.agent, session, deadline(EventKind::SessionEnd)).map(|()| SUCCESS)
        }
        Event::Other => Ok(SUCCESS),
    });
    answer.unwrap_or_else(|fault| guard::fail(&sayso_model::visible(&fault.to_string())))
}

fn answer(agent: &Agent, session: String, call: ToolCall, deadline: Deadline) -> Result<ExitCode> {
    guard::on_fault(OnFault::Refuse);
    let surroundings = surroundings(agent, &session)?;
    let mut judgement = sayso_policy::judge(&call, &surroundings);
    if may_be_covered(&judgement, agent, &session, deadline) {
        judgement = sayso_policy::judge_to_the_end(&call, &surroundings);
    }
    let verdict = Verdict::of(&judgement.actions);
    if verdict == Verdict::Pass {
        return Ok(let_through(&judgement));
    }

    let held = record::new_call(Request {
        agent: agent.id.into(),
        agent_name: agent.name.into(),
        session: session.clone(),
        tool: call.tool,
        cwd: call.cwd.display().to_string(),
        project: surroundings.project.as_ref().map(|project| project.display().to_string()),
        branch: judgement.branch.clone(),
        command: judgement.command.clone(),
        actions: judgement.actions.clone(),
        private_texts: judgement.private_texts.clone(),
        host: None,
        demo: false,
    });
    if verdict == Verdict::Deny {
        let text = || refusal::forbidden(&held.request);
        return Ok(refuse(text, deadline, || record::end(&held, Outcome::Forbidden, None)));
    }
    let asked = asking::ask(&held, sessions::has_denial(agent, &session), deadline);
    if matches!(asked.decision, Decision::Denied | Decision::Dismissed) {
        sessions::mark_denial(agent, &session);
    }
    if let Some(opening) = refusal::Opening::of(&asked.decision) {
        let text = || {
            let [project, home] = [surroundings.project.as_ref().unwrap_or(&call.cwd), &surroundings.home]
                .map(|path| directive::real(path));
            let advice =
                (asked.decision == Decision::TimedOut).then(|| refusal::how_to_allow(&held.request, &project, &home));
            opening.text(&held.request) + &advice.unwrap_or_default()
        };
        return Ok(refuse(text, deadline, || asked.record(&held)));
    }
    let code = let_through(&judgement);
    // A grant leaves the agent's own permissions as they are.
    if let Some(approval) = agent.approval.filter(|_| asked.decision == Decision::Approved) {
        // Without it the agent merely asks once more.
        let _ = writeln!(io::stdout(), "{approval}");
    }
    Ok(code)
}

/// Whether all that keeps a call from being covered is that its folders were not searched to their end. That search
/// takes time, which a call that is bound for the dialog should not spend.
fn may_be_covered(judgement: &Judgement, agent: &Agent, session: &str, deadline: Deadline) -> bool {
    let (None, Some(needs)) = (Need::of(&judgement.actions), Need::seen_in(&judgement.actions)) else { return false };
    let grants = granting::grants(&Message::ListGrants, deadline.start + deadline.wait / 10).unwrap_or_default();
    needs.iter().all(|need| grants.iter().any(|grant| grant.terms.cover(agent.id, session, *need)))
}

fn end_session(agent: &Agent, session: String, deadline: Deadline) -> Result<()> {
    sessions::clear_denial(agent, &session);
    if let Some(mut app) = granting::running_app(deadline.for_client())? {
        app.tell(&Message::SessionEnded { agent: agent.id.into(), session })?;
    }
    sessions::remove_stale();
    Ok(())
}

/// The folder that the agent was started in, where it says so.
fn project(agent: &Agent) -> Option<PathBuf> {
    agent.project_variable.and_then(env::var_os).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn surroundings(agent: &Agent, session: &str) -> Result<Surroundings> {
    Ok(Surroundings { project: project(agent), journal: sessions::journal(agent, session), ..own_surroundings()? })
}

/// The surroundings of this process, outside any agent's session.
pub fn own_surroundings() -> Result<Surroundings> {
    let variables = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let home = env::home_dir().context("the home folder is unknown, as `HOME` is not set")?;
    Ok(Surroundings { home, variables: variables.collect(), project: None, journal: None })
}

fn let_through(judgement: &Judgement) -> ExitCode {
    // Ordinary work goes on when the journal cannot be written.
    let _ = judgement.remember();
    SUCCESS
}

/// Tells the agent why, then records the call. The wait is over, so this gets a short deadline of its own, which
/// still falls well before the agent's.
fn refuse(text: impl FnOnce() -> String, deadline: Deadline, record: impl FnOnce() -> Result<()>) -> ExitCode {
    guard::move_deadline(Instant::now() + RECORDING.min(deadline.wait / 2));
    let _ = writeln!(io::stderr(), "{}", text());
    guard::on_fault(OnFault::RefuseSilently);
    if let Err(why) = record() {
        let _ = writeln!(io::stderr(), "Tell the user too that Sayso could not record this: {why}");
    }
    REFUSED
}
