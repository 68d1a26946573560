//! `sayso replay`: what today's rules make of the calls in past transcripts. Runs nothing and writes nothing.

mod gather;
mod judge;
mod page;
mod report;
mod summary;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::{env, slice};

use anyhow::Result;
use clap::ValueHint;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_agents::{Transcript, User};

use self::gather::Filter;
use self::page::Page;
use self::summary::Summary;
use super::json::json_line;
use super::when;
use crate::setting;

/// As much as the hook's own thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Transcripts, or folders of them. Without any, all of Claude Code's
    paths: Vec<PathBuf>,
    /// Only calls from then on: 7d, today, yesterday or 2027-01-31
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Timestamp>,
    /// Only calls made in this folder, or by sessions started in it or in a project of this name
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    project: Option<PathBuf>,
    /// List every call that this rule stops
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Print the figures and every stop as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let sources = setting::sources()?;
    let usual = Transcript::folder(&User::new(&sources.home, &|name| env::var_os(name)));
    let places = if options.paths.is_empty() { slice::from_ref(&usual) } else { &options.paths };
    // Only a place that the user has named must be there.
    let paths = if options.paths.is_empty() && !usual.try_exists()? { &[] } else { places };
    let filter = Filter::new(options.since, options.project.as_deref())?;
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;

    // Finding the zone lists all of the system's.
    let (gathered, zone) = rayon::join(|| gather::sessions(paths, &filter), TimeZone::system);
    let (sessions, reading) = gathered?;
    let mut summary = Summary::new(judge::sessions(sessions, &sources, &zone)?, reading);
    if let Some(rule) = &options.rule {
        summary.stops.retain(|stop| stop.is_by(rule));
    }

    let mut out = BufWriter::new(io::stdout().lock());
    if options.json {
        writeln!(out, "{}", json_line(&summary)?)?;
    } else {
        let mut page = Page::new(&mut out, &sources.home, zone);
        match &options.rule {
            _ if summary.calls == 0 => report::nothing(&mut page, &summary, places, &filter)?,
            Some(rule) => report::one_rule(&mut page, &summary, rule, &sources)?,
            None => report::overview(&mut page, &summary)?,
        }
    }
    Ok(out.flush()?)
}

/// A bar on standard error, if that is a terminal, which goes when it is dropped. `count` says how it shows amounts.
fn progress_bar(doing: &str, count: &str, length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(&format!("{doing} {{wide_bar}} {count}"))?;
    Ok(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}
