//! `sayso uninstall`.

use std::io::{self, Write};

use anyhow::Result;
use sayso_agents::{Agent, Edit};
use sayso_doctor::Doctor;

use super::agents;

#[derive(clap::Args)]
pub struct Options {
    /// The agent [default: all]
    #[arg(ignore_case = true, value_parser = agents::parser())]
    agent: Option<&'static Agent>,
}

pub fn run(options: &Options) -> Result<()> {
    let doctor = Doctor::here()?;
    let mut was_installed = false;
    agents::for_each(&agents::chosen(options.agent), |agent| {
        let edits = doctor.disconnect(agent)?;
        was_installed |= !edits.is_empty();
        let line = |Edit { path, after, .. }: &Edit| {
            format!("{}: removed {}{}.\n", agent.name, if after.is_some() { "from " } else { "" }, doctor.show(path))
        };
        Ok(edits.iter().map(line).collect())
    })?;
    if !was_installed {
        writeln!(
            io::stdout(),
            "Sayso was not installed in {}.",
            options.agent.map_or("any agent", |agent| agent.name)
        )?;
    }
    if options.agent.is_none() && doctor.stop_starting_at_login()? {
        writeln!(io::stdout(), "Sayso no longer starts at login.")?;
    }
    Ok(())
}
