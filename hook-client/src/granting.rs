//! What the prompt hook and the command line share about grants.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use jiff::tz::TimeZone;
use sayso_consent::Grant;
use sayso_consent::directive::Place;
use sayso_paths::System;
use sayso_protocol::{Client, Decision, Error, Home, Message};

use crate::setting;

/// Where a directive's paths start from.
pub fn place(project: PathBuf) -> Result<Place> {
    Ok(Place { system: System::CURRENT, project, home: setting::user_home()? })
}

/// This machine's app, if it runs.
pub fn own_running_app(home: &Home, deadline: Instant) -> Result<Option<Client>> {
    match Client::connect(home, deadline) {
        Err(Error::NotRunning) => Ok(None),
        client => Ok(Some(client?)),
    }
}

/// Every app that can hold grants for this machine: each linked desktop's, and its own. One that does not run has
/// none, so there is no need to start it.
pub fn running_apps(deadline: Instant) -> Result<Vec<Client>> {
    let home = Home::locate()?;
    let mut apps: Vec<Client> = Client::through_links(&home, deadline).collect();
    apps.extend(own_running_app(&home, deadline)?);
    Ok(apps)
}

/// The grants that a message lists or revokes.
pub fn grants(message: &Message, deadline: Instant) -> Result<Vec<Grant>> {
    let apps = running_apps(deadline)?;
    // A desktop keeps its grants while the link is down.
    ensure!(!apps.is_empty() || !Home::locate()?.relies_on_link(), Error::LinkDown);
    // One that fails does not keep a revocation from the others.
    let answers: Vec<_> = apps.into_iter().map(|mut app| app.grants(message)).collect();
    Ok(answers.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

/// When a grant ends, in local time.
pub fn end_time(grant: &Grant) -> String {
    grant.until.to_zoned_datetime(TimeZone::system()).strftime("%H:%M:%S %Z").to_string()
}

/// Why asking for a grant came to nothing.
pub fn not_granted(decision: &Decision) -> String {
    format!("nothing was granted, because {}", decision.why_not())
}
