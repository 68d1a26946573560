//! Grants as the window lists them.

use std::env;

use jiff::Timestamp;
use rusqlite::params;
use sayso_consent::Grant;
use serde::Serialize;
use uuid::Uuid;

use crate::grants::read_grant;
use crate::history::cut_page;
use crate::write::clamp;
use crate::{Error, History, Position};

/// A grant in the history. [`Filter::grant`](crate::Filter::grant) finds the calls that it covered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct GrantRecord {
    /// Its name.
    pub id: Uuid,
    /// Where it was asked for, as in `prompt`.
    pub source: String,
    /// As in `delete in ~/shop/data`.
    pub summary: String,
    /// As in `Claude Code` or `any session`.
    pub holder: String,
    /// When the human clicked.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    /// When it was to end at the latest.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub until: Timestamp,
    /// How many calls it could cover, or `None` for any number.
    pub uses: Option<u32>,
    /// How many it covered.
    pub used: u32,
    /// How it ended, as in `expired`, if it has.
    pub ending: Option<String>,
    /// When it ended, if it has.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub ended: Option<Timestamp>,
}

/// Some grants that have ended, the last to end first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct GrantPage {
    /// The grants.
    pub grants: Vec<GrantRecord>,
    /// Where the next page starts, if there is one.
    pub next: Option<Position>,
}

impl History {
    /// At most `limit` grants that have ended, from the last or from an earlier page's `next`.
    pub fn past_grants(&self, after: Option<Position>, limit: usize) -> Result<GrantPage, Error> {
        let after = after.unwrap_or(Position { time_ms: i64::MAX, id: 0 });
        self.snapshot(|| {
            let mut statement = self.connection.prepare_cached(
                "SELECT ended_ms, id FROM grants WHERE (ended_ms, id) < (?1, ?2) ORDER BY 1 DESC, 2 DESC LIMIT ?3",
            )?;
            let mut found = statement
                .query_map(params![after.time_ms, after.id, clamp(limit.saturating_add(1))], |row| {
                    Ok(Position { time_ms: row.get(0)?, id: row.get(1)? })
                })?
                .collect::<Result<_, _>>()?;
            let next = cut_page(&mut found, limit);
            Ok(GrantPage { grants: found.iter().map(|at| self.grant_record(at.id)).collect::<Result<_, _>>()?, next })
        })
    }

    pub(crate) fn grant_named(&self, id: Uuid) -> rusqlite::Result<GrantRecord> {
        let mut find = self.connection.prepare_cached("SELECT id FROM grants WHERE uuid = ?1")?;
        self.grant_record(find.query_one([id.to_string()], |row| row.get(0))?)
    }

    fn grant_record(&self, id: i64) -> rusqlite::Result<GrantRecord> {
        let (grant, end) = read_grant(&self.connection, id)?;
        let (ending, ended) = end.map(|(end, time)| (end.to_string(), time)).unzip();
        Ok(GrantRecord { ending, ended, ..GrantRecord::of(&grant) })
    }
}

impl GrantRecord {
    /// A grant that has not ended, with its secrets masked.
    pub fn of(grant: &Grant) -> Self {
        Self {
            id: grant.id,
            source: grant.source.to_string(),
            summary: grant.summary(env::home_dir().as_deref()),
            holder: grant.holder_name(),
            time: grant.time,
            until: grant.until,
            uses: grant.terms.uses,
            used: grant.used,
            ending: None,
            ended: None,
        }
    }
}
