//! Notices that the agent, or the other end of a pipeline, has gone.

use std::time::Duration;

/// Waits, and says whether whoever was reading standard output has closed it.
pub fn loses_reader_within(time: Duration) -> bool {
    // An error and a hang-up are reported without being asked for.
    let mut output = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
    // SAFETY: the pointer is to one live value.
    unsafe { libc::poll(&raw mut output, 1, time.as_millis().try_into().unwrap_or(libc::c_int::MAX)) > 0 }
}
