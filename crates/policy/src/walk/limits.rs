//! How much of a call is read, and what becomes of a call that is past that.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Walk;
use crate::findings::{self, Finding};
use crate::shell::{Arguments, Shell};

/// The longest command line that is read.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;
/// How deep scripts, wrappers, functions and substitutions may nest.
pub const MAX_NESTING: usize = 64;
/// How long one judgement may take. What is not measured by then counts as lost.
pub const TIME_BUDGET: Duration = Duration::from_secs(4);

/// A level of nesting in the source takes up to four in a walk: script, list, command and program.
const MAX_LEVELS: usize = MAX_NESTING * 4;
/// How many levels one call may enter in all.
const MAX_STEPS: usize = 300_000;
/// The clock is read only this often, so that a short command is read to its end even after a slow measurement.
const STEPS_PER_LOOK_AT_CLOCK: usize = 64;
/// How much text one call may expand to in all.
const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// What a word takes up beside its text.
pub const WORD_BYTES: usize = size_of::<String>();

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limit {
    Size,
    Nesting,
    /// Steps, expanded text or time. Nothing more of the call is read.
    Work,
}

/// Why a parser has given up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unreadable {
    Syntax,
    TooDeep,
}

impl Unreadable {
    pub fn report(self, walk: &mut Walk, shell: &Shell, language: &str, line: usize) {
        match self {
            Self::Syntax => {
                walk.unseen(&findings::UNPARSED_SHELL, shell, &format!("{language} that does not parse (line {line})"));
            }
            Self::TooDeep => walk.reach(Limit::Nesting, shell),
        }
    }
}

/// What a walk has used up.
#[derive(Debug, Default)]
pub struct Spent {
    steps: usize,
    bytes: Cell<usize>,
    /// The limits that have been reported.
    reached: Vec<Limit>,
}

impl Walk<'_> {
    /// Goes one level deeper, unless a limit is reached. Pair it with `leave`.
    pub fn enter(&mut self, shell: &Shell) -> bool {
        self.spent.steps += 1;
        let is_late = self.spent.steps.is_multiple_of(STEPS_PER_LOOK_AT_CLOCK) && Instant::now() > self.files.deadline;
        if is_late || self.spent.steps > MAX_STEPS || self.is_exhausted() {
            self.reach(Limit::Work, shell);
            return false;
        }
        if self.levels.len() > MAX_LEVELS {
            self.reach(Limit::Nesting, shell);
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

    /// Counts text that is built or read again, as a few steps can make a great deal of it. Returns whether the walk
    /// goes on.
    pub fn spend(&mut self, shell: &Shell, bytes: usize) -> bool {
        self.charge(bytes);
        if self.spent.bytes.get() > MAX_EXPANDED_BYTES {
            self.reach(Limit::Work, shell);
        }
        !self.is_exhausted()
    }

    /// The same for work that cannot stop where it is. The next `spend` notices.
    pub fn charge(&self, bytes: usize) {
        self.spent.bytes.update(|spent| spent.saturating_add(bytes));
    }

    pub fn spend_on_words(&mut self, shell: &Shell, words: &[String]) -> bool {
        self.spend(shell, size_of_words(words))
    }

    /// A shell's arguments, to be changed. They are copied if a branch shares them, and only that counts.
    pub fn arguments_mut<'s>(&mut self, shell: &'s mut Shell) -> &'s mut Arguments {
        if Rc::strong_count(&shell.arguments) > 1 {
            self.spend_on_words(shell, &shell.arguments);
        }
        Rc::make_mut(&mut shell.arguments)
    }

    /// Whether the walk has given up, and said so.
    pub fn is_exhausted(&self) -> bool {
        self.spent.reached.contains(&Limit::Work)
    }

    /// Reports that something is left unread.
    ///
    /// Anything could hide there, even what is forbidden, so a command that the agent can simply write smaller is
    /// refused. The size of a project's script or of a folder is not the agent's choice, so those ask.
    pub fn reach(&mut self, limit: Limit, shell: &Shell) {
        if self.spent.reached.contains(&limit) {
            return;
        }
        self.spent.reached.push(limit);
        let (finding, unread): (&Finding, _) = match limit {
            Limit::Size => (&findings::TOO_LARGE, format!("a command of more than {} MiB", MAX_COMMAND_BYTES >> 20)),
            Limit::Nesting if self.open_scripts.is_empty() => {
                (&findings::TOO_LARGE, format!("a command nested more than {MAX_NESTING} deep"))
            }
            Limit::Nesting => (&findings::TOO_COMPLEX, format!("a script nested more than {MAX_NESTING} deep")),
            Limit::Work => (&findings::TOO_COMPLEX, "the rest of the command".to_owned()),
        };
        self.unseen(finding, shell, &unread);
    }
}

/// The memory that words take.
pub fn size_of_words(words: &[String]) -> usize {
    words.iter().map(|word| word.len() + WORD_BYTES).sum()
}
