//! Finds passwords, tokens and keys in a command line, a script or a tool's arguments.
//!
//! The text may be in any language, or in several nested in one another, so nothing here parses it. One pass goes
//! over its words, and each finder looks around the word for the value that it gives away.

mod code;
mod commands;
mod names;
mod pairs;
mod shapes;
mod text;
mod urls;
mod values;

use std::collections::HashSet;
use std::ops::Range;

use self::commands::Command;
pub use self::names::holds_secret;
use self::text::{Text, Word};
pub use self::urls::split_login;
use self::values::Value;
use crate::replace::{MASK, Needles, replace_ranges};

/// Replaces each password, token and key in `text` with `[masked]`, and keeps the rest as it is.
pub fn mask_secrets(text: &str) -> String {
    let found = find_secrets(text);
    let elsewhere = needles(found.iter().filter_map(|range| text.get(range.clone()))).find(text);
    replace_ranges(text, found.into_iter().chain(elsewhere).map(|range| (range, MASK)))
}

/// A secret that is copied loses the words that gave it away, so it is looked for by its value too.
pub(crate) fn needles<'t>(secrets: impl Iterator<Item = &'t str>) -> Needles {
    const FEW_LETTERS: usize = 4;
    let telling = secrets.filter(|secret| secret.len() >= FEW_LETTERS && !secret.contains(MASK));
    Needles::new(telling.collect::<HashSet<_>>())
}

/// Where the secrets are, in no order.
pub(crate) fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let text = Text::new(text);
    let mut scan =
        Scan { text: &text, secrets: Vec::new(), variables: HashSet::new(), assignments: Vec::new(), ids_end: 0 };
    let mut command = Command::default();
    for word in text.words() {
        command.enter(&word);
        pairs::find(&mut scan, &word, &command);
        urls::find(&mut scan, &word);
        shapes::find(&mut scan, &word, &command);
        commands::find(&mut scan, &word, &mut command);
    }
    // Last first, since a variable may get its value from an earlier one.
    while let Some((name, at)) = scan.assignments.pop() {
        if scan.variables.contains(name) {
            scan.mask_value(text.value_at(at));
        }
    }
    if text.is_exhausted() { std::iter::once(0..text.len()).collect() } else { scan.secrets }
}

/// What has been found so far.
struct Scan<'t> {
    text: &'t Text<'t>,
    secrets: Vec<Range<usize>>,
    /// The variables that are used in a secret's place, and so hold one where they are set.
    variables: HashSet<&'t str>,
    /// Each name that is given a value, and where the value starts.
    assignments: Vec<(&'t str, usize)>,
    /// Where the last list of ids ends.
    ids_end: usize,
}

impl Scan<'_> {
    fn mask_value(&mut self, value: Value) {
        self.mask(value.inner);
    }

    /// Notes what stands in a secret's place, unless it only says where the secret comes from.
    fn mask(&mut self, range: Range<usize>) {
        let value = self.text.slice(range.clone());
        if let Some(name) = values::variable_in(value).filter(|_| self.text.before(range.start) != b'\'') {
            self.variables.insert(name);
        } else if !values::is_placeholder(value) {
            self.secrets.push(range);
        }
    }
}

/// Whether `word` is in `list`, whose words are separated by spaces, ignoring ASCII case.
fn among_any_case(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether `text` ends with `ending`, ignoring ASCII case.
fn ends_with(text: &str, ending: &str) -> bool {
    let tail = text.len().checked_sub(ending.len()).and_then(|start| text.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}
