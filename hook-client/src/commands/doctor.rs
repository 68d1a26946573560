//! `sayso doctor`.

use std::env;
use std::io::{self, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use sayso_doctor::{Check, Doctor, Report, Status};
use sayso_model::counted;

use super::json::json_line;
use crate::os;

const HEADING: Style = Style::new().bold();

#[derive(clap::Args)]
pub struct Options {
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let report = Doctor::here()?.examine(env::current_dir().ok().as_deref(), os::has_desktop());
    let mut out = AutoStream::auto(io::stdout());
    let printed = if options.json { writeln!(out, "{}", json_line(&report)?) } else { print(&mut out, &report) };
    // A reader that has left changes nothing about the findings.
    ensure!(report.status != Status::Failed, "{} failed", count(&report, Status::Failed, "check"));
    Ok(printed?)
}

fn print(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let (found, absent): (Vec<_>, Vec<_>) = report.agents.iter().partition(|agent| !agent.checks.is_empty());
    for (heading, checks) in found.iter().map(|agent| (agent.name, &agent.checks)).chain([("Sayso", &report.system)]) {
        writeln!(out, "{HEADING}{heading}{HEADING:#}")?;
        checks.iter().try_for_each(|check| print_check(out, check))?;
        writeln!(out)?;
    }
    if !absent.is_empty() {
        writeln!(out, "Not found here: {}.", absent.iter().map(|agent| agent.name).collect::<Vec<_>>().join(", "))?;
    }
    match report.status {
        Status::Ok => writeln!(out, "The gate is on."),
        Status::Warning => writeln!(out, "No check failed, with {}.", count(report, Status::Warning, "warning")),
        Status::Failed => Ok(()),
    }
}

fn print_check(out: &mut impl Write, check: &Check) -> io::Result<()> {
    let (word, style) = match check.status {
        Status::Ok => ("ok", AnsiColor::Green.on_default()),
        Status::Warning => ("warn", AnsiColor::Yellow.on_default().bold()),
        Status::Failed => ("FAIL", AnsiColor::Red.on_default().bold()),
    };
    writeln!(out, "  {style}{word:4}{style:#}  {:11}  {}", check.topic, check.summary)?;
    check.fix.iter().try_for_each(|fix| writeln!(out, "{:21}{style}Fix:{style:#} {fix}", ""))
}

fn count(report: &Report, status: Status, noun: &str) -> String {
    let checks = report.agents.iter().flat_map(|agent| &agent.checks).chain(&report.system);
    counted(checks.filter(|check| check.status == status).count(), noun)
}
