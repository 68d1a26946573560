//! `sayso doctor`.

use std::env;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use console::{Style, style};
use sayso_doctor::{Check, Doctor, Report, Status};
use sayso_model::counted;

use super::json::json_line;
use crate::os;

#[derive(clap::Args)]
pub struct Options {
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let verify = |folder: &Path| super::rules::verify(folder).map_err(|why| why.to_string());
    let report = Doctor::here()?.examine(env::current_dir().ok().as_deref(), os::has_desktop(), verify);
    let mut out = io::stdout().lock();
    let printed = if options.json { writeln!(out, "{}", json_line(&report)?) } else { print(&mut out, &report) };
    // A reader that has left changes nothing about the findings.
    ensure!(report.status != Status::Failed, "{} failed", count(&report, Status::Failed, "check"));
    Ok(printed?)
}

fn print(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let (found, absent): (Vec<_>, Vec<_>) = report.agents.iter().partition(|agent| !agent.checks.is_empty());
    for (heading, checks) in found.iter().map(|agent| (agent.name, &agent.checks)).chain([("Sayso", &report.system)]) {
        writeln!(out, "{}", style(heading).bold())?;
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
        Status::Ok => ("ok", Style::new().green()),
        Status::Warning => ("warn", Style::new().yellow().bold()),
        Status::Failed => ("FAIL", Style::new().red().bold()),
    };
    writeln!(out, "  {:4}  {:11}  {}", style.apply_to(word), check.topic, check.summary)?;
    check.fix.iter().try_for_each(|fix| writeln!(out, "{:21}{} {fix}", "", style.apply_to("Fix:")))
}

fn count(report: &Report, status: Status, noun: &str) -> String {
    let checks = report.agents.iter().flat_map(|agent| &agent.checks).chain(&report.system);
    counted(checks.filter(|check| check.status == status).count(), noun)
}
