//! Reads the event from standard input.

use std::io::{self, BufRead, Read};

use anyhow::{Result, anyhow, ensure};
use sayso_agents::{Agent, Delivery, Event, EventKind};

const MAX_BYTES: u64 = 64 << 20;

/// Reads one event. `on_kind` hears what kind it is as early as that is known, even if the rest never comes or
/// cannot be read.
pub fn read(agent: &'static Agent, on_kind: impl Fn(EventKind)) -> Result<(Event, Delivery)> {
    let unreadable = |cause| anyhow!("the hook's input cannot be read: {cause}");
    let mut stdin = io::stdin().lock();
    let start = stdin.fill_buf().map_err(unreadable)?;
    let early = agent.peek(start);
    early.into_iter().for_each(&on_kind);

    // Room for the usual payload, and for the read that finds its end.
    let mut payload = Vec::with_capacity(start.len() + 64);
    stdin.take(MAX_BYTES + 1).read_to_end(&mut payload).map_err(unreadable)?;
    if early.is_none() {
        agent.peek(&payload).into_iter().for_each(on_kind);
    }
    ensure!(payload.len() as u64 <= MAX_BYTES, "the hook's input is larger than {} MiB", MAX_BYTES >> 20);
    Ok(agent.read(payload)?)
}
