//! The state of one judgement, to which every reader and rule reports.

mod exits;
mod guesses;
mod limits;
mod report;
mod stream;

use std::cell::Cell;
use std::path::Path;
use std::time::Instant;

use sayso_model::Action;

pub use self::exits::{Exits, Jump};
use self::limits::Spent;
pub use self::limits::{Limit, MAX_COMMAND_BYTES, MAX_NESTING, TIME_BUDGET, Unreadable, WORD_BYTES, size_of_words};
pub use self::report::{Details, first_word};
pub use self::stream::{Ran, Status, Stream};
use crate::files::Files;
use crate::privacy::Flow;
use crate::programs::tasks::Manifests;
use crate::rules::Choice;
use crate::shell::Shell;
use crate::tamper::Watch;
use crate::{Surroundings, custom};

/// How much work a walk does to learn what a glob or a command's output would be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    /// None: they are unknown. For nearly every call that is enough to see that it is ordinary.
    Quick,
    /// Folders are listed, files read and git asked.
    Thorough,
}

pub struct Walk<'a> {
    pub surroundings: &'a Surroundings,
    pub files: Files<'a>,
    /// Whether a program has run that may have made files.
    pub ran_opaque_program: bool,
    /// Whether the agent can type into the call while it runs, unseen.
    pub has_keyboard: bool,
    /// Pieces of the call that it writes to a file or sends.
    pub private_texts: Vec<String>,
    pub flow: Flow,
    pub guesses: guesses::Guesses,
    pub watch: Watch,
    pub manifests: Manifests,
    /// Scripts and tasks that are being walked, so that one which calls itself is walked once.
    pub open_scripts: Vec<String>,
    /// Each program that was reached, as its directory and then its words.
    #[cfg(test)]
    pub calls: Vec<Vec<String>>,
    pub progress: custom::Progress,
    /// The contexts that the call has switched to.
    pub choices: Vec<Choice>,
    actions: Vec<Action>,
    /// The commands that lead to the one being walked.
    pub steps: Vec<String>,
    depth: Depth,
    /// Whether something was left unknown that a thorough walk would have looked at.
    cut_a_corner: Cell<bool>,
    /// The call's own directory.
    pub start: &'a Path,
    /// The working directory of each level that has been entered, or `None` for one on another machine.
    levels: Vec<Option<String>>,
    spent: Spent,
}

impl<'a> Walk<'a> {
    pub fn new(surroundings: &'a Surroundings, cwd: &'a Path, depth: Depth, deadline: Instant) -> Self {
        Self {
            surroundings,
            files: Files::new(surroundings, cwd, deadline),
            ran_opaque_program: false,
            has_keyboard: false,
            private_texts: Vec::new(),
            flow: Flow::default(),
            guesses: guesses::Guesses::default(),
            watch: Watch::default(),
            manifests: Manifests::default(),
            open_scripts: Vec::new(),
            #[cfg(test)]
            calls: Vec::new(),
            progress: custom::Progress::default(),
            choices: Vec::new(),
            actions: Vec::new(),
            steps: Vec::new(),
            depth,
            cut_a_corner: Cell::new(false),
            start: cwd,
            levels: Vec::new(),
            spent: Spent::default(),
        }
    }

    /// Whether costly work may be done to make something known. If not, the caller leaves it unknown.
    pub fn may_look_closer(&self) -> bool {
        self.cut_a_corner.set(self.depth == Depth::Quick);
        self.depth == Depth::Thorough
    }

    /// Whether something that this walk left unknown may have mattered, and there is time to look at it.
    pub fn needs_thorough_pass(&self) -> bool {
        let is_out_of_time = || self.is_exhausted() && Instant::now() > self.files.deadline;
        self.cut_a_corner.get() && (self.files.met_unknown() || !self.actions.is_empty()) && !is_out_of_time()
    }

    /// Walks `inner` with `text` as the last of the steps that lead to what it finds.
    pub fn step<T>(&mut self, text: String, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.steps.push(text);
        let result = inner(self);
        self.steps.pop();
        result
    }

    /// Where a shell is, as in `~/code/shop on this computer`.
    pub fn place(&self, shell: &Shell) -> String {
        match &shell.host {
            Some(host) => host.name.clone(),
            None => self.files.local_place(Path::new(&shell.cwd)),
        }
    }
}
