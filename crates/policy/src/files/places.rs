//! The places that give a path its meaning: home, the session's projects and the temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Files, kinds};
use crate::git::Repository;
use crate::windows;

impl Files<'_> {
    /// Whether a file is one of the user's start-up files, or a version manager's.
    pub fn is_shell_profile(&self, path: &str) -> bool {
        let hidden = Path::new(path)
            .strip_prefix(self.surroundings.shell_home())
            .is_ok_and(|rest| rest.to_string_lossy().starts_with('.'));
        hidden && !path.contains("/.env")
            || ["/etc/", "/private/etc/", "/usr/", "/opt/"].iter().any(|root| path.starts_with(root))
            || path.ends_with("/activate")
    }

    pub fn home(&self) -> &Path {
        self.home.get_or_init(|| self.real_on_disk(&self.surroundings.home))
    }

    /// The folders that the session works in, whether or not they are repositories.
    pub(super) fn projects(&self) -> &[PathBuf] {
        self.projects.get_or_init(|| {
            // An agent's directory follows its `cd`, so in the temporary folder only the one it started in counts.
            let is_visit = self.surroundings.project.is_some()
                && self.temporary_roots().iter().any(|root| self.real_on_disk(self.start).starts_with(root));
            let folders = self
                .surroundings
                .project
                .as_deref()
                .into_iter()
                .chain((!is_visit).then_some(self.start))
                .map(|folder| self.real_on_disk(folder))
                .filter(|folder| self.system().is_local(folder));
            let roots = folders.map(|folder| Repository::around(&folder).map_or(folder, |repository| repository.root));
            roots.filter(|root| !self.home().starts_with(root) && !self.temporary_roots().contains(root)).collect()
        })
    }

    pub(super) fn temporary_roots(&self) -> &[PathBuf] {
        self.temporary.get_or_init(|| {
            let named = ["TMPDIR", "TEMP", "TMP"].iter().filter_map(|name| self.surroundings.variable(name));
            let on_windows = || {
                let own = self.surroundings.variable("SYSTEMROOT").unwrap_or("C:/Windows");
                [self.home().join("AppData/Local/Temp"), Path::new(own).join("Temp")]
            };
            let named =
                (named.map(PathBuf::from).chain(self.system().is_windows().then(on_windows).into_iter().flatten()))
                    .map(|path| self.real_on_disk(&path))
                    .filter(|path| path.is_absolute() && (!self.home().starts_with(path) || path.ends_with("Temp")));
            kinds::TEMPORARY_ROOTS.iter().map(PathBuf::from).chain(named).collect()
        })
    }

    /// Whether a located path is in the temporary folder, and not in a home or a project that lives there.
    pub fn is_temporary(&self, path: &Path) -> bool {
        let Some(root) = self.temporary_roots().iter().filter(|root| path.starts_with(root)).max() else {
            return false;
        };
        let overlaps =
            |folder: &Path| folder.starts_with(root) && (path.starts_with(folder) || folder.starts_with(path));
        // A repository made to try something out has no remote. A clone or a worktree of real work has one.
        let in_real_repository = || self.repository(path).is_some_and(|repository| repository.has_remote());
        !overlaps(self.home()) && !self.projects().iter().any(|project| overlaps(project)) && !in_real_repository()
    }

    /// Whether a located path is where the system or a package manager keeps what it can fetch again.
    pub(super) fn is_download_cache(&self, path: &Path) -> bool {
        let is_in = |path: &Path, cache: &str| self.system().loosely_below(path, cache.as_ref()).is_some();
        kinds::SYSTEM_CACHES.iter().any(|cache| path.starts_with(cache))
            || path.strip_prefix(self.home()).is_ok_and(|rest| kinds::home_caches().any(|cache| is_in(rest, cache)))
    }

    /// Whether a repository was made to try something out. A clone that the session made may hold its real work.
    pub fn is_scratch_repository(&self, root: &Path) -> bool {
        let is_new = || fs::metadata(root).is_ok_and(|metadata| self.journal().is_scratch(root, &metadata));
        self.is_temporary(root) || is_new() && self.repository(root).is_some_and(|repository| !repository.has_remote())
    }

    /// Whether a located path is the agent's to work in: its project, something that it made, or a disposable place.
    pub fn is_workspace(&self, path: &Path) -> bool {
        self.projects().iter().any(|project| path.starts_with(project))
            || self.overlay.has_no_stakes(path)
            || self.journal().made_at(path).is_some()
            || self.is_temporary(path)
            || path
                .strip_prefix(self.home())
                .is_ok_and(|rest| kinds::reads_as_disposable(&windows::text(self.surroundings, rest)))
    }

    /// Whether everything at a located path is disposable by its place alone.
    pub(super) fn is_disposable_place(&self, path: &Path) -> bool {
        let inside = self.projects().iter().find_map(|project| path.strip_prefix(project).ok());
        let mut names = inside.or_else(|| path.strip_prefix(self.home()).ok()).unwrap_or(path).iter();
        self.is_temporary(path)
            || self.is_download_cache(path)
            || names.any(|name| kinds::disposable(&name.to_string_lossy()).is_some())
    }
}
