//! Variables that hold a temporary path on one way through a loop or a function, and another or none on the other.
//!
//! Scripts delete those afterwards, so they must not become unknown as other values do.

use super::Shell;
use crate::word;

impl Shell<'_> {
    /// Where `mktemp` makes its files.
    pub fn temporary_folder(&self) -> String {
        self.get("TMPDIR").unwrap_or_else(|| "/tmp".to_owned())
    }

    /// Gives each such variable the same value in both shells.
    pub fn agree_on_temporary_paths(&mut self, other: &mut Self) {
        for name in self.variables.changed_apart(&other.variables) {
            let [own, others] = [&*self, &*other].map(|shell| shell.values(&name).unwrap_or_default());
            let paths = Vec::from_iter(own.iter().chain(&others).filter(|path| !path.is_empty()).map(String::as_str));
            if own == others || !paths.iter().all(|path| self.is_temporary(path)) {
                continue;
            }
            let Some(path) = one_for_all(&paths, &name) else { continue };
            let is_array = self.is_array(&name) || other.is_array(&name);
            for shell in [&mut *self, &mut *other] {
                if is_array { shell.set_array(&name, vec![path.clone()]) } else { shell.set(&name, path.clone()) }
            }
        }
    }

    fn is_temporary(&self, path: &str) -> bool {
        let folder = self.temporary_folder();
        let is_in = |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        (is_in("/tmp") || is_in(folder.trim_end_matches('/'))) && !path.contains("..")
    }
}

/// What all the paths start with, and a hole if they go on in different ways.
fn one_for_all(paths: &[&str], label: &str) -> Option<String> {
    let first = *paths.first()?;
    if paths.iter().all(|path| *path == first) {
        return Some(first.to_owned());
    }
    let known = word::known_prefix(first);
    let shared = |path: &&str| known.chars().zip(path.chars()).take_while(|(own, other)| own == other).count();
    Some(String::from_iter(known.chars().take(paths.iter().map(shared).min()?)) + &word::hole(label))
}
