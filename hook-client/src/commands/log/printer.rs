//! Entries on standard output, in the form that was asked for.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::mpsc;
use std::{iter, panic, thread};

use anyhow::Result;
use console::Term;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_store::{Entry, Error, Exporter, Format};

use super::table::Table;

/// How many entries go to the printing thread at once. Waking it for each would cost more than it saves.
const BATCH: usize = 128;

/// Prints on a second thread, since that takes as long as reading the entries.
pub fn print_all(format: Option<Format>, entries: impl Iterator<Item = Result<Entry, Error>>) -> Result<()> {
    let (sender, batches) = mpsc::sync_channel::<Vec<Entry>>(1);
    // Batches come back to be freed, or the two threads would wait for each other's allocator.
    let (returner, printed) = mpsc::channel();
    let printing = thread::Builder::new().spawn(move || {
        let mut printer = Printer::new(format)?;
        for batch in batches {
            batch.iter().try_for_each(|entry| printer.print(entry))?;
            let _ = returner.send(batch);
        }
        printer.flush()
    })?;
    let mut fault = None;
    let mut readable = entries.map_while(|entry| entry.map_err(|why| fault = Some(why)).ok()).fuse();
    let next_batch = || {
        printed.try_iter().for_each(drop);
        Some(Vec::from_iter(readable.by_ref().take(BATCH))).filter(|batch| !batch.is_empty())
    };
    // This fails only once the printer has, which says why.
    let _ = iter::from_fn(next_batch).try_for_each(move |batch| sender.send(batch));
    drop(readable);
    printing.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
    fault.map_or(Ok(()), |why| Err(why.into()))
}

pub enum Printer {
    Table { table: Table, heading: Option<String>, out: BufWriter<StdoutLock<'static>> },
    Export(Exporter<StdoutLock<'static>>),
}

impl Printer {
    pub fn new(format: Option<Format>) -> Result<Self> {
        let out = io::stdout().lock();
        if let Some(format) = format {
            return Ok(Self::Export(Exporter::new(format, out)?));
        }
        let width = Term::stdout().size_checked().map(|(_, columns)| columns.into());
        let table = Table { width, zone: TimeZone::system(), now: Timestamp::now() };
        Ok(Self::Table { heading: table.heading(), table, out: BufWriter::new(out) })
    }

    pub fn print(&mut self, entry: &Entry) -> Result<()> {
        match self {
            Self::Export(exporter) => exporter.write(entry)?,
            Self::Table { table, heading, out } => {
                for line in heading.take().into_iter().chain([table.entry(entry)]) {
                    writeln!(out, "{line}")?;
                }
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(match self {
            Self::Export(exporter) => exporter.flush(),
            Self::Table { out, .. } => out.flush(),
        }?)
    }
}
