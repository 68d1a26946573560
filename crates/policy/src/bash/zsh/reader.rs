//! A place in a zsh script, and the Bash that has been written for it so far.

use crate::walk::MAX_NESTING;

/// The characters that end a word.
pub const DELIMITERS: &str = " \t\n;&|()<>";

/// A level of nesting in the source takes up to three here: a command, a function's body and a word's piece.
const MAX_DEPTH: usize = (MAX_NESTING + 1) * 3;

/// Its methods return `None` for text that is not zsh.
pub struct Reader<'t> {
    pub rest: &'t str,
    pub out: String,
    /// The delimiters of the here-documents that start on the next line, each with whether tabs may precede it.
    pub documents: Vec<(String, bool)>,
    /// How many `{` are open.
    pub braces: usize,
    /// Whether it only looks for where something ends, so that `out` is thrown away.
    pub is_aside: bool,
    depth: usize,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, out: String::new(), documents: Vec::new(), braces: 0, is_aside: false, depth: 0 }
    }

    pub fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.depth += 1;
        if self.is_too_deep() {
            return None;
        }
        inner(self)?;
        self.depth -= 1;
        Some(())
    }

    /// Whether that is why it has stopped.
    pub fn is_too_deep(&self) -> bool {
        self.depth > MAX_DEPTH
    }

    /// Reads something, and returns it as it was typed in place of writing it.
    pub fn as_typed(&mut self, inner: impl FnOnce(&mut Self) -> Option<()>) -> Option<&'t str> {
        let (start, mut aside) = (self.rest, Self { depth: self.depth, is_aside: true, ..Self::new(self.rest) });
        let ended = aside.nested(inner);
        self.depth = aside.depth;
        ended?;
        self.take(start.len() - aside.rest.len())
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn take(&mut self, length: usize) -> Option<&'t str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    pub fn copy(&mut self, length: usize) -> Option<()> {
        self.take(length).map(|text| self.out.push_str(text))
    }

    /// Copies one character, or two if the first is a backslash.
    pub fn copy_character(&mut self) -> Option<()> {
        let count = if self.peek()? == '\\' { 2 } else { 1 };
        self.copy(self.rest.chars().take(count).map(char::len_utf8).sum())
    }

    pub fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes `bash` in place of `zsh`, if that comes next.
    pub fn swap(&mut self, zsh: &str, bash: &str) -> bool {
        self.rest.strip_prefix(zsh).map(|rest| self.rest = rest).map(|()| self.write(bash)).is_some()
    }

    /// The same for a reserved word.
    pub fn swap_word(&mut self, zsh: &str, bash: &str) -> bool {
        self.next_word() == zsh && self.swap(zsh, bash)
    }

    /// The next word, if it is as plain as a reserved one.
    pub fn next_word(&self) -> &'t str {
        self.rest.split(|c| DELIMITERS.contains(c)).next().unwrap_or_default()
    }

    /// Whether a `}` comes next as a word of its own.
    pub fn is_at_closing_brace(&self) -> bool {
        self.rest.strip_prefix('}').is_some_and(|rest| rest.chars().next().is_none_or(|c| DELIMITERS.contains(c)))
    }

    /// Passes over blanks and a comment.
    pub fn blanks(&mut self) {
        while self.swap(" ", " ") || self.swap("\t", " ") || self.swap("\\\n", "") {}
        if self.rest.starts_with('#') {
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    /// Passes over blanks, comments and line ends, and copies the here-documents that start there.
    pub fn lines(&mut self) {
        self.blanks();
        while self.swap("\n", "\n") {
            for (delimiter, is_indented) in std::mem::take(&mut self.documents) {
                while let Some(line) = self.rest.split_inclusive('\n').next() {
                    self.copy(line.len());
                    if line.trim_end_matches('\n').trim_start_matches(|c| is_indented && c == '\t') == delimiter {
                        break;
                    }
                }
            }
            self.blanks();
        }
    }
}
