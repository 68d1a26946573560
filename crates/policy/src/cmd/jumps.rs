//! The ways that `goto` leads through a batch file.
//!
//! A way waits at a label until all that lies above it has been walked. So the lines after a label are walked once for
//! each state in which they can be reached, not once for each jump.

use std::collections::{BTreeMap, HashMap};

use crate::files::Overlay;
use crate::shell::{Shell, joined};
use crate::word;

/// How many ways are walked from one label. Further ones are joined, which also ends every loop.
const MAX_WAYS: usize = 16;

/// The state in which a line is reached.
#[derive(Clone, PartialEq)]
pub struct Way<'s> {
    pub shell: Shell<'s>,
    /// `pushd`'s stack.
    pub directories: rpds::List<String>,
}

impl Way<'_> {
    /// What two ways disagree on becomes unknown.
    pub fn merge(&mut self, other: &Self) {
        self.shell.merge(&other.shell);
        if self.directories != other.directories {
            self.directories = rpds::List::from_iter([word::hole("PWD")]);
        }
    }
}

/// The ways that are to be walked from one line.
pub struct Arrival<'s> {
    pub line: usize,
    pub ways: Vec<Way<'s>>,
    /// The files when the first of them set out. It has skipped whatever was done since.
    pub files: Overlay,
}

#[derive(Default)]
pub struct Jumps<'s> {
    /// By line, the number of the first jump there, and the ways that wait.
    waiting: BTreeMap<usize, (usize, Vec<Way<'s>>)>,
    /// The files at each jump, by its number.
    files: BTreeMap<usize, Overlay>,
    count: usize,
    walked: HashMap<usize, Vec<Way<'s>>>,
}

impl<'s> Jumps<'s> {
    pub fn add(&mut self, line: usize, way: Way<'s>, files: Overlay) {
        self.count += 1;
        self.files.insert(self.count, files);
        let (_, ways) = self.waiting.entry(line).or_insert((self.count, Vec::new()));
        if ways.len() > MAX_WAYS || !ways.contains(&way) {
            ways.push(way);
        }
    }

    /// The first line at which ways wait.
    pub fn take(&mut self) -> Option<Arrival<'s>> {
        let (line, (first, mut ways)) = self.waiting.pop_first()?;
        // What is doubted here stays so for the jumps that were made since.
        self.files.split_off(&(first + 1));
        let files = self.files.last_key_value()?.1.clone();
        let walked = self.walked.entry(line).or_default();
        if walked.len() + ways.len() > MAX_WAYS {
            ways = Vec::from_iter(joined(&[walked.as_slice(), &ways].concat(), Way::merge));
        }
        // A loop's second round meets what its first did to the files.
        ways.retain(|way| walked.iter().filter(|earlier| *earlier == way).count() < 2);
        walked.extend_from_slice(&ways);
        Some(Arrival { line, ways, files })
    }
}
