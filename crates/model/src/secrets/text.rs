//! The text that is searched, and its words.

use std::cell::Cell;
use std::ops::Range;

/// Finders look ahead, so some bytes are read again. Real text needs two or three readings.
const MAX_READINGS: usize = 12;
/// A short text may be read more often.
const SPARE_BYTES: usize = 1 << 17;
/// Quotes nested deeper than this are a sign that some were never closed.
const MAX_QUOTES: usize = 8;

/// A text that can be read only so often, which keeps the search linear whatever it holds.
pub struct Text<'t> {
    text: &'t str,
    allowance: Cell<usize>,
}

/// A run of ASCII letters, digits, `_`, `-` and `.`.
#[derive(Debug, Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    pub start: usize,
    pub end: usize,
    /// The three words before it, the nearest first.
    pub after: [&'t str; 3],
    /// How many quotes seem to be open around it.
    pub depth: usize,
    /// The least depth at which a command has ended since the last word.
    pub ended: Option<usize>,
}

impl<'t> Text<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, allowance: Cell::new(text.len().saturating_mul(MAX_READINGS).saturating_add(SPARE_BYTES)) }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Whether it was read so often that the search was given up.
    pub fn is_exhausted(&self) -> bool {
        self.allowance.get() == 0
    }

    /// The byte at `index`, or a line's end outside the text.
    pub fn at(&self, index: usize) -> u8 {
        self.text.as_bytes().get(index).copied().unwrap_or(b'\n')
    }

    pub fn before(&self, index: usize) -> u8 {
        self.at(index.wrapping_sub(1))
    }

    pub fn slice(&self, range: Range<usize>) -> &'t str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn has(&self, index: usize, part: &str) -> bool {
        self.text.as_bytes().get(index..).is_some_and(|rest| rest.starts_with(part.as_bytes()))
    }

    /// The first index from `start` on that `stops`, or the end.
    pub fn seek(&self, start: usize, mut stops: impl FnMut(usize) -> bool) -> usize {
        let limit = self.len().min(start.saturating_add(self.allowance.get()));
        let end = (start..limit).find(|index| stops(*index)).unwrap_or(limit.max(start));
        self.allowance.set(self.allowance.get().saturating_sub(end - start));
        end
    }

    /// The end of the run of bytes from `start` that `fit`.
    pub fn skip(&self, start: usize, fit: impl Fn(u8) -> bool) -> usize {
        self.seek(start, |index| !fit(self.at(index)))
    }

    /// Skips spaces, and line breaks that a shell's escape character joins.
    pub fn skip_blanks(&self, start: usize) -> usize {
        self.seek(start, |index| match self.at(index) {
            b' ' | b'\t' | b'\r' => false,
            b'\\' | b'`' | b'^' => !matches!(self.at(index + 1), b'\r' | b'\n'),
            b'\n' => !self.is_continued(index),
            _ => true,
        })
    }

    fn is_continued(&self, newline: usize) -> bool {
        let end = newline - usize::from(self.before(newline) == b'\r');
        matches!(self.before(end), b'\\' | b'`' | b'^' | b',' | b'[')
    }

    /// Whether a line break or a tab is spelled at `index`, as in a string of JSON.
    pub fn has_escaped_space(&self, index: usize) -> bool {
        self.at(index) == b'\\' && matches!(self.at(index + 1), b'n' | b'r' | b't')
    }

    pub fn words(&'t self) -> impl Iterator<Item = Word<'t>> {
        let (mut index, mut after, mut quotes) = (0, [""; 3], Vec::new());
        std::iter::from_fn(move || {
            let mut ended: Option<usize> = None;
            while !is_word(self.at(index)) {
                match self.at(index) {
                    _ if index >= self.len() || self.is_exhausted() => return None,
                    b'\\' if self.at(index + 1) == b'n' && !quotes.is_empty() => index += 1,
                    quote @ (b'"' | b'\'') => {
                        let quote = (quote, self.before(index) == b'\\');
                        match quotes.iter().position(|open| *open == quote) {
                            Some(open) => quotes.truncate(open),
                            None => quotes.extend((quotes.len() < MAX_QUOTES).then_some(quote)),
                        }
                    }
                    b'\n' if self.is_continued(index) => {}
                    b'&' if self.before(index) == b'>' => {}
                    b'\n' | b';' | b'|' | b'&' => ended = Some(ended.unwrap_or(usize::MAX).min(quotes.len())),
                    _ => {}
                }
                index += 1;
            }
            let start = index;
            while is_word(self.at(index)) {
                index += 1;
            }
            let word = Word { text: self.slice(start..index), start, end: index, after, depth: quotes.len(), ended };
            after = [word.text, after[0], after[1]];
            Some(word)
        })
    }
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
