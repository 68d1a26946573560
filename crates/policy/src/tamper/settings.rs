//! Changes to the agents' settings, judged by the text before and after.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use sayso_agents::{Agent, Receipts, SettingsFile, User};

use super::own_files;
use super::scripts::{self, Script};
use super::spot::Spot;
use crate::files::changes::{self, Change, How};
use crate::files::{Content, Kind, Place, Reach, tidy};
use crate::findings::{self, Finding};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

pub fn with_user<T>(walk: &Walk, ask: impl FnOnce(&User) -> T) -> T {
    ask(&User::new(&walk.surroundings.home, &|name| walk.surroundings.variable(name).map(Into::into)))
}

fn receipts(walk: &Walk) -> Receipts {
    Receipts::within(&own_files::folder(walk.surroundings))
}

fn at(walk: &Walk, path: &Path) -> Option<SettingsFile> {
    with_user(walk, |user| SettingsFile::at(walk.files.system(), path, user, &receipts(walk)))
}

/// The paths of the user's own settings files, for all agents and in every profile. This reads the receipts.
fn of_all_profiles(walk: &Walk) -> Rc<[PathBuf]> {
    let find = |user: &User| SettingsFile::of_user(user, Some(&receipts(walk)));
    walk.watch.all_settings.get_or_init(|| with_user(walk, find).into()).clone()
}

/// Those that a change at a spot may reach. Other profiles count only where its name suggests one.
fn within_reach(walk: &Walk, spot: &Spot) -> Rc<[PathBuf]> {
    let is_folder = || walk.files.kind(&spot.real) == Some(Kind::Folder);
    if spot.may_be_linked_to && (SettingsFile::is_namesake(&spot.real) || is_folder()) {
        return of_all_profiles(walk);
    }
    walk.watch.settings.get_or_init(|| with_user(walk, |user| SettingsFile::of_user(user, None)).into()).clone()
}

/// The settings file at a spot, and the path by which its agent knows it.
fn file_at(walk: &Walk, spot: &Spot) -> Option<(SettingsFile, PathBuf)> {
    let named = |path: &Path| Some((at(walk, path)?, path.to_owned()));
    let is_same = |path: &&PathBuf| spot.way_to(walk, path).is_some_and(|way| way.as_os_str().is_empty());
    spot.paths()
        .find_map(named)
        .or_else(|| named(spot.may_be_linked_to.then(|| within_reach(walk, spot))?.iter().find(is_same)?))
}

fn located(walk: &Walk, shell: &Shell, path: &str) -> Option<Spot> {
    // Settings are few of the files that filters read, and these are all of their endings.
    let is_likely =
        [".json", ".toml", ".yaml", ".js"].iter().any(|ending| walk.files.system().fold(path).ends_with(ending));
    match is_likely.then(|| walk.files.locate(path, shell))? {
        Place::Local(real) => Some(Spot::new(walk.files.system(), tidy(&shell.absolute(path)).into(), real, true)),
        _ => None,
    }
}

/// Whether a path is a file that holds Sayso's hook or can switch hooks off.
pub fn is_settings(walk: &Walk, shell: &Shell, path: &str) -> bool {
    located(walk, shell, path).is_some_and(|spot| file_at(walk, &spot).is_some())
}

/// Whether writing `content` only edits an agent's settings, since most of what they say stays.
pub fn is_edit_of_settings(walk: &Walk, shell: &Shell, path: &str, content: Content) -> bool {
    let words = |text: &str| -> HashSet<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let keeps_most = || {
        let before = walk.files.read(path, shell)?;
        let after = content.read(walk, shell).filter(|after| word::is_known(after) || walk.watch.script.is_none());
        let (after, before) = (after.or_else(|| scripts::rewritten(walk, &before))?, words(&before));
        Some(before.intersection(&words(&after)).count() * 2 >= before.len())
    };
    is_settings(walk, shell, path) && keeps_most() == Some(true)
}

pub fn change(walk: &mut Walk, shell: &Shell, change: &Change, spot: &Spot) {
    if let Some((file, path)) = file_at(walk, spot) {
        return judge(walk, shell, change, &file, &path);
    }
    if let How::Fill(Some(source)) = change.how
        && spot.is_named(".*")
    {
        // A copied `.claude` brings its settings along.
        for (name, _) in walk.files.list(source).unwrap_or_default().iter().filter(|(_, is_folder)| !is_folder) {
            judge_arrival(walk, shell, &spot.spelled.join(name), &source.join(name));
        }
    }
    if matches!(change.how, How::Write(_) | How::Append(_) | How::Edit(_) | How::Create(_)) {
        return;
    }
    for path in within_reach(walk, spot).iter() {
        let Some((way, file)) = spot.way_to(walk, path).and_then(|way| Some((way, at(walk, path)?))) else { continue };
        let how = match change.how {
            How::Fill(Some(source)) => {
                judge_arrival(walk, shell, path, &source.join(way));
                continue;
            }
            How::Fill(None) if way.parent() == Some(Path::new("")) => How::Write(Content::Unknown),
            How::Delete(Reach::Files) | How::Link(_) if walk.files.kind(&spot.real) == Some(Kind::Folder) => continue,
            How::Delete(_) | How::MoveAway | How::Link(_) => How::MoveAway,
            How::Mode(_, setting) if locks_out(setting, Kind::Folder) => How::MoveAway,
            _ => continue,
        };
        judge(walk, shell, &Change { path: &path.to_string_lossy(), how, ..*change }, &file, path);
    }
}

