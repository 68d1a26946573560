//! Deletes old history, without keeping other writers waiting.

use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::Serialize;

use crate::write::Survives;
use crate::{Error, History, Store};

/// How many rows one transaction deletes.
const BATCH: usize = 100;
/// The pause between two transactions. A writer that waits tries again more often than this.
const PAUSE: Duration = Duration::from_millis(2);
/// The bytes of history up to which the file is rewritten to shrink it, which shuts other writers out for all of that time.
const QUICK_TO_REWRITE: i64 = 8 << 20;
/// How long another program's read may keep the journal from being emptied.
const READER_WAIT: Duration = Duration::from_secs(5);

const OLD_CALLS: &str = "FROM calls WHERE time_ms < ?1 AND outcome IS NOT NULL";
const OLD_GRANTS: &str = "FROM grants WHERE ended_ms < ?1";

/// How much pruning deletes. A call that still waits and a grant that is live always stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Pruned {
    /// Calls that arrived before the time.
    pub calls: usize,
    /// Grants that ended before it.
    pub grants: usize,
}

impl History {
    /// What [`Store::prune`] would delete now.
    pub fn prunable(&self, before: Option<Timestamp>) -> Result<Pruned, Error> {
        let count = |query: &str| self.connection.query_one(query, [limit(before)], |row| row.get::<_, u32>(0));
        // Two counts that each read an index alone, where one would read every row.
        let calls = "SELECT (SELECT count(*) FROM calls WHERE time_ms < ?1)
                          - (SELECT count(*) FROM calls WHERE time_ms < ?1 AND outcome IS NULL)";
        let grants = format!("SELECT count(*) {OLD_GRANTS}");
        self.snapshot(|| Ok(Pruned { calls: count(calls)? as usize, grants: count(&grants)? as usize }))
    }
}

impl Store {
    /// Deletes what is older than `before`, or everything, from the file and its journal. It can take minutes, so
    /// give it a connection and a thread of its own.
    pub fn prune(mut self, before: Option<Timestamp>) -> Result<Pruned, Error> {
        // Sooner than other writers would, so that none of them pays for moving these pages.
        self.connection.pragma_update(None, "wal_autocheckpoint", 250)?;
        let calls = self.delete("calls", OLD_CALLS, limit(before))?;
        let grants = self.delete("grants", OLD_GRANTS, limit(before))?;
        self.index()?;

        let bytes = "SELECT (page_count - freelist_count) * page_size
                     FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        if self.connection.query_one(bytes, [], |row| row.get::<_, i64>(0))? <= QUICK_TO_REWRITE {
            self.connection.execute_batch("PRAGMA temp_store = MEMORY; VACUUM")?;
        }
        self.empty_journal()?;
        Ok(Pruned { calls, grants })
    }

    fn delete(&mut self, table: &str, old: &str, limit: i64) -> Result<usize, Error> {
        let delete = format!("DELETE FROM {table} WHERE id IN (SELECT id {old} LIMIT {BATCH})");
        let mut deleted = 0;
        loop {
            match self.write(Survives::Crash, |transaction| transaction.prepare_cached(&delete)?.execute([limit]))? {
                0 => return Ok(deleted),
                rows => deleted += rows,
            }
            sleep(PAUSE);
        }
    }

    /// The journal has old copies of pages, and the file does until the journal is moved into it.
    fn empty_journal(&self) -> Result<(), Error> {
        let is_blocked = |mode: &str| {
            self.connection.query_one(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| row.get::<_, bool>(0))
        };
        // Waiting inside SQLite would shut other writers out for as long.
        self.connection.busy_timeout(Duration::ZERO)?;
        let started = Instant::now();
        while is_blocked("PASSIVE")? || is_blocked("TRUNCATE")? {
            if started.elapsed() > READER_WAIT {
                return Err(Error::StillRead);
            }
            sleep(10 * PAUSE);
        }
        Ok(())
    }
}

fn limit(before: Option<Timestamp>) -> i64 {
    before.map_or(i64::MAX, Timestamp::as_millisecond)
}
