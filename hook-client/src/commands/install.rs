//! `sayso install`.

use std::env;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use sayso_agents::{AGENTS, Agent, Change, Installer};
use sayso_protocol::Home;

#[derive(clap::Args)]
pub struct Options {
    /// The agent, such as `claude` or `goose` [default: each one found]
    #[arg(value_parser = Agent::named)]
    agent: Option<&'static Agent>,
}

pub fn run(options: &Options) -> Result<()> {
    let program = env::current_exe()?;
    Home::locate()?.create()?;
    let mut chosen = installers(options.agent)?;
    chosen.retain(|(_, installer)| options.agent.is_some() || installer.agent_is_present());
    ensure!(!chosen.is_empty(), "no agent was found: name one, as in `sayso install claude`");

    for_each(chosen, |name, installer| {
        let file = installer.settings_file();
        Ok(match installer.install(&program)? {
            Change::Made => format!("{name}: installed in {}. Restart its open sessions.", file.display()),
            Change::NotNeeded => format!("{name}: already installed in {}.", file.display()),
        })
    })?;
    let program = program.display();
    writeln!(io::stdout(), "Tool calls now depend on {program}: run `sayso uninstall` before you move or delete it.")?;
    Ok(())
}

/// The installer of the named agent, or of every agent, with that agent's name.
pub(super) fn installers(named: Option<&'static Agent>) -> Result<Vec<(&'static str, Installer)>> {
    let (user_home, home) = (env::home_dir().context("the home folder is unknown: set `HOME`")?, Home::locate()?);
    let agents = named.map_or_else(|| AGENTS.to_vec(), |agent| vec![agent]);
    Ok(agents
        .into_iter()
        .filter_map(|agent| Some((agent.name, Installer::new(agent, &user_home, home.path(), env::var_os)?)))
        .collect())
}

/// Changes each agent's settings and prints what `change` says of it. One failure does not stop the others.
pub(super) fn for_each(
    installers: Vec<(&str, Installer)>,
    change: impl Fn(&str, &Installer) -> Result<String>,
) -> Result<()> {
    let mut failure = None;
    for (name, installer) in installers {
        match change(name, &installer) {
            Ok(line) => drop(writeln!(io::stdout(), "{line}")),
            Err(error) => failure.replace(error).iter().for_each(super::report),
        }
    }
    failure.map_or(Ok(()), Err)
}
