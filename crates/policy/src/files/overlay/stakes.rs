//! What on disk would go with a path, and which of it the call has copied.

use std::path::{Path, PathBuf};

use super::{Entry, Overlay, View};
use crate::files::path_map::{PathMap, rebased};

/// Something on disk that is at stake. Parts of it may be hidden by what the call has put below its `place`.
#[derive(Debug, Clone)]
pub struct Stake {
    /// Where it is by this point of the call.
    pub place: PathBuf,
    /// Where it is on disk.
    pub real: PathBuf,
}

impl Overlay {
    /// What on disk would go with a path.
    pub fn stakes<'s>(&'s self, path: &'s Path) -> impl Iterator<Item = Stake> {
        let places = [path].into_iter().chain(self.moved_below(path));
        places.filter_map(|place| Some(Stake { place: place.to_owned(), real: self.on_disk(place)? }))
    }

    /// Where things have been moved to in a folder.
    pub fn moved_below<'s>(&'s self, folder: &Path) -> impl Iterator<Item = &'s Path> + use<'s> {
        self.moved_here.below(folder).map(|(place, ())| place)
    }

    /// Whether only the call's own work is at a path, if anything.
    pub fn has_no_stakes(&self, path: &Path) -> bool {
        self.stakes(path).next().is_none()
    }

    /// Whether the call has already deleted, moved or replaced a part of a stake, given by its path on disk.
    pub fn hides(&self, stake: &Stake, part: &Path) -> bool {
        !self.is_empty() && self.has(&rebased(part, &stake.real, &stake.place))
    }

    /// Whether what is on disk at a path has been copied or moved somewhere else, which git does not track.
    pub fn is_copied(&self, path: &Path) -> bool {
        let is_aside = |place: &Path, real: &Path| place != real && !self.git.has_staged(place);
        self.shown_at.at_or_above(path).any(|(real, places)| places.iter().any(|(place, ())| is_aside(place, real)))
    }

    /// Call before the content of paths goes. Whatever part of it has a copy elsewhere now lives there alone, so it
    /// counts as moved. Returns the places that have become only copies.
    pub fn rely_on_copies(&mut self, paths: &[PathBuf]) -> Vec<PathBuf> {
        if self.shown_at.is_empty() {
            return Vec::new();
        }
        let doomed: PathMap<()> = paths.iter().map(PathBuf::as_path).collect();
        let mut only_copies = Vec::new();
        for stake in paths.iter().flat_map(|path| self.stakes(path)).collect::<Vec<_>>() {
            // A clone, since handing over changes it.
            let shown_at = self.shown_at.clone();
            for (source, places) in shown_at.overlapping(&stake.real) {
                let real = if source.starts_with(&stake.real) { source } else { &stake.real };
                let original = rebased(real, &stake.real, &stake.place);
                if self.on_disk(&original).as_deref() != Some(real) {
                    continue;
                }
                let is_intact = |copy: &PathBuf| matches!(self.view(copy), View::Copy(of) if of == real);
                let mut copies = places.iter().map(|(place, ())| rebased(real, source, place));
                if let Some(copy) = copies.find(|copy| !doomed.covers(copy) && is_intact(copy)) {
                    self.hand_over(real, &original, &copy);
                    only_copies.push(copy);
                }
            }
        }
        only_copies
    }

    /// Makes `copy` the only place of what is on disk at `real`. The parts that it lacks stay in `original`.
    fn hand_over(&mut self, real: &Path, original: &Path, copy: &Path) {
        let changed = self.entries.below(copy).map(|(part, _)| rebased(part, copy, original));
        let lacking: Vec<_> = changed.filter_map(|part| Some((self.on_disk(&part)?, part))).collect();
        lacking.into_iter().for_each(|(real, part)| self.insert(&part, Entry::Moved(real)));
        self.insert(copy, Entry::Moved(real.to_owned()));
        self.insert(original, Entry::Gone);
    }

    /// The original on disk that a path shows.
    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        if let View::Disk(real) = self.view(path) { Some(real) } else { None }
    }
}
