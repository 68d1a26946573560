//! The text that a call has put into a file.

use std::path::Path;
use std::rc::Rc;

use rpds::List;

use crate::files::read_text;
use crate::word;

/// How many texts one file is followed with. One more is unknown, and stands for all the rest.
const MAX_VERSIONS: usize = 8;

/// It may have holes. Appending copies none of it.
#[derive(Debug, Clone)]
pub struct Written {
    usual: Version,
    /// What the file holds instead if other branches of the call have run.
    others: Vec<Version>,
}

#[derive(Debug, Clone)]
struct Version {
    start: Start,
    /// The newest first.
    appended: List<Rc<str>>,
    bytes: usize,
}

#[derive(Debug, Clone)]
enum Start {
    Text(Rc<str>),
    /// What the file on disk at this path holds.
    Disk(Rc<Path>),
}

impl Written {
    pub fn new(text: &str) -> Self {
        Self { usual: Version::new(text), others: Vec::new() }
    }

    /// What a file on disk holds, with nothing appended yet.
    pub fn from_disk(real: &Path) -> Self {
        Self { usual: Version { start: Start::Disk(real.into()), appended: List::new(), bytes: 0 }, others: Vec::new() }
    }

    /// Whether the call has at most appended, so that what the disk holds comes first.
    pub fn follows_disk(&self) -> bool {
        matches!(self.usual.start, Start::Disk(_))
    }

    pub fn followed_by(&self, text: &str) -> Self {
        let text = Rc::from(text);
        let others = self.others.iter().map(|other| other.followed_by(&text)).collect();
        Self { usual: self.usual.followed_by(&text), others }
    }

    /// Adds the texts that `other` may be. Returns whether any was new.
    pub fn allow_for(&mut self, other: &Self) -> bool {
        let known = self.others.len();
        for version in other.versions() {
            if !self.versions().any(|own| own.includes(version)) && self.others.len() < MAX_VERSIONS {
                let is_last = self.others.len() + 1 == MAX_VERSIONS;
                self.others.push(if is_last { Version::new(&word::hole("REWRITTEN")) } else { version.clone() });
            }
        }
        self.others.len() > known
    }

    pub fn count_versions(&self) -> usize {
        1 + self.others.len()
    }

    /// One of the texts that it may be, or else the usual one, which is number 0. `None` if it is no text.
    pub fn text(&self, version: usize) -> Option<String> {
        let Version { start, appended, .. } = self.version(version);
        let mut text = start.text()?;
        text.extend(appended.reverse().iter().map(|piece| &**piece));
        Some(text)
    }

    /// The end of that text, with at least all that follows its last line break.
    pub fn ending(&self, version: usize) -> Option<String> {
        let (Version { start, appended, .. }, mut pieces) = (self.version(version), Vec::new());
        let has_break = appended.iter().inspect(|piece| pieces.push(&***piece)).any(|piece| piece.contains('\n'));
        let mut text = if has_break { String::new() } else { start.text()? };
        text.extend(pieces.into_iter().rev());
        Some(text)
    }

    /// Whether both come from the very same writes, and so are the same text.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Version, &Version)| a.appended.len() == b.appended.len() && a.includes(b);
        self.others.len() == other.others.len() && self.versions().zip(other.versions()).all(is_same)
    }

    fn version(&self, number: usize) -> &Version {
        self.versions().nth(number).unwrap_or(&self.usual)
    }

    fn versions(&self) -> impl Iterator<Item = &Version> {
        [&self.usual].into_iter().chain(&self.others)
    }
}

impl Start {
    fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.to_string()),
            Self::Disk(real) => read_text(real),
        }
    }
}

impl Version {
    fn new(text: &str) -> Self {
        Self { start: Start::Text(text.into()), appended: List::new(), bytes: text.len() }
    }

    fn followed_by(&self, text: &Rc<str>) -> Self {
        match self.bytes + text.len() {
            bytes if bytes > word::MAX_TEXT_BYTES => Self::new(&word::hole("TOO_LONG")),
            bytes => Self { start: self.start.clone(), appended: self.appended.push_front(Rc::clone(text)), bytes },
        }
    }

    /// Whether it is `other`, or was made from it by appending.
    fn includes(&self, other: &Self) -> bool {
        let has_same_start = match (&self.start, &other.start) {
            (Start::Text(own), Start::Text(other)) => Rc::ptr_eq(own, other),
            (Start::Disk(own), Start::Disk(other)) => own == other,
            _ => false,
        };
        let later_appends = self.appended.len().checked_sub(other.appended.len());
        let at_the_time = later_appends.map(|later| self.appended.iter().nth(later).map(Rc::as_ptr));
        has_same_start && at_the_time == Some(other.appended.first().map(Rc::as_ptr))
    }
}
