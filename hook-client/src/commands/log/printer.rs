//! Entries on standard output, in the form that was asked for.

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use console::Term;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_store::{Entry, Exporter, Format};

use super::table::Table;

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
