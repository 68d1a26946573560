//! Turns a crash, a hang or a signal into a refusal, because an agent runs the call when its hook merely fails.

use std::io::{self, Write};
use std::sync::atomic::{AtomicPtr, AtomicU8, Ordering};
use std::time::{Duration, Instant};
use std::{mem, panic, ptr};

use libc::c_int;
use sayso_agents::Agent;

use crate::hook::REFUSED;

/// The signals that would otherwise end the process with some other status.
const SIGNALS: [c_int; 11] = [
    libc::SIGALRM,
    libc::SIGABRT,
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGTRAP,
    libc::SIGXFSZ,
    libc::SIGXCPU,
    libc::SIGTERM,
    libc::SIGINT,
    libc::SIGHUP,
];

const STACK_BYTES: usize = 128 << 10;

/// Where the handler runs, since the stack itself may be what ran out.
static mut STACK: [u8; STACK_BYTES] = [0; STACK_BYTES];
static ON_FAULT: AtomicU8 = AtomicU8::new(OnFault::Refuse as u8);
/// Null, or from a `&'static Agent`.
static AGENT: AtomicPtr<Agent> = AtomicPtr::new(ptr::null_mut());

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
        fail(&panic.location().map_or_else(|| "of a bug in it".into(), |place| format!("of a bug at {place}")));
    }));
    // SAFETY: zeroes are valid for these C structures, and each pointer is to a live value. Only the kernel uses
    // `STACK`, and the handler makes only calls that are safe in one.
    unsafe {
        let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_BYTES };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        // The agent may have left the timer's signal blocked.
        libc::sigprocmask(libc::SIG_SETMASK, &action.sa_mask, ptr::null_mut());
    }
    move_deadline(deadline);
}

/// Sets the agent whose form a refusal takes.
pub fn answer_to(agent: &'static Agent) {
    AGENT.store(ptr::from_ref(agent).cast_mut(), Ordering::SeqCst);
}

/// Replaces the deadline.
pub fn move_deadline(deadline: Instant) {
    // Zero would switch the timer off.
    let left = deadline.saturating_duration_since(Instant::now()).max(Duration::from_micros(1));
    let timer = libc::itimerval {
        it_value: libc::timeval { tv_sec: left.as_secs() as _, tv_usec: left.subsec_micros() as _ },
        it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 },
    };
    // SAFETY: the pointer is to a live value, and the old timer may be null.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) };
}

/// Sets how a fault ends the hook from now on.
pub fn on_fault(ending: OnFault) {
    ON_FAULT.store(ending as u8, Ordering::SeqCst);
}

/// Ends the hook at once. `cause` follows the word "because". Safe in a signal handler.
pub fn fail(cause: &str) -> ! {
    let ending = ON_FAULT.load(Ordering::SeqCst);
    if ending == OnFault::Refuse as u8 {
        let reason = format_args!(
            "Sayso refused this call: it could not be checked, because {cause}. None of it ran.\n\
             If the call is very large or intricate, split it into simpler ones, which Sayso will check. \
             Otherwise tell the user. Do not reach the same end another way."
        );
        let _ = writeln!(Unbuffered(libc::STDERR_FILENO), "{reason}");
        // SAFETY: the pointer is null, or to a value that lives for ever and is never changed.
        if let Some(agent) = unsafe { AGENT.load(Ordering::SeqCst).as_ref() } {
            let _ = agent.write_refusal(&mut Unbuffered(libc::STDOUT_FILENO), &reason);
        }
    }
    // SAFETY: it takes no pointer, and runs no destructor or exit handler.
    unsafe { libc::_exit(if ending == OnFault::Pass as u8 { 0 } else { REFUSED.into() }) }
}

/// A standard stream, without the lock and the buffer that the interrupted code may be using.
struct Unbuffered(c_int);

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the pointer and the length are those of a live slice.
        let written = unsafe { libc::write(self.0, bytes.as_ptr().cast(), bytes.len()) };
        written.try_into().map_err(|_| io::Error::last_os_error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

extern "C" fn on_signal(signal: c_int) {
    fail(match signal {
        libc::SIGALRM => "the hook ran out of time",
        libc::SIGTERM | libc::SIGINT | libc::SIGHUP => "the hook was told to stop",
        _ => "the hook crashed, or ran out of memory",
    });
}

#[cfg(test)]
mod tests {
    use std::hint::{black_box, spin_loop};
    use std::process::{Command, abort};
    use std::{env, thread};

    use super::*;

    fn overflow(depth: u64) -> u64 {
        if black_box(true) { black_box(overflow(depth + 1)) + 1 } else { depth }
    }

    /// Runs the calling test again in a process of its own, where it arms the guard and meets the fault.
    fn assert_ends(wait_ms: u64, fault: fn(), code: i32, said: &str) {
        if env::var_os("IN_GUARD_TEST").is_some() {
            arm(Agent::named("copilot").unwrap(), Instant::now() + Duration::from_millis(wait_ms));
            return fault();
        }
        let mut test = Command::new(env::current_exe().unwrap());
        let output =
            test.args(["--exact", thread::current().name().unwrap()]).env("IN_GUARD_TEST", "1").output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{stderr}");
        assert!(stderr.contains(said) && !stderr.contains("hunter2"), "{stderr}");
        let stdout = String::from_utf8_lossy(&output.stdout);
        let json = stdout.find('{').map(|at| serde_json::from_str::<serde_json::Value>(stdout.split_at(at).1).unwrap());
        let refusal = serde_json::json!({"permissionDecision": "deny", "permissionDecisionReason": stderr.trim()});
        assert_eq!(json, (code == 2).then_some(refusal));
    }

    #[test]
    fn a_panic_refuses_without_quoting_the_call() {
        assert_ends(60_000, || panic!("hunter2"), 2, "of a bug at");
    }

    #[test]
    fn an_abort_refuses() {
        assert_ends(60_000, || abort(), 2, "crashed");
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
            abort();
        };
        assert_ends(60_000, crash, 0, "");
    }
}
