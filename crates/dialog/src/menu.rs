//! The tray menu's lines.

use std::path::Path;

use jiff::tz::TimeZone;
use sayso_consent::{Grant, Missed, who};

use crate::clip::Room;

/// As in `Claude Code: delete in ~/shop/data (14 min left)`.
pub fn grant_line(grant: &Grant, home: Option<&Path>) -> String {
    let holder = crate::description::capitalized(&grant.holder_name());
    format!("{holder}: {} ({})", Room::MENU.show(&grant.summary(home)), grant.remainder())
}

/// As in `Missed at 14:02: Claude Code wanted to delete 14 files (notes/)`.
pub fn missed_line(missed: &Missed, zone: TimeZone) -> String {
    let time = missed.time.to_zoned_datetime(zone).strftime("%H:%M");
    let agent = who(&missed.agent_name, missed.host.as_deref());
    format!("Missed at {time}: {agent} wanted to {}", Room::MENU.show(&missed.summary))
}
