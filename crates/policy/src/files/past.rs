//! Judging calls that ran long ago. The files are today's, so what a call made must not count as standing in its way.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::Files;
use super::disk::Seen;
use super::journal::{CLOCK_SLACK, Journal};
use super::overlay::{Entry, View};
use crate::Judgement;
use crate::git::Answers;

/// A file that a command writes, and that came to be this soon after the command was given, is taken as its work.
const MAKING_TIME: Duration = Duration::from_secs(120);

/// One past session, at one of its calls. Judging with it writes nothing. Its clones share what git and the disk
/// have said.
#[derive(Debug, Clone, Default)]
pub struct Past {
    pub(crate) git: Arc<Answers>,
    pub(super) disk: Arc<Seen>,
    pub(super) journal: Journal,
    created: Option<bool>,
}

impl Past {
    /// Moves on to the call that was made at `time`. `created` is whether its file was new, if the agent said so.
    pub fn advance(&mut self, time: SystemTime, created: Option<bool>) {
        (self.journal.now, self.created) = (Some(time), created);
    }

    /// Whether the session's earlier calls could change a judgement that was made without them.
    pub fn bears_on(&self, judgement: &Judgement) -> bool {
        judgement.notes.drew_on_journal && !self.journal.is_empty()
    }

    /// Keeps what the call created and moved, as the journal of a live session would have.
    pub fn remember(&mut self, judgement: &Judgement) {
        self.journal.learn(&judgement.notes);
    }

    /// Whether what is at a path came to be during the call. A tool may replace a file by renaming another onto it,
    /// so the agent's word comes first.
    fn made(&self, path: &Path) -> bool {
        self.created != Some(false) && self.age_at_birth(path).is_some_and(|age| age < MAKING_TIME)
    }

    /// How long after the call something came to be, if it did after it.
    fn age_at_birth(&self, path: &Path) -> Option<Duration> {
        (fs::symlink_metadata(path).ok()?.created().ok()? + CLOCK_SLACK).duration_since(self.journal.now?).ok()
    }
}

impl Files<'_> {
    /// Takes away a located path that the call is about to make, if it is there today because the call made it.
    pub(super) fn rewind(&mut self, path: &Path) {
        let Some(past) = &self.surroundings.past else { return };
        if !matches!(self.overlay.view(path), View::Disk(_)) {
            return;
        }
        // In a folder that was copied or cloned afresh since, dates of birth say nothing.
        let is_dated = |_: &&Path| past.age_at_birth(self.start).is_none();
        let born = path.ancestors().take_while(|above| past.made(above)).last().filter(is_dated);
        if let Some(top) = born.or((past.created == Some(true)).then_some(path)) {
            self.overlay.put(top, Entry::Gone);
            self.notes.made_at(top, SystemTime::now());
        }
    }
}
