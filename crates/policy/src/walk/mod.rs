//! The state of one judgement, to which every reader and rule reports.

mod report;

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use sayso_model::Action;

pub use self::report::Details;
use crate::files::Files;
use crate::privacy::Flow;
use crate::rules::Choice;
use crate::shell::Shell;
use crate::tamper::Watch;
use crate::{Surroundings, custom, findings, word};

/// How deep scripts, wrappers, functions and substitutions may nest.
pub const MAX_NESTING: usize = 64;
/// How many commands one call may unfold into.
const MAX_COMMANDS: usize = 300_000;
/// How much text it may unfold into: its programs' words, and what lists and templates multiply.
const MAX_SPENT_BYTES: usize = 64 << 20;
/// How long one judgement may take. What is not measured by then counts as lost.
const TIME_BUDGET: Duration = Duration::from_secs(4);

/// How much work a walk does to learn what a glob or a command's output would be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    /// None: they are unknown. For nearly every call that is enough to see that it is ordinary.
    Quick,
    /// Folders are listed, files read and git asked.
    Thorough,
}

/// What flows through a pipe.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Stream {
    #[default]
    Nothing,
    /// Text, which may have holes.
    Text(String),
    /// A file's content, by absolute path. It is read only if someone needs it.
    File(String),
}

/// How a command ends, as far as that can be told.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Status {
    Success,
    /// A program that may fail, though whoever wrote the call expects it not to.
    #[default]
    Probably,
    /// A test that may go either way.
    Unknown,
    Failure,
    /// `exit`, `return`, `break` or `continue`: the commands after it do not run.
    Left,
}

/// The result of walking a command.
#[derive(Debug, Clone, Default)]
pub struct Ran {
    pub status: Status,
    pub output: Stream,
}

impl Ran {
    pub fn status(status: Status) -> Self {
        Self { status, output: Stream::Nothing }
    }

    pub fn printing(text: String) -> Self {
        Self { status: Status::Probably, output: Stream::Text(text) }
    }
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
    pub watch: Watch,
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
    cut_a_corner: Cell<bool>,
    /// The call's own directory.
    pub start: &'a Path,
    /// The working directory of each level that has been entered, or `None` for one on another machine.
    levels: Vec<Option<String>>,
    commands: usize,
    spent_bytes: usize,
    deadline: Instant,
}

impl<'a> Walk<'a> {
    pub fn new(surroundings: &'a Surroundings, cwd: &'a Path, depth: Depth) -> Self {
        let deadline = Instant::now() + TIME_BUDGET;
        Self {
            surroundings,
            files: Files::new(surroundings, cwd, deadline),
            ran_opaque_program: false,
            has_keyboard: false,
            private_texts: Vec::new(),
            flow: Flow::default(),
            watch: Watch::default(),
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
            commands: 0,
            spent_bytes: 0,
            deadline,
        }
    }

    /// Whether costly work may be done to make something known. If not, the caller leaves it unknown.
    pub fn may_look_closer(&self) -> bool {
        self.cut_a_corner.set(self.depth == Depth::Quick);
        self.depth == Depth::Thorough
    }

    /// Whether something that this walk left unknown may have mattered.
    pub fn needs_thorough_pass(&self) -> bool {
        self.cut_a_corner.get() && (self.files.met_unknown() || !self.actions.is_empty())
    }

    /// Goes one level deeper, unless a limit is reached, which makes the call unseen. Pair it with `leave`.
    pub fn enter(&mut self, shell: &Shell) -> bool {
        self.commands += 1;
        if self.commands.is_multiple_of(64) && Instant::now() > self.deadline {
            self.commands = MAX_COMMANDS + 1;
        }
        // A level of nesting in the source takes up to four here: script, list, command and program.
        if self.levels.len() > MAX_NESTING * 4 || self.is_exhausted() {
            if !self.actions.iter().any(|action| action.rule == findings::TOO_COMPLEX.id) {
                self.unseen(&findings::TOO_COMPLEX, shell, "the rest of the command");
            }
            return false;
        }
        self.levels.push(shell.host.is_none().then(|| shell.cwd.clone()));
        true
    }

    pub fn leave(&mut self) {
        self.levels.pop();
    }

    /// Runs `inner` one level deeper, within the limits.
    pub fn nested<T: Default>(&mut self, shell: &Shell, inner: impl FnOnce(&mut Self) -> T) -> T {
        if !self.enter(shell) {
            return T::default();
        }
        let result = inner(self);
        self.leave();
        result
    }

    /// Counts text that is about to be built or read again. Past the limit the call is unseen, and this is false.
    pub fn spend(&mut self, shell: &Shell, bytes: usize) -> bool {
        self.spent_bytes = self.spent_bytes.saturating_add(bytes);
        if self.spent_bytes <= MAX_SPENT_BYTES && !self.is_exhausted() {
            return true;
        }
        self.commands = MAX_COMMANDS + 1;
        self.nested(shell, |_| true)
    }

    pub fn is_exhausted(&self) -> bool {
        self.commands > MAX_COMMANDS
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

    /// A stream's text, which is a hole if it is a file that cannot be read.
    pub fn text_of(&self, stream: &Stream, shell: &Shell) -> String {
        match stream {
            Stream::Nothing => String::new(),
            Stream::Text(text) => self.files.note_unknown(text).to_owned(),
            Stream::File(path) => self.files.read(path, shell).unwrap_or_else(|| word::output_of(["cat", path])),
        }
    }

    /// A stream's text for use in a word or a filter. Most such uses are harmless, so a quick walk reads no file.
    pub fn glance_at(&self, stream: Stream, shell: &Shell) -> String {
        match stream {
            Stream::Text(text) => text,
            Stream::File(path) if crate::files::is_credential(Path::new(&path)) || !self.may_look_closer() => {
                word::output_of(["cat", &path])
            }
            other => self.text_of(&other, shell),
        }
    }

    /// One stream after another.
    pub fn concatenate(&self, first: Stream, second: Stream, shell: &Shell) -> Stream {
        match (first, second) {
            (Stream::Nothing, only) | (only, Stream::Nothing) => only,
            (first, second) => {
                let (mut text, second) = (self.glance_at(first, shell), self.glance_at(second, shell));
                text.push_str(&second);
                Stream::Text(crate::bash::bounded(text))
            }
        }
    }
}

/// Runs a reader on a stack that is deep enough for any text. Parsers and their trees recurse about once for every
/// few bytes at worst. Only the part of the stack that is used is ever touched.
pub fn with_room_for<T>(text: &str, read: impl FnOnce() -> T) -> T {
    const SHORT_BYTES: usize = 2048;
    const ROOM_BYTES: usize = 256 << 20;
    if text.len() > SHORT_BYTES { stacker::maybe_grow(ROOM_BYTES / 2, ROOM_BYTES, read) } else { read() }
}
