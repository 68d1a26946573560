//! Answers a tool call: judges it, and asks the human if need be.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use sayso_agents::Agent;
use sayso_consent::{Need, directive};
use sayso_model::{Outcome, Request, ToolCall, Verdict};
use sayso_policy::{Judgement, Surroundings};
use sayso_protocol::{Decision, Message};
use sayso_store::Call;

use super::caller::{Caller, Leave};
use super::{refusal, sessions};
use crate::asking::{self, Deadline};
use crate::guard::{self, OnFault};
use crate::{ExitCode, granting, record, setting};

/// The time for recording a call that has no wait, or whose wait is over.
const RECORDING: Duration = Duration::from_secs(3);
/// The longest that judging may take. A judgement keeps to a shorter budget, but cannot interrupt a parser or a disk.
const JUDGING: Duration = sayso_policy::TIME_BUDGET.saturating_mul(3);

/// Answers a tool call, by the deadline that goes with the user's `wait`.
pub fn answer(caller: &Caller, call: ToolCall, deadline: impl FnOnce(Duration) -> Deadline) -> Result<ExitCode> {
    // The process is about to end, and freeing many rules takes time.
    let surroundings = ManuallyDrop::new(surroundings(caller, &call.cwd)?);
    let call = caller.agent.with_its_shell(call, |name| std::env::var(name).ok());
    let deadline = deadline(surroundings.config.wait);
    let judgement = judge(caller, &call, &surroundings, deadline);
    let verdict = Verdict::of(&judgement.actions);
    if verdict == Verdict::Pass {
        return Ok(let_through(caller, &judgement, Leave::Unasked));
    }

    caller.note_arrival(&call);
    let held = caller.new_call(Request {
        tool: call.tool,
        project: surroundings.project.as_ref().map(|project| project.display().to_string()),
        branch: judgement.branch.clone(),
        command: judgement.command.clone(),
        actions: judgement.actions.clone(),
        private_texts: judgement.private_texts.clone(),
        ..record::request_from(caller.agent, &caller.session, &call.cwd)
    });
    Ok(match verdict {
        Verdict::Record => record_only(caller, &judgement, &held, deadline),
        Verdict::Deny => {
            refuse(caller, &held, deadline, refusal::forbidden, |call| record::end(call, Outcome::Forbidden, None))
        }
        _ => ask(caller, &judgement, &held, &surroundings, deadline),
    })
}

/// Judges a call, and runs the scripts that rules require of it.
fn judge(caller: &Caller, call: &ToolCall, surroundings: &Surroundings, deadline: Deadline) -> Judgement {
    let limit_judging = || guard::move_deadline(deadline.end().min(Instant::now() + JUDGING));
    limit_judging();
    let mut judgement = sayso_policy::judge(call, surroundings);
    if judgement.actions.is_empty() && judgement.conditional.is_empty() {
        return judgement;
    }
    guard::move_deadline(deadline.end());
    if may_be_covered(&judgement, caller.agent, &caller.session, deadline) {
        limit_judging();
        judgement = sayso_policy::judge_to_the_end(call, surroundings);
        guard::move_deadline(deadline.end());
    }
    judgement.run_checks(deadline.start + deadline.wait * 3 / 4);
    judgement
}

/// Puts a call to the human, and passes their answer on.
fn ask(
    caller: &Caller,
    judgement: &Judgement,
    held: &Call,
    surroundings: &Surroundings,
    deadline: Deadline,
) -> ExitCode {
    let (agent, session) = (caller.agent, caller.session.as_str());
    caller.stop_when_abandoned();
    let asked = asking::ask(held, sessions::has_denial(agent, session), caller.route(), deadline);
    if matches!(asked.decision, Decision::Denied | Decision::Dismissed) {
        sessions::mark_denial(agent, session);
    }
    let Some(opening) = refusal::Opening::of(&asked.decision) else {
        let leave = if asked.decision == Decision::Approved { Leave::Approved } else { Leave::Unasked };
        return let_through(caller, judgement, leave);
    };
    let how_to_allow = || {
        let project = surroundings.project.as_deref().unwrap_or(Path::new(&held.request.cwd));
        refusal::how_to_allow(&held.request, &directive::real(project), &directive::real(&surroundings.home))
    };
    let text = |redacted: &Request| {
        opening.text(redacted) + &(asked.decision == Decision::TimedOut).then(how_to_allow).unwrap_or_default()
    };
    refuse(caller, held, deadline, text, |call| asked.record(call))
}

/// Whether all that keeps a call from being covered is that its folders were not searched to their end. That search
/// takes time, which a call that is bound for the dialog should not spend.
fn may_be_covered(judgement: &Judgement, agent: &Agent, session: &str, deadline: Deadline) -> bool {
    let (None, Some(needs)) = (Need::of(&judgement.actions), Need::seen_in(&judgement.actions)) else { return false };
    let grants = granting::grants(&Message::ListGrants, deadline.start + deadline.wait / 10).unwrap_or_default();
    needs.iter().all(|need| grants.iter().any(|grant| grant.terms.cover(agent.id, session, *need)))
}

/// The surroundings of a session that is now in `cwd`.
pub fn surroundings(caller: &Caller, cwd: &Path) -> Result<Surroundings> {
    let (project, journal) = (caller.project(), sessions::journal(caller.agent, &caller.session));
    let own = setting::surroundings(&[cwd, project.as_deref().unwrap_or(cwd)])?;
    Ok(Surroundings { project, journal, ..own })
}

fn let_through(caller: &Caller, judgement: &Judgement, leave: Leave) -> ExitCode {
    // Ordinary work goes on when the journal cannot be written.
    let _ = judgement.remember();
    caller.let_through(leave)
}

/// Lets a call through, then records it. A rule that is only being tried stops nothing, even if the record fails.
fn record_only(caller: &Caller, judgement: &Judgement, call: &Call, deadline: Deadline) -> ExitCode {
    let code = let_through(caller, judgement, Leave::Unasked);
    guard::on_fault(OnFault::Pass);
    guard::move_deadline(Instant::now() + RECORDING.min(deadline.wait / 2));
    if let Err(why) = record::end(call, Outcome::Recorded, None) {
        let _ = writeln!(io::stderr(), "Sayso could not record this call: {why}");
    }
    code
}

/// Tells the agent why, then records the call. Both are given it redacted, which for a large call takes a while. If
/// the wait is over, this gets a little more time, which still ends well before the agent's.
fn refuse(
    caller: &Caller,
    held: &Call,
    deadline: Deadline,
    text: impl FnOnce(&Request) -> String,
    record: impl FnOnce(&Call) -> Result<()>,
) -> ExitCode {
    guard::move_deadline(deadline.end().max(Instant::now() + RECORDING.min(deadline.wait / 2)));
    let redacted = Call { request: held.request.redacted(), ..*held };
    let code = caller.refuse(&(text(&redacted.request) + &refusal::how_to_disconnect().unwrap_or_default()));
    if let Err(why) = record(&redacted) {
        let _ = writeln!(io::stderr(), "Tell the user too that Sayso could not record this: {why}");
    }
    code
}
