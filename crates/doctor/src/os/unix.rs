//! The Unix back end.

use std::process::Command;

/// Runs a line as agents run their hooks.
pub(crate) fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}
