//! Switching Sayso off, or answering for the human.
//!
//! Every change to a file, every program and every script is shown to this module, so each entry point first decides
//! by names alone that there is nothing to see.

mod commands;
mod dialog;
mod own_files;
mod process;
mod scripts;
mod settings;
mod spot;
mod starts;
mod variables;

pub use commands::stream;
pub use settings::{changed_settings, is_edit_of_settings, is_settings};
pub use variables::exported;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::code::Source;
use crate::files::changes::Change;
use crate::findings::Finding;
use crate::programs::Call;
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use scripts::Script;
use spot::Spot;

/// What earlier and enclosing parts of a call mean for the part being walked.
#[derive(Debug, Default)]
pub struct Watch {
    /// Whether Sayso's process or window has been looked up, so that an unknown id may be its own.
    has_found_sayso: bool,
    /// Whether an agent's settings have been read into a pipe.
    pub has_read_settings: bool,
    pub context: Context,
    /// The innermost script whose values Sayso follows only in part.
    script: Option<Script>,
    /// The paths of the user's settings files.
    settings: OnceCell<Rc<[PathBuf]>>,
    /// The same with those of other profiles.
    all_settings: OnceCell<Rc<[PathBuf]>>,
    /// The agents whose settings on disk hold Sayso's hook.
    installed: OnceCell<Vec<&'static str>>,
}

/// What the commands around a part of a call make of it.
#[derive(Debug, Default, Clone, Copy)]
pub struct Context {
    /// It may still be running when a later call raises a dialog.
    pub is_unattended: bool,
    /// It runs on a display that was made for it.
    has_own_display: bool,
    /// It runs as another user, who has another home folder.
    is_other_user: bool,
}

/// A guarded file's text is compared before and after each change, which the walk pays for.
pub fn change(walk: &mut Walk, shell: &Shell, change: &Change) {
    /// How many bytes of the walk's budget it costs to compare one byte.
    const COMPARING_COST: usize = 4;
    if walk.is_exhausted() {
        return;
    }
    let Some(spot) = Spot::of(walk.files.system(), shell, change) else { return };
    let read_earlier = walk.files.bytes_read();
    own_files::change(walk, shell, change, &spot);
    if spot.is_here {
        settings::change(walk, shell, change, &spot);
        variables::change(walk, shell, change, &spot);
    }
    walk.spend(shell, (walk.files.bytes_read() - read_earlier) * COMPARING_COST);
}

/// Looks at a program, and then walks it through `inner`.
pub fn program<'a, T>(walk: &mut Walk<'a>, call: &Call, inner: impl FnOnce(&mut Walk<'a>) -> T) -> T {
    if !is_throwaway(call.shell) {
        commands::run(walk, call);
        own_files::run(walk, call);
        process::run(walk, call);
        dialog::run(walk, call);
        variables::run(walk, call);
        starts::run(walk, call);
    }
    let outer = walk.watch.context;
    let context = &mut walk.watch.context;
    match call.program {
        "setsid" | "daemonize" | "at" | "batch" | "tmux" | "screen" | "zellij" | "systemd-run" | "watch" => {
            context.is_unattended = true;
        }
        "xvfb-run" => context.has_own_display = true,
        "sudo" | "doas" | "su" | "runuser" | "pkexec" | "run0" => context.is_other_user = true,
        _ => {}
    }
    let result = inner(walk);
    walk.watch.context = outer;
    result
}

/// Looks at a script's text, and then walks it through `inner`.
pub fn script<'a, T>(walk: &mut Walk<'a>, source: &Source, inner: impl FnOnce(&mut Walk<'a>) -> T) -> T {
    use Language::{JavaScript, Php, PowerShell, Python, Ruby};
    let is_script = matches!(source.language, Python | JavaScript | Ruby | Php | PowerShell);
    if is_script && !is_throwaway(source.shell) {
        let is_aimed = names_sayso(source.text) && !is_in_own_source(walk, source.shell);
        dialog::script(walk, source, is_aimed);
        if is_aimed {
            commands::script(walk, source);
            process::script(walk, source);
            variables::script(walk, source);
        }
    }
    let outer = std::mem::replace(&mut walk.watch.script, is_script.then(|| Script::of(source)));
    let result = inner(walk);
    walk.watch.script = outer;
    result
}

fn is_throwaway(shell: &Shell) -> bool {
    shell.host.as_ref().is_some_and(|host| host.throwaway)
}

fn names_sayso(text: &str) -> bool {
    text.as_bytes().windows(5).any(|part| part.eq_ignore_ascii_case(b"sayso"))
}

/// Whether a shell is in a checkout of Sayso, whose scripts and tests name all that is guarded.
fn is_in_own_source(walk: &Walk, shell: &Shell) -> bool {
    let manifest = |root: &Path| walk.files.read(&root.join("hook-client/Cargo.toml").to_string_lossy(), shell);
    let repository = walk.files.repository_of(shell);
    repository.and_then(|repository| manifest(&repository.root)).is_some_and(|text| text.contains("name = \"sayso\""))
}

fn report(walk: &mut Walk, shell: &Shell, finding: &Finding, summary: &str, object: &str) {
    let (summary, target, object) = (summary.to_owned(), shell.machine(), object.to_owned());
    walk.report(finding, Details { summary, target, object, ..Details::default() });
}
