//! Reads a call back.

use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row};
use sayso_model::{Action, Extent, Loss, Outcome, Request};
use uuid::Uuid;

use crate::{Call, Ending, Entry};

/// A call, with its ending unless it still waits.
pub(crate) struct StoredCall {
    pub(crate) call: Call,
    pub(crate) ending: Option<Ending>,
}

impl StoredCall {
    pub(crate) fn into_entry(self) -> Option<Entry> {
        Some(Entry::Call(self.call, self.ending?))
    }
}

// A call's columns are taken in order, since finding one by its name takes longer than reading it.
const CALL: &str = "SELECT uuid, time_ms, agent, agent_name, session, host, tool, cwd, project, branch, command, demo,
                           outcome, detail, waited_ms
                    FROM calls WHERE id = ?1";
const ACTIONS: &str = "SELECT class, effect, rule, summary, target, object, steps, reason, safer,
                              loss_files, loss_bytes, loss_commits, loss_text
                       FROM actions WHERE call_id = ?1 ORDER BY position";
const GRANTS: &str = "SELECT uuid FROM grant_uses JOIN grants ON id = grant_id WHERE call_id = ?1";

/// A value that is stored as its text.
struct Parsed<T>(T);

impl<T: FromStr<Err: std::error::Error + Send + Sync + 'static>> FromSql for Parsed<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

pub(crate) fn read_call(connection: &Connection, row_id: i64) -> rusqlite::Result<StoredCall> {
    let (
        Parsed(id),
        time_ms,
        agent,
        agent_name,
        session,
        host,
        tool,
        cwd,
        project,
        branch,
        command,
        demo,
        outcome,
        detail,
        waited_ms,
    ) = connection.prepare_cached(CALL)?.query_one([row_id], |row| row.try_into())?;
    let actions = connection.prepare_cached(ACTIONS)?.query_map([row_id], action)?.collect::<Result<_, _>>()?;
    let outcome = Option::map(outcome, |Parsed(outcome)| outcome);
    let grants = if outcome == Some(Outcome::Consented) { grants_of(connection, row_id)? } else { Vec::new() };
    let private_texts = Vec::new();
    let request =
        Request { agent, agent_name, session, host, tool, cwd, project, branch, command, actions, private_texts, demo };
    let waited = unsigned(waited_ms).map(Duration::from_millis);
    Ok(StoredCall {
        call: Call { id, time: timestamp(time_ms)?, request },
        ending: outcome.map(|outcome| Ending { outcome, detail, waited, grants }),
    })
}

fn grants_of(connection: &Connection, row_id: i64) -> rusqlite::Result<Vec<Uuid>> {
    connection.prepare_cached(GRANTS)?.query_map([row_id], |row| parsed(row, "uuid"))?.collect()
}

fn action(row: &Row) -> rusqlite::Result<Action> {
    let (
        Parsed(class),
        Parsed(effect),
        rule,
        summary,
        target,
        object,
        steps,
        reason,
        safer,
        files,
        bytes,
        commits,
        text,
    ) = row.try_into()?;
    let loss = match (unsigned(files), unsigned(bytes), unsigned(commits), text) {
        (Some(files), Some(bytes), Some(commits), Some(text)) => Some(Loss { files, bytes, commits, text }),
        _ => None,
    };
    let steps = serde_json::from_str(String::as_str(&steps)).map_err(FromSqlError::other)?;
    let (preview, extent) = (None, Extent::Unknown);
    Ok(Action { class, effect, rule, summary, target, object, loss, steps, preview, reason, safer, extent })
}

fn timestamp(milliseconds: i64) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(milliseconds).map_err(FromSqlError::other)?)
}

fn unsigned(count: Option<i64>) -> Option<u64> {
    count.map(i64::unsigned_abs)
}

pub(crate) fn time(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    timestamp(row.get(column)?)
}

pub(crate) fn count(row: &Row, column: &str) -> rusqlite::Result<Option<u64>> {
    row.get(column).map(unsigned)
}

pub(crate) fn parsed<T>(row: &Row, column: &str) -> rusqlite::Result<T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    row.get(column).map(|Parsed(value)| value)
}
