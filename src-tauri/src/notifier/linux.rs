//! Notifications on Linux, over D-Bus, to whichever daemon runs.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::SyncSender;
use std::time::Instant;

use gtk::gio::{BusType, Cancellable, DBusCallFlags, DBusProxy, DBusProxyFlags};
use gtk::glib::{self, Variant};
use gtk::prelude::*;
use notify_rust::{Hint, Notification, NotificationHandle};
use sayso_dialog::Notice;

use crate::bus;
use crate::dialog::{self, DESKTOP_ENTRY};

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const APP: &str = "Sayso";
const ICON: &str = "dialog-question";
/// Only this urgency gets past a full-screen window and Do Not Disturb.
const CRITICAL: u8 = 2;
/// A frozen daemon would still show a notification that was given up on, and it could then never be withdrawn.
const NO_TIMEOUT: i32 = i32::MAX;
/// No notification has this id.
const NO_ID: u32 = 0;

/// Unset without a session bus.
static DAEMON: OnceLock<DBusProxy> = OnceLock::new();
/// The id of the notification that announces the dialog.
static ANNOUNCEMENT: AtomicU32 = AtomicU32::new(NO_ID);

thread_local! {
    /// The latest plain notices. GNOME takes one away as soon as the connection that posted it closes.
    static KEPT: RefCell<VecDeque<NotificationHandle>> = RefCell::default();
}

/// From now on a click on the dialog's notification raises it, and `changed` hears when a daemon starts or stops.
pub fn connect(changed: SyncSender<()>) {
    let flags = DBusProxyFlags::DO_NOT_LOAD_PROPERTIES | DBusProxyFlags::DO_NOT_AUTO_START_AT_CONSTRUCTION;
    let Ok(daemon) = DBusProxy::for_bus_sync(BusType::Session, flags, None, NAME, PATH, NAME, Cancellable::NONE) else {
        return;
    };
    daemon.connect_g_name_owner_notify(move |_| _ = changed.try_send(()));
    daemon.connect_g_signal(|_, _, signal, arguments| {
        if let ("ActionInvoked", Some((id, _))) = (signal, arguments.get::<(u32, String)>())
            && id == ANNOUNCEMENT.load(Ordering::Relaxed)
        {
            dialog::raise();
        }
    });
    DAEMON.get_or_init(|| daemon);
}

/// A notification on the desktop. Dropping it leaves it there.
pub struct Posted {
    /// The id means nothing to any other daemon.
    daemon: Option<String>,
    id: u32,
}

impl Posted {
    /// It may block.
    pub fn new(notice: &Notice) -> Option<Self> {
        let (abilities,) = call("GetCapabilities", ().to_variant())?.get::<(Vec<String>,)>()?;
        let can = |ability: &str| abilities.iter().any(|own| own == ability);
        let body = if can("body-markup") { glib::markup_escape_text(&notice.body).into() } else { notice.body.clone() };
        let id = match notice.dialog_deadline {
            None => post_plain(&notice.title, &body),
            Some(deadline) => {
                let actions: &[&str] = if can("actions") { &["default", "Show the dialog"] } else { &[] };
                announce(&notice.title, &body, actions, deadline)
            }
        }?;
        Some(Self { daemon: bus::owner_of(NAME), id })
    }

    /// Whether it has gone with its daemon.
    pub fn is_lost(&self) -> bool {
        self.daemon != bus::owner_of(NAME)
    }

    /// Only the one that announces a dialog is ever withdrawn.
    pub fn withdraw(self) {
        ANNOUNCEMENT.store(NO_ID, Ordering::Relaxed);
        if !self.is_lost() {
            call("CloseNotification", (self.id,).to_variant());
        }
    }
}

fn post_plain(title: &str, body: &str) -> Option<u32> {
    let entry = Hint::DesktopEntry(DESKTOP_ENTRY.into());
    let posted = Notification::new().appname(APP).icon(ICON).summary(title).body(body).hint(entry).show().ok()?;
    let id = posted.id();
    KEPT.with_borrow_mut(|kept| {
        kept.push_front(posted);
        kept.truncate(super::BACKLOG);
    });
    Some(id)
}

/// A daemon tells only the connection that posted of a click, and may let only that one withdraw. A handle of
/// notify-rust's can do either, but not both.
fn announce(title: &str, body: &str, actions: &[&str], deadline: Instant) -> Option<u32> {
    let hints = HashMap::from([
        ("desktop-entry", DESKTOP_ENTRY.to_variant()),
        ("resident", true.to_variant()),
        ("urgency", CRITICAL.to_variant()),
    ]);
    // It ends with the dialog even if the app is killed. Zero would mean never.
    let left = deadline.saturating_duration_since(Instant::now()).as_millis();
    let expiry = i32::try_from(left).unwrap_or(i32::MAX).max(1);
    let arguments = (APP, NO_ID, ICON, title, body, actions, hints, expiry);
    let (id,) = call("Notify", arguments.to_variant())?.get::<(u32,)>()?;
    ANNOUNCEMENT.store(id, Ordering::Relaxed);
    Some(id)
}

fn call(method: &str, arguments: Variant) -> Option<Variant> {
    DAEMON.get()?.call_sync(method, Some(&arguments), DBusCallFlags::NONE, NO_TIMEOUT, Cancellable::NONE).ok()
}
