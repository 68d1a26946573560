//! The history for reading: pages of calls, and one call in full.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};
use sayso_model::{Action, Class, Outcome, Request, clip};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::index::{self, Query};
use crate::os::FileId;
use crate::read::{StoredCall, parsed, read_call};
use crate::write::clamp;
use crate::{Call, Error, Filter, GrantRecord, Store, open};

/// How many characters of each text a [`Row`] has.
const ROW_TEXT: usize = 300;

/// A read-only connection to the history. No writer ever waits for it.
#[derive(Debug)]
pub struct History {
    pub(crate) connection: Connection,
    path: PathBuf,
    file: FileId,
}

/// A place in a list, which stays right however the history grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Position {
    pub(crate) time_ms: i64,
    pub(crate) id: i64,
}

/// Some calls, newest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Page {
    /// The calls.
    pub rows: Vec<Row>,
    /// Where the next page starts, if there is one.
    pub next: Option<Position>,
}

/// A call in a list. Its long texts are clipped, and those of an action are from its worst.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Row {
    /// Its name.
    pub id: Uuid,
    /// When it arrived.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    /// `None` while it waits.
    pub outcome: Option<Outcome>,
    /// The time from arrival to outcome, where that is known.
    pub waited_ms: Option<i64>,
    /// The agent's id.
    pub agent: String,
    /// The agent's name for people.
    pub agent_name: String,
    /// The agent's session.
    pub session: String,
    /// The agent's machine, if it is not this one.
    pub host: Option<String>,
    /// Its project, or its directory if it names none.
    pub project: String,
    /// The start of its command.
    pub command: String,
    /// The kind of harm.
    pub class: Option<Class>,
    /// The rule that found it.
    pub rule: String,
    /// As in `delete 14 files`.
    pub summary: String,
    /// Where.
    pub target: String,
    /// What.
    pub object: String,
    /// How many actions it has.
    pub actions: usize,
    /// Whether `sayso demo` raised it.
    pub demo: bool,
}

/// All that is known of a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Detail {
    /// What a list shows.
    pub row: Row,
    /// The whole command.
    pub command: String,
    /// The agent's name for the tool.
    pub tool: String,
    /// Its directory.
    pub cwd: String,
    /// The branch that was checked out there.
    pub branch: Option<String>,
    /// What the outcome alone does not say.
    pub detail: Option<String>,
    /// What it would do, the worst first, with each loss as it was shown.
    pub actions: Vec<Action>,
    /// The grants that covered it.
    pub grants: Vec<GrantRecord>,
}

/// What an id names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Named {
    /// A call.
    Call(Uuid),
    /// A grant.
    Grant(Uuid),
}

