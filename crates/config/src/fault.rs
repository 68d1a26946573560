//! A mistake in a rule file.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What is wrong, and where. Its texts may quote the file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The file.
    pub file: PathBuf,
    /// Counted from 1. `None` if the fault is the whole file's.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub advice: String,
}

impl Fault {
    /// As in `/etc/sayso/config.toml:12`.
    pub fn place(&self) -> String {
        format!("{}{}", self.file.display(), self.line.map(|line| format!(":{line}")).unwrap_or_default())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}; {}", self.place(), self.problem, self.advice)
    }
}
