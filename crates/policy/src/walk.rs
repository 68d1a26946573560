//! The state of one judgement, to which every reader and rule reports.

use std::cell::Cell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sayso_model::{Action, Class, Extent, Loss};

use crate::files::{Files, Place};
use crate::findings::{self, Finding};
use crate::privacy::Flow;
use crate::rules::Choice;
use crate::shell::Shell;
use crate::tamper::Watch;
use crate::{Judgement, Surroundings, custom, extent, word};

/// How deep scripts, wrappers, functions and substitutions may nest.
pub const MAX_NESTING: usize = 64;
/// How many commands one call may unfold into.
const MAX_COMMANDS: usize = 300_000;
/// How many actions are listed one by one.
const MAX_ACTIONS: usize = 200;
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

/// What is particular to one action. Texts may have holes.
#[derive(Debug, Default)]
pub struct Details {
    /// Completes "Claude Code wants to …".
    pub summary: String,
    pub target: String,
    pub object: String,
    pub loss: Option<Loss>,
    pub preview: Option<String>,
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

    pub fn action_count(&self) -> usize {
        self.actions.len()
    }

    /// Whether every action found since there were `count`, if any, only sends.
    pub fn only_sends_since(&self, count: usize) -> bool {
        self.actions.iter().skip(count).all(|action| action.class == Class::Send)
    }

    /// Reports an action that runs in the directory of the innermost level. No grant covers one on files: those
    /// go to `report_reaching`.
    pub fn report(&mut self, finding: &Finding, details: Details) {
        self.report_reaching(self.extent_of(finding, &details), finding, details);
    }

    pub fn extent_of(&self, finding: &Finding, details: &Details) -> Extent {
        extent::of_other(finding, details, self.directory())
    }

    /// The located directory of the innermost level, if it is known and on this computer.
    pub fn directory(&self) -> Option<PathBuf> {
        let directory = self.levels.last().map_or(Some("."), Option::as_deref)?;
        match self.files.locate(directory, &Shell::new(self.surroundings, self.start)) {
            Place::Local(directory) => Some(directory),
            _ => None,
        }
    }

    /// Whether the innermost level is on another machine.
    pub fn is_elsewhere(&self) -> bool {
        self.levels.last().is_some_and(Option::is_none)
    }

    /// Reports an action whose extent is known.
    pub fn report_reaching(&mut self, extent: Extent, finding: &Finding, details: Details) {
        let extent = if self.files.moved_blind && finding.class.is_local() { Extent::Unknown } else { extent };
        custom::review(self, self.action(extent, finding, details));
    }

    /// An action of the command that is being walked.
    pub fn action(&self, extent: Extent, finding: &Finding, details: Details) -> Action {
        let mut steps: Vec<String> = self.steps.iter().map(|step| word::shown(&abridged(step))).collect();
        steps.dedup();
        Action {
            class: finding.class,
            effect: finding.effect,
            rule: finding.id.to_owned(),
            summary: word::shown(&details.summary),
            target: word::shown(&details.target),
            object: word::shown(&details.object),
            loss: details.loss,
            steps,
            preview: details.preview.as_deref().map(word::shown),
            reason: finding.reason.to_owned(),
            safer: finding.safer.to_owned(),
            extent,
        }
    }

    /// Lists an action that every rule has seen. One that stands for several reaches as far as all of them.
    pub fn add(&mut self, mut action: Action) {
        // A loop can yield any number of actions. Past the limit, one more of each rule stands for all the rest.
        let stands_for_it = |(at, listed): &(usize, &mut Action)| {
            (&listed.rule, listed.effect, listed.class) == (&action.rule, action.effect, action.class)
                && (*at >= MAX_ACTIONS || (&listed.target, &listed.object) == (&action.target, &action.object))
        };
        if let Some((_, listed)) = self.actions.iter_mut().enumerate().find(stands_for_it) {
            return listed.extent.absorb(action.extent);
        }
        if self.actions.len() >= MAX_ACTIONS {
            action.object = "more than can be listed".to_owned();
        }
        self.actions.push(action);
    }

    /// Reports code that cannot be read.
    pub fn unseen(&mut self, finding: &Finding, shell: &Shell, object: &str) {
        let summary = "run code that Sayso cannot read".to_owned();
        let details = Details { summary, target: self.place(shell), object: object.to_owned(), ..Details::default() };
        self.report(finding, details);
    }

    /// Keeps a message's text out of the record, and returns its first lines for the dialog.
    pub fn message(&mut self, text: &str) -> Option<String> {
        let text = text.trim();
        self.private_texts.push(text.to_owned());
        let lines: Vec<String> = text.lines().take(6).map(|line| line.chars().take(300).collect()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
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

    pub fn finish(self) -> Judgement {
        let (mut actions, custom::Progress { matched, mut conditional, .. }) = (self.actions, self.progress);
        let all: Vec<Action> = actions.iter().chain(conditional.iter().map(|one| &one.action)).cloned().collect();
        let private_texts = self.flow.private_texts(self.private_texts, &all, self.surroundings);
        for action in actions.iter_mut().chain(conditional.iter_mut().map(|one| &mut one.action)) {
            custom::name_objects(&self.surroundings.config, action);
            if self.surroundings.config.grants.never.contains(&action.class) {
                action.extent = Extent::Unknown;
            }
        }
        actions.sort_by_key(|action| Reverse(action.effect));
        Judgement {
            actions,
            conditional,
            matched,
            private_texts,
            notes: self.files.into_notes(),
            ..Judgement::default()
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

/// A long step is cut to its first word. Cut anywhere else, a private text in it would no longer be recognised.
fn abridged(step: &str) -> String {
    const MAX_STEP_BYTES: usize = 4096;
    let first_word = || step.chars().take_while(|c| !c.is_whitespace()).take(80).collect::<String>();
    if step.len() > MAX_STEP_BYTES { format!("{} …", first_word()) } else { step.to_owned() }
}