impl History {
    /// Opens the history at `path`, in a folder that exists. Its schema and its index are brought up to date first.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let history = Self::open_unindexed(path)?;
        history.catch_up()?;
        Ok(history)
    }

    /// The same without indexing, which can take long. Only filters, searches and counts are slower for it.
    pub fn open_unindexed(path: &Path) -> Result<Self, Error> {
        // It keeps the journal's files there until the reader has them open.
        let store = Store::open(path)?;
        Ok(Self { connection: open::read_only(path)?, path: path.to_owned(), file: store.file })
    }

    /// A second connection, for a thread that reads each row once.
    pub fn another(&self) -> Result<Self, Error> {
        let connection = open::read_only(&self.path)?;
        open::cache_little(&connection)?;
        Ok(Self { connection, path: self.path.clone(), file: self.file })
    }

    /// Whether its file has been moved or deleted, so that new calls go to another.
    pub fn is_replaced(&self) -> bool {
        self.file != FileId::of(&self.path)
    }

    /// At most `limit` calls that pass the filter, from the newest or from an earlier page's `next`.
    pub fn page(&self, filter: &Filter, after: Option<Position>, limit: usize) -> Result<Page, Error> {
        self.snapshot(|| {
            let mut found = Query::new(&self.connection, filter)?.newest(after, limit.saturating_add(1))?;
            let next = cut_page(&mut found, limit);
            Ok(Page { rows: self.rows(&found)?, next })
        })
    }

    /// One call, unless it has been pruned.
    pub fn detail(&self, id: Uuid) -> Result<Option<Detail>, Error> {
        self.snapshot(|| {
            let Some(stored) = self.call_named(id)? else { return Ok(None) };
            let row = Row::of(&stored);
            let StoredCall { call: Call { request, .. }, ending } = stored;
            let (detail, grants) = ending.map(|ending| (ending.detail, ending.grants)).unwrap_or_default();
            Ok(Some(Detail {
                row,
                command: request.command,
                tool: request.tool,
                cwd: request.cwd,
                branch: request.branch,
                detail,
                actions: request.actions,
                grants: grants.into_iter().map(|grant| self.grant_named(grant)).collect::<Result<_, _>>()?,
            }))
        })
    }

    /// One call's request as it was stored, unless it has been pruned.
    pub fn request(&self, id: Uuid) -> Result<Option<Request>, Error> {
        self.snapshot(|| Ok(self.call_named(id)?.map(|stored| stored.call.request)))
    }

    /// What has an id that starts so: enough to tell none from one from many.
    pub fn named(&self, start: &str) -> Result<Vec<Named>, Error> {
        let mut statement = self.connection.prepare(
            "SELECT true, uuid FROM calls WHERE uuid BETWEEN ?1 AND ?1 || 'z'
             UNION ALL SELECT false, uuid FROM grants WHERE uuid BETWEEN ?1 AND ?1 || 'z' LIMIT 2",
        )?;
        let named = statement.query_map([start.to_ascii_lowercase()], |row| {
            Ok(if row.get(0)? { Named::Call } else { Named::Grant }(parsed(row, "uuid")?))
        })?;
        Ok(named.collect::<Result<_, _>>()?)
    }

    pub(crate) fn call_named(&self, id: Uuid) -> rusqlite::Result<Option<StoredCall>> {
        let mut find = self.connection.prepare_cached("SELECT id FROM calls WHERE uuid = ?1")?;
        let row = find.query_one([id.to_string()], |row| row.get(0)).optional()?;
        row.map(|row| read_call(&self.connection, row)).transpose()
    }

    pub(crate) fn rows(&self, found: &[Position]) -> rusqlite::Result<Vec<Row>> {
        found.iter().map(|position| Ok(Row::of(&read_call(&self.connection, position.id)?))).collect()
    }

    /// Runs `read` on the history as it is at one moment.
    pub(crate) fn snapshot<T>(&self, read: impl FnOnce() -> rusqlite::Result<T>) -> Result<T, Error> {
        let _transaction =
            self.connection.is_autocommit().then(|| self.connection.unchecked_transaction()).transpose()?;
        read().map_err(|cause| Error::reading(&self.path, cause))
    }

    /// Indexes the calls that have come since the last time, if there are enough of them.
    pub(crate) fn catch_up(&self) -> Result<(), Error> {
        if index::is_behind(&self.connection).map_err(|cause| Error::reading(&self.path, cause))? {
            // A history that cannot be written to, as on a full disk, gives the same answers more slowly.
            let _ = Store::open(&self.path).and_then(|mut store| store.index());
        }
        Ok(())
    }
}

/// Cuts a list to a page, and returns where the next starts if anything was cut.
pub(crate) fn cut_page(found: &mut Vec<Position>, limit: usize) -> Option<Position> {
    let has_more = found.len() > limit;
    found.truncate(limit);
    found.last().copied().filter(|_| has_more)
}

impl Row {
    fn of(StoredCall { call: Call { id, time, request }, ending }: &StoredCall) -> Self {
        let worst = request.actions.first();
        let text = |text: fn(&Action) -> &String| worst.map(|worst| clip(text(worst), ROW_TEXT)).unwrap_or_default();
        Self {
            id: *id,
            time: *time,
            outcome: ending.as_ref().map(|ending| ending.outcome),
            waited_ms: ending.as_ref().and_then(|ending| ending.waited).map(|waited| clamp(waited.as_millis())),
            agent: request.agent.clone(),
            agent_name: request.agent_name.clone(),
            session: request.session.clone(),
            host: request.host.clone(),
            project: request.project.as_ref().unwrap_or(&request.cwd).clone(),
            command: clip(&request.command, ROW_TEXT),
            class: worst.map(|worst| worst.class),
            rule: text(|worst| &worst.rule),
            summary: text(|worst| &worst.summary),
            target: text(|worst| &worst.target),
            object: text(|worst| &worst.object),
            actions: request.actions.len(),
            demo: request.demo,
        }
    }
}
