//! The doctor's checks, and connecting agents.

use std::path::Path;

use anyhow::{Result, bail};
use sayso_agents::Agent;
use sayso_doctor::{AgentReport, Check, Doctor, Report};
use sayso_protocol::Decision;
use serde::Serialize;

use crate::Backend;

/// The doctor's report.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Checkup {
    agents: Vec<AgentReport>,
    system: Vec<Check>,
    /// Why the project that was asked for was left out, if it was.
    unchecked: Option<String>,
}

impl Backend {
    /// `project` is a folder whose own settings are checked too, or empty.
    pub(crate) fn agents(&self, project: String) -> Result<Checkup> {
        let folder = (!project.trim().is_empty()).then(|| self.places.folder(&project)).transpose();
        let (folder, unchecked) = folder.map_or_else(|why| (None, Some(why.to_string())), |folder| (folder, None));
        let verify = |folder: &Path| self.verify_rules(folder).map_err(|why| why.to_string());
        let Report { agents, system, .. } = Doctor::here()?.examine(folder.as_deref(), true, verify);
        Ok(Checkup { agents, system, unchecked })
    }

    pub(crate) fn connect(&self, id: String) -> Result<()> {
        Ok(Doctor::here()?.connect(Agent::named(&id)?, false).map(drop)?)
    }

    /// Succeeds once the human has approved it in the dialog.
    pub(crate) fn disconnect(&self, id: String) -> Result<()> {
        let agent = Agent::named(&id)?;
        match self.broker()?.propose_disconnect(agent.name)? {
            Decision::Approved => Ok(Doctor::here()?.disconnect(agent).map(drop)?),
            decision => bail!("{} stays connected, because {}", agent.name, decision.why_not()),
        }
    }
}
