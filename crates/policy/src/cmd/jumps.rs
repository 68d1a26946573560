//! The ways that `goto` leads through a batch file.
//!
//! A way waits at a label until all that lies above it has been walked. So the lines after a label are walked once for
//! each state in which they can be reached, not once for each jump.

use std::collections::{BTreeMap, HashMap};

use crate::files::Mark;
use crate::shell::{Shell, joined};

/// How many ways are walked from one label. Further ones are joined, which also ends every loop.
const MAX_WAYS: usize = 16;

/// The ways that are to be walked from one line.
pub struct Arrival<'s> {
    pub line: usize,
    pub ways: Vec<Shell<'s>>,
    /// Where the first of them set out.
    pub mark: Mark,
}

#[derive(Default)]
pub struct Jumps<'s> {
    waiting: BTreeMap<usize, Arrival<'s>>,
    walked: HashMap<usize, Vec<Shell<'s>>>,
}

impl<'s> Jumps<'s> {
    pub fn add(&mut self, line: usize, way: Shell<'s>, mark: Mark) {
        let Arrival { ways, .. } = self.waiting.entry(line).or_insert(Arrival { line, ways: Vec::new(), mark });
        if ways.len() > MAX_WAYS || !ways.contains(&way) {
            ways.push(way);
        }
    }

    /// The first line at which ways wait.
    pub fn take(&mut self) -> Option<Arrival<'s>> {
        let (_, Arrival { line, mut ways, mark }) = self.waiting.pop_first()?;
        let walked = self.walked.entry(line).or_default();
        if walked.len() + ways.len() > MAX_WAYS {
            ways = Vec::from_iter(joined(&[walked.as_slice(), &ways].concat(), Shell::merge));
        }
        // A loop's second round meets what its first did to the files.
        ways.retain(|way| walked.iter().filter(|earlier| *earlier == way).count() < 2);
        walked.extend_from_slice(&ways);
        Some(Arrival { line, ways, mark })
    }
}
