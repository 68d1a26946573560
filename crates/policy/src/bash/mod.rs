//! Reads Bash and zsh the way they would run it, as far as that can be known without running anything.

mod assignment;
mod branches;
mod builtins;
mod command;
mod conditions;
mod declaration;
#[cfg(test)]
#[cfg(unix)]
mod differential;
mod directory;
mod expand;
mod fields;
mod flow;
mod jumps;
mod lists;
mod loops;
mod parameter;
mod parts;
mod redirect;
mod shifting;
mod syntax;
mod unmade;
mod ways;
mod zsh;

use rable::{Node, RableError};

pub use self::syntax::parses;
use self::syntax::{nests_too_deep, parse, with_room_for};
use crate::shell::{Arguments, Definitions, Shell};
use crate::walk::{Exits, Jump, Limit, Ran, Status, Stream, Unreadable, Walk};

/// About how much larger a tree is than its text, beside its words.
const TREE_FACTOR: usize = 8;
/// How far before a syntax error the end of the last whole command is looked for.
const MAX_LINES_BACK: usize = 16;

/// One process of Bash, or of zsh.
struct Bash<'w, 'a, 's> {
    walk: &'w mut Walk<'a>,
    shell: Shell<'s>,
    functions: Definitions<Node>,
    /// The functions that are being walked, the innermost last.
    frames: Vec<Frame>,
    /// How many loops are being walked.
    loops: usize,
    exits: Exits<ways::Way<'s>>,
    /// `trap` commands, which run when the shell ends.
    traps: Vec<String>,
    /// Where the last command, a `cd` to a folder that is not there, meant to go.
    missed_directory: Option<String>,
    /// Whether what is printed goes to another command or a file.
    in_pipe: bool,
    /// Whether the next command's output goes down a pipe even if it goes to a file too.
    feeds_pipe: bool,
    /// Whether the words of a `noglob` command are being expanded.
    is_under_noglob: bool,
    is_zsh: bool,
    options: Options,
}

/// One call of a function.
struct Frame {
    function: String,
    /// The variables that it has made local.
    locals: Vec<String>,
}

