//! The bytes of a field: `value ROWS row… END` for each of its values.
//!
//! UTF-8 never has the two marks, and a row is written as two continuation bytes, which start no character. So text
//! that is found anywhere in the bytes lies inside one value, and a whole field is searched in one pass.

use std::collections::HashMap;

use memchr::memchr;
use memchr::memmem::Finder;

const ROWS: u8 = 0xff;
const END: u8 = 0xfe;
const CONTINUATION: u8 = 0x80;
const ROW_BITS: u8 = 0x3f;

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

    pub(super) fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (value, rows) in self.0 {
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
        Some((value, Rows(take_until(END, &mut bytes)?)))
    })
}

/// The rows of each value that has the finder's text in it.
pub(super) fn containing<'a>(mut bytes: &'a [u8], text: &Finder) -> impl Iterator<Item = Rows<'a>> {
    std::iter::from_fn(move || {
        bytes = bytes.get(text.find(bytes)?..)?;
        take_until(ROWS, &mut bytes)?;
        Some(Rows(take_until(END, &mut bytes)?))
    })
}

fn take_until<'a>(mark: u8, bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (before, rest) = bytes.split_at_checked(memchr(mark, bytes)?)?;
    *bytes = rest.get(1..)?;
    Some(before)
}
