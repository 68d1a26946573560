//! What earlier parts of a call have done with git, which the repository on disk does not show yet.

use std::path::{Path, PathBuf};

use rpds::{List, RedBlackTreeSet};

use crate::files::is_credential;
use crate::files::path_map::PathMap;

/// Uncommitted work that the call puts into the index, a commit or a stash.
#[derive(Debug, Clone)]
pub struct Kept {
    /// A file, or everything in a folder.
    pub scope: PathBuf,
    pub untracked_too: bool,
}

/// Each scope, with whether its untracked files count too.
#[derive(Debug, Clone, Default)]
struct Scopes(PathMap<bool>);

impl Scopes {
    fn add(&mut self, kept: &Kept) {
        self.0.update(&kept.scope, |untracked_too| *untracked_too |= kept.untracked_too);
    }

    fn holds(&self, path: &Path, is_tracked: bool) -> bool {
        self.0.at_or_above(path).any(|(_, untracked_too)| is_tracked || *untracked_too)
    }
}

#[derive(Debug)]
struct Stash {
    /// How many of it and the call's older stashes take untracked files too.
    with_untracked: usize,
    /// What it and the call's older stashes hold.
    so_far: Scopes,
}

/// The folders and the credentials whose untracked files the call may have handed to git.
#[derive(Debug, Clone, Default)]
pub struct NewFiles {
    staged: PathMap<()>,
    committed: PathMap<()>,
}

impl NewFiles {
    pub fn committed(&self) -> impl Iterator<Item = &Path> {
        self.committed.iter().map(|(scope, ())| scope)
    }
}

#[derive(Debug, Clone, Default)]
pub struct GitWork {
    /// All that the call has staged, whether or not it has committed it since.
    staged: Scopes,
    committed: Scopes,
    pub new_files: NewFiles,
    /// Whether the call has committed what was staged before it.
    pub committed_index: bool,
    /// The newest first.
    stashes: List<Stash>,
    /// How many more it may have made, and how many of those take untracked files too.
    pub doubted_stashes: (usize, usize),
    /// Whether the newest stash has been applied.
    pub stash_applied: bool,
    /// Branches that the call has made, merged or pushed, so that their commits have another copy.
    pub saved_branches: RedBlackTreeSet<String>,
    /// Branches that the call has deleted, which are no longer a copy of anything.
    pub deleted_branches: RedBlackTreeSet<String>,
    /// The branch that the call has switched to.
    pub switched_to: Option<String>,
}

impl GitWork {
    /// Takes over, from a way that may not have run, what makes a later loss worse.
    pub fn allow_for(&mut self, later: &Self) {
        self.deleted_branches = later.deleted_branches.clone();
        self.switched_to = later.switched_to.clone();
        self.new_files = later.new_files.clone();
        self.doubted_stashes = (
            later.doubted_stashes.0 + later.stash_count().saturating_sub(self.stash_count()),
            later.doubted_stashes.1 + later.stashes_with_untracked().saturating_sub(self.stashes_with_untracked()),
        );
    }

    pub fn stage(&mut self, work: &[Kept]) {
        for kept in work {
            self.staged.add(kept);
            if kept.untracked_too && (kept.scope.is_dir() || is_credential(&kept.scope)) {
                self.new_files.staged.insert(&kept.scope, ());
            }
        }
    }

    /// Whether the call has staged a file that git did not track.
    pub fn has_staged(&self, path: &Path) -> bool {
        self.staged.holds(path, false)
    }

    /// Commits what the call has staged, and `named` too.
    pub fn commit(&mut self, named: &[Kept]) {
        self.stage(named);
        self.committed = self.staged.clone();
        self.new_files.committed = self.new_files.staged.clone();
    }

    /// A hard reset drops what is staged too.
    pub fn undo_commits(&mut self) {
        (self.staged, self.committed, self.committed_index) = Default::default();
    }

    pub fn stash(&mut self, work: &[Kept]) {
        let mut so_far = self.stashes.first().map(|stash| stash.so_far.clone()).unwrap_or_default();
        work.iter().for_each(|kept| so_far.add(kept));
        let with_untracked = self.stashes_with_untracked() + usize::from(work.iter().any(|kept| kept.untracked_too));
        self.stashes.push_front_mut(Stash { with_untracked, so_far });
        self.stash_applied = false;
    }

    pub fn drop_stash(&mut self) {
        self.stashes.drop_first_mut();
    }

    pub fn stash_count(&self) -> usize {
        self.stashes.len()
    }

    /// How many of the call's stashes take untracked files too.
    pub fn stashes_with_untracked(&self) -> usize {
        self.stashes.first().map_or(0, |stash| stash.with_untracked)
    }

    pub fn save_branches<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        names.into_iter().for_each(|name| self.saved_branches.insert_mut(name.to_owned()));
    }

    pub fn delete_branches<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        names.into_iter().for_each(|name| self.deleted_branches.insert_mut(name.to_owned()));
    }

    /// Whether the call has committed or stashed a file's changes.
    pub fn keeps(&self, path: &Path, is_tracked: bool) -> bool {
        self.committed.holds(path, is_tracked)
            || self.stashes.first().is_some_and(|stash| stash.so_far.holds(path, is_tracked))
    }
}
