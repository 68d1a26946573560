//! The process's entry point.
#![allow(unsafe_code, reason = "the entry point has to keep its name")]

use std::ffi::c_int;
use std::io::{self, Write};
use std::thread;

use sayso_agents::REFUSED;

/// As on Unix, for which the limits on nesting are set. Windows gives the first thread an eighth of it.
const STACK_BYTES: usize = 8 << 20;

#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, expect(dead_code, reason = "the test harness has its own"))]
extern "C" fn main() -> c_int {
    // An agent waits until its hook's pipes close, and a script may leave a helper running.
    sayso_win32::keep_streams_from_children();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(crate::run);
    let code = worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(REFUSED);
    let _ = io::stdout().flush();
    code.into()
}
