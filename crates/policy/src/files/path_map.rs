//! A map from paths that also finds those above and below one. A clone shares all that it does not change.

use std::path::{Path, PathBuf};

use rpds::RedBlackTreeMapSync;

/// A replay hands its journals to other threads.
#[derive(Debug, Clone)]
pub struct PathMap<T>(RedBlackTreeMapSync<Vec<u8>, (PathBuf, T)>);

impl<T> Default for PathMap<T> {
    fn default() -> Self {
        Self(RedBlackTreeMapSync::new_sync())
    }
}

/// A path's names, each ended by a slash. So a folder's key starts those of all that is in it, and of nothing else.
fn key(path: &Path) -> Vec<u8> {
    let mut key = Vec::with_capacity(path.as_os_str().len() + 2);
    for name in path.iter() {
        key.extend_from_slice(name.as_encoded_bytes());
        key.push(b'/');
    }
    key
}

impl<T: Clone> PathMap<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, path: &Path) -> Option<&T> {
        if self.is_empty() { None } else { self.0.get(&key(path)).map(|(_, value)| value) }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.get(path).is_some()
    }

    pub fn insert(&mut self, path: &Path, value: T) {
        self.0.insert_mut(key(path), (path.to_owned(), value));
    }

    pub fn remove(&mut self, path: &Path) {
        self.0.remove_mut(&key(path));
    }

    /// Changes the value at a path, which is the default if there was none.
    pub fn update(&mut self, path: &Path, change: impl FnOnce(&mut T))
    where
        T: Default,
    {
        let key = key(path);
        if let Some((_, value)) = self.0.get_mut(&key) {
            return change(value);
        }
        let mut value = T::default();
        change(&mut value);
        self.0.insert_mut(key, (path.to_owned(), value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, &T)> {
        self.0.values().map(|(path, value)| (path.as_path(), value))
    }

    /// The path itself and the folders that hold it, nearest first.
    pub fn at_or_above<'s>(&'s self, path: &Path) -> impl Iterator<Item = (&'s Path, &'s T)> + use<'s, T> {
        let key = if self.is_empty() { Vec::new() } else { key(path) };
        (0..key.len()).rev().filter_map(move |end| {
            let (path, value) = self.0.get(key.get(..=end).filter(|above| above.ends_with(b"/"))?)?;
            Some((path.as_path(), value))
        })
    }

    /// Whether the path itself is there, or a folder that holds it.
    pub fn covers(&self, path: &Path) -> bool {
        self.at_or_above(path).next().is_some()
    }

    /// All that a folder holds, each path before those inside it.
    pub fn below<'s>(&'s self, folder: &Path) -> impl Iterator<Item = (&'s Path, &'s T)> + use<'s, T> {
        self.below_names(folder, "")
    }

    /// The same for those of its names that start with `start`, and what they hold.
    pub fn below_names<'s>(
        &'s self,
        folder: &Path,
        start: &str,
    ) -> impl Iterator<Item = (&'s Path, &'s T)> + use<'s, T> {
        let start = [&key(folder), start.as_bytes()].concat();
        let after = self.0.range([start.as_slice(), &[0]].concat()..);
        after.take_while(move |(key, _)| key.starts_with(&start)).map(|(_, (path, value))| (path.as_path(), value))
    }

    /// Whatever shares a file with a path: it, what is above it and what is below it.
    pub fn overlapping<'s>(&'s self, path: &Path) -> impl Iterator<Item = (&'s Path, &'s T)> + use<'s, T> {
        self.at_or_above(path).chain(self.below(path))
    }
}

impl<'p> FromIterator<&'p Path> for PathMap<()> {
    fn from_iter<I: IntoIterator<Item = &'p Path>>(paths: I) -> Self {
        Self(paths.into_iter().map(|path| (key(path), (path.to_owned(), ()))).collect())
    }
}

/// Where a path that is in `from` would be if that were `to`.
pub fn rebased(path: &Path, from: &Path, to: &Path) -> PathBuf {
    // `Path::join` with nothing adds a trailing slash, which would follow a link.
    match path.strip_prefix(from) {
        Ok(rest) if !rest.as_os_str().is_empty() => to.join(rest),
        _ => to.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PATH: &str = "(/(a|ab|a-|a b|é)){1,3}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_finds_what_a_comparison_of_names_finds(paths in prop::collection::btree_set(PATH, 0..30), asked in PATH) {
            let (paths, asked) = (paths.iter().map(Path::new), Path::new(&asked));
            let map: PathMap<()> = paths.clone().collect();
            let mut found: Vec<&Path> = map.overlapping(asked).map(|(path, ())| path).collect();
            let mut expected: Vec<&Path> = paths.filter(|path| path.starts_with(asked) || asked.starts_with(path)).collect();
            found.sort();
            expected.sort();
            prop_assert_eq!(found, expected);
        }
    }
}
