//! `sayso install`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use sayso_agents::{AGENTS, Agent, Edit};
use sayso_doctor::Doctor;
use sayso_model::{mask_secrets, visible};
use similar::TextDiff;

#[derive(clap::Args)]
pub struct Options {
    /// The agent, such as `claude` or `goose` [default: each one found]
    #[arg(value_parser = Agent::named)]
    agent: Option<&'static Agent>,
    /// Show the change to the agent's settings, and make none
    #[arg(long)]
    dry_run: bool,
    /// Let the agent's calls run when the hook is missing or is killed
    #[arg(long)]
    fail_open: bool,
    /// Only bring unaltered plugins up to this release, as the hook's new copy is asked to after an upgrade
    #[arg(long, hide = true, exclusive = true)]
    renew_plugins: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let doctor = Doctor::here()?;
    if options.renew_plugins {
        return Ok(doctor.renew_plugins()?);
    }
    let mut agents = chosen(options.agent);
    agents.retain(|agent| options.agent.is_some() || doctor.installer(agent).agent_is_present());
    ensure!(!agents.is_empty(), "no agent was found: name one, as in `sayso install claude`");

    for_each(&agents, |agent| {
        let (name, file) = (agent.name, doctor.show(&doctor.installer(agent).settings_file()));
        let unchanged = format!("{name}: already installed in {file}.\n");
        if options.dry_run {
            let edits = doctor.preview(agent, options.fail_open)?;
            let diffs: String = edits.iter().map(diff).collect();
            return Ok(if edits.is_empty() {
                unchanged
            } else {
                format!("{name}: would be installed in {file}.\n{diffs}")
            });
        }
        let connected = doctor.connect(agent, options.fail_open)?;
        let made = format!("{name}: installed in {file}. Restart its open sessions.\n");
        let steps = connected.outstanding.iter().map(|check| {
            format!("  Not guarded yet: {}\n  {}\n", check.summary, check.fix.as_deref().unwrap_or_default())
        });
        Ok(if connected.edits.is_empty() { unchanged } else { made } + &steps.collect::<String>())
    })?;
    let last = if options.dry_run { "Nothing was changed." } else { "`sayso doctor` checks that the gate is on." };
    Ok(writeln!(io::stdout(), "{last}")?)
}

/// The named agent, or every agent.
pub(super) fn chosen(named: Option<&'static Agent>) -> Vec<&'static Agent> {
    named.map_or_else(|| AGENTS.to_vec(), |agent| vec![agent])
}

/// Changes each agent's settings and prints what `change` says of it. One failure does not stop the others.
pub(super) fn for_each(
    agents: &[&'static Agent],
    mut change: impl FnMut(&'static Agent) -> Result<String>,
) -> Result<()> {
    let mut failure = None;
    for agent in agents {
        match change(agent) {
            Ok(lines) => drop(write!(io::stdout(), "{lines}")),
            Err(error) => failure.replace(error).iter().for_each(super::report),
        }
    }
    failure.map_or(Ok(()), Err)
}

/// A unified diff. The lines around a change are the user's settings, which may hold keys.
fn diff(edit: &Edit) -> String {
    let path = edit.path.display().to_string();
    let [before, after] = [&edit.before, &edit.after].map(|text| text.as_deref().unwrap_or_default());
    let old_path = if edit.before.is_some() { &path } else { "/dev/null" };
    let diff = TextDiff::from_lines(before, after).unified_diff().header(old_path, &path).to_string();
    let shown = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t") + "\n";
    mask_secrets(&diff).lines().map(shown).collect()
}
