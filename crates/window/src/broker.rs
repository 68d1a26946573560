//! The way to the broker, which is the socket that any client uses.

use std::time::{Duration, Instant};

use anyhow::Result;
use sayso_protocol::Client;

use crate::Backend;

/// How long a dialog that the user has just asked for waits.
const WAIT: Duration = Duration::from_secs(60);
/// The same, as a message gives it.
pub(crate) const WAIT_MS: u32 = WAIT.as_millis() as u32;
/// How much longer the broker has to reply.
const PATIENCE: Duration = Duration::from_secs(10);

impl Backend {
    pub(crate) fn broker(&self) -> Result<Client> {
        Ok(Client::connect(&self.places.home, Instant::now() + WAIT + PATIENCE)?)
    }
}
