//! What must stay out of the record, and only a walk can know: where written text came from.

use std::collections::BTreeSet;

use sayso_model::{Action, holds_secret, letters};

use crate::walk::size_of_words;
use crate::{Judgement, Surroundings, word};

/// How much is kept of values and of printed text together.
const MAX_KEPT_BYTES: usize = 8 << 20;
/// How much text is searched in all, where each value is looked for in all that is written.
const MAX_SEARCHED_BYTES: usize = 1 << 30;
/// A value or a part of a text with fewer letters than this says nothing by itself.
const MIN_LETTERS: usize = 6;

/// How text gets from variables into files and messages.
#[derive(Debug, Default)]
pub struct Flow {
    values: BTreeSet<String>,
    /// What `cmd` variables are set to, each after the hole that stands for it until the line ends.
    assigned: Vec<(String, String)>,
    /// Texts that go to a file or a pipe, with their variables filled in.
    printed: String,
    /// The size of all these, and of what did not fit.
    bytes: usize,
}

impl Flow {
    /// Notes the values of a variable that is being used.
    pub fn note_values(&mut self, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for value in values {
            let value = value.as_ref();
            if value.len() >= MIN_LETTERS && !self.values.contains(value) && self.has_room_for(value) {
                self.values.insert(value.to_owned());
            }
        }
    }

    /// Notes a value that `cmd` gives a variable. The rest of that line still sees the variable as it was.
    pub fn note_assigned(&mut self, name: &str, value: &str) {
        self.note_values([value]);
        if self.has_room_for(value) {
            self.assigned.push((word::hole(name), value.to_owned()));
        }
    }

    /// Notes the text that a filter such as `awk` or `jq` adds to what goes to a file or a pipe: the strings in its
    /// program, the values of its variables, and what `sed` puts in.
    pub fn note_filter(&mut self, words: &[String], is_redirected: bool) {
        let Some((program, arguments)) = words.split_first() else { return };
        let edits = || arguments.iter().any(|flag| word::among("-i -pi -pie -i.bak -pi.bak --inplace", flag));
        if !matches!(program.as_str(), "awk" | "gawk" | "mawk" | "jq" | "yq" | "perl" | "sed")
            || !(is_redirected || edits())
        {
            return;
        }
        for (position, argument) in arguments.iter().enumerate() {
            let flag = |back: usize| position.checked_sub(back).and_then(|at| arguments.get(at)).map(String::as_str);
            let added: Vec<&str> = match argument.split_once('=') {
                _ if matches!(flag(2), Some("--arg" | "--argjson")) => vec![argument],
                Some((_, value)) if flag(1) == Some("-v") => vec![value],
                _ => replacement(argument).into_iter().chain(strings(argument)).collect(),
            };
            added.iter().for_each(|text| self.note_printed(text));
            self.note_values(added);
        }
    }

    pub fn note_printed(&mut self, text: &str) {
        if self.has_room_for(text) {
            self.printed.extend([text, "\n"]);
        }
    }

    fn has_room_for(&mut self, text: &str) -> bool {
        self.bytes = self.bytes.saturating_add(text.len());
        self.bytes <= MAX_KEPT_BYTES
    }

    /// Whether there is too much to tell which values went into `texts` and into what was printed.
    pub fn is_untraceable(&self, texts: &[String]) -> bool {
        let searched =
            (self.values.len() + self.assigned.len()).saturating_mul(size_of_words(texts) + self.printed.len());
        self.bytes > MAX_KEPT_BYTES || searched > MAX_SEARCHED_BYTES
    }

    /// `texts`, their known parts and the values that went into them. A value that an action
    /// names, such as a path that is both printed and deleted, is not private.
    pub fn private_texts(
        mut self,
        mut texts: Vec<String>,
        actions: &[&Action],
        surroundings: &Surroundings,
    ) -> Vec<String> {
        if self.is_untraceable(&texts) {
            self = Self::default();
        }
        let is_written = |hole: &str| texts.iter().any(|text| text.contains(hole));
        let assigned: Vec<_> = self.assigned.into_iter().filter(|(hole, _)| is_written(hole)).collect();
        texts.extend(assigned.into_iter().map(|(_, value)| value));
        // The label of a hole is a command or a variable's name, which the record should show.
        texts.retain(|text| word::is_known(text) || word::known_parts(text).any(|part| !letters(part).is_empty()));
        texts.sort_unstable();
        texts.dedup();
        let is_named = |value: &str| {
            let name = value.trim_end_matches('/').rsplit('/').next().filter(|_| !value.contains(' ')).unwrap_or(value);
            actions.iter().any(|action| action.target.contains(name) || action.object.contains(name))
        };
        let values: Vec<String> = (self.values.into_iter())
            .filter(|value| is_telling(value) && texts.iter().chain([&self.printed]).any(|text| text.contains(value)))
            .filter(|value| !is_named(value) && !surroundings.variables.values().any(|inherited| inherited == value))
            .collect();
        texts.extend(values);
        let parts = texts.iter().flat_map(|text| word::known_parts(text)).filter(|part| is_telling(part));
        texts.iter().map(String::as_str).chain(parts).map(word::shown).filter(|text| !text.is_empty()).collect()
    }
}

/// The secrets of the agent's environment that a call spells out, each as an assignment, which shows it to be one.
pub fn inherited_secrets(judgement: &Judgement, surroundings: &Surroundings) -> Vec<String> {
    let said = judgement.actions.iter().flat_map(|action| action.steps.iter().chain([&action.target, &action.object]));
    let is_spelled = |value: &str| said.clone().chain([&judgement.command]).any(|text| text.contains(value));
    let variables = surroundings.variables.iter();
    let secrets = variables.filter(|(name, value)| is_telling(value) && holds_secret(name, value) && is_spelled(value));
    secrets.map(|(_, value)| format!("SECRET='{value}'")).collect()
}

/// The strings in double quotes in a filter's program, but for those that it only compares with.
fn strings(program: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    let mut pieces = program.split(move |c| {
        let is_quote = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_quote
    });
    let pairs = std::iter::from_fn(move || pieces.next().zip(pieces.next()));
    let is_compared =
        |before: &str| ["==", "!=", "~", "test(", "contains(", "with("].iter().any(|test| before.ends_with(test));
    pairs.filter(move |(before, _)| !is_compared(before.trim_end())).map(|(_, string)| string)
}

/// What `s/old/new/` puts in.
fn replacement(script: &str) -> Option<&str> {
    let delimiter = script.strip_prefix('s')?.chars().next().filter(|c| "/|#@,:".contains(*c))?;
    script.rsplit_once(delimiter)?.0.splitn(3, delimiter).nth(2)
}

fn is_telling(text: &str) -> bool {
    letters(text).len() >= MIN_LETTERS
}
