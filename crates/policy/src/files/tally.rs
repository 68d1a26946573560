//! A count of what would be lost, and the same in words.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytesize::ByteSize;
use sayso_model::{Extent, Loss, Move, counted};

use crate::extent;

#[derive(Debug, Default)]
pub struct Tally {
    pub files: u64,
    bytes: u64,
    /// How many of the files are changed ones that git tracks.
    tracked: u64,
    newest: Option<SystemTime>,
    /// Commits with no other copy, each as `hash subject`.
    pub commits: Vec<String>,
    /// Whether something could not be read, or there was no time to.
    pub incomplete: bool,
    /// The paths on disk that hold what would be lost.
    pub holders: Vec<PathBuf>,
    /// Where the call has moved some of them, by the time that they are lost.
    pub moved_to: Vec<PathBuf>,
    /// The moves by which the session's earlier calls put them where they are on disk.
    pub earlier_moves: Vec<Move>,
    /// The credentials, databases and `.git` folders that would go.
    pub guarded: Vec<PathBuf>,
}

impl Tally {
    /// `None` means that they could not be counted.
    pub fn of_commits(commits: Option<Vec<String>>) -> Self {
        Self { incomplete: commits.is_none(), commits: commits.unwrap_or_default(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.files == 0 && self.commits.is_empty() && !self.incomplete
    }

    pub fn add(&mut self, path: &Path, metadata: &Metadata, tracked: bool) {
        self.guarded.extend(extent::is_guarded(path).then(|| path.to_owned()));
        self.files += 1;
        self.bytes += metadata.len();
        self.tracked += u64::from(tracked);
        self.newest = self.newest.max(metadata.modified().ok());
    }

    pub fn blame(&mut self, holder: &Path) {
        if self.holders.last().is_none_or(|last| last != holder) {
            self.holders.push(holder.to_owned());
        }
    }

    pub fn extent(&self) -> Extent {
        let paths = [self.holders.as_slice(), &self.moved_to].concat();
        extent::of_files(paths, self.guarded.clone(), self.incomplete, self.earlier_moves.clone())
    }

    /// `14 files`, `at least 2,000 files`, `2 commits`.
    pub fn amount(&self) -> String {
        match (self.files, self.commits.len() as u64) {
            (0, 0) => "files that could not be counted".to_owned(),
            (0, commits) => counted(commits, "commit"),
            (files, _) => format!("{}{}", if self.incomplete { "at least " } else { "" }, counted(files, "file")),
        }
    }

    pub fn loss(&self) -> Loss {
        let mut sentences = Vec::new();
        if self.files > 0 {
            sentences.push(format!(
                "{}{}.",
                if self.incomplete { "At least " } else { "" },
                ByteSize(self.bytes).display().si()
            ));
            sentences.push(match self.tracked {
                0 => "None of it is in git.".to_owned(),
                all if all == self.files => "The changes are not committed.".to_owned(),
                some => format!("{} with uncommitted changes; the rest is not in git.", counted(some, "file")),
            });
        }
        sentences.extend(
            self.newest.and_then(|time| time.elapsed().ok()).map(|age| format!("Last changed {}.", ago(age.as_secs()))),
        );
        if !self.commits.is_empty() {
            sentences.push(format!("{} with no other copy.", counted(self.commits.len(), "commit")));
        }
        if self.incomplete && self.files == 0 {
            sentences.push("It could not be measured, so it counts as lost.".to_owned());
        }
        Loss { files: self.files, bytes: self.bytes, commits: self.commits.len() as u64, text: sentences.join(" ") }
    }

    /// The newest commits that would be lost, one a line.
    pub fn commit_lines(&self) -> Option<String> {
        (!self.commits.is_empty()).then(|| self.commits.iter().take(10).cloned().collect::<Vec<_>>().join("\n"))
    }
}

fn ago(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    match units.iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) => format!("{} ago", counted(seconds / length, unit)),
        None => "just now".to_owned(),
    }
}
