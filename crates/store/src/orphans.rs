//! Ends the calls and the grants that an app left open when it was killed.

use jiff::Timestamp;
use rusqlite::params;
use sayso_consent::End;
use sayso_model::Outcome;

use crate::{Error, Store};

const WAITING: &str = "outcome IS NULL AND time_ms <= ?1";
const LIVE: &str = "ended_ms IS NULL AND time_ms <= ?1";

impl Store {
    /// Ends the calls and the grants that had begun by `time`, and whose app was found gone at `now`.
    pub fn end_orphans(&mut self, time: Timestamp, now: Timestamp) -> Result<(), Error> {
        let (connection, time) = (&self.connection, time.as_millisecond());
        // An update waits for the write lock even if it changes nothing.
        let has =
            |table, orphans| connection.prepare(&format!("SELECT 1 FROM {table} WHERE {orphans}"))?.exists([time]);
        if has("calls", WAITING)? {
            let interrupt = format!("UPDATE calls SET outcome = ?2 WHERE {WAITING}");
            connection.execute(&interrupt, params![time, Outcome::Interrupted.to_string()])?;
        }
        if has("grants", LIVE)? {
            let end = format!("UPDATE grants SET ending = ?2, ended_ms = min(?3, until_ms) WHERE {LIVE}");
            connection.execute(&end, params![time, End::AppStopped.to_string(), now.as_millisecond()])?;
        }
        Ok(())
    }
}
