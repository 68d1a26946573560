//! Asks Linux's session bus which program provides a service.

use gtk::gio::{self, BusType, Cancellable, DBusCallFlags};
use gtk::prelude::*;

const BUS: &str = "org.freedesktop.DBus";
const PATIENCE_MS: i32 = 1000;

/// The connection that holds `name` now, if any does. It blocks.
pub fn owner_of(name: &str) -> Option<String> {
    let bus = gio::bus_get_sync(BusType::Session, Cancellable::NONE).ok()?;
    let (name, flags) = (Some(&(name,).to_variant()), DBusCallFlags::NONE);
    let reply = bus.call_sync(Some(BUS), "/", BUS, "GetNameOwner", name, None, flags, PATIENCE_MS, Cancellable::NONE);
    Some(reply.ok()?.get::<(String,)>()?.0)
}
