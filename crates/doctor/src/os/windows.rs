//! The Windows back end.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sayso_agents::Runner;
use sayso_win32::{Access, Account, powershell};

use crate::programs::on_path;

const NO_SH: &str = "runs its hooks through `sh`, which is not on the `PATH`, and would refuse every call. Add the \
                     `bin` folder of Git for Windows to the `PATH`";

/// The shell that an agent gives its hook's line to, as the last argument. An error follows the agent's name.
pub(crate) fn shell(runner: Runner, path: Option<&OsStr>) -> Result<Command, &'static str> {
    let (program, options): (_, &[&str]) = match runner {
        Runner::Sh => (on_path("sh", path).next().ok_or(NO_SH)?, &["-c"]),
        _ => (on_path("pwsh", path).next().unwrap_or_else(powershell), &["-NoProfile", "-NonInteractive", "-Command"]),
    };
    let mut shell = sayso_model::bare_command(program);
    shell.args(options);
    Ok(shell)
}

/// The file, link or folder on the way to an absolute path by which another user could change what is there.
pub(crate) fn weak_point(path: &Path) -> Option<PathBuf> {
    // This also rules out a loop of links.
    if !path.exists() {
        return Some(path.to_owned());
    }
    path.ancestors().collect::<Vec<_>>().into_iter().rev().find_map(|step| {
        let is_safe = Access::to(step).is_ok_and(|access| match step.is_dir() {
            true => !access.replacers(step.parent().is_none()).any(Account::is_stranger),
            false => !access.writers().any(Account::is_stranger),
        });
        if is_safe { weak_point(&step.with_file_name(fs::read_link(step).ok()?)) } else { Some(step.to_owned()) }
    })
}

/// Whether a file belongs to someone other than the user, an administrator and the owner of the `known` file.
pub(crate) fn is_a_strangers(file: &Path, known: &Path) -> bool {
    Access::to(file)
        .is_ok_and(|file| file.owner.is_stranger() && Access::to(known).is_ok_and(|it| it.owner != file.owner))
}
