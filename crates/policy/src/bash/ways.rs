//! What a branch may change in the shell, and what is still known where branches meet.

use super::{Bash, Options};
use crate::shell::Shell;

/// The shell at one point of one way through a script.
#[derive(Clone)]
pub struct Way<'s> {
    pub shell: Shell<'s>,
    options: Options,
}

impl Way<'_> {
    pub fn merge(&mut self, other: &Self) {
        self.shell.merge(&other.shell);
        self.options.merge(&other.options);
    }

    /// The same for any number of ways from one point.
    pub fn joined(ways: &[Self]) -> Option<Self> {
        let mut all = ways.first()?.clone();
        for (previous, way) in ways.iter().zip(ways.iter().skip(1)) {
            all.shell.merge_after(&previous.shell, &way.shell);
            all.options.merge(&way.options);
        }
        Some(all)
    }

    /// Joins two at the end of a loop or a function.
    pub fn meet(&mut self, other: &Self) {
        let mut other = other.clone();
        other.shell.empty_those_made_in(&self.shell);
        self.shell.empty_those_made_in(&other.shell);
        self.merge(&other);
    }
}

impl Options {
    /// Where two ways differ, takes the setting under which more is deleted, or less is known.
    fn merge(&mut self, other: &Self) {
        self.exit_on_error &= other.exit_on_error;
        self.export_all &= other.export_all;
        self.glob_hidden |= other.glob_hidden;
        self.may_ignore_case |= other.may_ignore_case;
        self.zsh.merge(&other.zsh);
    }
}

impl<'s> Bash<'_, '_, 's> {
    pub(super) fn way(&self) -> Way<'s> {
        Way { shell: self.shell.clone(), options: self.options }
    }

    /// Goes on from another point.
    pub(super) fn resume(&mut self, way: Way<'s>) {
        (self.shell, self.options) = (way.shell, way.options);
    }

    /// Goes on from this point or another.
    pub(super) fn join(&mut self, other: &Way<'s>) {
        let mut way = self.way();
        way.merge(other);
        self.resume(way);
    }
}
