//! Where a path leads, as the system would resolve it.

use std::path::{Component, Path, PathBuf, is_separator};
use std::{fs, io};

use super::Files;
use super::overlay::{Entry, View};
use crate::shell::{Shell, has_drive};
use crate::word;

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// How many links one path may lead through, as on Linux.
const MAX_LINKS: usize = 40;

/// Where a path leads.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    /// On this computer: absolute, with no link or `..` in it.
    Local(PathBuf),
    /// On another machine, or with holes. Never measured against local files.
    Unknown(String),
    /// Inside a container that ends with the command.
    Throwaway,
}

/// The last path on disk that was found to be no link. The next one mostly starts like it.
#[derive(Default)]
pub(super) struct LastLook {
    path: PathBuf,
    is_absent: bool,
}

impl LastLook {
    /// Where a path leads if it is a link. None of the folders above it may be one.
    fn link_target(&mut self, path: PathBuf) -> Option<PathBuf> {
        if is_within(&self.path, &path) || self.is_absent && is_within(&path, &self.path) {
            return None;
        }
        let is_absent = |error: io::Error| error.kind() == io::ErrorKind::NotFound;
        fs::read_link(&path).map_err(|error| *self = Self { path, is_absent: is_absent(error) }).ok()
    }
}

/// `Path::starts_with` for paths in their plainest spelling, at a fraction of its cost.
fn is_within(path: &Path, folder: &Path) -> bool {
    let [path, folder] = [path, folder].map(|path| path.as_os_str().as_encoded_bytes());
    let ends_name = |byte: Option<&u8>| byte.is_none_or(|byte| is_separator((*byte).into()));
    path.strip_prefix(folder).is_some_and(|rest| ends_name(rest.first()) || ends_name(folder.last()))
}

impl Files<'_> {
    /// Where a path leads, through a link at its end too.
    pub fn locate(&self, path: &str, shell: &Shell) -> Place {
        self.locate_entry(&format!("{path}/"), shell)
    }

    /// Where a path leads. A link at its end is the link itself, unless a slash follows.
    pub fn locate_entry(&self, path: &str, shell: &Shell) -> Place {
        let mut absolute = shell.absolute(self.note_unknown(path));
        if let Some(host) = &shell.host {
            let there = tidy(&absolute);
            let mounted = host
                .mounts
                .iter()
                .filter_map(|(from, to)| Some((from.len(), to, Path::new(&there).strip_prefix(from).ok()?)));
            match mounted.max_by_key(|(length, ..)| *length) {
                Some((_, here, rest)) => absolute = Path::new(here).join(rest).to_string_lossy().into_owned(),
                None if host.throwaway => return Place::Throwaway,
                None => return Place::Unknown(there),
            }
        }
        let known =
            word::is_known(self.note_unknown(&absolute)) && !has_drive(&absolute) && absolute.len() <= MAX_PATH_BYTES;
        let follow = absolute.ends_with('/') || absolute.ends_with("/.");
        match known.then(|| self.resolve(Path::new(&absolute), follow, &mut 0)).flatten() {
            Some(real) => Place::Local(real),
            None => Place::Unknown(tidy(&absolute)),
        }
    }

    /// An absolute path of this computer's, with its links followed.
    pub fn real(&self, path: &Path) -> PathBuf {
        self.resolve(path, true, &mut 0).unwrap_or_else(|| path.to_owned())
    }

    fn resolve(&self, path: &Path, follow_last: bool, links: &mut usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        let mut components = path.components().peekable();
        while let Some(component) = components.next() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            // Links under /dev and /proc would lead to the hook's own streams.
            let is_system = ["/dev", "/proc"].iter().any(|folder| is_within(&real, Path::new(folder)));
            let follows = (follow_last || components.peek().is_some()) && !is_system;
            if let Some(target) = follows.then(|| self.link_target(&real)).flatten() {
                *links += 1;
                real.pop();
                real = self.resolve(&real.join(Some(target).filter(|_| *links <= MAX_LINKS)?), true, links)?;
            }
        }
        Some(real)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        match self.overlay.view(path) {
            View::Disk(real) | View::Copy(real) => self.last_look.borrow_mut().link_target(real),
            View::Own(Entry::Link(target)) => Some(target.clone()),
            _ => None,
        }
    }
}

/// A path without `.` and `..`, by its text alone.
pub fn tidy(path: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." && kept.last().is_none_or(|last| word::is_known(last) && *last != "..") {
            kept.pop();
        } else {
            kept.push(name);
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, kept.join("/"))
}
