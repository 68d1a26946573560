//! The doctor's checks, and connecting agents.

use anyhow::Result;
use sayso_agents::Agent;
use sayso_doctor::{Doctor, Report};

use crate::Backend;

impl Backend {
    pub(crate) fn agents(&self) -> Result<Report> {
        Ok(Doctor::here()?.examine(None, true))
    }

    pub(crate) fn connect(&self, id: String) -> Result<()> {
        Ok(Doctor::here()?.connect(Agent::named(&id)?, false).map(drop)?)
    }

    pub(crate) fn disconnect(&self, id: String) -> Result<()> {
        Ok(Doctor::here()?.disconnect(Agent::named(&id)?).map(drop)?)
    }
}
