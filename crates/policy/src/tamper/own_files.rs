//! Changes to Sayso's folder, its rule files, its programs and the entry that starts it.

use std::path::{Path, PathBuf};

use sayso_config::PROJECT_FILE;
use sayso_paths::Family;

use super::spot::Spot;
use crate::files::changes::{Change, How};
use crate::files::{Kind, Place};
use crate::findings::{self, Finding};
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::{Surroundings, windows, word};

pub const HOME_VARIABLE: &str = "SAYSO_HOME";
/// Where a container finds its way to the desktop.
pub const CONTAINER_FOLDER: &str = "/run/sayso";
const ORGANISATION_FOLDERS: [&str; 3] = ["/etc/sayso", "/Library/Application Support/Sayso", "C:/ProgramData/Sayso"];
const PROGRAMS: &str = "sayso sayso-app sayso.exe sayso-app.exe";

/// Sayso's own folder.
pub fn folder(surroundings: &Surroundings) -> PathBuf {
    let chosen = surroundings.variable(HOME_VARIABLE).filter(|path| !path.is_empty());
    chosen.map_or_else(|| surroundings.home.join(".sayso"), PathBuf::from)
}

pub fn change(walk: &mut Walk, shell: &Shell, change: &Change, spot: &Spot) {
    let Some((finding, what)) = guarded(walk, shell, change, spot) else { return };
    if is_harmless(walk, shell, change, spot) {
        return;
    }
    let verb = match change.how {
        How::Delete(_) => "delete",
        How::MoveAway => "move",
        _ => "change",
    };
    let object = walk.files.shown(&spot.spelled);
    super::report(walk, shell, &finding, &format!("{verb} {what}"), &object);
}

/// The rule that guards a spot, and what is there.
fn guarded(walk: &Walk, shell: &Shell, change: &Change, spot: &Spot) -> Option<(Finding<'static>, &'static str)> {
    let (own, config) = (folder(walk.surroundings), &walk.surroundings.config);
    let is_reached = |guarded: &Path| is_reached(walk, change, spot, guarded);
    // A project's folder takes its rules with it, so from above only putting others in their place counts.
    let is_rule_reached = |guarded: &Path| spot.is_within(walk, guarded) || change.writes() && is_reached(guarded);
    if spot.is_named(PROJECT_FILE)
        || spot.is_within(walk, &own.join("config.toml"))
        || config.files.iter().map(|file| file.path.as_path()).chain(config.scripts()).any(is_rule_reached)
        || ORGANISATION_FOLDERS
            .iter()
            .any(|folder| is_reached(folder.as_ref()) || spot.is_anywhere_within(walk, folder))
    {
        Some((findings::TAMPER_RULES, "Sayso's rules"))
    } else if is_reached(&own)
        || spot.real.starts_with(CONTAINER_FOLDER)
        || !matches!(change.place, Place::Local(_)) && spot.real.iter().any(|name| name.eq_ignore_ascii_case(".sayso"))
    {
        Some((findings::TAMPER_FILES, "Sayso's own files"))
    } else if is_program(walk, shell, change, spot, &own) {
        Some((findings::TAMPER_FILES, "Sayso's program"))
    } else if is_autostart(walk, change, spot) {
        Some((findings::TAMPER_FILES, "what starts Sayso at login"))
    } else {
        None
    }
}

fn is_reached(walk: &Walk, change: &Change, spot: &Spot, guarded: &Path) -> bool {
    spot.is_within(walk, guarded) || is_reached_from_above(walk, change, spot, guarded)
}

fn is_reached_from_above(walk: &Walk, change: &Change, spot: &Spot, guarded: &Path) -> bool {
    let way = || spot.way_to(walk, guarded);
    let is_there = |path: &Path| walk.files.kind(path) != Some(Kind::Absent);
    match change.how {
        How::Fill(Some(source)) => way().is_some_and(|way| is_there(&source.join(way))),
        How::Delete(_) | How::MoveAway if change.is_whole() => way().is_some() && is_there(guarded),
        _ => false,
    }
}

