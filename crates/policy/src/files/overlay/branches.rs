//! What is left of the changes that a branch made, once it is not known to have run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Entry, Overlay, View, Written};

/// The text that one way through a branch has left in each file that it changed.
pub type Texts = Vec<(PathBuf, Written)>;

impl Overlay {
    /// Forgets every change since `earlier` that made something safe, and keeps those that moved something. A file
    /// that has been written over may hold either text.
    pub fn doubt_since(&mut self, earlier: &Self) -> Texts {
        let later = std::mem::replace(self, earlier.clone());
        (self.carried_bytes, self.marks) = (later.carried_bytes, later.marks);
        self.git.allow_for(&later.git);
        let was_empty = |path: &Path| match earlier.view(path) {
            View::Disk(real) => real.symlink_metadata().is_err(),
            _ => true,
        };
        // What a move or a link has replaced was judged then, unless it went somewhere else.
        let replaces = |path: &Path, entry: &Entry| {
            matches!(entry, Entry::Moved(_) | Entry::Link(_))
                && matches!(earlier.view(path), View::Disk(real) if later.shown_at.overlapping(&real).next().is_none())
        };
        let changes = later.changes.iter().take(later.changes.len().saturating_sub(earlier.changes.len()));
        let mut texts = Texts::new();
        for path in BTreeSet::from_iter(changes) {
            if let Some(entry) = later
                .entries
                .get(path)
                .filter(|entry| !matches!(entry, Entry::Gone) && was_empty(path) || replaces(path, entry))
            {
                self.insert(path, entry.clone());
                self.unlist(path);
            }
            if let Some(text) = later.rewritten.get(path) {
                self.set_text(path, text.clone());
            }
            if let Some(after) = later.content(path) {
                self.allow_for(path, earlier.content(path).iter().chain([&after]));
                texts.push((path.clone(), after));
            }
        }
        texts
    }

    /// One of these ways has run, so a file that each of them has written to no longer holds its earlier text.
    pub fn settle(&mut self, ways: Vec<Texts>) {
        let (count, mut files) = (ways.len(), BTreeMap::<PathBuf, Vec<Written>>::new());
        ways.into_iter().flatten().for_each(|(path, text)| files.entry(path).or_default().push(text));
        for (path, texts) in files {
            if let Some(last) = texts.last().filter(|_| texts.len() == count) {
                self.set_text(&path, last.clone());
                self.allow_for(&path, &texts);
            }
        }
    }

    /// Notes other texts that a file may hold.
    fn allow_for<'t>(&mut self, path: &Path, others: impl IntoIterator<Item = &'t Written>) {
        let Some(mut text) = self.content(path) else { return };
        if others.into_iter().filter(|other| text.allow_for(other)).count() > 0 {
            self.set_text(path, text);
        }
    }
}
