//! What the prompt hook and the command line share about grants.

use std::env;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use sayso_consent::Grant;
use sayso_consent::directive::Place;
use sayso_protocol::{Client, Decision, Error, Home, Message};

/// Where a directive's paths start from.
pub fn place(project: PathBuf) -> Result<Place> {
    Ok(Place { project, home: env::home_dir().context("the home folder is unknown, as `HOME` is not set")? })
}

/// The app, if it runs. One that does not has no grants, so there is no need to start it.
pub fn running_app(deadline: Instant) -> Result<Option<Client>> {
    match Client::connect(&Home::locate()?, deadline) {
        Err(Error::NotRunning) => Ok(None),
        client => Ok(Some(client?)),
    }
}

/// The grants that a message lists or revokes.
pub fn grants(message: &Message, deadline: Instant) -> Result<Vec<Grant>> {
    Ok(running_app(deadline)?.map(|mut app| app.grants(message)).transpose()?.unwrap_or_default())
}

/// When a grant ends, in local time.
pub fn end_time(grant: &Grant) -> String {
    grant.until.to_zoned_datetime(TimeZone::system()).strftime("%H:%M:%S %Z").to_string()
}

/// Why asking for a grant came to nothing.
pub fn not_granted(decision: &Decision) -> String {
    format!("nothing was granted, because {}", decision.why_not())
}
