//! Adds grants and their ends, and reads them back for the log.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row, params};
use sayso_consent::{End, Grant, Holder, Terms};

use crate::read::{count, parsed, time};
use crate::write::{Survives, clamp};
use crate::{Error, Store};

impl Store {
    /// Records a grant, unless the history has it. It has reached the disk itself when this returns.
    pub fn grant(&mut self, grant: &Grant) -> Result<(), Error> {
        let holder = grant.terms.holder.as_ref();
        let scopes = grant.masked().terms.scopes;
        self.write(Survives::PowerCut, |transaction| {
            transaction.execute(
                "INSERT INTO grants (uuid, time_ms, until_ms, source, agent, agent_name, session, host, uses, scopes,
                                     command)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uuid) DO NOTHING",
                params![
                    grant.id.to_string(),
                    grant.time.as_millisecond(),
                    grant.until.as_millisecond(),
                    grant.source.to_string(),
                    holder.map(|holder| &holder.agent),
                    holder.map(|holder| &holder.agent_name),
                    holder.map(|holder| &holder.session),
                    grant.terms.host,
                    grant.terms.uses.map(clamp),
                    serde_json::to_string(&scopes)
                        .map_err(|why| rusqlite::Error::ToSqlConversionFailure(why.into()))?,
                    grant.command,
                ],
            )
        })?;
        Ok(())
    }

    /// Records that a grant ended at `time`, and the grant too if it is new. An earlier end stands.
    pub fn end_grant(&mut self, grant: &Grant, end: End, time: Timestamp) -> Result<(), Error> {
        self.grant(grant)?;
        self.connection.execute(
            "UPDATE grants SET ending = ?2, ended_ms = min(?3, until_ms) WHERE uuid = ?1 AND ending IS NULL",
            params![grant.id.to_string(), end.to_string(), time.as_millisecond()],
        )?;
        Ok(())
    }
}

/// A grant, with how and when it ended if it has.
pub(crate) fn read_grant(connection: &Connection, id: i64) -> rusqlite::Result<(Grant, Option<(End, Timestamp)>)> {
    let query = "SELECT *, (SELECT count(*) FROM grant_uses WHERE grant_id = id) AS used FROM grants WHERE id = ?1";
    connection.prepare_cached(query)?.query_one([id], |row| {
        let ended =
            count(row, "ended_ms")?.map(|_| Ok::<_, rusqlite::Error>((parsed(row, "ending")?, time(row, "ended_ms")?)));
        Ok((grant(row)?, ended.transpose()?))
    })
}

fn grant(row: &Row) -> rusqlite::Result<Grant> {
    let (time, until) = (time(row, "time_ms")?, time(row, "until_ms")?);
    let holder = match row.get("agent")? {
        Some(agent) => Some(Holder { agent, agent_name: row.get("agent_name")?, session: row.get("session")? }),
        None => None,
    };
    let terms = Terms {
        host: row.get("host")?,
        holder,
        scopes: serde_json::from_str(&row.get::<_, String>("scopes")?).map_err(FromSqlError::other)?,
        duration: until.duration_since(time).unsigned_abs(),
        uses: row.get("uses")?,
    };
    Ok(Grant {
        id: parsed(row, "uuid")?,
        source: parsed(row, "source")?,
        terms,
        command: row.get("command")?,
        time,
        until,
        left: Duration::ZERO,
        used: row.get("used")?,
    })
}
