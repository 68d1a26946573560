//! The history of calls and grants, in SQLite. It is a record, never an authority: nothing in it lets a call run.
//!
//! The hook and the app may both write. A call has one row, and the first outcome that reaches it stands.
//! [`Store`] writes, through a [`Writer`] where a record must not be lost, and [`History`] reads.

mod changes;
mod damaged;
mod entries;
mod export;
mod filter;
mod grants;
mod history;
mod index;
mod missed;
mod open;
mod orphans;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
mod past_grants;
mod prune;
mod read;
mod summary;
mod write;
mod writer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::ErrorCode;
use sayso_consent::{End, Grant};
use sayso_model::{Outcome, Request};
use uuid::Uuid;

pub use changes::{Changes, Cursor};
pub use damaged::damaged_histories;
pub use entries::Batch;
pub use export::{Exporter, Format};
pub use filter::Filter;
pub use history::{Detail, History, Named, Page, Position, Row};
pub use missed::{Missed, Seen};
pub use past_grants::{GrantPage, GrantRecord};
pub use prune::Pruned;
pub use summary::{Chart, Day, Menus, Tally};
pub use writer::Writer;

/// The history, open for writing.
#[derive(Debug)]
pub struct Store {
    connection: rusqlite::Connection,
    file: os::FileId,
}

/// A Tier-0 call as it arrived.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// The name that the hook gave it.
    pub id: Uuid,
    /// When it arrived.
    pub time: Timestamp,
    /// What was asked. The store keeps only its [`Request::redacted`] form.
    pub request: Request,
}

/// How a call ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ending {
    /// The outcome.
    pub outcome: Outcome,
    /// What the outcome alone does not say, such as why nobody could be asked.
    pub detail: Option<String>,
    /// The time from arrival to outcome. Unknown if nothing was left running to see it end.
    pub waited: Option<Duration>,
    /// The grants that covered it.
    pub grants: Vec<Uuid>,
}

/// One thing that has happened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    /// A call ended.
    Call(Call, Ending),
    /// A grant was made.
    Granted(Grant),
    /// A grant ended, at that time.
    Ended(Grant, End, Timestamp),
}

impl Entry {
    /// When the call arrived, or when the grant was made or ended.
    pub fn time(&self) -> Timestamp {
        match self {
            Self::Call(Call { time, .. }, _) | Self::Granted(Grant { time, .. }) | Self::Ended(_, _, time) => *time,
        }
    }

    /// The word for what happened, as in `approved`, `granted` or `expired`.
    pub fn outcome(&self) -> String {
        match self {
            Self::Call(_, ending) => ending.outcome.to_string(),
            Self::Granted(_) => "granted".into(),
            Self::Ended(_, end, _) => end.to_string(),
        }
    }
}

/// Why the history cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file cannot be made or opened.
    #[error("cannot open the history `{path}`: {cause}")]
    Open {
        /// The database.
        path: PathBuf,
        /// What went wrong.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The file does not hold what Sayso wrote.
    #[error(
        "the history `{path}` is damaged ({cause}): quit Sayso and move that file elsewhere, with any `-wal` and \
         `-shm` beside it, and a new history starts"
    )]
    Damaged {
        /// The database.
        path: PathBuf,
        /// What gave it away.
        cause: rusqlite::Error,
    },
    /// A later release has changed the schema.
    #[error("the history `{0}` was written by a newer Sayso: upgrade this one")]
    Newer(PathBuf),
    /// Pruning has deleted the rows, but not yet every copy of their text.
    #[error("another program is reading the history, so pruned text is still in its files: close it and prune again")]
    StillRead,
    /// An export cannot be written.
    #[error("the export cannot be written: {0}")]
    Export(#[from] std::io::Error),
    /// A statement failed.
    #[error("the history cannot be used: {0}")]
    Sqlite(#[from] rusqlite::Error),
}

impl Error {
    /// Whether SQLite itself has found the file unsound. A missing table could also be a fault of Sayso's.
    pub fn is_corruption(&self) -> bool {
        let (Self::Damaged { cause, .. } | Self::Sqlite(cause)) = self else { return false };
        matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    /// For a failure to open or read the history at `path`.
    fn reading(path: &Path, cause: rusqlite::Error) -> Self {
        let path = path.to_owned();
        match cause.sqlite_error_code() {
            // A missing table has no code of its own, and a value that makes no sense is not SQLite's error.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
                Self::Damaged { path, cause }
            }
            Some(_) => Self::Open { path, cause: cause.into() },
        }
    }
}
