//! Entries in the form that was asked for.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use console::Term;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_store::{Entry, Error, Exporter, Format};

use super::table::Table;

pub enum Printer<W: Write> {
    Table { table: Table, heading: Option<String>, out: BufWriter<W> },
    Export(Exporter<W>),
}

impl Printer<StdoutLock<'static>> {
    pub fn new(format: Option<Format>) -> Result<Self> {
        let out = io::stdout().lock();
        if let Some(format) = format {
            return Ok(Self::Export(Exporter::new(format, out)?));
        }
        let table = table();
        Ok(Self::Table { heading: table.heading(), table, out: BufWriter::new(out) })
    }
}

impl<W: Write> Printer<W> {
    /// For entries that will follow others on standard output, and so need no heading.
    pub fn resume(format: Option<Format>, out: W) -> Self {
        match format {
            Some(format) => Self::Export(Exporter::resume(format, out)),
            None => Self::Table { heading: None, table: table(), out: BufWriter::new(out) },
        }
    }

    /// Prints entries up to the first that cannot be read, and flushes.
    pub fn print(&mut self, entries: impl IntoIterator<Item = Result<Entry, Error>>) -> Result<()> {
        let printed = entries.into_iter().try_for_each(|entry| self.write(&entry?));
        match self {
            Self::Export(exporter) => exporter.flush()?,
            Self::Table { out, .. } => out.flush()?,
        }
        printed
    }

    pub fn write(&mut self, entry: &Entry) -> Result<()> {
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
}

fn table() -> Table {
    let width = Term::stdout().size_checked().map(|(_, columns)| columns.into());
    Table { width, zone: TimeZone::system(), now: Timestamp::now() }
}
