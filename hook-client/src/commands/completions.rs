//! `sayso completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Options {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(options: &Options) -> Result<()> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut super::Command::command(), "sayso", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
