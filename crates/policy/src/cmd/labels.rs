//! Where `goto` and `call` lead.

use std::collections::{HashMap, HashSet};

use crate::word;

pub struct Labels {
    /// The line of each label, by its name in lower case.
    lines: HashMap<String, usize>,
    labelled: HashSet<usize>,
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
        Self { labelled: lines.values().copied().collect(), lines }
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    pub fn is_on(&self, line: usize) -> bool {
        self.labelled.contains(&line)
    }

    /// The line of the label that `text` starts with, or of each that it may be if it cannot be worked out.
    pub fn lines_of(&self, text: &str) -> Vec<usize> {
        let Some(name) = name_in(text) else { return Vec::new() };
        if word::is_known(&name) {
            return Vec::from_iter(self.lines.get(&name).copied());
        }
        let start = word::known_prefix(&name);
        self.lines.iter().filter(|(label, _)| label.starts_with(start)).map(|(_, line)| *line).collect()
    }
}

fn name_in(text: &str) -> Option<String> {
    text.trim_start_matches([' ', ':']).split_whitespace().next().map(str::to_lowercase)
}
