//! What earlier parts of a call have done to the files, laid over the disk like a table of mounts.
//!
//! Readers clone it before whatever may not run, so each of its parts is shared between clones.

mod branches;
mod git;
mod stakes;
mod written;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rpds::{List, RedBlackTreeSet};
use sayso_paths::System;

pub use self::branches::Texts;
use self::git::GitWork;
pub use self::git::Kept;
pub use self::stakes::Stake;
pub use self::written::Written;
use super::Kind;
use super::path_map::{PathMap, rebased};

/// How many bytes of paths may go along with the folders that one call copies and moves. A few copies of a copy
/// can double them any number of times.
const MAX_CARRIED_BYTES: usize = 4 << 20;

#[derive(Debug, Clone)]
pub enum Entry {
    Gone,
    /// A new, empty folder.
    Folder,
    /// A file that the call wrote.
    File(Written),
    Link(PathBuf),
    /// What is on disk at that other path has been moved here.
    Moved(PathBuf),
    /// A copy of what is on disk at that other path.
    Copy(PathBuf),
}

impl Entry {
    pub fn empty(kind: Kind) -> Self {
        if kind == Kind::Folder { Self::Folder } else { Self::File(Written::new("")) }
    }
}

/// What a path shows.
pub enum View<'a> {
    /// What is on disk at this path, which is another one if it was moved.
    Disk(PathBuf),
    Copy(PathBuf),
    /// Something that the call made.
    Own(&'a Entry),
    Absent,
}

#[derive(Debug, Clone, Default)]
pub struct Overlay {
    entries: PathMap<Entry>,
    /// The path of each entry that has been made and of each file that has been rewritten, the newest first.
    changes: List<PathBuf>,
    /// The entries that are `Moved`.
    moved_here: PathMap<()>,
    /// For each path on disk, the entries that it has been moved to, or surely copied to.
    shown_at: PathMap<PathMap<()>>,
    /// The system, if a name has several spellings on it.
    folding: Option<System>,
    /// There, the newest entry for each path whose last name is folded.
    spellings: PathMap<PathBuf>,
    /// New text in files that are still the user's own.
    rewritten: PathMap<Written>,
    carried_bytes: usize,
    /// How many marks have been made.
    pub(super) marks: usize,
    /// Paths with holes that the call has written over, so that whatever they name holds nothing else.
    pub written_blind: RedBlackTreeSet<String>,
    pub git: GitWork,
}

impl Overlay {
    pub fn new(system: System) -> Self {
        Self { folding: system.folds().then_some(system), ..Self::default() }
    }

    /// The name of an entry that may be the same as a path's last one.
    pub fn twin(&self, path: &Path) -> Option<&OsStr> {
        self.spellings.get(&self.folded(path)?).filter(|twin| self.has(twin))?.file_name()
    }

