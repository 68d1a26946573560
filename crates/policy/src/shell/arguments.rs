//! `$0`, `$1` and so on.

use std::ops::Deref;

use super::variable::LONGEST_GAP;
use crate::word;

/// A list of words, the script's name first. Shifting it moves none of the rest.
#[derive(Debug, Default, Eq)]
pub struct Arguments {
    words: Vec<String>,
    /// How many have been shifted out. They lie before the name.
    shifted: usize,
}

impl Arguments {
    /// Drops the first operands, unless there are too few. Returns whether it did.
    pub fn shift(&mut self, count: usize) -> bool {
        let has_enough = count < self.len();
        if has_enough {
            self.words.swap(self.shifted, self.shifted + count);
            self.shifted += count;
        }
        has_enough
    }

    pub fn extend(&mut self, operands: Vec<String>) {
        self.words.extend(self.is_empty().then(|| word::hole("0")).into_iter().chain(operands));
    }

    /// Sets `$place`. If the place is unknown, or far past the end, so are all the operands.
    pub fn set(&mut self, place: Option<usize>, value: String) {
        let Some(place) = place.filter(|place| *place <= self.len() + LONGEST_GAP) else {
            self.extend(vec![value]);
            return self.forget();
        };
        self.extend(vec![String::new(); (place + 1).saturating_sub(self.len().max(1))]);
        if let Some(word) = self.words.get_mut(self.shifted + place) {
            *word = value;
        }
    }

    /// Makes every operand unknown.
    pub fn forget(&mut self) {
        self.words.iter_mut().skip(self.shifted + 1).for_each(|operand| *operand = word::hole("argv"));
    }

    /// Those that two lists agree on, with holes for the rest.
    pub fn agreed(&self, other: &Self) -> Self {
        let agreed = |at: usize| self.get(at).filter(|mine| other.get(at) == Some(mine));
        let places = 0..self.len().max(other.len());
        Vec::from_iter(places.map(|at| agreed(at).cloned().unwrap_or_else(|| word::hole(&at.to_string())))).into()
    }
}

impl From<Vec<String>> for Arguments {
    fn from(words: Vec<String>) -> Self {
        Self { words, shifted: 0 }
    }
}

impl Deref for Arguments {
    type Target = [String];

    fn deref(&self) -> &[String] {
        self.words.get(self.shifted..).unwrap_or_default()
    }
}

impl Clone for Arguments {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl PartialEq for Arguments {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
