//! `sayso rules`.

mod check;
mod list;

use std::io::{self, Write};

use anyhow::Result;
use sayso_config::Fault;
use sayso_model::visible;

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
}

pub fn run(options: &Options) -> Result<()> {
    match &options.command {
        None => list::run(&options.list),
        Some(Command::Check(options)) => check::run(options),
        Some(Command::Schema) => Ok(io::stdout().write_all(sayso_config::SCHEMA.as_bytes())?),
    }
}

/// In the form that editors and CI logs turn into links.
fn print_fault(out: &mut impl Write, kind: &str, fault: &Fault) -> io::Result<()> {
    writeln!(out, "{}: {kind}: {}\n  {}", visible(&fault.place()), visible(&fault.problem), visible(&fault.advice))
}
