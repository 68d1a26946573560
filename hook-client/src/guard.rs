//! Turns a crash, a hang or a signal into a refusal, because an agent runs the call when its hook merely fails.

use std::io::Write;
use std::panic;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::time::Instant;

use sayso_agents::{AGENTS, Agent, REFUSED};

pub use crate::os::faults::move_deadline;
use crate::os::faults::{self, Unbuffered};
use crate::record;

/// The causes for [`fail`] that the back ends give.
pub const OUT_OF_TIME: &str = "the hook ran out of time";
pub const STOPPED: &str = "the hook was told to stop";
pub const CRASHED: &str = "the hook crashed, or ran out of memory";

static ON_FAULT: AtomicU8 = AtomicU8::new(OnFault::Refuse as u8);
/// A place in [`AGENTS`].
static AGENT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// How a fault ends the hook.
#[derive(Clone, Copy)]
pub enum OnFault {
    /// Refuse, and say why.
    Refuse,
    /// Refuse: the reason has been given already.
    RefuseSilently,
    /// Pass: the event is no tool call.
    Pass,
}

/// From now on the process ends through [`fail`] on a panic, on a fatal signal, and at `deadline`.
pub fn arm(agent: &'static Agent, deadline: Instant) {
    answer_to(agent);
    // A panic's message may quote the call, secrets and all.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or_else(|| "in it".into(), |place| format!("at {place}"));
        fail_on_record(&format!("of a bug {place}"));
    }));
    faults::catch();
    move_deadline(deadline);
}

/// Sets the agent whose form a refusal takes.
pub fn answer_to(agent: &'static Agent) {
    AGENT.store(AGENTS.iter().position(|known| known.id == agent.id).unwrap_or(usize::MAX), Ordering::SeqCst);
}

/// Sets how a fault ends the hook from now on.
pub fn on_fault(ending: OnFault) {
    ON_FAULT.store(ending as u8, Ordering::SeqCst);
}

/// Ends the hook at once. `cause` follows the word "because". Safe in a signal handler.
pub fn fail(cause: &str) -> ! {
    refuse(cause);
    faults::exit_at_once(if ON_FAULT.load(Ordering::SeqCst) == OnFault::Pass as u8 { 0 } else { REFUSED })
}

/// The same where the process is sound enough to record the refusal. The deadline still holds.
pub fn fail_on_record(cause: &str) -> ! {
    if let Some(Err(why)) = refuse(cause).map(|agent| record::unchecked(agent, cause)) {
        let _ = writeln!(Unbuffered::stderr(), "Tell the user too that Sayso could not record this: {why}");
    }
    fail(cause)
}

/// Tells the agent that its call is refused, if that is still to be done, and then returns the agent.
fn refuse(cause: &str) -> Option<&'static Agent> {
    let (from, to) = (OnFault::Refuse as u8, OnFault::RefuseSilently as u8);
    ON_FAULT.compare_exchange(from, to, Ordering::SeqCst, Ordering::SeqCst).ok()?;
    let reason = format_args!(
        "Sayso refused this call: it could not be checked, because {cause}. None of it ran.\n\
         If the call is very large or intricate, split it into simpler ones, which Sayso will check. \
         Otherwise tell the user. Do not reach the same end another way."
    );
    let _ = writeln!(Unbuffered::stderr(), "{reason}");
    let agent = AGENTS.get(AGENT.load(Ordering::SeqCst))?;
    let _ = agent.write_refusal(&mut Unbuffered::stdout(), &reason);
    Some(agent)
}

#[cfg(test)]
mod tests {
    use std::hint::{black_box, spin_loop};
    use std::process::Command;
    use std::time::Duration;
    use std::{env, thread};

    use sayso_protocol::Home;

    use super::*;

    fn overflow(depth: u64) -> u64 {
        if black_box(true) { black_box(overflow(depth + 1)) + 1 } else { depth }
    }

    /// Runs the calling test again in a process of its own, where it arms the guard and meets the fault.
    /// Returns whether that left a history.
    fn assert_ends(wait_ms: u64, fault: fn(), code: i32, said: &str) -> bool {
        if env::var_os("IN_GUARD_TEST").is_some() {
            arm(Agent::named("copilot").unwrap(), Instant::now() + Duration::from_millis(wait_ms));
            fault();
            return false;
        }
        let mut test = Command::new(env::current_exe().unwrap());
        let home = tempfile::tempdir().unwrap();
        test.args(["--exact", thread::current().name().unwrap()]).env("IN_GUARD_TEST", "1");
        let output = test.env(Home::VARIABLE, home.path()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{stderr}");
        assert!(stderr.contains(said) && !stderr.contains("hunter2"), "{stderr}");
        let stdout = String::from_utf8_lossy(&output.stdout);
        let json = stdout.find('{').map(|at| serde_json::from_str::<serde_json::Value>(stdout.split_at(at).1).unwrap());
        let reason = stderr.split_at(stderr.find("Sayso").unwrap_or(0)).1.trim();
        let refusal = serde_json::json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
        assert_eq!(json, (code == 2).then_some(refusal));
        Home::at(home.path().to_owned()).history().exists()
    }

    #[test]
    fn a_panic_refuses_without_quoting_the_call_and_is_recorded() {
        assert!(assert_ends(60_000, || panic!("hunter2"), 2, "of a bug at"));
    }

    #[cfg(unix)]
    #[test]
    fn an_abort_refuses() {
        assert_ends(60_000, || std::process::abort(), 2, "crashed");
    }

    #[test]
    fn running_out_of_memory_refuses() {
        assert_ends(60_000, || _ = black_box(Vec::<u8>::with_capacity(isize::MAX as usize)), 2, "out of memory");
    }

    #[test]
    fn a_stack_overflow_refuses() {
        assert_ends(60_000, || _ = overflow(0), 2, "crashed");
    }

    #[test]
    fn a_hang_refuses() {
        let hang = || {
            loop {
                spin_loop();
            }
        };
        assert_ends(20, hang, 2, "ran out of time");
    }

    #[test]
    fn a_crash_over_a_prompt_passes() {
        let crash = || {
            on_fault(OnFault::Pass);
            overflow(0);
        };
        assert_ends(60_000, crash, 0, "");
    }
}
