//! Which calls a rule names, and what belongs to them.

use std::path::Path;

use sayso_config::Rule;
use sayso_model::{Class, Verdict};

use super::command::Reading;
use super::deed::Deed;
use super::{Certainty, paths, raise};
use crate::shell::Shell;
use crate::walk::{Details, Walk};

/// A rule's `run`, `tool` or `except` that fits a call which is being walked.
#[derive(Debug)]
pub struct Naming {
    rule: usize,
    is_exception: bool,
    /// The call's arguments.
    spelled: String,
    /// How many calls stand between that the arguments spell out, as those of `sudo` do. What such a call does is
    /// its own doing. What a script or a task does is the doing of whoever runs it.
    distance: usize,
    /// How many programs stand between, of any kind.
    depth: usize,
}

/// How close to the named call something must be to count as its doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Closeness {
    /// Anything that it leads to.
    Within,
    /// What it does, and what its scripts and tasks do.
    Unspelled,
    /// Only what the program itself does.
    Own,
}

/// Something that is called: a program, a script, a tool, a request or a piece of code.
pub trait Subject {
    /// The first pattern of `run` or `tool` that fits.
    fn named_by<'r>(&self, _: &Walk, _run: &'r [String], _tool: &'r [String], _: Reading) -> Option<&'r String> {
        None
    }

    /// The file that a file tool is given.
    fn file(&self) -> Option<&Path> {
        None
    }

    /// The program's name and arguments, if it is one.
    fn words(&self) -> (&str, &[String]) {
        ("", &[])
    }

    /// Where it acts, and on what. Asked only if a rule has a `target` or an `object`.
    fn deed(&self, _walk: &Walk) -> Deed {
        Deed::default()
    }

    /// Whether it only tries something out.
    fn is_rehearsal(&self) -> bool {
        false
    }

    /// How to show it. What it sends as `class` is kept out of the record.
    fn details(&self, walk: &mut Walk, class: Class) -> Details;
}

/// Walks `inner` as the doing of `subject`, then applies the rules that nothing inside has answered for.
pub fn around<T>(walk: &mut Walk, subject: &dyn Subject, inner: impl FnOnce(&mut Walk) -> T) -> T {
    let (outer, dealt) = (walk.progress.open.len(), walk.progress.dealt.len());
    let distant = open(walk, subject);
    // Before `inner`, which may change the files that say where a tool acts.
    let applying = applying(walk, subject, outer);
    let result = inner(walk);
    for (numbered @ (number, rule), certainty) in applying {
        let answers = |(dealt, class, how): &(usize, Class, Certainty)| {
            *dealt == number && *how >= certainty && rule.assign.is_none_or(|own| own == *class)
        };
        if !walk.progress.dealt.iter().skip(dealt).any(answers) {
            let mut details = subject.details(walk, rule.assign.unwrap_or(Class::Custom));
            if details.object.is_empty() {
                let pattern = subject.named_by(walk, &rule.run, &rule.tool, Reading::Wide);
                details.object = pattern.map_or(subject.words().0, String::as_str).to_owned();
            }
            raise(walk, numbered, certainty, details);
        }
    }
    walk.progress.open.truncate(outer);
    walk.progress.open.iter_mut().filter(|_| !subject.words().0.is_empty()).for_each(|naming| naming.depth -= 1);
    for at in distant {
        if let Some(naming) = walk.progress.open.get_mut(at) {
            naming.distance -= 1;
        }
    }
    result
}

/// Notes the rules that name a subject, and returns the places of those that it is now distant from.
fn open(walk: &mut Walk, subject: &dyn Subject) -> Vec<usize> {
    let (name, arguments) = subject.words();
    let (is_program, name) = (!name.is_empty(), name.rsplit('/').next().unwrap_or(name));
    let mut distant = Vec::new();
    for (at, naming) in walk.progress.open.iter_mut().enumerate().filter(|_| is_program) {
        naming.depth += 1;
        if naming.spelled.split(|c: char| c.is_whitespace() || "/;&|()`'\"=".contains(c)).any(|word| word == name) {
            naming.distance += 1;
            distant.push(at);
        }
    }
    for (number, rule) in walk.own_rules() {
        let (naming, excepting) =
            if rule.loosens() { (Reading::Exact, Reading::Wide) } else { (Reading::Wide, Reading::Certain) };
        let is_named = subject.named_by(walk, &rule.run, &rule.tool, naming).is_some();
        let is_excepted = subject.named_by(walk, &rule.except_calls, &rule.except_calls, excepting).is_some();
        if is_named || is_excepted {
            let naming =
                Naming { rule: number, is_exception: is_excepted, spelled: arguments.join(" "), distance: 0, depth: 0 };
            walk.progress.open.push(naming);
        }
    }
    distant
}

/// The rules that match the subject itself. Those from `outer` on are the ones that name it.
fn applying<'a>(walk: &mut Walk<'a>, subject: &dyn Subject, outer: usize) -> Vec<(super::Numbered<'a>, Certainty)> {
    let (mut deed, mut found) = (None, Vec::new());
    for (number, rule) in walk.own_rules().filter(|(_, rule)| !rule.needs_action() && !rule.names_files()) {
        let is_named = walk.progress.open.iter().skip(outer).any(|naming| naming.rule == number);
        let certainty = match rule.names_thing() {
            _ if !holds(walk, (number, rule), Closeness::Within) => None,
            true if !rule.loosens() => deed.get_or_insert_with(|| subject.deed(walk)).fits(rule),
            has_thing => (is_named && !has_thing).then_some(Certainty::Sure),
        };
        let is_in_folder = || match subject.file() {
            Some(file) => {
                let file = Shell::new(walk.surroundings, walk.start).absolute(&file.to_string_lossy());
                paths::lies_within(walk, rule, &walk.files.real(file.as_ref()))
            }
            None => paths::runs_within(walk, rule),
        };
        let is_spared = || {
            (rule.assign.is_some() || !rule.object.is_empty()) && subject.is_rehearsal()
                || rule.effect == Some(Verdict::Ask) && subject.words().1.last().is_some_and(|last| last == "--help")
        };
        if let Some(certainty) = certainty.filter(|_| is_in_folder() && !is_spared()) {
            walk.progress.matched.insert(number);
            found.push(((number, rule), certainty));
        }
    }
    found
}

/// Whether a rule's `run`, `tool` and `except` hold for what is being walked.
pub fn holds(walk: &Walk, (number, rule): (usize, &Rule), closeness: Closeness) -> bool {
    let mut namings = walk.progress.open.iter().filter(|naming| naming.rule == number);
    let is_excepted = namings.clone().any(|naming| naming.is_exception && (naming.distance == 0 || rule.loosens()));
    let is_close = |naming: &Naming| match closeness {
        Closeness::Within => true,
        Closeness::Unspelled => naming.distance == 0,
        Closeness::Own => naming.depth == 0,
    };
    !is_excepted && (!rule.names_call() || namings.any(|naming| !naming.is_exception && is_close(naming)))
}
