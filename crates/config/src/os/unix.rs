//! Linux and macOS.

use std::fs::Metadata;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process_group};

#[cfg(not(target_os = "macos"))]
pub const ORGANISATION_FILE: &str = "/etc/sayso/config.toml";
#[cfg(target_os = "macos")]
pub const ORGANISATION_FILE: &str = "/Library/Application Support/Sayso/config.toml";

pub fn is_executable(file: &Metadata) -> bool {
    file.permissions().mode() & 0o111 != 0
}

/// Prepares a command for `end_with_children`.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

pub fn end_with_children(child: &Child) {
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}
