//! Changes to files that may not have been made: those of a branch, and those that a jump may have skipped.

use std::collections::BTreeMap;

use super::{Files, Overlay, Texts};

/// The point at which one way through a call has jumped. Unlike a snapshot, it outlasts the branch that it is made in.
#[derive(Debug, Clone, Copy)]
pub struct Mark(usize);

/// The files at each mark. An entry stands for the marks after it too, up to the next entry.
pub(super) type Marked = BTreeMap<usize, Overlay>;

impl Files<'_> {
    pub fn snapshot(&self) -> Overlay {
        self.overlay.clone()
    }

    /// What was changed since the snapshot may not have happened.
    pub fn doubt_since(&mut self, snapshot: &Overlay) -> Texts {
        let texts = self.overlay.doubt_since(snapshot);
        // That holds at the marks that were made since, too.
        if snapshot.marks < self.overlay.marks {
            self.marked.split_off(&snapshot.marks);
            self.marked.insert(snapshot.marks, self.snapshot());
        }
        texts
    }

    /// Exactly one of these ways has run, each of which was doubted.
    pub fn settle(&mut self, ways: Vec<Texts>) {
        self.overlay.settle(ways);
    }

    pub fn mark(&mut self) -> Mark {
        let number = self.overlay.marks;
        self.overlay.marks += 1;
        self.marked.insert(number, self.snapshot());
        Mark(number)
    }

    /// What was changed after the mark may have been skipped.
    pub fn doubt_after(&mut self, Mark(number): Mark) {
        if let Some((_, snapshot)) = self.marked.range(..=number).next_back() {
            self.doubt_since(&snapshot.clone());
        }
    }
}
