//! Hands signals, the timer's among them, to the guard.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use libc::c_int;

use crate::guard::{CRASHED, OUT_OF_TIME, STOPPED, fail};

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

/// From now on a fatal signal ends the process through [`fail`].
pub fn catch() {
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

pub fn exit_at_once(code: u8) -> ! {
    // SAFETY: it takes no pointer, and runs no destructor or exit handler.
    unsafe { libc::_exit(code.into()) }
}

/// A standard stream, without the lock and the buffer that the interrupted code may be using.
pub struct Unbuffered(c_int);

impl Unbuffered {
    pub fn stdout() -> Self {
        Self(libc::STDOUT_FILENO)
    }

    pub fn stderr() -> Self {
        Self(libc::STDERR_FILENO)
    }
}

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
    match signal {
        // The write then fails, as on a full disk. Ignoring the signal would have the hook's children ignore it too.
        libc::SIGXFSZ => {}
        libc::SIGALRM => fail(OUT_OF_TIME),
        libc::SIGTERM | libc::SIGINT | libc::SIGHUP => fail(STOPPED),
        _ => fail(CRASHED),
    }
}
