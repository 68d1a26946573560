//! Whether anything on a Linux desktop shows tray icons.

use gtk::gio::{self, BusType, Cancellable, DBusCallFlags};
use gtk::prelude::ToVariant;
use x11rb::protocol::xproto::ConnectionExt;

const PATIENCE_MS: i32 = 1000;

/// It blocks. The icon goes to a status notifier, or failing that to an X11 tray.
pub fn has_host() -> bool {
    has_status_notifier().unwrap_or(false) || has_x11_tray().unwrap_or(false)
}

fn has_status_notifier() -> Option<bool> {
    let (bus, name) = (gio::bus_get_sync(BusType::Session, Cancellable::NONE).ok()?, "org.freedesktop.DBus");
    let watcher = ("org.kde.StatusNotifierWatcher",).to_variant();
    let flags = DBusCallFlags::NONE;
    let owned = bus.call_sync(
        Some(name),
        "/",
        name,
        "NameHasOwner",
        Some(&watcher),
        None,
        flags,
        PATIENCE_MS,
        Cancellable::NONE,
    );
    Some(owned.ok()?.get::<(bool,)>()?.0)
}

fn has_x11_tray() -> Option<bool> {
    let (display, screen) = x11rb::connect(None).ok()?;
    let tray = display.intern_atom(false, format!("_NET_SYSTEM_TRAY_S{screen}").as_bytes()).ok()?.reply().ok()?.atom;
    let owner = display.get_selection_owner(tray).ok()?.reply().ok()?.owner;
    Some(owner != x11rb::NONE)
}
