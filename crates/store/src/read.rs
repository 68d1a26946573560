//! Reads the history back.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::FromSqlError;
use sayso_model::{Action, Extent, Loss, Request};

use crate::{Call, Ending, Entry, Error, Store};

impl Store {
    /// Hands `visit` each call that has ended, each grant and each grant's end, newest first, one at a time. Stops
    /// at its first error.
    pub fn each_entry<E: From<Error>>(&self, mut visit: impl FnMut(Entry) -> Result<(), E>) -> Result<(), E> {
        // Within one millisecond, a grant comes before the calls that it covers, and they before its end.
        let query = "SELECT time_ms, 'call' AS kind, 1 AS rank, id FROM calls WHERE outcome IS NOT NULL
                     UNION ALL SELECT time_ms, 'grant', 0, id FROM grants
                     UNION ALL SELECT ended_ms, 'end', 2, id FROM grants WHERE ended_ms IS NOT NULL
                     ORDER BY time_ms DESC, rank DESC, id DESC";
        let mut entries = self.connection.prepare(query).map_err(Error::from)?;
        let read = |row: &Row| self.entry(&row.get::<_, String>("kind")?, row.get("id")?);
        for entry in entries.query_map([], read).map_err(Error::from)? {
            visit(entry.map_err(Error::from)?)?;
        }
        Ok(())
    }

    fn entry(&self, kind: &str, id: i64) -> rusqlite::Result<Entry> {
        if kind == "call" {
            let mut call = self.connection.prepare_cached("SELECT * FROM calls WHERE id = ?1")?;
            return call.query_one([id], |row| Ok(Entry::Call(self.call(row)?, self.ending(row)?)));
        }
        Ok(match self.read_grant(id)? {
            (grant, Some((end, time))) if kind == "end" => Entry::Ended(grant, end, time),
            (grant, _) => Entry::Granted(grant),
        })
    }

    fn ending(&self, row: &Row) -> rusqlite::Result<Ending> {
        let mut grants = self
            .connection
            .prepare_cached("SELECT uuid FROM grant_uses JOIN grants ON id = grant_id WHERE call_id = ?1")?;
        Ok(Ending {
            outcome: parsed(row, "outcome")?,
            detail: row.get("detail")?,
            waited: count(row, "waited_ms")?.map(Duration::from_millis),
            grants: grants
                .query_map([row.get::<_, i64>("id")?], |row| parsed(row, "uuid"))?
                .collect::<Result<_, _>>()?,
        })
    }

    fn call(&self, row: &Row) -> rusqlite::Result<Call> {
        let mut actions =
            self.connection.prepare_cached("SELECT * FROM actions WHERE call_id = ?1 ORDER BY position")?;
        let request = Request {
            agent: row.get("agent")?,
            agent_name: row.get("agent_name")?,
            session: row.get("session")?,
            tool: row.get("tool")?,
            cwd: row.get("cwd")?,
            project: row.get("project")?,
            branch: row.get("branch")?,
            command: row.get("command")?,
            actions: actions.query_map([row.get::<_, i64>("id")?], action)?.collect::<Result<_, _>>()?,
            private_texts: Vec::new(),
            host: None,
            demo: row.get("demo")?,
        };
        Ok(Call { id: parsed(row, "uuid")?, time: time(row, "time_ms")?, request })
    }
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
