//! What the call has moved to a path with holes, such as `/tmp/old-$(date +%s)`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::glob::before_wildcards;
use super::{Files, Kind, Place, Transfer};
use crate::shell::Shell;
use crate::word;

/// For each such path, where the overlay holds what was moved there.
pub(super) type OutOfSight = BTreeSet<(String, PathBuf)>;

impl Files<'_> {
    /// The located folder that a path with holes is in, and the rest of the path.
    pub(super) fn known_folder<'p>(&self, path: &'p str, shell: &Shell) -> Option<(Place, &'p str)> {
        let (folder, _) = word::known_prefix(path).rsplit_once('/')?;
        let rest = path.get(folder.len() + 1..).filter(|_| shell.host.is_none() && !folder.is_empty())?;
        Some((self.locate(folder, shell), rest))
    }

    /// In a known folder, the name with its holes stands in for the real one, so that deleting the folder finds what
    /// was moved. The move may fail, or lead to where it began, so the source stays at stake too.
    pub(super) fn move_out_of_sight(&mut self, mut held: PathBuf, to: String, shell: &Shell) {
        if let Some((Place::Local(folder), rest)) = self.known_folder(&to, shell)
            && !word::is_known(rest)
            && !folder.starts_with(&held)
            && self.kind(&held) != Some(Kind::Absent)
        {
            let (name, before) = (folder.join(rest.split('/').next().unwrap_or(rest)), self.snapshot());
            let from = std::mem::replace(&mut held, name.join(self.fresh_number().to_string()));
            self.carry(&from, &held, Transfer::MOVE);
            if word::is_known(&from.to_string_lossy()) {
                self.doubt_since(&before);
            }
        }
        self.out_of_sight.insert((to, held));
    }

    /// Where what was moved to exactly this path is held, now that it is moved on.
    pub(super) fn bring_into_sight(&mut self, path: &str) -> Option<PathBuf> {
        let moved = self.moves_starting(path).next().filter(|(to, _)| to == path)?.clone();
        self.out_of_sight.take(&moved).map(|(_, held)| held)
    }

    /// Whether something with no other copy has been moved to where a path with holes may lead. If not, what has been
    /// is forgotten, so that it is measured only once.
    pub fn holds_moved_work(&mut self, path: &str) -> bool {
        let held = Vec::from_iter(self.moves_starting(sure_start(path)).map(|(_, held)| held.clone()));
        let holds_work = !held.is_empty() && !self.measure(&held).is_empty();
        if !holds_work {
            self.forget_moves_to(path);
        }
        holds_work
    }

    /// The same for a path that is being deleted.
    pub(super) fn take_moved_work(&mut self, path: &str) -> bool {
        let holds_work = self.holds_moved_work(path);
        self.forget_moves_to(path);
        holds_work
    }

    fn forget_moves_to(&mut self, path: &str) {
        for moved in Vec::from_iter(self.moves_starting(sure_start(path)).cloned()) {
            self.out_of_sight.remove(&moved);
        }
    }

    /// The names with holes in a folder that `fit`, and that something with no other copy has been moved to.
    pub(super) fn stand_ins(&self, folder: &str, shell: &Shell, fit: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let folder = (!self.out_of_sight.is_empty()).then(|| self.locate(&shell.absolute(folder), shell));
        let Some(Place::Local(folder)) = folder else { return BTreeSet::new() };
        let name = |place: &Path| Some(place.strip_prefix(&folder).ok()?.iter().next()?.to_str()?.to_owned());
        let mut names = BTreeSet::from_iter(self.overlay.moved_below(&folder).filter_map(name));
        names.retain(|name| !word::is_known(name) && fit(name) && !self.measure(&[folder.join(name)]).is_empty());
        names
    }

    fn moves_starting<'s>(&'s self, start: &'s str) -> impl Iterator<Item = &'s (String, PathBuf)> {
        self.out_of_sight.range((start.to_owned(), PathBuf::new())..).take_while(move |(to, _)| to.starts_with(start))
    }

    /// Whether an only copy may be at a name with holes in a temporary folder.
    pub(super) fn may_be_parked(&self, folder: &Path, name: &str) -> bool {
        let start = before_wildcards(name).split('/').next().unwrap_or_default();
        self.journal().parked.below_names(folder, start).next().is_some()
            || self.notes.parked.below_names(folder, start).any(|(place, ())| !self.overlay.has_no_stakes(place))
    }
}

/// What a path starts with however its holes are filled, or all of it if it starts with one.
fn sure_start(path: &str) -> &str {
    Some(before_wildcards(path)).filter(|start| !start.is_empty()).unwrap_or(path)
}

/// A path as far as its first name with holes, if it has one.
pub fn stand_in_of(path: &Path) -> Option<&Path> {
    path.ancestors().take_while(|path| !word::is_known(&path.to_string_lossy())).last()
}

/// What an earlier call's stand-in has turned out to be: all on disk whose name fits what is known of it.
/// `None` if the path has no holes.
pub(super) fn on_disk(path: &Path) -> Option<Vec<PathBuf>> {
    let top = stand_in_of(path)?;
    let pattern = Vec::from_iter(word::known_parts(top.file_name()?.to_str()?)).join("*");
    let entries = pattern.contains(|c| c != '*').then(|| fs::read_dir(top.parent()?).ok()).flatten();
    let fits = |entry: &fs::DirEntry| word::fits(&pattern, &entry.file_name().to_string_lossy());
    Some(entries.into_iter().flatten().flatten().filter(fits).map(|entry| entry.path()).collect())
}
