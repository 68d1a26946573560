//! What a grant is checked against.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// How far an action reaches. Paths are absolute, with no link or `..` in them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    /// It could not be worked out, or is on another machine. No grant covers it.
    #[default]
    Unknown,
    /// Files on this computer.
    Files {
        /// What holds the loss, both where it is now and where the call first moves it.
        paths: Vec<PathBuf>,
        /// The credentials, databases and `.git` folders among them or inside them.
        guarded: Vec<PathBuf>,
        /// Whether some of it was not looked at, so that `guarded` may lack something.
        incomplete: bool,
        /// The moves by which the session's earlier calls brought some of it there.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        moves: Vec<Move>,
    },
    /// Something other than files.
    Outward {
        /// The directory that it runs in.
        directory: PathBuf,
        /// The action's whole target.
        target: String,
        /// What a grant's `on` must match, every one: each recipient in the target, or the branch.
        names: Vec<String>,
    },
}

/// An earlier move of the user's files. A grant that is older than it was not given for them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// Where they were.
    pub from: PathBuf,
    /// Whether that was a credential, a database or a `.git`.
    pub is_guarded: bool,
    /// When the call was made.
    pub time: SystemTime,
}

impl Extent {
    /// Whether no grant can cover it.
    pub fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }

    /// Widens this so that it stands for `other` too.
    pub fn absorb(&mut self, other: Self) {
        match (self, other) {
            (
                Self::Files { paths, guarded, incomplete, moves },
                Self::Files { paths: more, guarded: more_guarded, incomplete: other_incomplete, moves: more_moves },
            ) => {
                paths.extend(more);
                guarded.extend(more_guarded);
                moves.extend(more_moves);
                *incomplete |= other_incomplete;
            }
            (this, other) if *this != other => *this = Self::Unknown,
            _ => {}
        }
    }
}
