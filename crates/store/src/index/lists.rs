//! The bytes of a field: `value ROWS row… END` for each of its values.
//!
//! UTF-8 never has the two marks, and a row is written as two continuation bytes, which start no character. So text
//! that is found anywhere in the bytes lies inside one value, and a whole field is searched in one pass.

use std::cmp::Reverse;
use std::collections::HashMap;

use memchr::memchr;
use memchr::memmem::Finder;

const ROWS: u8 = 0xff;
const END: u8 = 0xfe;
const CONTINUATION: u8 = 0x80;
const ROW_BITS: u8 = 0x3f;
const WORTH_SHORTENING: usize = 1024;

/// A field that is being built. Rows come in rising order.
#[derive(Default)]
pub(super) struct Lists(HashMap<String, Vec<u8>>);

impl Lists {
    pub(super) fn add(&mut self, value: &str, row: usize) {
        let row = [row >> 6, row].map(|bits| CONTINUATION | (bits as u8 & ROW_BITS));
        match self.0.get_mut(value) {
            Some(rows) if rows.ends_with(&row) => {}
            Some(rows) => rows.extend(row),
            None => drop(self.0.insert(value.to_owned(), row.into())),
        }
    }

    /// Makes one value of the words that are in just the same rows, so that search reads and finds less.
    pub(super) fn join_words(&mut self) {
        let mut words: Vec<_> = self.0.drain().collect();
        words.sort_unstable_by_key(|(word, _)| Reverse(word.len()));
        let mut joined: HashMap<Vec<u8>, String> = HashMap::new();
        for (word, rows) in words {
            let text = joined.entry(rows).or_default();
            // An object is mostly a piece of its command. Looking for it in a long text would take too long.
            if text.len() > WORTH_SHORTENING || !text.contains(&word) {
                text.extend([if text.is_empty() { "" } else { " " }, &word]);
            }
        }
        self.0 = joined.into_iter().map(|(rows, text)| (text, rows)).collect();
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        // In order, a search's hits lie together, and the processor guesses its branches better.
        let (mut values, mut bytes) = (Vec::from_iter(self.0), Vec::new());
        values.sort_unstable();
        for (value, rows) in values {
            bytes.extend([value.as_bytes(), &[ROWS], &rows, &[END]].into_iter().flatten());
        }
        bytes
    }
}

/// The rows that have one value.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a>(&'a [u8]);

impl Rows<'_> {
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let pairs = self.0.as_chunks().0.iter();
        pairs.map(|[high, low]| usize::from(high & ROW_BITS) << 6 | usize::from(low & ROW_BITS))
    }
}

/// Each value, with its rows.
pub(super) fn values(mut bytes: &[u8]) -> impl Iterator<Item = (&str, Rows<'_>)> {
    std::iter::from_fn(move || {
        let value = str::from_utf8(take_until(ROWS, &mut bytes)?).ok()?;
        Some((value, take_rows(&mut bytes)?))
    })
}

/// The rows of each value that has the finder's text in it.
pub(super) fn containing<'a>(mut bytes: &'a [u8], text: &Finder) -> impl Iterator<Item = Rows<'a>> {
    std::iter::from_fn(move || {
        bytes = bytes.get(text.find(bytes)?..)?;
        take_until(ROWS, &mut bytes)?;
        take_rows(&mut bytes)
    })
}

fn take_rows<'a>(bytes: &mut &'a [u8]) -> Option<Rows<'a>> {
    // Most words are in one row.
    if let Some((row, [END, rest @ ..])) = bytes.split_at_checked(2) {
        *bytes = rest;
        return Some(Rows(row));
    }
    take_until(END, bytes).map(Rows)
}

fn take_until<'a>(mark: u8, bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (before, rest) = bytes.split_at_checked(memchr(mark, bytes)?)?;
    *bytes = rest.get(1..)?;
    Some(before)
}
