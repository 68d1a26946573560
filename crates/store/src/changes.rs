//! What has happened since a reader last looked.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::index::Query;
use crate::{Error, Filter, History, Position, Row};

/// How far a reader has got. Take it before the first page, so that nothing falls between the two.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Cursor {
    pub(crate) calls: Progress,
    pub(crate) grants: Progress,
}

/// How far a reader has got in one table. A row changes only once, when it ends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub(crate) struct Progress {
    last: i64,
    /// The rows that had not ended.
    open: Vec<i64>,
}

/// What is new since a cursor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Changes {
    /// The calls that have arrived or ended and pass the filter, newest first. Each replaces any row with its id.
    pub rows: Vec<Row>,
    /// Whether a grant was made or has ended.
    pub grants_changed: bool,
    /// For the next time.
    pub cursor: Cursor,
}

impl Progress {
    pub(crate) fn has_ended(&self, id: i64) -> bool {
        id <= self.last && !self.open.contains(&id)
    }

    pub(crate) fn has_ended_up_to(&self, id: i64) -> bool {
        id <= self.last && self.open.iter().all(|open| *open > id)
    }

    /// The rows that have come by `now`.
    pub(crate) fn added(&self, now: &Self) -> impl Iterator<Item = i64> + use<> {
        self.last.max(0).saturating_add(1)..=now.last
    }

    /// The rows that have ended by `now`.
    pub(crate) fn ended(&self, now: &Self) -> impl Iterator<Item = i64> {
        self.added(now).chain(self.open.iter().copied()).filter(|id| !now.open.contains(id))
    }
}

impl History {
    /// The present moment, for [`History::changes`].
    pub fn cursor(&self) -> Result<Cursor, Error> {
        self.snapshot(|| self.read_cursor())
    }

    /// What is new since `cursor`. It costs next to nothing when nothing is.
    pub fn changes(&self, filter: &Filter, cursor: &Cursor) -> Result<Changes, Error> {
        let changes = self.snapshot(|| {
            let now = self.read_cursor()?;
            let changed = cursor.calls.added(&now.calls).chain(cursor.calls.ended(&now.calls));
            let rows = self.rows(&self.passing(filter, changed.collect())?)?;
            Ok(Changes { rows, grants_changed: now.grants != cursor.grants, cursor: now })
        })?;
        if changes.cursor.calls != cursor.calls {
            self.catch_up()?;
        }
        Ok(changes)
    }

    /// Those of the calls that pass the filter, newest first.
    pub(crate) fn passing(&self, filter: &Filter, calls: HashSet<i64>) -> rusqlite::Result<Vec<Position>> {
        if calls.is_empty() {
            return Ok(Vec::new());
        }
        Query::new(&self.connection, filter)?.only(calls).newest(None, usize::MAX)
    }

    pub(crate) fn read_cursor(&self) -> rusqlite::Result<Cursor> {
        let progress = |table: &str, open: &str| -> rusqlite::Result<Progress> {
            let mut last =
                self.connection.prepare_cached("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?1")?;
            let mut open = self.connection.prepare_cached(open)?;
            Ok(Progress {
                last: last.query_one([table], |row| row.get(0))?,
                open: open.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?,
            })
        };
        Ok(Cursor {
            calls: progress("calls", "SELECT id FROM calls INDEXED BY calls_waiting WHERE outcome IS NULL")?,
            grants: progress("grants", "SELECT id FROM grants INDEXED BY grants_by_end WHERE ended_ms IS NULL")?,
        })
    }
}
