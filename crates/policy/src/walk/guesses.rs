//! Output that holds at least what a program would print, as `find -mtime` lists every file.
//!
//! That is safe to delete by, but it must not decide a test such as `[ -z "$(find …)" ]`.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Guesses {
    count: usize,
    texts: BTreeSet<String>,
}

impl Guesses {
    /// Call this where a program's output is such a guess.
    pub fn make(&mut self) {
        self.count += 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Keeps the text of a substitution, if a guess has been made since it began.
    pub fn keep(&mut self, text: &str, count_before: usize) {
        if self.count > count_before && !text.is_empty() {
            self.texts.insert(text.to_owned());
        }
    }

    pub fn has(&self, text: &str) -> bool {
        self.texts.contains(text)
    }
}
