//! Finds the blocks, and reads their fields whether they are stored or not.

use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use super::build::{Fields, build};
use super::lists::{self, Rows};
use super::{BLOCK, Field, first_id};

/// The stored part of a block, or the rest of it.
#[derive(Debug, Clone)]
pub(crate) struct Segment {
    pub(super) block: i64,
    pub(crate) ids: RangeInclusive<i64>,
    /// From its oldest call to its newest, in milliseconds.
    pub(crate) times: RangeInclusive<i64>,
    pub(super) is_stored: bool,
}

impl Segment {
    /// Segments that have each call once, by rising id.
    pub(crate) fn all(connection: &Connection) -> rusqlite::Result<Vec<Self>> {
        let mut stored =
            connection.prepare_cached("SELECT number, last_id, oldest_ms, newest_ms FROM blocks ORDER BY 1")?;
        let stored = stored.query_map([], |row| {
            let block = row.get(0)?;
            Ok(Self { block, ids: first_id(block)..=row.get(1)?, times: row.get(2)?..=row.get(3)?, is_stored: true })
        })?;
        let (mut all, mut next) = (Vec::new(), 0);
        for segment in stored {
            let segment = segment?;
            Self::add_unstored(connection, next..=segment.ids.start() - 1, &mut all)?;
            next = segment.ids.end() + 1;
            all.push(segment);
        }
        Self::add_unstored(connection, next..=i64::MAX, &mut all)?;
        Ok(all)
    }

    fn add_unstored(connection: &Connection, ids: RangeInclusive<i64>, all: &mut Vec<Self>) -> rusqlite::Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let mut statement = connection.prepare_cached(
            "SELECT id / ?3, min(id), max(id), min(time_ms), max(time_ms) FROM calls WHERE id BETWEEN ?1 AND ?2
             GROUP BY 1 ORDER BY 1",
        )?;
        let segments = statement.query_map([*ids.start(), *ids.end(), BLOCK as i64], |row| {
            let (ids, times) = (row.get(1)?..=row.get(2)?, row.get(3)?..=row.get(4)?);
            Ok(Self { block: row.get(0)?, ids, times, is_stored: false })
        })?;
        segments.into_iter().try_for_each(|segment| segment.map(|segment| all.push(segment)))
    }
}

/// A segment that is ready to be read. It must be used in the transaction that found it.
pub(crate) struct Block<'a> {
    pub(super) connection: &'a Connection,
    number: i64,
    built: Option<Fields>,
}

impl<'a> Block<'a> {
    pub(super) fn open(connection: &'a Connection, segment: &Segment) -> rusqlite::Result<Self> {
        let built = if segment.is_stored { None } else { Some(build(connection, &segment.ids)?) };
        Ok(Self { connection, number: segment.block, built })
    }

    /// The id of the call in a row.
    pub(super) fn id(&self, row: usize) -> i64 {
        first_id(self.number) + row as i64
    }

    /// Hands `visit` each value of a field, with its rows.
    pub(crate) fn each_value(&self, field: Field, mut visit: impl FnMut(&str, Rows)) -> rusqlite::Result<()> {
        self.read(field, |bytes| lists::values(bytes).for_each(|(value, rows)| visit(value, rows)))
    }

    pub(super) fn read<T>(&self, field: Field, read: impl FnOnce(&[u8]) -> T) -> rusqlite::Result<T> {
        if let Some(built) = &self.built {
            return Ok(read(built.get(&field).map_or(&[], Vec::as_slice)));
        }
        let mut data =
            self.connection.prepare_cached("SELECT data FROM block_fields WHERE block = ?1 AND field = ?2")?;
        data.query_row(params![self.number, <&str>::from(field)], |row| Ok(read(row.get_ref(0)?.as_blob()?)))
    }
}
