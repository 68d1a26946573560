//! The calls that no human got to answer, and which of them are news.

use sayso_model::Outcome;
use serde::{Deserialize, Serialize};

use crate::changes::Progress;
use crate::index::Query;
use crate::{Error, Filter, History, Row};

const MISSED: [Outcome; 3] = [Outcome::TimedOut, Outcome::Unavailable, Outcome::Interrupted];

/// The calls that no human got to answer: those that timed out, were interrupted or found nobody to ask.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Missed {
    /// How many there are.
    pub count: usize,
    /// The newest of them.
    pub rows: Vec<Row>,
    /// Leaves out these calls the next time, and no other.
    pub seen: Seen,
}

/// The calls that had ended at one moment. A time could not say that: a call may end, or be recorded, after a later one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Seen {
    calls: Progress,
    /// When the newest of them arrived. It tells them from the calls of a new history, whose ids start again.
    newest_ms: i64,
}

impl Seen {
    pub(crate) fn has(&self, id: i64, time_ms: i64) -> bool {
        time_ms <= self.newest_ms && self.calls.has_ended(id)
    }

    /// Whether it has every call up to this id and this time.
    pub(crate) fn has_all(&self, id: i64, time_ms: i64) -> bool {
        time_ms <= self.newest_ms && self.calls.has_ended_up_to(id)
    }
}

impl History {
    /// The missed calls that have not been seen, with the newest `limit` of them.
    pub fn missed(&self, seen: &Seen, limit: usize) -> Result<Missed, Error> {
        let filter = Filter { outcomes: MISSED.into(), ..Filter::default() };
        self.snapshot(|| {
            let (query, mut count) = (Query::new(&self.connection, &filter)?.without(seen), 0);
            query.each_block(|_, selection| {
                count += selection.count();
                Ok(())
            })?;
            let newest_ms =
                self.connection.query_one("SELECT coalesce(max(time_ms), 0) FROM calls", [], |row| row.get(0))?;
            let seen = Seen { calls: self.read_cursor()?.calls, newest_ms };
            Ok(Missed { count, rows: self.rows(&query.newest(None, limit)?)?, seen })
        })
    }
}
