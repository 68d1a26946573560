//! `find`'s expression: read from its words, and tried on one file.

use std::cell::OnceCell;

use glob::{MatchOptions, Pattern};
use regex_lite::Regex;

use crate::walk::MAX_NESTING;
use crate::{files, word};

/// Tests whose outcome is not worked out. Each takes one word.
const OTHER_TESTS: &str = "-mtime -mmin -atime -amin -ctime -cmin -size -newer -newermt -anewer -cnewer -user -group \
    -uid -gid -perm -links -inum -regextype -lname -samefile -fstype -xtype -used -Btime -Bmin -Bnewer -mnewer -flags";

/// An expression. A test that is not worked out may go either way, so every action that could run is noted.
pub enum Expression {
    Always(Option<bool>),
    Name(Pattern, MatchOptions),
    Path(Pattern, MatchOptions),
    /// Its source, and the compiled form once a file is tried.
    Regex(String, OnceCell<Option<Regex>>),
    Depth(usize),
    IsFolder(bool),
    Empty,
    Prune,
    /// The number of an `Action`.
    Do(usize),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

pub enum Action<'w> {
    /// Prints the path, and then this.
    Print(&'static str),
    Delete,
    Run {
        words: &'w [String],
        in_its_folder: bool,
    },
}

/// What an expression says about the search as a whole.
#[derive(Default)]
pub struct Search<'w> {
    pub actions: Vec<Action<'w>>,
    pub min_depth: usize,
    pub max_depth: Option<usize>,
    /// A name that every match has, if the expression is that simple.
    pub only_name: Option<&'w str>,
    pub has_tests: bool,
    /// Whether `-regex` takes an extended regular expression.
    is_extended: bool,
    /// The words that are still to be read.
    words: &'w [String],
}

/// A file or a folder that is being tried.
pub struct Entry<'e> {
    pub path: &'e str,
    pub is_folder: bool,
    pub depth: usize,
    pub is_empty: &'e dyn Fn() -> Option<bool>,
    pub pruned: bool,
}

impl<'w> Search<'w> {
    pub fn read(words: &'w [String], is_extended: bool) -> (Self, Expression) {
        let mut search = Self { words, is_extended, ..Self::default() };
        let mut expression = search.any(0);
        if search.actions.is_empty() {
            expression = Expression::All(vec![expression, search.add(Action::Print("\n"))]);
        }
        search.only_name = only_name(words);
        (search, expression)
    }

    fn take(&mut self) -> &'w str {
        let Some((first, rest)) = self.words.split_first() else { return "" };
        self.words = rest;
        first
    }

    fn next_is(&self, list: &str) -> bool {
        self.words.first().is_some_and(|word| word::among(list, word))
    }

    fn add(&mut self, action: Action<'w>) -> Expression {
        self.actions.push(action);
        Expression::Do(self.actions.len() - 1)
    }

    fn any(&mut self, nesting: usize) -> Expression {
        let mut choices = Vec::new();
        loop {
            let mut tests = Vec::new();
            while !self.words.is_empty() && !self.next_is("-o -or , )") {
                tests.push(self.primary(nesting));
            }
            choices.push(Expression::All(tests));
            if matches!(self.take(), "" | ")") && (nesting > 0 || self.words.is_empty()) {
                return Expression::Any(choices);
            }
        }
    }

    fn primary(&mut self, nesting: usize) -> Expression {
        let word = self.take();
        let options = MatchOptions { case_sensitive: !word.starts_with("-i"), ..MatchOptions::new() };
        let is_option = word::among("-a -and -depth -xdev -mount -true -mindepth -delete", word);
        self.has_tests |= !is_option;
        match word {
            "(" if nesting < MAX_NESTING => self.any(nesting + 1),
            "!" | "-not" if nesting < MAX_NESTING => Expression::Not(Box::new(self.primary(nesting + 1))),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let text = self.take();
                match files::glob::compile(text).filter(|_| word::is_known(text)) {
                    Some(pattern) if !word::among("-name -iname", word) => Expression::Path(pattern, options),
                    Some(pattern) => Expression::Name(pattern, options),
                    None => Expression::Always(None),
                }
            }
            "-regex" | "-iregex" => {
                let text = self.take();
                let is_readable =
                    word::is_known(text) && (self.is_extended || !text.contains(['(', '|', '+', '?', '{']));
                let source = format!("^(?{}:{text})$", if word == "-iregex" { "i" } else { "" });
                if is_readable { Expression::Regex(source, OnceCell::new()) } else { Expression::Always(None) }
            }
            // With a number, BSD's `-depth` is a test.
            "-depth" if self.words.first().is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit())) => {
                self.has_tests = true;
                self.take().parse().map_or(Expression::Always(None), Expression::Depth)
            }
            "-type" => match self.take() {
                "d" => Expression::IsFolder(true),
                "f" => Expression::IsFolder(false),
                // Links, sockets and pipes hold nothing.
                kinds => Expression::Always(if kinds.contains(['d', 'f']) { None } else { Some(false) }),
            },
            "-maxdepth" => {
                self.max_depth = self.take().parse().ok();
                Expression::Always(Some(true))
            }
            "-mindepth" => {
                self.min_depth = self.take().parse().unwrap_or(0);
                Expression::Always(Some(true))
            }
            "-empty" => Expression::Empty,
            "-prune" => Expression::Prune,
            "-print" => self.add(Action::Print("\n")),
            "-print0" => self.add(Action::Print("\0")),
            "-delete" => self.add(Action::Delete),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let (words, rest) =
                    self.words.split_at(self.words.iter().take_while(|word| !word::among("; +", word)).count());
                self.words = rest.get(1..).unwrap_or_default();
                Expression::All(vec![
                    self.add(Action::Run { words, in_its_folder: word.ends_with("dir") }),
                    Expression::Always(None),
                ])
            }
            _ if is_option => Expression::Always(Some(true)),
            _ => {
                if word::among(OTHER_TESTS, word) || word == "-printf" {
                    self.take();
                }
                Expression::Always(None)
            }
        }
    }
}

