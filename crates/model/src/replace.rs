//! Finds known texts in another, and puts markers in their place.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};

/// Stands for a secret.
pub(crate) const MASK: &str = "[masked]";
/// Stands for text that a call writes to a file or sends.
pub(crate) const NOT_KEPT: &str = "[text not kept]";

/// A text shorter than this counts only where it stands alone, so that `m` leaves `rm` whole.
const SHORT_TEXT: usize = 8;

/// Texts to look for. After each match, a search reads again what it took for the start of a longer text, so only
/// texts of like length share a search, which keeps it linear.
pub(crate) struct Needles(Vec<Result<AhoCorasick, BuildError>>);

impl Needles {
    pub fn new<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>) -> Self {
        let mut by_length: BTreeMap<_, Vec<T>> = BTreeMap::new();
        for text in texts {
            by_length.entry(text.as_ref().len().checked_ilog(16)).or_default().push(text);
        }
        let mut builder = AhoCorasick::builder();
        // The default kind for a few texts is slow to build when they are long.
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostLongest);
        Self(by_length.into_values().map(|texts| builder.build(texts)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where they are in `text`, even as part of a word.
    pub fn find_anywhere(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for search in &self.0 {
            match search {
                Ok(search) => found.extend(search.find_iter(text).map(|found| found.range())),
                // There were too many to index, so nothing can be cleared of holding one.
                Err(_) => found.push(0..text.len()),
            }
        }
        found
    }

    /// Where they are in `text`, and [count](counts).
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        self.find_anywhere(text).into_iter().filter(|found| counts(text, found)).collect()
    }
}

/// Whether what was found is long or stands alone, and is no part of a marker.
pub(crate) fn counts(text: &str, found: &Range<usize>) -> bool {
    let in_word = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_alphanumeric);
    let splits_word = |index: usize| index.checked_sub(1).is_some_and(in_word) && in_word(index);
    let is_in = |marker: &str| {
        let mut starts = found.end.saturating_sub(marker.len())..=found.start;
        starts.any(|start| text.get(start..).is_some_and(|rest| rest.starts_with(marker)))
    };
    (found.len() >= SHORT_TEXT || !(splits_word(found.start) || splits_word(found.end)))
        && !is_in(MASK)
        && !is_in(NOT_KEPT)
}

/// Puts the first one's marker in the place of each run of overlapping ranges.
pub(crate) fn replace_ranges<'m>(text: &str, ranges: impl Iterator<Item = (Range<usize>, &'m str)>) -> String {
    let mut ranges: Vec<_> = ranges.collect();
    ranges.sort_by_key(|(range, _)| range.start);
    let mut replaced = String::new();
    let mut done = 0;
    for (range, marker) in ranges {
        if let Some(kept) = text.get(done..text.floor_char_boundary(range.start)) {
            replaced.push_str(kept);
            replaced.push_str(marker);
        }
        done = done.max(text.ceil_char_boundary(range.end));
    }
    replaced + text.get(done..).unwrap_or_default()
}