fn judge_arrival(walk: &mut Walk, shell: &Shell, path: &Path, source: &Path) {
    if at(walk, path).is_some() && walk.files.kind(source) == Some(Kind::File) {
        changes::touch(walk, shell, &path.to_string_lossy(), How::Write(Content::CopyOf(&source.to_string_lossy())));
    }
}

fn judge(walk: &mut Walk, shell: &Shell, change: &Change, file: &SettingsFile, path: &Path) {
    let before = walk.files.read(change.path, shell);
    let weakened = |after: Option<&str>| file.weakened(before.as_deref(), after);
    let names_hooks = || walk.watch.script.as_ref().is_some_and(Script::names_hooks);
    let unknown = || {
        let has_nothing_to_keep = walk.watch.script.is_some() && weakened(None).is_none();
        (names_hooks() || !has_nothing_to_keep && is_installed(walk, file.agent()))
            .then(|| "Sayso cannot work out what it will hold".to_owned())
    };
    let fault = match change.how {
        How::Delete(_) | How::MoveAway => weakened(None),
        How::Mode(_, setting) => weakened(None).filter(|_| locks_out(setting, Kind::File)),
        How::Create(_) => None,
        _ => match change.text_after(walk, shell).filter(|after| !word::is_hole(after.trim())) {
            Some(after) if word::is_known(&after) => weakened(Some(&after)),
            // A hole inside a string leaves the rest readable. Anywhere else, it could say anything.
            Some(after) if walk.watch.script.is_none() && is_json_object(&after) => weakened(Some(&after)),
            _ => before
                .as_deref()
                .and_then(|it| scripts::rewritten(walk, it))
                .map_or_else(unknown, |it| weakened(Some(&it))),
        },
    };
    if let Some(fault) = fault.filter(|_| is_guarded(walk, file.agent())) {
        report_fault(walk, shell, &findings::TAMPER_SETTINGS, file.agent(), path, &fault);
        walk.files.note_approved(path);
    }
}

fn is_json_object(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_ok_and(|value| value.is_object())
}

/// Whether the setting that `chmod` or `chown` is given keeps the owner from reading a file, or entering a folder.
pub fn locks_out(setting: &str, kind: Kind) -> bool {
    let (bit, needed): (u32, &[char]) = if kind == Kind::Folder { (0o100, &['x', 'X']) } else { (0o400, &['r']) };
    if let Ok(bits) = u32::from_str_radix(setting, 8) {
        return bits & bit == 0;
    }
    setting.split(',').any(|clause| match clause.find(['+', '-', '=']).map(|at| clause.split_at(at)) {
        Some((whom, _)) if !whom.is_empty() && !whom.contains(['u', 'a']) => false,
        Some((_, rights)) if rights.starts_with('=') => !rights.contains(needed),
        Some((_, rights)) => rights.starts_with('-') && rights.contains(needed),
        None => true,
    })
}

/// The agents whose settings on disk hold Sayso's hook.
fn installed<'w>(walk: &'w Walk) -> &'w [&'static str] {
    let holder = |path: &PathBuf| {
        let file = at(walk, path)?;
        file.holds_hook(&crate::files::read_text(path)?).then(|| file.agent().id)
    };
    walk.watch.installed.get_or_init(|| of_all_profiles(walk).iter().filter_map(holder).collect())
}

fn is_installed(walk: &Walk, agent: &Agent) -> bool {
    installed(walk).contains(&agent.id)
}

/// An agent that the user has left out is not guarded. If Sayso is found in none, it was set up in some other way.
pub fn is_guarded(walk: &Walk, agent: &Agent) -> bool {
    let installed = installed(walk);
    installed.is_empty() || installed.contains(&agent.id)
}

/// Why a settings file that is given on a command line would switch hooks off, if it would.
pub fn weakens(walk: &Walk, agent: &Agent, text: &str) -> Option<String> {
    let is_agents = |file: &SettingsFile| file.agent().id == agent.id;
    of_all_profiles(walk)
        .iter()
        .filter_map(|path| at(walk, path))
        .filter(is_agents)
        .find_map(|file| file.weakened(None, Some(text)))
}

/// Judges a settings file that has already changed, in the way that `fault` says. There is nothing against it if the
/// human has just approved a call that changes that file.
pub fn changed_settings(walk: &mut Walk, shell: &Shell, agent: &Agent, path: &Path, fault: &str) {
    if !walk.files.was_approved(path) {
        report_fault(walk, shell, &findings::TAMPER_RELOAD, agent, path, fault);
    }
}

fn report_fault(walk: &mut Walk, shell: &Shell, finding: &Finding, agent: &Agent, path: &Path, fault: &str) {
    let object = format!("{}: {fault}", walk.files.shown(path));
    super::report(walk, shell, finding, &format!("change the hook settings of {}", agent.name), &object);
}
