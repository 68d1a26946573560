//! What the call has moved to a path with holes, such as `/tmp/old-$(date +%s)`.

use std::fs;
use std::path::{Path, PathBuf};

use super::overlay::Entry;
use super::{Files, Kind, Place, Transfer};
use crate::shell::Shell;
use crate::word;

/// For each such path, where the overlay holds what was moved there.
pub(super) type OutOfSight = std::collections::BTreeSet<(String, PathBuf)>;

impl Files<'_> {
    /// The located folder that a path with holes is in, and the rest of the path.
    pub(super) fn known_folder<'p>(&self, path: &'p str, shell: &Shell) -> Option<(Place, &'p str)> {
        let (folder, _) = word::known_prefix(path).rsplit_once('/')?;
        let rest = path.get(folder.len() + 1..).filter(|_| shell.host.is_none() && !folder.is_empty())?;
        Some((self.locate(folder, shell), rest))
    }

    /// In a known folder, the name with its holes stands in for the real one, so that deleting the folder, or a glob
    /// in it, finds what was moved. Otherwise that is left where it was.
    pub(super) fn move_out_of_sight(&mut self, mut held: PathBuf, to: String, shell: &Shell) {
        if let Some((Place::Local(folder), rest)) = self.known_folder(&to, shell)
            && !word::is_known(rest)
            && !folder.starts_with(&held)
            && self.kind(&held) != Some(Kind::Absent)
        {
            let name = folder.join(rest.split('/').next().unwrap_or(rest));
            if !self.overlay.has(&name) {
                self.overlay.put(&name, Entry::Folder);
            }
            let from = std::mem::replace(&mut held, name.join(self.fresh_number().to_string()));
            self.carry(&from, &held, Transfer::MOVE);
        }
        self.out_of_sight.insert((to, held));
    }

    /// Where what was moved to exactly this path is held, now that it is moved on.
    pub(super) fn bring_into_sight(&mut self, path: &str) -> Option<PathBuf> {
        let moved = self.moves_starting(path).next().filter(|(to, _)| to == path)?.clone();
        self.out_of_sight.take(&moved).map(|(_, held)| held)
    }

    /// Whether something with no other copy has been moved to where a path with holes may lead.
    pub fn holds_moved_work(&self, path: &str) -> bool {
        let held = Vec::from_iter(self.moves_starting(sure_start(path)).map(|(_, held)| held.clone()));
        !held.is_empty() && !self.measure(&held).is_empty()
    }

    /// The same for a path that is being deleted, so that nothing is measured twice.
    pub(super) fn take_moved_work(&mut self, path: &str) -> bool {
        let holds_work = self.holds_moved_work(path);
        for moved in Vec::from_iter(self.moves_starting(sure_start(path)).cloned()) {
            self.out_of_sight.remove(&moved);
        }
        holds_work
    }

    fn moves_starting<'s>(&'s self, start: &'s str) -> impl Iterator<Item = &'s (String, PathBuf)> {
        self.out_of_sight.range((start.to_owned(), PathBuf::new())..).take_while(move |(to, _)| to.starts_with(start))
    }

    /// Whether an only copy may be at a name with holes in a temporary folder.
    pub(super) fn may_be_parked(&self, folder: &Path, name: &str) -> bool {
        let start = before_wildcards(name).split('/').next().unwrap_or_default();
        self.journal().parked.below_names(folder, start).next().is_some()
            || self.overlay.moved_below(folder, start).any(|place| !self.measure(&[place.to_owned()]).is_empty())
    }
}

fn before_wildcards(path: &str) -> &str {
    word::known_prefix(path).split(['*', '?', '[']).next().unwrap_or_default()
}

/// What a path starts with however its holes are filled, or all of it if it starts with one.
fn sure_start(path: &str) -> &str {
    Some(before_wildcards(path)).filter(|start| !start.is_empty()).unwrap_or(path)
}

/// What an earlier call's stand-in has turned out to be: all on disk whose name fits what is known of it.
/// `None` if the path has no holes.
pub(super) fn on_disk(stand_in: &Path) -> Option<Vec<PathBuf>> {
    let top = stand_in.ancestors().take_while(|path| !word::is_known(&path.to_string_lossy())).last()?;
    let pattern = Vec::from_iter(word::known_parts(top.file_name()?.to_str()?)).join("*");
    let entries = pattern.contains(|c| c != '*').then(|| fs::read_dir(top.parent()?).ok()).flatten();
    let fits = |entry: &fs::DirEntry| word::fits(&pattern, &entry.file_name().to_string_lossy());
    Some(entries.into_iter().flatten().flatten().filter(fits).map(|entry| entry.path()).collect())
}
