//! What `install` and `uninstall` share: the agent that is named, or each in turn.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::TypedValueParser;
use sayso_agents::{AGENTS, Agent};

use super::choice::one_of;

pub fn parser() -> impl TypedValueParser<Value = &'static Agent> {
    one_of::<String>(AGENTS.iter().map(|agent| agent.id)).try_map(|id| Agent::named(&id))
}

/// The named agent, or every agent.
pub fn chosen(named: Option<&'static Agent>) -> Vec<&'static Agent> {
    named.map_or_else(|| AGENTS.to_vec(), |agent| vec![agent])
}

/// Changes each agent's settings and prints what `change` says of it. One failure does not stop the others.
pub fn for_each(agents: &[&'static Agent], mut change: impl FnMut(&'static Agent) -> Result<String>) -> Result<()> {
    let mut failure = None;
    for agent in agents {
        match change(agent) {
            Ok(lines) => drop(write!(io::stdout(), "{lines}")),
            Err(error) => failure.replace(error).iter().for_each(super::report),
        }
    }
    failure.map_or(Ok(()), Err)
}
