//! Records the calls whose end the app does not see.

use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use sayso_model::{Outcome, Request};
use sayso_protocol::{Client, Home, Message, Record};
use sayso_store::{Call, Ending, Store};
use uuid::Uuid;

/// How long a desktop has to take a record.
const REPORTING: Duration = Duration::from_millis(1500);

/// Names and dates a request.
pub fn new_call(request: Request) -> Call {
    Call { id: Uuid::new_v4(), time: Timestamp::now(), request }
}

/// Records that a call ends now, unless the app has already recorded its end. On a host it goes into the desktop's
/// history too, if the link is up. One of the two is enough.
pub fn end(call: &Call, outcome: Outcome, detail: Option<&str>) -> Result<()> {
    let waited = Timestamp::now().duration_since(call.time).try_into().ok();
    let ending = Ending { outcome, detail: detail.map(str::to_owned), waited, grants: Vec::new() };
    let home = Home::locate()?;
    // Here first, as a link that has gone silent may take all the time that the hook has left.
    let here = store(&home, call, &ending);
    if report(&home, call, ending) { Ok(()) } else { here }
}

fn store(home: &Home, call: &Call, ending: &Ending) -> Result<()> {
    home.create()?;
    Store::open(&home.history())?.end(call, ending)?;
    Ok(())
}

/// Whether a desktop has taken the call.
fn report(home: &Home, call: &Call, Ending { outcome, detail, waited, .. }: Ending) -> bool {
    Client::through_links(home, Instant::now() + REPORTING).next().is_some_and(|mut desktop| {
        let waited_ms = waited.unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX);
        let record = Record { id: call.id, request: call.request.clone(), outcome, detail, waited_ms };
        desktop.tell(&Message::Record(Box::new(record))).is_ok()
    })
}
