//! Which files a rule's patterns cover.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sayso_config::{PathPattern, Rule};
use sayso_paths::System;
use sayso_paths::text::has_drive;

use super::Certainty;
use crate::files::Content;
use crate::files::changes::{Change, How};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

/// How much of a judgement's time a search leaves, so that one rule cannot keep the others from being applied.
const TIME_KEPT: Duration = Duration::from_millis(2500);

/// Some of its patterns, less its exceptions.
pub struct Covered {
    patterns: Vec<Located>,
    exceptions: Vec<Located>,
}

impl Covered {
    pub fn by(walk: &Walk, patterns: &[PathPattern], rule: &Rule) -> Self {
        let locate = |patterns: &[PathPattern], spelling| {
            patterns.iter().map(|pattern| Located::new(walk, pattern, spelling)).collect()
        };
        Self {
            patterns: locate(patterns, Spelling::of(rule)),
            exceptions: locate(&rule.except_paths, Spelling::of_exceptions(rule)),
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.patterns.iter().any(|pattern| pattern.holds(path))
            && !self.exceptions.iter().any(|exception| exception.holds(path))
    }

    /// A covered file that a change at `path` reaches: that one, or one that goes or comes with the whole folder.
    pub fn reached_by(&self, walk: &Walk, shell: &Shell, change: &Change, path: &Path) -> Option<(PathBuf, Certainty)> {
        if self.has(path) {
            return Some((path.to_owned(), Certainty::Sure));
        }
        let source = match change.how {
            How::Fill(Some(source)) => source.to_owned(),
            How::Fill(None) => return self.has(&path.join(word::hole(""))).then(|| (path.to_owned(), Certainty::Sure)),
            How::Write(Content::CopyOf(source)) => walk.files.real(shell.absolute(source).as_ref()),
            _ => change.is_whole().then(|| path.to_owned())?,
        };
        self.search(walk, &source, path)
    }

    /// Searches the folder `source` as if it were at `path`.
    pub fn search(&self, walk: &Walk, source: &Path, path: &Path) -> Option<(PathBuf, Certainty)> {
        let mut pending = vec![(source.to_owned(), path.to_owned())];
        while let Some((source, path)) = pending.pop() {
            if self.patterns.iter().any(|pattern| pattern.may_lie_below(&path)) {
                if Instant::now() + TIME_KEPT > walk.files.deadline {
                    return Some((path, Certainty::Unsure));
                }
                for (name, is_folder) in walk.files.list(&source).unwrap_or_default() {
                    let inner = path.join(&name);
                    if self.has(&inner) {
                        return Some((inner, Certainty::Sure));
                    }
                    pending.extend(is_folder.then(|| (source.join(name), inner)));
                }
            }
        }
        None
    }
}

/// Which spellings of a name fit, where it is not on disk yet and so has no stored one.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// For what makes the verdict stricter.
    Any,
    /// For what makes it milder.
    Exact,
}

impl Spelling {
    pub fn of(rule: &Rule) -> Self {
        if rule.loosens() { Self::Exact } else { Self::Any }
    }

    fn of_exceptions(rule: &Rule) -> Self {
        if rule.loosens() { Self::Any } else { Self::Exact }
    }
}

/// A pattern whose links have been followed, as a list of names for each of its `{a,b}` choices.
pub struct Located {
    base: PathBuf,
    choices: Vec<Vec<String>>,
    system: System,
    spelling: Spelling,
}

impl Located {
    pub fn new(walk: &Walk, PathPattern { base, rest, .. }: &PathPattern, spelling: Spelling) -> Self {
        let system = walk.files.system();
        let rest = system.fold(rest).into_owned();
        let names = |choice: String| choice.split('/').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let choices = if rest.contains('{') { crate::bash::alternatives_in(&rest) } else { vec![rest] };
        Self {
            base: base.as_deref().map(|base| walk.files.real(base)).unwrap_or_default(),
            choices: choices.into_iter().map(names).collect(),
            system,
            spelling,
        }
    }

    /// Whether a path fits, or lies in a folder that does.
    pub fn holds(&self, path: &Path) -> bool {
        let fits = |rest| self.choices.iter().any(|names| self.progress(names, rest).contains(&names.len()));
        self.below(path, &self.base).is_some_and(fits)
    }

    fn may_lie_below(&self, folder: &Path) -> bool {
        let starts = |rest| self.choices.iter().any(|names| !self.progress(names, rest).is_empty());
        self.below(&self.base, folder).is_some() || self.below(folder, &self.base).is_some_and(starts)
    }

    fn below<'p>(&self, path: &'p Path, folder: &Path) -> Option<&'p Path> {
        match self.spelling {
            // On Windows, a path from the root names no drive, and so stands for every one.
            Spelling::Any if self.base.has_root() && !self.base.is_absolute() => {
                self.system.loosely_below(without_drive(path), without_drive(folder))
            }
            Spelling::Any => self.system.loosely_below(path, folder),
            Spelling::Exact => path.strip_prefix(folder).ok(),
        }
    }

    /// Each number of a choice's names that can stand for a path below the base.
    fn progress(&self, names: &[String], path: &Path) -> Vec<usize> {
        // A `**` at the end stands for at least one name, and any other for any number.
        let is_gap = |at: usize| at + 1 < names.len() && names.get(at).is_some_and(|name| name == "**");
        let past_gaps = |at: usize| at..=(at..names.len()).find(|at| !is_gap(*at)).unwrap_or(at);
        let mut places: Vec<usize> = past_gaps(0).collect();
        for part in path {
            let part = part.to_string_lossy();
            let advance = |at: usize| match names.get(at) {
                Some(name) if !is_gap(at) => word::fits(name, &self.system.fold(&part)).then_some(at + 1),
                _ => Some(at),
            };
            places = places.into_iter().filter_map(advance).flat_map(past_gaps).collect();
            places.sort_unstable();
            places.dedup();
        }
        places
    }
}

fn without_drive(path: &Path) -> &Path {
    path.to_str().filter(|text| has_drive(text)).and_then(|text| text.get(2..)).map_or(path, Path::new)
}
