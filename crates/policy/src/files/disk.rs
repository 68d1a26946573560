//! The questions that every judgement asks of the disk. Past calls all look at today's, so they share the answers.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Files;
use super::locate::Disk;
use crate::once::Once;

#[derive(Debug, Default)]
pub(super) struct Seen {
    links: Once<OsString, Result<PathBuf, ErrorKind>>,
    real_paths: Once<OsString, PathBuf>,
    presence: Once<OsString, bool>,
}

impl Files<'_> {
    pub(super) fn read_link(&self, path: &Path) -> Result<PathBuf, ErrorKind> {
        self.look(|seen| &seen.links, path, || fs::read_link(path).map_err(|error| error.kind()))
    }

    pub(super) fn may_exist(&self, path: &Path) -> bool {
        self.look(|seen| &seen.presence, path, || fs::exists(path).unwrap_or(true))
    }

    /// An absolute path with its links followed as they are on disk, whatever the call has done.
    pub(super) fn real_on_disk(&self, path: &Path) -> PathBuf {
        self.look(|seen| &seen.real_paths, path, || self.resolved(path, &Disk(self)))
    }

    fn look<T: Clone>(&self, table: fn(&Seen) -> &Once<OsString, T>, path: &Path, ask: impl FnOnce() -> T) -> T {
        match &self.surroundings.past {
            Some(past) => table(&past.disk).get(path.into(), ask),
            None => ask(),
        }
    }
}