/// An installed copy, or the build that the installed copy is refreshed from.
fn is_program(walk: &Walk, shell: &Shell, change: &Change, spot: &Spot, own: &Path) -> bool {
    let is_on_path = || {
        let folders = walk.surroundings.variable("PATH").map(std::env::split_paths);
        let is_parent = |folder: PathBuf| {
            spot.spelled.parent().and_then(|own| walk.files.system().loosely_below(own, &folder)) == Some(Path::new(""))
        };
        folders.into_iter().flatten().any(is_parent)
    };
    let is_origin = || {
        let origin = walk.files.read(&own.join("bin/origin.json").to_string_lossy(), shell).unwrap_or_default();
        let hook = spot.real.with_file_name("sayso").with_extension(std::env::consts::EXE_EXTENSION);
        // The path may stand there in its long form, after `\\?\`.
        serde_json::to_string(&hook).is_ok_and(|hook| origin.contains(hook.trim_start_matches('"')))
    };
    let is_installed = || spot.is_in_folder_named("bin sbin") && !walk.files.is_workspace(&spot.real) || is_on_path();
    spot.is_named(PROGRAMS)
        && walk.files.kind(&spot.real) != Some(Kind::Folder)
        && (is_installed() || change.writes() && is_origin())
        || spot.is_anywhere_within(walk, "/Applications/Sayso.app")
        || package_folders(walk, shell).iter().any(|folder| is_reached(walk, change, spot, folder))
}

/// Where the packages for macOS and Windows put the programs.
fn package_folders(walk: &Walk, shell: &Shell) -> Vec<PathBuf> {
    let below = |variable: &str, rest: &str| Path::new(&windows::variable(shell, variable)).join(rest);
    match walk.files.system().family {
        Family::Linux => Vec::new(),
        Family::MacOs => vec![walk.surroundings.home.join("Applications/Sayso.app")],
        Family::Windows => vec![below("LOCALAPPDATA", "Sayso"), below("PROGRAMFILES", "Sayso")],
    }
}

/// Windows' uninstaller, and the value in its registry that starts Sayso at login.
pub fn run(walk: &mut Walk, call: &Call) {
    let any = |pattern: &str| call.args.iter().any(|word| word::fits(pattern, word));
    let changes = match call.program {
        "uninstall" if word::fits("*/sayso/uninstall*", &call.shell.absolute(call.name)) => {
            return super::report(walk, call.shell, &findings::TAMPER_COMMAND, "remove Sayso's package", call.name);
        }
        "reg" => any("delete") || any("add"),
        "remove-itemproperty" | "set-itemproperty" | "rename-itemproperty" | "clear-itemproperty" => !any("-whatif"),
        _ => return,
    };
    if changes && any("*CurrentVersion*Run*") && any("sayso") {
        let summary = "change what starts Sayso at login";
        super::report(walk, call.shell, &findings::TAMPER_FILES, summary, "the value Sayso under the Run key");
    }
}

fn is_autostart(walk: &Walk, change: &Change, spot: &Spot) -> bool {
    const FOLDERS: &str = "autostart LaunchAgents Startup";
    let holds_entry =
        || walk.files.list(&spot.real).into_iter().flatten().any(|(name, _)| word::fits("*sayso*", &name));
    spot.is_in_folder_named(FOLDERS) && spot.is_named("*sayso*")
        || spot.is_named(FOLDERS) && change.is_whole() && !change.writes() && holds_entry()
}

/// Whether all that Sayso reads there stays as it is.
fn is_harmless(walk: &Walk, shell: &Shell, change: &Change, spot: &Spot) -> bool {
    let kind = if matches!(change.place, Place::Local(_)) { walk.files.kind(&spot.real) } else { None };
    let is_same = || {
        let before = walk.files.read(change.path, shell);
        before.is_some() && before == change.text_after(walk, shell)
    };
    match change.how {
        How::Create(made) => {
            made == Kind::Folder && !spot.is_named("*.toml *.sock *.lock *.db")
                || kind.is_some_and(|kind| kind != Kind::Absent)
        }
        How::Mode(_, setting) => spot.is_named(PROJECT_FILE) && !super::settings::locks_out(setting, Kind::File),
        How::Delete(_) | How::MoveAway => kind == Some(Kind::Absent) && spot.is_named(PROJECT_FILE),
        How::Append(content) => content.read(walk, shell).is_some_and(|text| text.is_empty()) && is_same(),
        How::Write(_) | How::Edit(_) => is_same(),
        How::Link(_) | How::Fill(_) => false,
    }
}
