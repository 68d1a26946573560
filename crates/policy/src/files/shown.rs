//! Paths as a dialog shows them.

use std::path::{Path, PathBuf};

use sayso_model::{THIS_COMPUTER, with_tilde};

use super::Files;
use crate::{windows, word};

impl Files<'_> {
    /// A path of this computer's as its user writes it, with the home folder as `~`.
    pub fn shown(&self, path: &Path) -> String {
        let text = windows::text(self.surroundings, path);
        let path = if self.system().is_windows() { Path::new(&text) } else { path };
        let home = if path.starts_with(&self.surroundings.home) { &self.surroundings.home } else { self.home() };
        self.written(&with_tilde(path, Some(home)))
    }

    /// The same for a path's text, which stays whole.
    pub fn written(&self, path: &str) -> String {
        if self.system().is_windows() { windows::shown(path) } else { path.to_owned() }
    }

    pub fn local_place(&self, folder: &Path) -> String {
        format!("{} on {THIS_COMPUTER}", self.shown(folder))
    }

    /// The target and the object of an action on located paths: the folder that holds them, and their names in it.
    pub fn name_paths(&self, paths: &[PathBuf]) -> (String, String) {
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder) && path != folder);
        let common = || paths.first()?.ancestors().find(holds_all);
        let folder = self.projects().iter().map(PathBuf::as_path).find(holds_all).or_else(common);
        // Paths on several drives have no folder in common.
        let place = folder.map_or_else(|| THIS_COMPUTER.to_owned(), |folder| self.local_place(folder));
        let folder = folder.unwrap_or(Path::new(""));
        let name = |path: &PathBuf| {
            let slash = if self.system().is_local(path) && path.is_dir() { "/" } else { "" };
            self.written(&format!("{}{slash}", path.strip_prefix(folder).unwrap_or(path).display()))
        };
        (place, word::listed(&paths.iter().map(name).collect::<Vec<_>>()))
    }
}
