//! OpenCode's plugin: a JavaScript module with two lines to fill in.

use serde_json::Value;

const TEMPLATE: &str = include_str!("../opencode.js");
const HOOK: &str = "const HOOK = ";
const FAIL_CLOSED: &str = "const FAIL_CLOSED = ";

/// What is filled in.
pub(super) struct Plugin {
    /// The program and its arguments.
    pub(super) words: Vec<String>,
    pub(super) fail_closed: bool,
}

impl Plugin {
    /// Reads this or another release's plugin. Any other file gives `None`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let value = |start: &str| text.lines().find_map(|line| line.strip_prefix(start)?.strip_suffix(';'));
        Some(Self { words: serde_json::from_str(value(HOOK)?).ok()?, fail_closed: value(FAIL_CLOSED)? == "true" })
    }

    pub(super) fn text(&self) -> String {
        let filled = [(HOOK, Value::from(self.words.as_slice())), (FAIL_CLOSED, self.fail_closed.into())];
        let fill = |line: &str| match filled.iter().find(|(start, _)| line.starts_with(start)) {
            Some((start, value)) => format!("{start}{value};\n"),
            None => format!("{line}\n"),
        };
        TEMPLATE.lines().map(fill).collect()
    }
}
