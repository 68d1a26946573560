//! Variables that hold a temporary path on one way through a script, and another or none on the other.
//!
//! Scripts delete those afterwards, so they must not become unknown as other values do.

use std::path::Path;

use super::Shell;
use crate::word;

impl Shell<'_> {
    /// Where `mktemp` makes its files.
    pub fn temporary_folder(&self) -> String {
        self.get("TMPDIR").unwrap_or_else(|| "/tmp".to_owned())
    }

    /// Whether a variable's temporary path may not have been made, so that it is empty.
    pub fn may_be_unmade(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|variable| variable.may_be_unmade)
    }

    /// Empties each variable that the hook cannot see here, and that is a temporary path in `other`. That is how a
    /// loop or a function leaves it if it ends early. A branch may have tested it, and found the agent's own value.
    pub fn empty_those_made_in(&mut self, other: &Self) {
        for name in self.variables.changed_apart(&other.variables) {
            let is_made = || other.values(&name).is_some_and(|paths| paths.iter().all(|path| self.is_temporary(path)));
            if self.values(&name).is_none() && is_made() {
                self.set(&name, String::new());
            }
        }
    }

    /// Gives such a variable one value for both ways, or returns `None` if it is not one.
    pub(super) fn merge_temporary(&mut self, other: &Self, name: &str) -> Option<()> {
        let values = [self.values(name)?, other.values(name)?].concat();
        let paths = Vec::from_iter(values.iter().map(String::as_str).filter(|path| !path.is_empty()));
        let path = one_for_all(&paths, name).filter(|_| paths.iter().all(|path| self.is_temporary(path)))?;
        if !paths.contains(&path.as_str()) && paths.iter().any(|path| self.overlaps_work(path.as_ref())) {
            return None;
        }
        if self.is_array(name) || other.is_array(name) {
            self.set_array(name, vec![path]);
        } else {
            let may_be_unmade = paths.len() < values.len() || self.may_be_unmade(name) || other.may_be_unmade(name);
            self.set(name, path);
            self.variables.get_mut(name)?.may_be_unmade = may_be_unmade;
        }
        Some(())
    }

    /// A project may be in the temporary folder too, and a hole would hide that a path is part of it.
    fn overlaps_work(&self, path: &Path) -> bool {
        let cwd = self.is_temporary(&self.cwd).then_some(Path::new(&self.cwd));
        let folders = [cwd, self.surroundings.project.as_deref(), Some(&self.surroundings.home)];
        folders.into_iter().flatten().any(|folder| path.starts_with(folder) || folder.starts_with(path))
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
