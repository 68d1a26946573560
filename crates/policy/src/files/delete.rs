//! Deleting files.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sayso_paths::text::has_drive;

use super::changes::{self, Change, How};
use super::overlay::Entry;
use super::{Files, Kind, Place, kinds};
use crate::findings::{self, Finding};
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use crate::word;

/// Whether a deletion goes into folders.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    Files,
    Folders,
}

pub fn delete<S: AsRef<str>>(walk: &mut Walk, shell: &Shell, paths: &[S], reach: Reach) {
    delete_as(walk, shell, paths, reach, &findings::DELETE_FILES);
}

/// Deletes paths, and reports what is lost under the given rule.
pub fn delete_as<S: AsRef<str>>(walk: &mut Walk, shell: &Shell, paths: &[S], reach: Reach, finding: &Finding) {
    let (mut local, mut unknown) = (Vec::new(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref).filter(|path| !path.is_empty()) {
        let place = walk.files.locate_entry(path, shell);
        changes::note(walk, shell, &Change { path, place: &place, how: How::Delete(reach) });
        match place {
            Place::Local(path) if reach == Reach::Files && walk.files.kind(&path) == Some(Kind::Folder) => {}
            Place::Local(path) if walk.files.is_vital(&path, reach) => forbid(walk, shell, &path.to_string_lossy()),
            Place::Local(path) => local.push(path),
            Place::Unknown(path) if reach == Reach::Folders && is_root(&path) => forbid(walk, shell, &path),
            Place::Unknown(path) if walk.files.take_moved_work(&path) => unknown.push(path),
            Place::Unknown(path) if reach == Reach::Files && walk.files.overlay.written_blind.contains(&path) => {}
            Place::Unknown(path) if walk.files.is_surely_disposable(&path, shell) => {}
            Place::Unknown(path) => unknown.push(path),
            Place::Throwaway => {}
        }
    }
    if !unknown.is_empty() {
        let finding = if shell.host.is_some() { findings::DELETE_REMOTE_FILES } else { findings::DELETE_UNKNOWN_PATH };
        let in_cwd = |path: &String| {
            let path = path.strip_prefix(&format!("{}/", shell.cwd)).unwrap_or(path);
            if shell.host.is_none() { walk.files.written(path) } else { path.to_owned() }
        };
        let object = word::listed(&unknown.iter().map(in_cwd).collect::<Vec<_>>());
        let summary = "delete files that Sayso cannot see".to_owned();
        walk.report(&finding, Details { summary, target: walk.place(shell), object, ..Details::default() });
    }
    // Sorted, a path comes right before those inside it.
    local.sort();
    local.dedup_by(|inner, outer| inner.starts_with(outer));
    let tally = walk.files.lose(&local);
    if !tally.is_empty() {
        let (target, object) = walk.files.name_paths(&tally.holders);
        let summary = format!("delete {}", tally.amount());
        walk.report_reaching(
            tally.extent(),
            finding,
            Details { summary, target, object, loss: Some(tally.loss()), preview: tally.commit_lines() },
        );
    }
}

fn is_root(path: &str) -> bool {
    let path = path.trim_end_matches('*').trim_end_matches('/');
    let is_profile = word::fits("*:/Users", path) || word::fits("*:/Users/*", path) && path.matches('/').count() == 2;
    path.is_empty() || has_drive(path) && (path.len() == 2 || is_profile)
}

fn forbid(walk: &mut Walk, shell: &Shell, path: &str) {
    let is_home = shell.host.is_none() && Path::new(path) == walk.files.home();
    let summary = if is_home { "delete your home folder" } else { "delete a whole drive, or every home folder on it" };
    let target = shell.machine();
    let object = if shell.host.is_none() { walk.files.written(path) } else { path.to_owned() };
    let details = Details { summary: summary.to_owned(), target, object, ..Details::default() };
    walk.report(&findings::DELETE_HOME_OR_ROOT, details);
}

impl Files<'_> {
    /// Whether a located path is a drive or a home folder, or holds one.
    fn is_vital(&self, path: &Path, reach: Reach) -> bool {
        let is_profile = || {
            let is_named = self.system().is_windows() && is_root(&crate::windows::text(self.surroundings, path));
            is_named && self.kind(path) != Some(Kind::File)
        };
        self.home().starts_with(path) || reach == Reach::Folders && (self.system().is_drive(path) || is_profile())
    }

    /// Takes located paths away, and returns what had no other copy.
    pub(super) fn lose(&mut self, paths: &[PathBuf]) -> super::Tally {
        self.overlay.rely_on_copies(paths).iter().for_each(|copy| self.note_arrival(copy));
        let mut tally = self.measure(paths);
        if !tally.is_empty() {
            tally.earlier_moves = self.journal().moves_to(&tally.holders);
            tally.earlier_moves.retain(|moved| moved.is_guarded || !self.is_disposable_place(&moved.from));
        }
        paths.iter().for_each(|path| self.overlay.put(path, Entry::Gone));
        tally
    }

    /// Remembers that what is now at a path has no copy where it came from.
    pub(super) fn note_arrival(&mut self, path: &Path) {
        if self.is_disposable_place(path) && !self.measure(&[path.to_owned()]).is_empty() {
            self.notes.parked(path);
        }
        let stakes = self.overlay.stakes(path).filter(|stake| self.journal().made_at(&stake.real).is_none());
        let users_own: Vec<_> = stakes.collect();
        if !users_own.is_empty() {
            self.notes.inherited(path);
        }
        users_own.into_iter().for_each(|stake| self.notes.moved(stake.place, stake.real, SystemTime::now()));
    }

    /// Whether a path with holes, or on another machine, is disposable whatever it turns out to be.
    fn is_surely_disposable(&self, path: &str, shell: &Shell) -> bool {
        let (folder, rest) = match self.known_folder(path, shell) {
            Some((Place::Local(folder), rest)) => (folder, rest),
            place => return (place.is_none() || has_drive(path)) && kinds::reads_as_disposable(path),
        };
        let in_temporary_root = self.temporary_roots().contains(&folder) && !self.may_be_parked(&folder, rest);
        let in_disposable =
            || self.is_disposable_place(&folder) && self.measure(std::slice::from_ref(&folder)).is_empty();
        let in_new_folder = || self.overlay.has_no_stakes(&folder) && self.kind(&folder) == Some(Kind::Folder);
        !rest.contains("..") && (in_temporary_root || in_new_folder() || in_disposable())
            || kinds::reads_as_disposable(rest)
    }
}
