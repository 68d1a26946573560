//! The tables that `build.rs` makes of the rule files.

use serde::Deserialize;

/// The descriptions of programs, by their names.
pub static TOOLS: Table = include!(concat!(env!("OUT_DIR"), "/tools.rs"));
/// The listed calls, by the words that a script needs to make them. Those that need none are under the empty word.
pub static CALLS: Table = include!(concat!(env!("OUT_DIR"), "/calls.rs"));

/// Keys are kept in one string and entries in one blob, so that a look-up touches few pages.
pub struct Table {
    keys: &'static str,
    /// Where a key starts and ends, and where an entry of it starts. Sorted by key.
    rows: &'static [(u32, u32, u32)],
    entries: &'static [u8],
}

impl Table {
    /// Where each entry with this key starts, in the order in which they are listed.
    pub fn offsets(&self, key: &str) -> impl Iterator<Item = usize> {
        let key_of =
            |(start, end, _): &(u32, u32, u32)| self.keys.get(*start as usize..*end as usize).unwrap_or_default();
        let rows = self.rows.iter().skip(self.rows.partition_point(|row| key_of(row) < key));
        rows.take_while(move |row| key_of(row) == key).map(|(.., offset)| *offset as usize)
    }

    /// The same for every key.
    pub fn all_offsets(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|(.., offset)| *offset as usize)
    }

    pub fn entry<T: Deserialize<'static>>(&self, offset: usize) -> Option<T> {
        postcard::from_bytes(self.entries.get(offset..)?).ok()
    }
}
