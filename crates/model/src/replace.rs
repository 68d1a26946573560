//! Finds known texts in another, and puts markers in their place.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// Stands for a secret.
pub(crate) const MASK: &str = "[masked]";
/// Stands for text that a call writes to a file or sends.
pub(crate) const NOT_KEPT: &str = "[text not kept]";

/// A text shorter than this counts only where it stands alone, so that `m` leaves `rm` whole.
const SHORT_TEXT: usize = 8;

/// Texts to look for.
pub(crate) enum Needles {
    Nothing,
    These(AhoCorasick),
    /// There were too many to index, so nothing can be cleared of holding one.
    Everything,
}

impl Needles {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut texts = texts.into_iter().peekable();
        if texts.peek().is_none() {
            return Self::Nothing;
        }
        // The default kind for a few texts is slow to build when they are long.
        let kind = Some(AhoCorasickKind::NoncontiguousNFA);
        let built = AhoCorasick::builder().kind(kind).match_kind(MatchKind::LeftmostLongest).build(texts);
        built.map_or(Self::Everything, Self::These)
    }

    /// Where they are in `text`, even as part of a word.
    pub fn find_anywhere(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Nothing => Vec::new(),
            Self::These(texts) => texts.find_iter(text).map(|found| found.range()).collect(),
            Self::Everything => std::iter::once(0..text.len()).collect(),
        }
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
