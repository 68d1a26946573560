//! What a session has made and moved in earlier calls: one JSON line for each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sayso_model::Move;
use serde::{Deserialize, Serialize};

use super::out_of_sight;
use super::path_map::PathMap;
use crate::extent;

/// How long something that the agent made stays its own scratch.
const SCRATCH_LIFETIME: Duration = Duration::from_secs(30 * 60);
/// How long after it was judged a call may change the settings: the longest wait for the human, and then a minute.
const APPROVAL_LIFETIME: Duration = Duration::from_secs(11 * 60);
/// File times come from a coarser clock than the journal's.
pub(super) const CLOCK_SLACK: Duration = Duration::from_millis(20);
/// How many of the things that were made last are remembered. Forgetting one only asks more, unlike the other notes.
const MAX_MADE: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Note {
    /// Nothing was at this path at that time, in milliseconds since 1970, and the call was about to make it.
    Made(PathBuf, u64),
    /// An only copy was moved here, where things are otherwise disposable.
    Parked(PathBuf),
    /// What is here came from the user's own files, so it is no scratch however new it looks.
    Inherited(PathBuf),
    /// The user's own files came to the first path from the second, at that time.
    Moved(PathBuf, PathBuf, u64),
    /// The human approved a call at that time which may weaken this file of an agent's settings.
    Approved(PathBuf, u64),
}

impl Note {
    fn undated(&self) -> Self {
        let mut note = self.clone();
        if let Self::Made(_, time) | Self::Moved(.., time) | Self::Approved(_, time) = &mut note {
            *time = 0;
        }
        note
    }
}

#[derive(Debug, Clone, Default)]
pub struct Journal {
    /// The time of the call that is being judged.
    pub now: Option<SystemTime>,
    made: PathMap<BTreeSet<SystemTime>>,
    last_made: Option<SystemTime>,
    inherited: PathMap<()>,
    pub parked: PathMap<()>,
    /// For each place, where the user's files have come from, and when they last did.
    arrivals: PathMap<BTreeMap<PathBuf, SystemTime>>,
    approved: PathMap<SystemTime>,
}

impl Journal {
    /// A volume may store a name in another form than it was given, and a rename may change only its letter case.
    /// So `respelled` gives a path that was noted as it is stored now.
    pub fn read(path: Option<&Path>, respelled: impl Fn(&Path) -> PathBuf) -> Self {
        let mut journal = Self { now: Some(SystemTime::now()), ..Self::default() };
        let (bytes, mut made) = (path.and_then(|path| fs::read(path).ok()).unwrap_or_default(), 0);
        let lines = bytes.rsplit(|byte| *byte == b'\n').filter(|line| {
            let is_made = line.starts_with(br#"{"made""#);
            made += usize::from(is_made);
            !is_made || made <= MAX_MADE
        });
        for mut note in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            if let Note::Parked(path) | Note::Inherited(path) | Note::Moved(path, ..) = &mut note {
                *path = respelled(path);
            }
            journal.add(&note, None);
        }
        journal
    }

    /// Takes in the notes of the call that was just judged.
    pub fn learn(&mut self, notes: &Notes) {
        notes.notes.iter().for_each(|note| self.add(note, self.now));
    }

    /// Takes in a note, with `time` in place of its own. Their order does not matter.
    fn add(&mut self, note: &Note, time: Option<SystemTime>) {
        let dated = |millis: &u64| time.or(UNIX_EPOCH.checked_add(Duration::from_millis(*millis)));
        match note {
            Note::Parked(path) => {
                let places = out_of_sight::on_disk(path).unwrap_or_else(|| vec![path.clone()]);
                places.iter().for_each(|place| self.parked.insert(place, ()));
            }
            Note::Inherited(path) => self.inherited.insert(path, ()),
            Note::Made(path, millis) => {
                self.made.update(path, |times| times.extend(dated(millis)));
                self.last_made = self.last_made.max(dated(millis));
            }
            Note::Moved(to, from, millis) => self.arrivals.update(to, |origins| {
                let last = dated(millis).max(origins.get(from).copied());
                origins.extend(last.map(|last| (from.clone(), last)));
            }),
            Note::Approved(path, millis) => {
                if let Some(last) = dated(millis).max(self.approved.get(path).copied()) {
                    self.approved.insert(path, last);
                }
            }
        }
    }

    /// Whether nothing in it can bear on a verdict about files.
    pub fn is_empty(&self) -> bool {
        let has_scratch = self.last_made.zip(self.scratch_times()).is_some_and(|(last, times)| last >= *times.start());
        !has_scratch && self.inherited.is_empty() && self.parked.is_empty()
    }

