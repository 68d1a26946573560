//! The user's files as the call would find them, and what losing some of them would cost.

pub mod changes;
mod delete;
mod disk;
pub mod document;
mod doubt;
pub mod edits;
pub mod glob;
mod journal;
mod kinds;
mod locate;
mod measure;
mod mounts;
mod out_of_sight;
mod overlay;
mod past;
mod path_map;
mod places;
mod read;
mod shown;
mod tally;
mod transfer;
mod write;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

pub use delete::{Reach, delete, delete_as};
pub use doubt::Mark;
pub use journal::Notes;
pub use kinds::{is_credential, is_disk, reads_as_disposable};
pub use locate::{MAX_PATH_BYTES, Place, tidy};
pub use mounts::mount_table;
pub use out_of_sight::stand_in_of;
pub use overlay::{Kept, Overlay, Texts, Written};
pub use past::Past;
pub use read::{as_typed, read_text};
pub use tally::Tally;
pub use transfer::{Transfer, link, transfer, transfer_into, upload};
pub use write::{Content, append, create, is_precious_by_name, write, write_back};

use crate::git::Repository;
use crate::shell::Shell;
use crate::{Surroundings, word};
use journal::Journal;
use locate::LastLook;
use overlay::{Entry, View};

/// Where shells show a pipe as a file.
const PIPES: &str = "/dev/fd/";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Absent,
    File,
    Folder,
}

