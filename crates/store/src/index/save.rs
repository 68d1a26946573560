//! Stores the blocks that have fallen behind.

use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use super::build::build;
use super::{BLOCK, Segment, first_id};
use crate::write::Survives;
use crate::{Error, Store};

/// How many calls at the history's end are cheaper to index for each query than to store.
const SLACK: i64 = 128;
/// A long command counts as one more call for each time that it has this many bytes.
const BYTES_PER_CALL: i64 = 512;

impl Store {
    /// Brings the index up to date. Each block is built before the write lock is taken, so others wait for one short
    /// write at most.
    pub(crate) fn index(&mut self) -> Result<(), Error> {
        for (block, ids) in behind(&self.connection)? {
            let snapshot = self.connection.transaction()?;
            let (built_from, fields) = (count(&snapshot, &ids)?, build(&snapshot, &ids)?);
            drop(snapshot);
            self.write(Survives::Crash, |transaction| {
                // Ids are never used again, so an equal count means that nothing was pruned meanwhile.
                if built_from == 0 || count(transaction, &ids)? != built_from {
                    return Ok(());
                }
                transaction.execute(
                    "REPLACE INTO blocks SELECT ?1, ?3, min(time_ms), max(time_ms) FROM calls WHERE id BETWEEN ?2 AND ?3",
                    [block, *ids.start(), *ids.end()],
                )?;
                let mut save = transaction.prepare_cached("REPLACE INTO block_fields VALUES (?, ?, ?)")?;
                fields.iter().try_for_each(|(field, data)| save.execute(params![block, <&str>::from(field), data]).map(drop))
            })?;
        }
        Ok(())
    }
}

/// Whether [`Store::index`] has anything to do.
pub(crate) fn is_behind(connection: &Connection) -> rusqlite::Result<bool> {
    Ok(!behind(connection)?.is_empty())
}

/// Each block that is worth storing, with its ids up to the first call that still waits.
fn behind(connection: &Connection) -> rusqlite::Result<Vec<(i64, RangeInclusive<i64>)>> {
    let snapshot = connection.unchecked_transaction()?;
    let segments = Segment::all(&snapshot)?;
    let last_block = segments.last().map(|segment| segment.block);
    let mut first_waiting = snapshot
        .prepare_cached("SELECT min(id) FROM calls INDEXED BY calls_waiting WHERE outcome IS NULL AND id >= ?1")?;
    let mut weight = snapshot.prepare_cached(
        "SELECT coalesce(sum(1 + octet_length(command) / ?3), 0) FROM calls WHERE id >= ?1 AND id < ?2",
    )?;
    let mut behind = Vec::new();
    for Segment { block, ids, .. } in segments.into_iter().filter(|segment| !segment.is_stored) {
        let end = if Some(block) == last_block { ids.end() + 1 } else { first_id(block) + BLOCK as i64 };
        let waiting: Option<i64> = first_waiting.query_one([ids.start()], |row| row.get(0))?;
        let end = waiting.map_or(end, |waiting| waiting.min(end));
        if end == first_id(block + 1)
            || weight.query_one([*ids.start(), end, BYTES_PER_CALL], |row| row.get::<_, i64>(0))? >= SLACK
        {
            behind.push((block, first_id(block)..=end - 1));
        }
    }
    Ok(behind)
}

fn count(connection: &Connection, ids: &RangeInclusive<i64>) -> rusqlite::Result<i64> {
    let mut count = connection.prepare_cached("SELECT count(*) FROM calls WHERE id BETWEEN ?1 AND ?2")?;
    count.query_one([ids.start(), ids.end()], |row| row.get(0))
}