    /// When something must have been made to be scratch still.
    fn scratch_times(&self) -> Option<RangeInclusive<SystemTime>> {
        Some(self.now?.checked_sub(SCRATCH_LIFETIME)?..=self.now?)
    }

    /// Whether a call that may weaken this settings file was approved so lately that it may still be running.
    pub fn has_approved(&self, path: &Path) -> bool {
        self.approved.get(path).is_some_and(|time| time.elapsed().is_ok_and(|age| age < APPROVAL_LIFETIME))
    }

    /// When the session made a path, or a folder above it, if that was lately.
    pub fn made_at(&self, path: &Path) -> Option<SystemTime> {
        let first = |(_, times): (_, &BTreeSet<SystemTime>)| times.range(self.scratch_times()?).next().copied();
        self.made
            .at_or_above(path)
            .filter_map(first)
            .min()
            .filter(|_| self.inherited.overlapping(path).next().is_none())
    }

    /// The moves that brought the user's files to what is now at these paths, in however many steps.
    pub fn moves_to(&self, paths: &[PathBuf]) -> Vec<Move> {
        let arrivals = paths.iter().flat_map(|path| self.arrivals.overlapping(path));
        let mut pending: Vec<_> = arrivals.filter(|(place, _)| place.exists()).collect();
        let (mut moves, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some((place, origins)) = pending.pop() {
            if !seen.insert(place) {
                continue;
            }
            for (from, time) in origins {
                moves.push(Move { from: from.clone(), is_guarded: extent::is_guarded(from), time: *time });
                pending.extend(self.arrivals.overlapping(from));
            }
        }
        moves
    }

    /// Whether a file is in something that the session made lately. A file that was moved in is older than the
    /// note, so it is not.
    pub fn is_scratch(&self, path: &Path, metadata: &Metadata) -> bool {
        let born = || metadata.created().or_else(|_| metadata.modified());
        self.made_at(path).is_some_and(|time| born().is_ok_and(|born| born + CLOCK_SLACK >= time))
    }
}

/// What one call adds to the journal.
#[derive(Debug, Default)]
pub struct Notes {
    journal: Option<PathBuf>,
    notes: Vec<Note>,
    /// Whether the journal was looked at to judge the call.
    pub drew_on_journal: bool,
    /// The paths of the `Parked` notes.
    pub(super) parked: PathMap<()>,
}

impl Notes {
    pub fn new(journal: Option<PathBuf>) -> Self {
        Self { journal, ..Self::default() }
    }

    /// Adds what only another reading of the same call has noted.
    pub fn add(&mut self, other: Self) {
        let known: BTreeSet<Note> = self.notes.iter().map(Note::undated).collect();
        self.notes.extend(other.notes.into_iter().filter(|note| !known.contains(&note.undated())));
        self.drew_on_journal |= other.drew_on_journal;
    }

    pub fn made_at(&mut self, path: &Path, time: SystemTime) {
        self.notes.extend(millis(time).map(|millis| Note::Made(path.to_owned(), millis)));
    }

    pub fn approved(&mut self, path: &Path, time: SystemTime) {
        self.notes.extend(millis(time).map(|millis| Note::Approved(path.to_owned(), millis)));
    }

    pub fn inherited(&mut self, path: &Path) {
        self.notes.push(Note::Inherited(path.to_owned()));
    }

    pub fn moved(&mut self, to: PathBuf, from: PathBuf, time: SystemTime) {
        self.notes.extend(millis(time).map(|millis| Note::Moved(to, from, millis)));
    }

    pub fn parked(&mut self, path: &Path) {
        self.parked.insert(path, ());
        self.notes.push(Note::Parked(path.to_owned()));
    }

    /// One write in append mode, so that calls that run side by side do not mix their lines.
    pub fn append(&self) -> io::Result<()> {
        let Some(path) = self.journal.as_ref().filter(|_| !self.notes.is_empty()) else { return Ok(()) };
        let lines = self.notes.iter().filter_map(|note| serde_json::to_string(note).ok()).map(|line| line + "\n");
        let open = || File::options().create(true).append(true).open(path);
        let mut file =
            open().or_else(|_| create_private_folder(path.parent().unwrap_or(path)).and_then(|()| open()))?;
        file.write_all(lines.collect::<String>().as_bytes())
    }
}

fn millis(time: SystemTime) -> Option<u64> {
    u64::try_from(time.duration_since(UNIX_EPOCH).ok()?.as_millis()).ok()
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