pub struct Files<'a> {
    surroundings: &'a Surroundings,
    start: &'a Path,
    /// What earlier parts of the call have changed.
    pub overlay: Overlay,
    marked: doubt::Marked,
    /// When measuring must end.
    pub deadline: Instant,
    /// Whether counting goes on until then, even after a loss is certain.
    pub counts_to_the_end: bool,
    /// Whether the call has moved something that cannot be worked out, which any later loss may include.
    pub moved_blind: bool,
    out_of_sight: out_of_sight::OutOfSight,
    /// Which of its texts is read of a file that may hold several.
    pub version: usize,
    versions_met: Cell<usize>,
    bytes_read: Cell<usize>,
    journal: OnceCell<Cow<'a, Journal>>,
    notes: Notes,
    home: OnceCell<PathBuf>,
    projects: OnceCell<Vec<PathBuf>>,
    temporary: OnceCell<Vec<PathBuf>>,
    repositories: RefCell<BTreeMap<PathBuf, Rc<Repository>>>,
    last_look: RefCell<LastLook>,
    met_unknown: Cell<bool>,
    numbers_given: Cell<usize>,
    /// How much of the text that the call writes has been kept.
    remembered_bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(surroundings: &'a Surroundings, start: &'a Path, deadline: Instant) -> Self {
        Self {
            surroundings,
            start,
            overlay: Overlay::new(surroundings.system),
            marked: BTreeMap::new(),
            deadline,
            counts_to_the_end: false,
            moved_blind: false,
            out_of_sight: BTreeSet::new(),
            version: 0,
            versions_met: Cell::new(1),
            bytes_read: Cell::new(0),
            journal: OnceCell::new(),
            notes: Notes::new(surroundings.journal.clone()),
            home: OnceCell::new(),
            projects: OnceCell::new(),
            temporary: OnceCell::new(),
            repositories: RefCell::default(),
            last_look: RefCell::default(),
            met_unknown: Cell::new(false),
            numbers_given: Cell::new(0),
            remembered_bytes: 0,
        }
    }

    pub fn into_notes(mut self) -> Notes {
        self.notes.drew_on_journal = self.journal.get().is_some();
        self.notes
    }

    /// Whether something acted on text with a hole in it.
    pub fn met_unknown(&self) -> bool {
        self.met_unknown.get()
    }

    /// Call this with text whose exact value decides a verdict.
    pub fn note_unknown<'t>(&self, text: &'t str) -> &'t str {
        self.met_unknown.set(self.met_unknown.get() || !word::is_known(text));
        text
    }

    /// What is at a path, or `None` if that cannot be told.
    pub fn kind_of(&self, path: &str, shell: &Shell) -> Option<Kind> {
        match self.locate(path, shell) {
            Place::Local(path) => self.kind(&path),
            _ => None,
        }
    }

    /// Whether one look at the disk shows that nothing is at a tidy, absolute path. If not, it may still be so.
    pub fn is_plainly_absent(&self, path: &str, shell: &Shell) -> bool {
        let is_on_disk = shell.host.is_none() && self.overlay.is_empty() && word::is_known(path);
        is_on_disk && !self.system().folds() && !self.may_exist(path.as_ref())
    }

    /// What is at a located path. A link counts as a file.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        match self.overlay.view(path) {
            View::Disk(real) if !self.system().is_local(&real) => None,
            View::Disk(real) | View::Copy(real) => match fs::symlink_metadata(real) {
                Ok(metadata) => Some(if metadata.is_dir() { Kind::Folder } else { Kind::File }),
                Err(error) => self.means_absent(&error).then_some(Kind::Absent),
            },
            View::Own(Entry::Folder) => Some(Kind::Folder),
            View::Own(_) => Some(Kind::File),
            View::Absent => Some(Kind::Absent),
        }
    }

    /// Whether an error says that nothing is at a path. On Windows, nothing has a name such as `*.log`.
    fn means_absent(&self, error: &io::Error) -> bool {
        matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
            || error.kind() == ErrorKind::InvalidFilename && self.system().is_windows()
    }

    /// The names in a located folder, sorted, each with whether it is a folder itself.
    pub fn list(&self, folder: &Path) -> Option<Vec<(String, bool)>> {
        let mut names = BTreeSet::new();
        if let View::Disk(real) | View::Copy(real) = self.overlay.view(folder) {
            for entry in self.system().is_local(&real).then(|| fs::read_dir(real))?.ok()?.flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if !self.overlay.has(&folder.join(&name)) {
                    names.insert((name, entry.file_type().is_ok_and(|kind| kind.is_dir())));
                }
            }
        }
        for path in self.overlay.children(folder) {
            if let Some((name, kind)) = path.file_name().zip(self.kind(path).filter(|kind| *kind != Kind::Absent)) {
                names.insert((name.to_string_lossy().into_owned(), kind == Kind::Folder));
            }
        }
        Some(names.into_iter().collect())
    }

    /// The file on disk of which the call has made this one a copy.
    pub fn original_of(&self, path: &str, shell: &Shell) -> Option<String> {
        let Place::Local(path) = (!self.overlay.is_empty()).then(|| self.locate(path, shell))? else { return None };
        let View::Copy(original) = self.overlay.view(&path) else { return None };
        Some(original.to_string_lossy().into_owned())
    }

    /// Notes that whoever lets the call through has been asked about a change to this file of an agent's settings.
    pub fn note_approved(&mut self, path: &Path) {
        let path = self.respelled(path);
        self.notes.approved(&path, std::time::SystemTime::now());
    }

    /// Whether an earlier call of the session noted that, a moment ago.
    pub fn was_approved(&self, path: &Path) -> bool {
        self.journal().has_approved(&self.respelled(path))
    }

    /// A number for a made-up name, which no other name in the call has.
    pub fn fresh_number(&self) -> usize {
        self.numbers_given.replace(self.numbers_given.get() + 1)
    }

    /// Gives `text` a file name, as `<(…)` does.
    pub fn make_pipe(&mut self, text: String) -> String {
        const FIRST_IN_BASH: usize = 63;
        let path = format!("{PIPES}{}", FIRST_IN_BASH + self.fresh_number());
        self.overlay.put(Path::new(&path), Entry::File(Written::new(&text)));
        path
    }

    /// Makes something whose real name is chosen only when the call runs, so the journal cannot know it.
    pub fn make_unnamed(&mut self, path: &str, shell: &Shell, kind: Kind) {
        if let Place::Local(path) = self.locate(path, shell) {
            self.overlay.put(&path, Entry::empty(kind));
        }
    }

    /// The repository that a located path is in.
    pub fn repository(&self, path: &Path) -> Option<Rc<Repository>> {
        let found = self.system().is_local(path).then(|| Repository::around(path))??;
        let mut known = self.repositories.borrow_mut();
        let place = known.entry(found.root.clone());
        Some(Rc::clone(place.or_insert_with(|| Rc::new(found.runnable(self.surroundings, self.deadline)))))
    }

    /// The repository of a shell's directory.
    pub fn repository_of(&self, shell: &Shell) -> Option<Rc<Repository>> {
        match self.locate(".", shell) {
            Place::Local(path) => self.repository(&path),
            _ => None,
        }
    }

    fn journal(&self) -> &Journal {
        self.journal.get_or_init(|| match &self.surroundings.past {
            Some(past) => Cow::Borrowed(&past.journal),
            None => Cow::Owned(Journal::read(self.surroundings.journal.as_deref(), |path| self.respelled(path))),
        })
    }

    /// A path that was noted earlier, as it is stored now.
    fn respelled(&self, path: &Path) -> PathBuf {
        if self.system().folds() { self.real_on_disk(path) } else { path.to_owned() }
    }
}
