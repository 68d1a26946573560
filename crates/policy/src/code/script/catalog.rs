//! The listed calls, which are the `[[call]]`s in `rules/`.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::rules::{CALLS, Language, ListedCall, first_word_of, is_in_word};
use crate::word;

pub type Entry = ListedCall<&'static str>;

/// The listed calls that one script could be making.
pub struct Catalog {
    entries: Vec<(&'static str, Rc<Entry>)>,
}

impl Catalog {
    /// `None` if the script has the words of no call that does anything, so that it need not be parsed.
    pub fn for_script(language: Language, text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        // Backquotes run a command without naming a function.
        let has_backquote =
            matches!(language, Language::Ruby | Language::Php) && (text.contains('`') || text.contains("%x"));
        let words: BTreeSet<&str> = text.split(|c| !is_in_word(c)).chain(has_backquote.then_some("system")).collect();
        let has_choice = |choice: &str| {
            let start = first_word_of(choice);
            let next = || words.range(start..).next();
            next().is_some_and(|word| *word == start || choice.contains('*') && word.starts_with(start))
        };
        let has = |part: &str| part.starts_with(['@', '<']) || part.split('|').any(has_choice);
        let has_needed = |needed: &str| match needed.strip_prefix('\'') {
            Some(quoted) => text.contains(needed) || text.contains(&format!("\"{}", quoted.replace('\'', "\""))),
            None => has(needed),
        };
        let (mut entries, mut acts) = (Vec::new(), false);
        let offsets: BTreeSet<usize> = words.iter().chain([&""]).flat_map(|word| CALLS.offsets(word)).collect();
        let possible = offsets.into_iter().filter_map(|offset| CALLS.entry::<Entry>(offset));
        for entry in possible.filter(|entry| entry.languages.contains(&language)).map(Rc::new) {
            for pattern in entry.names.split_ascii_whitespace().filter(|pattern| pattern.rsplit('.').all(has)) {
                acts |= entry.effect.acts()
                    && (entry.needs.is_empty() || entry.needs.split_ascii_whitespace().any(has_needed));
                entries.push((pattern, Rc::clone(&entry)));
            }
        }
        acts.then_some(Self { entries })
    }

    /// The entries that a call matches, in the order in which they are listed.
    pub fn find(&self, names: &[String]) -> impl Iterator<Item = Rc<Entry>> {
        self.entries.iter().filter(move |(pattern, _)| fits(pattern, names)).map(|(_, entry)| Rc::clone(entry))
    }
}

/// Matches from the end, where most patterns differ.
fn fits(pattern: &str, names: &[String]) -> bool {
    if pattern.is_empty() {
        return names.is_empty();
    }
    let (earlier, last) = pattern.rsplit_once('.').unwrap_or(("", pattern));
    if last == "**" {
        return (0..=names.len()).any(|count| fits(earlier, names.get(..count).unwrap_or_default()));
    }
    names
        .split_last()
        .is_some_and(|(name, rest)| last.split('|').any(|choice| word::fits(choice, name)) && fits(earlier, rest))
}