/// The name that a path must have before any action runs on it, if the expression is that simple.
fn only_name(words: &[String]) -> Option<&str> {
    let is_action = |word: &String| word::among("-print -print0 -delete -exec -execdir -ok -okdir", word);
    let first_action = words.iter().position(is_action);
    let tests = words.get(..first_action.unwrap_or(words.len()))?;
    // Before an action, `-prune -o` only leaves files out.
    let pruning = tests.windows(2).rposition(|pair| pair == ["-prune", "-o"]).filter(|_| first_action.is_some());
    let start = pruning.map_or(0, |at| at + 2);
    let count = |bracket: &str| tests.iter().take(start).filter(|word| *word == bracket).count();
    if count("(") != count(")") || words.get(start..)?.iter().any(|word| word::among("-o -or , ! -not", word)) {
        return None;
    }
    tests.get(start..)?.windows(2).rev().find_map(|pair| match pair {
        [test, name] if word::among("-name -iname", test) && word::is_known(name) => Some(name.as_str()),
        _ => None,
    })
}

impl Expression {
    /// `None` if it may go either way. `surely` says whether this part is certain to be reached. The path is added
    /// to the `matches` of each action that may run on it.
    pub fn evaluate(&self, entry: &mut Entry, surely: bool, matches: &mut [Vec<String>]) -> Option<bool> {
        let mut until = |parts: &[Self], decisive: bool| {
            let mut is_certain = true;
            for part in parts {
                match part.evaluate(entry, surely && is_certain, matches) {
                    Some(outcome) if outcome == decisive => return Some(decisive),
                    outcome => is_certain &= outcome.is_some(),
                }
            }
            is_certain.then_some(!decisive)
        };
        match self {
            Self::All(parts) => until(parts, false),
            Self::Any(parts) => until(parts, true),
            Self::Not(inner) => inner.evaluate(entry, surely, matches).map(|outcome| !outcome),
            Self::Always(outcome) => *outcome,
            Self::Name(pattern, options) => {
                Some(pattern.matches_with(entry.path.trim_end_matches('/').rsplit('/').next()?, *options))
            }
            Self::Path(pattern, options) => Some(pattern.matches_with(entry.path, *options)),
            Self::Regex(source, regex) => {
                Some(regex.get_or_init(|| Regex::new(source).ok()).as_ref()?.is_match(entry.path))
            }
            Self::Depth(depth) => Some(entry.depth == *depth),
            Self::IsFolder(wanted) => Some(entry.is_folder == *wanted),
            Self::Empty => (entry.is_empty)(),
            Self::Prune => {
                entry.pruned |= surely;
                Some(true)
            }
            Self::Do(action) => {
                matches.get_mut(*action)?.push(entry.path.to_owned());
                Some(true)
            }
        }
    }
}