impl Frame {
    fn of(function: &str) -> Self {
        Self { function: function.to_owned(), locals: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Options {
    exit_on_error: bool,
    export_all: bool,
    glob_hidden: bool,
    may_ignore_case: bool,
    zsh: zsh::Options,
}

/// Walks a script in a new process.
pub fn run(walk: &mut Walk, text: &str, is_zsh: bool, shell: &Shell, stdin: &Stream) -> Ran {
    let mut bash = Bash {
        walk,
        shell: shell.clone(),
        functions: Definitions::default(),
        frames: Vec::new(),
        loops: 0,
        exits: Exits::default(),
        traps: Vec::new(),
        missed_directory: None,
        in_pipe: false,
        feeds_pipe: false,
        is_under_noglob: false,
        is_zsh,
        options: Options::default(),
    };
    // The trees of its functions outlive the script, and take as much stack to free as to read.
    with_room_for(text, || {
        let ran = bash.script(text, stdin);
        if is_zsh {
            bash.call_hooks();
        }
        bash.finish(ran)
    })
}

impl<'a, 's> Bash<'_, 'a, 's> {
    /// Walks text in this shell, as `eval` and `source` do.
    fn script(&mut self, text: &str, stdin: &Stream) -> Ran {
        self.spend(text.len() * TREE_FACTOR);
        if nests_too_deep(text) {
            self.walk.reach(Limit::Nesting, &self.shell);
            return Ran::default();
        }
        if self.walk.is_exhausted() {
            return Ran::default();
        }
        let ran = with_room_for(text, || match self.parse(text) {
            Ok(nodes) => self.sequence(&nodes, stdin),
            Err(error) => self.unparsed(text, &error, stdin),
        });
        if self.walk.is_exhausted() {
            self.hide_unread_documents(text);
        }
        ran
    }

    fn parse(&mut self, text: &str) -> rable::Result<Vec<Node>> {
        match self.is_zsh.then(|| zsh::respell(text)) {
            Some(Ok(respelled)) => return parse(&respelled).or_else(|_| parse(text)),
            Some(Err(Unreadable::TooDeep)) => self.walk.reach(Limit::Nesting, &self.shell),
            Some(Err(Unreadable::Syntax)) | None => {}
        }
        parse(text)
    }

    fn unparsed(&mut self, text: &str, error: &RableError, stdin: &Stream) -> Ran {
        let fault = if syntax::is_about_depth(error) { Unreadable::TooDeep } else { Unreadable::Syntax };
        fault.report(self.walk, &self.shell, "shell", error.line());
        self.hide_unread_documents(text);
        // Bash runs each line before it reads the next, so what stands before the error may be forbidden.
        let ends = text.match_indices('\n').take(error.line().saturating_sub(1)).collect::<Vec<_>>();
        let mut starts = ends.iter().rev().take(MAX_LINES_BACK).filter_map(|(end, _)| text.get(..*end));
        if let Some(nodes) = starts.find_map(|start| self.parse(start).ok()) {
            self.sequence(&nodes, stdin);
        }
        Ran::default()
    }

    /// Keeps the here-documents of a command that was not read to its end out of the record, along with all that
    /// follows the first one: where they end is not known.
    fn hide_unread_documents(&mut self, text: &str) {
        let documents = text.split_once("<<").and_then(|(_, rest)| rest.split_once('\n'));
        if let Some((_, documents)) = documents.filter(|_| self.walk.open_scripts.is_empty()) {
            self.walk.private_texts.push(documents.trim().to_owned());
        }
    }

    /// Walks `inner` in a subshell, whose directory and variables end with it.
    fn subshell(&mut self, inner: impl FnOnce(&mut Bash<'_, 'a, 's>) -> Ran) -> Ran {
        let mut bash = Bash {
            walk: self.walk,
            shell: self.shell.clone(),
            functions: self.functions.clone(),
            frames: self.frames.iter().map(|frame| Frame::of(&frame.function)).collect(),
            loops: self.loops,
            exits: Exits::default(),
            traps: Vec::new(),
            missed_directory: None,
            in_pipe: self.in_pipe,
            feeds_pipe: false,
            is_under_noglob: false,
            is_zsh: self.is_zsh,
            options: self.options,
        };
        let ran = inner(&mut bash);
        bash.finish(ran)
    }

    fn finish(mut self, ran: Ran) -> Ran {
        self.exits.arrive(0, Jump::Exit, &mut self.walk.files);
        for trap in std::mem::take(&mut self.traps) {
            self.script(&trap, &Stream::Nothing);
        }
        as_process(ran)
    }

    fn spend(&mut self, bytes: usize) {
        self.walk.spend(&self.shell, bytes);
    }

    fn arguments_mut(&mut self) -> &mut Arguments {
        self.walk.arguments_mut(&mut self.shell)
    }

    /// A stream's text, which counts as expanded.
    fn glance_at(&mut self, stream: Stream) -> String {
        let text = self.walk.glance_at(stream, &self.shell);
        self.spend(text.len());
        text
    }

    /// Runs `inner` one level deeper, within the walk's limits.
    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        if !self.walk.enter(&self.shell) {
            return Ran::default();
        }
        let ran = inner(self);
        self.walk.leave();
        ran
    }
}

/// A process's status is not followed exactly, so what comes after it is always walked.
fn as_process(ran: Ran) -> Ran {
    let worked = matches!(ran.status, Status::Success | Status::Probably);
    Ran { status: if worked { Status::Probably } else { Status::Unknown }, ..ran }
}

/// Whether Bash could run a command that is judged as zsh, and might do something else with it.
pub fn may_differ_in_bash(text: &str) -> bool {
    text.contains(['$', '`']) && !nests_too_deep(text) && !with_room_for(text, || zsh::is_unmistakable(text))
}

/// A pattern with its first `{a,b}` expanded, for tools that do that themselves.
pub fn alternatives_in(pattern: &str) -> Vec<String> {
    const MOST: usize = 64;
    let expand = || {
        let (before, rest) = pattern.split_at_checked(pattern.find('{')?)?;
        let (braces, after) = rest.split_at_checked(rest.find('}')? + 1)?;
        Some(parts::alternatives(braces, MOST)?.iter().map(|choice| format!("{before}{choice}{after}")).collect())
    };
    expand().unwrap_or_else(|| vec![pattern.to_owned()])
}
