//! `sayso open`.

use std::time::Instant;

use anyhow::Result;
use sayso_protocol::Message;

use crate::asking::{self, LONGEST_WAIT};

pub fn run() -> Result<()> {
    Ok(asking::own_app(Instant::now() + LONGEST_WAIT)?.tell(&Message::OpenWindow)?)
}
