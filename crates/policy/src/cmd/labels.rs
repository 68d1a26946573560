//! Where `goto` and `call` lead.

use std::collections::HashMap;

use crate::word;

/// The line of each label, by its name in lower case.
pub struct Labels {
    lines: HashMap<String, usize>,
    first: Option<usize>,
}

impl Labels {
    pub fn of(script: &str) -> Self {
        let mut lines = HashMap::new();
        for (number, line) in script.lines().enumerate() {
            // `::` starts a comment.
            let label = line.trim_start().strip_prefix(':').filter(|label| !label.starts_with(':'));
            if let Some(name) = label.and_then(name_in) {
                lines.entry(name).or_insert(number);
            }
        }
        Self { first: lines.values().min().copied(), lines }
    }

    /// The line of the label that `text` starts with. One that cannot be worked out may be the first, after which
    /// the others follow.
    pub fn line_of(&self, text: &str) -> Option<usize> {
        let name = name_in(text)?;
        if word::is_known(&name) { self.lines.get(&name).copied() } else { self.first }
    }
}

fn name_in(text: &str) -> Option<String> {
    text.trim_start_matches([' ', ':']).split_whitespace().next().map(str::to_lowercase)
}