    fn folded(&self, path: &Path) -> Option<PathBuf> {
        Some(path.with_file_name(&*self.folding?.fold(path.file_name()?.to_str()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.entries.has(path)
    }

    /// Whether it has stopped following the folders that are copied and moved.
    pub fn is_overloaded(&self) -> bool {
        self.carried_bytes > MAX_CARRIED_BYTES
    }

    /// Whether a path is in a repository that the call has made, which git on disk knows nothing of.
    pub fn is_in_new_repository(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.has(&folder.join(".git")))
    }

    pub fn view(&self, path: &Path) -> View<'_> {
        match self.entries.at_or_above(path).next() {
            None => View::Disk(path.to_owned()),
            Some((place, Entry::Moved(real))) => View::Disk(rebased(path, place, real)),
            Some((place, Entry::Copy(real))) => View::Copy(rebased(path, place, real)),
            Some((place, entry)) if place == path && !matches!(entry, Entry::Gone) => View::Own(entry),
            Some(_) => View::Absent,
        }
    }

    pub fn children<'s>(&'s self, folder: &'s Path) -> impl Iterator<Item = &'s Path> {
        self.entries.below(folder).map(|(path, _)| path).filter(move |path| path.parent() == Some(folder))
    }

    /// Replaces whatever is at a path.
    pub fn put(&mut self, path: &Path, entry: Entry) {
        let inside: Vec<PathBuf> = self.entries.below(path).map(|(inner, _)| inner.to_owned()).collect();
        inside.iter().for_each(|inner| self.remove(inner));
        let inside: Vec<PathBuf> = self.rewritten.below(path).map(|(inner, _)| inner.to_owned()).collect();
        inside.iter().map(PathBuf::as_path).chain([path]).for_each(|file| self.rewritten.remove(file));
        self.insert(path, entry);
    }

    /// Replaces one entry, and leaves those below it.
    fn insert(&mut self, path: &Path, entry: Entry) {
        self.remove(path);
        if let Entry::Moved(real) | Entry::Copy(real) = &entry {
            self.shown_at.update(real, |places| places.insert(path, ()));
        }
        if let Entry::Moved(_) = entry {
            self.moved_here.insert(path, ());
        }
        if let Some(folded) = self.folded(path) {
            self.spellings.insert(&folded, path.to_owned());
        }
        self.entries.insert(path, entry);
        self.changes.push_front_mut(path.to_owned());
    }

    fn remove(&mut self, path: &Path) {
        self.unlist(path);
        self.moved_here.remove(path);
        self.entries.remove(path);
    }

    /// Takes an entry out of `shown_at`.
    fn unlist(&mut self, path: &Path) {
        if let Some(Entry::Moved(real) | Entry::Copy(real)) = self.entries.get(path) {
            self.shown_at.update(real, |places| places.remove(path));
            if self.shown_at.get(real).is_some_and(PathMap::is_empty) {
                self.shown_at.remove(real);
            }
        }
    }

    /// Whether a path is in a copy that may not have been made.
    fn is_in_doubt(&self, path: &Path) -> bool {
        let Some((place, Entry::Copy(real))) = self.entries.at_or_above(path).next() else { return false };
        !self.shown_at.get(real).is_some_and(|places| places.has(place))
    }

    /// Whether a path stands for a member of an archive.
    fn is_packed(&self, path: &Path) -> bool {
        matches!(path.parent().and_then(|archive| self.entries.get(archive)), Some(Entry::File(_)))
    }

    /// The text that the call has written to a file.
    pub fn written(&self, path: &Path) -> Option<&Written> {
        match self.entries.get(path) {
            Some(Entry::File(text)) => Some(text),
            Some(Entry::Gone) => None,
            _ => self.rewritten.get(path),
        }
    }

    /// Changes a file's text, but not whose it is.
    pub fn rewrite(&mut self, path: &Path, text: Written) {
        match self.view(path) {
            View::Own(Entry::File(_)) => self.put(path, Entry::File(text)),
            // It no longer holds what was copied.
            View::Copy(_) if !text.follows_disk() => self.put(path, Entry::File(text)),
            _ => self.set_text(path, text),
        }
    }

    /// Changes a file's text, and nothing else.
    fn set_text(&mut self, path: &Path, text: Written) {
        if let Some(Entry::File(_)) = self.entries.get(path) {
            return self.insert(path, Entry::File(text));
        }
        self.rewritten.insert(path, text);
        self.changes.push_front_mut(path.to_owned());
    }

    /// The text of a regular file, whether or not the call has written to it.
    pub fn content(&self, path: &Path) -> Option<Written> {
        self.written(path).cloned().or_else(|| match self.view(path) {
            View::Disk(real) | View::Copy(real) => real.is_file().then(|| Written::from_disk(&real)),
            _ => None,
        })
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.duplicate(from, to, Entry::Moved);
        self.put(from, Entry::Gone);
    }

    pub fn copy(&mut self, from: &Path, to: &Path) {
        self.duplicate(from, to, Entry::Copy);
    }

    /// Shows at `to` what `from` shows. What that is on disk is `Moved` or a `Copy`, as `arrived` says.
    fn duplicate(&mut self, from: &Path, to: &Path, arrived: fn(PathBuf) -> Entry) {
        let top = match self.view(from) {
            View::Disk(real) => arrived(real),
            View::Copy(real) => Entry::Copy(real),
            View::Own(entry) => entry.clone(),
            View::Absent => return,
        };
        let (entries, rewritten) = (self.carry(from, to, |it| &it.entries), self.carry(from, to, |it| &it.rewritten));
        // An archive may be on its way to a disposable place, where nothing would guard its members.
        let is_unreliable = |path: &Path| self.is_in_doubt(path) || self.is_packed(path);
        let arrivals = entries.iter().map(|(path, _)| path.as_path()).chain([to]);
        let unreliable: Vec<PathBuf> =
            arrivals.filter(|path| is_unreliable(&rebased(path, to, from))).map(Path::to_owned).collect();
        let own_text = self.rewritten.get(from).map(|text| (to.to_owned(), text.clone()));
        self.put(to, top);
        for (path, entry) in entries {
            self.insert(&path, if let Entry::Moved(real) = entry { arrived(real) } else { entry });
        }
        rewritten.into_iter().chain(own_text).for_each(|(path, text)| self.set_text(&path, text));
        unreliable.iter().for_each(|path| self.doubt_copy(path));
    }

    /// Stops a copy from standing in for its original.
    fn doubt_copy(&mut self, path: &Path) {
        if matches!(self.entries.get(path), Some(Entry::Copy(_))) {
            self.unlist(path);
        }
    }

    /// What one of its maps has below `from`, each with its path below `to`.
    fn carry<T: Clone>(&mut self, from: &Path, to: &Path, map: fn(&Self) -> &PathMap<T>) -> Vec<(PathBuf, T)> {
        let mut bytes = self.carried_bytes;
        let inside = map(self).below(from).map(|(path, value)| (rebased(path, from, to), value.clone()));
        let fits = |(path, _): &(PathBuf, T)| {
            bytes += path.as_os_str().len();
            bytes <= MAX_CARRIED_BYTES
        };
        let carried = inside.take_while(fits).collect();
        self.carried_bytes = bytes;
        carried
    }
}
