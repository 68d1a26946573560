//! Where a path leads, as the system would resolve it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sayso_paths::text::has_drive;
use sayso_paths::{System, Tree, is_within};

use super::Files;
use super::mounts::mounted;
use super::overlay::{Entry, View};
use crate::shell::Shell;
use crate::{windows, word};

/// No system opens a longer path.
pub const MAX_PATH_BYTES: usize = 4096;

/// Where a path leads.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    /// On this computer: absolute, with no link or `..` in it, and with each name as it is stored.
    Local(PathBuf),
    /// On another machine, or with holes. Never measured against local files.
    Unknown(String),
    /// Inside a container that ends with the command, or Windows' `NUL`.
    Throwaway,
}

/// The last path on disk that was found to be no link. The next one mostly starts like it.
#[derive(Default)]
pub(super) struct LastLook {
    path: PathBuf,
    is_absent: bool,
    /// The stored names that have been looked up.
    names: BTreeMap<PathBuf, Option<OsString>>,
}

impl Files<'_> {
    /// Where a path on disk leads if it is a link. None of the folders above it may be one.
    fn target_on_disk(&self, path: PathBuf) -> Option<PathBuf> {
        let mut last = self.last_look.borrow_mut();
        if is_within(&last.path, &path) || last.is_absent && is_within(&path, &last.path) {
            return None;
        }
        self.read_link(&path).map_err(|error| (last.path, last.is_absent) = (path, error == ErrorKind::NotFound)).ok()
    }

    /// Where a path leads, through a link at its end too.
    pub fn locate(&self, path: &str, shell: &Shell) -> Place {
        self.locate_entry(&format!("{path}/"), shell)
    }

    /// Where a path leads. A link at its end is the link itself, unless a slash follows.
    pub fn locate_entry(&self, path: &str, shell: &Shell) -> Place {
        let mut absolute = shell.absolute(self.note_unknown(path));
        if let Some(host) = &shell.host {
            let there = tidy(&absolute);
            match mounted(&host.mounts, &there) {
                Some(here) => absolute = here,
                None if host.throwaway => return Place::Throwaway,
                None => return Place::Unknown(there),
            }
        }
        let is_known = word::is_known(self.note_unknown(&absolute)) && absolute.len() <= MAX_PATH_BYTES;
        match absolute.strip_prefix("/dev/").filter(|_| self.system().is_windows()) {
            Some("null") => return Place::Throwaway,
            Some(device) if device.starts_with("fd/") => return Place::Local(absolute.into()),
            _ => {}
        }
        let follows = absolute.ends_with('/') || absolute.ends_with("/.");
        let is_ours = is_known && (self.system().is_windows() || !has_drive(&absolute));
        match is_ours.then(|| self.system().resolve(&self.system().native(absolute.as_ref()), follows, self)).flatten()
        {
            Some(real) => Place::Local(real),
            None => Place::Unknown(tidy(&absolute)),
        }
    }

    /// An absolute path of this computer's, with its links followed.
    pub fn real(&self, path: &Path) -> PathBuf {
        if self.overlay.is_empty() { self.real_on_disk(path) } else { self.resolved(path, self) }
    }

    pub(super) fn resolved(&self, path: &Path, tree: &impl Tree) -> PathBuf {
        let system = self.system();
        let plain = system.is_windows().then(|| PathBuf::from(windows::text(self.surroundings, path)));
        let path = plain.as_deref().unwrap_or(path);
        system.resolve(&system.native(path), true, tree).unwrap_or_else(|| path.to_owned())
    }

    /// Whether a plain path is on one of this computer's own drives.
    pub fn is_here(&self, path: &str) -> bool {
        Path::new(path).is_absolute() && self.system().is_local(path.as_ref())
    }

    pub fn system(&self) -> System {
        self.surroundings.system
    }
}

/// The files as they are before the call.
pub(super) struct Disk<'f, 'a>(pub(super) &'f Files<'a>);

impl Tree for Disk<'_, '_> {
    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.0.target_on_disk(path.to_owned())
    }

    fn stored_name(&self, path: &Path) -> Option<OsString> {
        let look_up = || self.0.system().stored_name(path);
        self.0.last_look.borrow_mut().names.entry(path.to_owned()).or_insert_with(look_up).clone()
    }
}

impl Tree for Files<'_> {
    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        match self.overlay.view(path) {
            View::Disk(real) | View::Copy(real) => self.target_on_disk(real),
            View::Own(Entry::Link(target)) => Some(target.clone()),
            _ => None,
        }
    }

    fn stored_name(&self, path: &Path) -> Option<OsString> {
        let (name, folder, system) = (path.file_name()?, path.parent()?, self.system());
        if self.overlay.has(path) {
            return Some(name.to_owned());
        }
        // A Mac's volumes all ignore how a letter is composed, even those that mind its case.
        let is_recomposed = |made: &std::ffi::OsStr| {
            !system.is_windows()
                && system.for_wildcards(&made.to_string_lossy()) == system.for_wildcards(&name.to_string_lossy())
        };
        let twin = self.overlay.twin(path);
        match (twin.filter(|twin| is_recomposed(twin) || system.ignores_case_in(folder)), self.overlay.view(path)) {
            (Some(twin), _) => Some(twin.to_owned()),
            (_, View::Disk(real) | View::Copy(real)) => Disk(self).stored_name(&real),
            _ => None,
        }
    }
}

/// A path without `.` and `..`, by its text alone.
pub fn tidy(path: &str) -> String {
    let is_name = |name: &[u8]| !matches!(name, b"" | b"." | b"..");
    if path.strip_prefix('/').is_some_and(|names| names.as_bytes().split(|byte| *byte == b'/').all(is_name)) {
        return path.to_owned();
    }
    let (root, path) = match path.split_at_checked(2) {
        Some((drive, rest)) if has_drive(path) && !rest.starts_with('\\') => (format!("{drive}/"), rest),
        _ => (if path.starts_with('/') { "/" } else { "" }.to_owned(), path),
    };
    let mut kept: Vec<&str> = Vec::new();
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." && kept.last().is_none_or(|last| word::is_known(last) && *last != "..") {
            kept.pop();
        } else {
            kept.push(name);
        }
    }
    root + &kept.join("/")
}
