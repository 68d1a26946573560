//! Looks a word up in a list that is written as one text.

/// Whether `word` is one of the words of `list`, which are separated by white space.
// The policy calls it for nearly every word, and is optimised even where this crate is not.
#[inline]
pub fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
