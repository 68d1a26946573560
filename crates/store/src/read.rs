//! Reads a call back.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::{FromSqlError, ValueRef};
use rusqlite::{Connection, Row};
use sayso_model::{Action, Extent, Loss, Request};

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

pub(crate) fn read_call(connection: &Connection, id: i64) -> rusqlite::Result<StoredCall> {
    connection.prepare_cached("SELECT * FROM calls WHERE id = ?1")?.query_one([id], |row| {
        let has_ended = row.get_ref("outcome")? != ValueRef::Null;
        let ending = has_ended.then(|| ending(connection, id, row)).transpose()?;
        Ok(StoredCall { call: call(connection, id, row)?, ending })
    })
}

fn ending(connection: &Connection, id: i64, row: &Row) -> rusqlite::Result<Ending> {
    let mut grants =
        connection.prepare_cached("SELECT uuid FROM grant_uses JOIN grants ON id = grant_id WHERE call_id = ?1")?;
    Ok(Ending {
        outcome: parsed(row, "outcome")?,
        detail: row.get("detail")?,
        waited: count(row, "waited_ms")?.map(Duration::from_millis),
        grants: grants.query_map([id], |row| parsed(row, "uuid"))?.collect::<Result<_, _>>()?,
    })
}

fn call(connection: &Connection, id: i64, row: &Row) -> rusqlite::Result<Call> {
    let mut actions = connection.prepare_cached("SELECT * FROM actions WHERE call_id = ?1 ORDER BY position")?;
    let request = Request {
        agent: row.get("agent")?,
        agent_name: row.get("agent_name")?,
        session: row.get("session")?,
        host: row.get("host")?,
        tool: row.get("tool")?,
        cwd: row.get("cwd")?,
        project: row.get("project")?,
        branch: row.get("branch")?,
        command: row.get("command")?,
        actions: actions.query_map([id], action)?.collect::<Result<_, _>>()?,
        private_texts: Vec::new(),
        demo: row.get("demo")?,
    };
    Ok(Call { id: parsed(row, "uuid")?, time: time(row, "time_ms")?, request })
}

fn action(row: &Row) -> rusqlite::Result<Action> {
    let measured = (count(row, "loss_files")?, count(row, "loss_bytes")?, count(row, "loss_commits")?);
    let loss = match measured {
        (Some(files), Some(bytes), Some(commits)) => Some(Loss { files, bytes, commits, text: row.get("loss_text")? }),
        _ => None,
    };
    Ok(Action {
        class: parsed(row, "class")?,
        effect: parsed(row, "effect")?,
        rule: row.get("rule")?,
        summary: row.get("summary")?,
        target: row.get("target")?,
        object: row.get("object")?,
        loss,
        steps: serde_json::from_str(&row.get::<_, String>("steps")?).map_err(FromSqlError::other)?,
        preview: None,
        reason: row.get("reason")?,
        safer: row.get("safer")?,
        extent: Extent::Unknown,
    })
}

pub(crate) fn time(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).map_err(FromSqlError::other)?)
}

pub(crate) fn count(row: &Row, column: &str) -> rusqlite::Result<Option<u64>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(i64::unsigned_abs))
}

pub(crate) fn parsed<T>(row: &Row, column: &str) -> rusqlite::Result<T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    Ok(row.get::<_, String>(column)?.parse().map_err(FromSqlError::other)?)
}
