//! Patterns such as `%.o`, and those among many that fit a word.

use std::collections::{BTreeSet, HashMap};

/// What `%` stands for, if a word fits the pattern.
pub fn stem<'w>(pattern: &str, word: &'w str) -> Option<&'w str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

#[derive(Debug, Default)]
pub struct Patterns {
    /// Each with its place in the order in which they were first added.
    places: HashMap<String, usize>,
    /// The lengths of what stands before and after a `%`. For each pair, only one pattern can fit a word.
    shapes: BTreeSet<(usize, usize)>,
}

/// A pattern that fits a word.
pub struct Fit<'f> {
    pub pattern: &'f str,
    pub place: usize,
    pub stem: &'f str,
}

impl Patterns {
    pub fn add(&mut self, pattern: &str) {
        let place = self.places.len();
        self.places.entry(pattern.to_owned()).or_insert(place);
        self.shapes.extend(pattern.split_once('%').map(|(start, end)| (start.len(), end.len())));
    }

    pub fn fitting<'f>(&'f self, word: &'f str) -> impl Iterator<Item = Fit<'f>> {
        let shapes = self.shapes.range(..(word.len() + 1, 0));
        let candidates = shapes.filter_map(|(before, after)| {
            let (start, rest) = word.split_at_checked(*before)?;
            Some(format!("{start}%{}", rest.get(rest.len().checked_sub(*after)?..)?))
        });
        let known = candidates.filter_map(|pattern| self.places.get_key_value(&pattern));
        let known = known.chain(self.places.get_key_value(word));
        known.filter_map(|(pattern, place)| Some(Fit { pattern, place: *place, stem: stem(pattern, word)? }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_finds_what_trying_each_finds(all in prop::collection::btree_set("[aé%]{0,4}", 0..60), word in "[aé%]{0,5}") {
            let mut patterns = Patterns::default();
            all.iter().for_each(|pattern| patterns.add(pattern));
            let found: BTreeSet<_> = patterns.fitting(&word).map(|fit| (fit.place, fit.stem)).collect();
            let tried = all.iter().enumerate().filter_map(|(place, pattern)| Some((place, stem(pattern, &word)?)));
            prop_assert_eq!(found, tried.collect());
        }
    }
}
