//! `sayso install`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use sayso_agents::{Agent, Edit};
use sayso_doctor::{Connected, Doctor};
use sayso_model::{mask_secrets, visible};
use similar::TextDiff;

use super::agents;

#[derive(clap::Args)]
pub struct Options {
    /// The agent [default: each one found]
    #[arg(ignore_case = true, value_parser = agents::parser())]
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
    let mut agents = agents::chosen(options.agent);
    agents.retain(|agent| options.agent.is_some() || doctor.installer(agent).agent_is_present());
    ensure!(!agents.is_empty(), "no agent was found: name one, as in `sayso install claude`");

    let file = |agent| doctor.show(&doctor.installer(agent).settings_file());
    if options.dry_run {
        agents::for_each(&agents, |agent| {
            Ok(preview(agent, &file(agent), &doctor.preview(agent, options.fail_open)?))
        })?;
        return Ok(writeln!(io::stdout(), "Nothing was changed.")?);
    }
    let mut connect = doctor.connector(options.fail_open);
    agents::for_each(&agents, |agent| Ok(outcome(agent, &file(agent), &connect(agent)?)))?;
    Ok(writeln!(io::stdout(), "`sayso doctor` checks that the gate is on.")?)
}

fn preview(agent: &Agent, file: &str, edits: &[Edit]) -> String {
    if edits.is_empty() {
        return unchanged(agent, file);
    }
    format!("{}: would be installed in {file}.\n{}", agent.name, edits.iter().map(diff).collect::<String>())
}

fn outcome(agent: &Agent, file: &str, Connected { edits, outstanding }: &Connected) -> String {
    let mut lines = if edits.is_empty() {
        unchanged(agent, file)
    } else {
        format!("{}: installed in {file}. Restart its open sessions.\n", agent.name)
    };
    for check in outstanding {
        lines += &format!("  Not guarded yet: {}\n  {}\n", check.summary, check.fix.as_deref().unwrap_or_default());
    }
    lines
}

fn unchanged(agent: &Agent, file: &str) -> String {
    format!("{}: already installed in {file}.\n", agent.name)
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
