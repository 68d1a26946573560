//! `sayso log`.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_consent::{Grant, Scope, Source};
use sayso_model::{Action, Class, Outcome, clip, visible};
use sayso_protocol::{Client, Error, Home};
use sayso_store::{Call, Ending, Entry, Filter, History, Store};
use serde::Serialize;
use uuid::Uuid;

use super::json::json_line;

/// How much of a command the table shows.
const COMMAND_WIDTH: usize = 200;

#[derive(clap::Args)]
pub struct Options {
    /// Print every field, as one JSON object a line
    #[arg(long)]
    json: bool,
}

/// One call in `--json`. `class`, `target`, `object` and `rule` are those of its worst action.
#[derive(Serialize)]
struct Line<'a> {
    kind: &'static str,
    time: Timestamp,
    outcome: Outcome,
    agent: &'a str,
    session: &'a str,
    class: Option<Class>,
    target: Option<&'a str>,
    object: Option<&'a str>,
    command: &'a str,
    rule: Option<&'a str>,
    detail: Option<&'a str>,
    waited_ms: Option<u128>,
    id: Uuid,
    tool: &'a str,
    cwd: &'a str,
    project: Option<&'a str>,
    branch: Option<&'a str>,
    demo: bool,
    grants: &'a [Uuid],
    actions: &'a [Action],
}

/// A grant or its end in `--json`. It has the fields that every call has, from its first scope.
#[derive(Serialize)]
struct GrantLine<'a> {
    kind: &'static str,
    time: Timestamp,
    outcome: &'a str,
    agent: Option<&'a str>,
    session: Option<&'a str>,
    class: Option<&'a Class>,
    target: Option<String>,
    object: Option<&'a Path>,
    command: String,
    rule: Option<&'a str>,
    id: Uuid,
    source: Source,
    until: Timestamp,
    uses: Option<u32>,
    used: u32,
    scopes: &'a [Scope],
}

pub fn run(options: &Options) -> Result<()> {
    let home = Home::locate()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_empty = true;
    if home.history().try_exists()? {
        let mut store = Store::open(&home.history())?;
        end_orphans(&home, &mut store);
        let zone = TimeZone::system();
        History::open(&home.history())?.entries(&Filter::default()).try_for_each(|entry| -> Result<()> {
            let entry = entry?;
            is_empty = false;
            let line = match &entry {
                Entry::Call(call, ending) if options.json => json(call, ending)?,
                Entry::Call(call, ending) => row(call, ending, &zone),
                Entry::Granted(grant) => grant_line(grant, "granted", grant.time, options, &zone)?,
                Entry::Ended(grant, end, time) => grant_line(grant, &end.to_string(), *time, options, &zone)?,
            };
            Ok(writeln!(out, "{line}")?)
        })?;
    }
    if is_empty && !options.json {
        writeln!(io::stderr(), "Nothing has been held yet. Try `sayso demo`.")?;
    }
    Ok(out.flush()?)
}

/// Ends the grants of a killed app, and the calls whose hooks were killed with it, if no app has run since.
fn end_orphans(home: &Home, store: &mut Store) {
    let now = Timestamp::now();
    if matches!(Client::connect(home, Instant::now() + Duration::from_millis(100)), Err(Error::NotRunning)) {
        // A history that cannot be written to can still be shown.
        let _ = store.interrupt_waiting(now).and_then(|()| store.end_orphaned_grants(now, now));
    }
}

fn row(Call { time, request, .. }: &Call, ending: &Ending, zone: &TimeZone) -> String {
    let class = request.actions.first().map(|action| action.class.to_string()).unwrap_or_default();
    let rest = format!("{class:10}  {}  {}", request.cwd, clip(&request.command, COMMAND_WIDTH));
    columns(*time, &ending.outcome.to_string(), &request.agent, &rest, zone)
}

fn columns(time: Timestamp, outcome: &str, agent: &str, rest: &str, zone: &TimeZone) -> String {
    let time = time.to_zoned_datetime(zone.clone()).strftime("%F %T");
    visible(&format!("{time}  {outcome:13}  {agent:6}  {rest}"))
}

fn grant_line(grant: &Grant, outcome: &str, time: Timestamp, options: &Options, zone: &TimeZone) -> Result<String> {
    let (holder, first) = (grant.terms.holder.as_ref(), grant.terms.scopes.first());
    let (agent, summary) = (holder.map(|holder| holder.agent.as_str()), grant.summary(None));
    if !options.json {
        let rest = format!("{:10}  {}  {}", "grant", grant.short_id(), clip(&summary, COMMAND_WIDTH));
        return Ok(columns(time, outcome, agent.unwrap_or("any"), &rest, zone));
    }
    json_line(&GrantLine {
        kind: "grant",
        time,
        outcome,
        agent,
        session: holder.map(|holder| holder.session.as_str()),
        class: first.and_then(|scope| scope.classes.first()),
        target: first.map(|scope| scope.on.as_ref().map_or(scope.path.display().to_string(), ToString::to_string)),
        object: first.map(|scope| scope.path.as_path()),
        command: summary,
        rule: None,
        id: grant.id,
        source: grant.source,
        until: grant.until,
        uses: grant.terms.uses,
        used: grant.used,
        scopes: &grant.terms.scopes,
    })
}

fn json(Call { id, time, request }: &Call, ending: &Ending) -> Result<String> {
    let worst = request.actions.first();
    json_line(&Line {
        kind: "call",
        time: *time,
        outcome: ending.outcome,
        agent: &request.agent,
        session: &request.session,
        class: worst.map(|action| action.class),
        target: worst.map(|action| action.target.as_str()),
        object: worst.map(|action| action.object.as_str()),
        command: &request.command,
        rule: worst.map(|action| action.rule.as_str()),
        detail: ending.detail.as_deref(),
        waited_ms: ending.waited.map(|waited| waited.as_millis()),
        id: *id,
        tool: &request.tool,
        cwd: &request.cwd,
        project: request.project.as_deref(),
        branch: request.branch.as_deref(),
        demo: request.demo,
        grants: &ending.grants,
        actions: &request.actions,
    })
}
