//! `sayso log`.

mod detail;
mod everything;
mod filters;
mod printer;
mod table;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_model::visible;
use sayso_protocol::{Client, Error, Home};
use sayso_store::{Filter, Format, History, Named, Store};
use uuid::Uuid;

use filters::Filters;
use printer::Printer;

use crate::os;

/// How many entries a terminal gets if nothing says, so that the newest does not scroll away.
const SCREENFUL: usize = 20;
/// How many earlier entries `--follow` starts with if nothing says.
const BACKLOG: usize = 10;
/// A socket that nothing listens on refuses at once.
const GLANCE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(200);
const NOTHING_YET: &str = "Nothing has been held yet. Try `sayso demo`.";

#[derive(clap::Args)]
pub struct Options {
    /// Show this call in full, or this grant with the calls that it covered. The id's start is enough
    id: Option<String>,
    /// Print every field, as one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the last entries, oldest first, and then each new one
    #[arg(long, short, conflicts_with = "until")]
    follow: bool,
    /// Print only the newest COUNT [default: 20 in a terminal's table, 10 with --follow, otherwise all]
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<usize>,
    /// Print every entry
    #[arg(long, short, conflicts_with = "limit")]
    all: bool,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(options: Options) -> Result<()> {
    let format = options.json.then_some(Format::Json).or(options.csv.then_some(Format::Csv));
    let limit = options.limit.or(options.all.then_some(usize::MAX));
    let home = Home::locate()?;
    if !options.follow && !home.history().try_exists()? {
        ensure!(options.id.is_none(), "the history is empty");
        return if format.is_some() { Printer::new(format)?.print([]) } else { note(NOTHING_YET) };
    }
    home.create()?;
    end_orphans(&home, &mut Store::open(&home.history())?);
    let history = History::open(&home.history())?;
    let mut filter = options.filters.resolve(&history)?;
    match options.id.map(|id| named(&history, &id)).transpose()? {
        Some(Named::Call(id)) => return show_call(&history, id, format),
        Some(Named::Grant(id)) => filter.grant = Some(id),
        None => {}
    }
    if options.follow {
        follow(&history, &filter, format, limit.unwrap_or(BACKLOG))
    } else {
        list(&history, &filter, format, limit)
    }
}

/// Ends the grants of a killed app, and the calls whose hooks were killed with it, if no app has run since.
fn end_orphans(home: &Home, store: &mut Store) {
    let now = Timestamp::now();
    if matches!(Client::connect(home, Instant::now() + GLANCE), Err(Error::NotRunning)) {
        // A history that cannot be written to can still be shown.
        let _ = store.end_orphans(now, now);
    }
}

fn named(history: &History, id: &str) -> Result<Named> {
    match history.named(id)?.as_slice() {
        [one] => Ok(*one),
        [] => bail!("no call or grant has the id `{id}`; to look for text, use `--search`"),
        _ => bail!("several ids start with `{id}`; give more of it, as `sayso log --json` shows"),
    }
}

fn show_call(history: &History, id: Uuid, format: Option<Format>) -> Result<()> {
    if format.is_none() {
        let call = history.detail(id)?.context("the call has been pruned")?;
        return Ok(detail::print(&call, &TimeZone::system(), &mut io::stdout().lock())?);
    }
    let entry = history.entry_of(id)?.context("the call is still waiting for its answer")?;
    Printer::new(format)?.print([Ok(entry)])
}

fn list(history: &History, filter: &Filter, format: Option<Format>, limit: Option<usize>) -> Result<()> {
    let is_screenful = limit.is_none() && format.is_none() && io::stdout().is_terminal();
    let limit = limit.unwrap_or(if is_screenful { SCREENFUL } else { usize::MAX });
    let mut entries = history.entries(filter).peekable();
    let has_any = if limit == usize::MAX {
        everything::print(history, filter, format)?
    } else {
        let has_any = entries.peek().is_some();
        Printer::new(format)?.print(entries.by_ref().take(limit))?;
        has_any
    };

    if is_screenful && entries.next().is_some() {
        note(&format!("These are the newest {SCREENFUL}. `--all` shows the rest."))
    } else if has_any {
        Ok(())
    } else if let Some(unknown) = filters::unknown_value(filter, history)? {
        note(&unknown)
    } else if format.is_none() {
        note(if *filter == Filter::default() { NOTHING_YET } else { "Nothing matches." })
    } else {
        Ok(())
    }
}

fn follow(history: &History, filter: &Filter, format: Option<Format>, backlog: usize) -> Result<()> {
    filters::unknown_value(filter, history)?.as_deref().map_or(Ok(()), note)?;
    let (mut printer, (mut entries, mut cursor)) = (Printer::new(format)?, history.last_entries(filter, backlog)?);
    loop {
        printer.print(entries.into_iter().map(Ok))?;
        if os::loses_reader_within(POLL) {
            return Ok(());
        }
        (entries, cursor) = history.entries_since(filter, &cursor)?;
    }
}

/// Says something to the user that a pipe does not get.
fn note(text: &str) -> Result<()> {
    Ok(writeln!(io::stderr(), "{}", visible(text))?)
}
