//! `sayso rules`.

mod check;
mod list;

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use sayso_config::Fault;
use sayso_model::visible;

use super::json::json_line;
use crate::setting;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[group(skip)]
pub struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    list: list::Options,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find the mistakes in rule files, and try each rule's examples. Runs nothing, and fails if any is wrong
    Check(check::Options),
    /// Print the JSON Schema of a rule file, for editors
    Schema,
    /// Print what the doctor finds wrong with the examples here, as JSON lines (the window runs this)
    #[command(hide = true)]
    Verify,
}

pub fn run(options: &Options) -> Result<()> {
    match &options.command {
        None => list::run(&options.list),
        Some(Command::Check(options)) => check::run(options),
        Some(Command::Schema) => Ok(io::stdout().write_all(sayso_config::SCHEMA.as_bytes())?),
        Some(Command::Verify) => verify(&setting::directory()?)?
            .iter()
            .try_for_each(|fault| Ok(writeln!(io::stdout(), "{}", json_line(fault)?)?)),
    }
}

/// The mistakes that only the policy can see in the rules that hold in a folder.
pub fn verify(folder: &Path) -> Result<Vec<Fault>> {
    Ok(sayso_policy::verify(&setting::surroundings(&[folder])?, folder))
}

/// In the form that editors and CI logs turn into links.
fn print_fault(out: &mut impl Write, kind: &str, fault: &Fault) -> io::Result<()> {
    writeln!(out, "{}: {kind}: {}\n  {}", visible(&fault.place()), visible(&fault.problem), visible(&fault.advice))
}
