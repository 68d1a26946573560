//! What the dialog has to ask of the X server itself, on a connection of its own, since GTK does not say.

use std::{env, iter};

use gdkx11::X11Window;
use gtk::gdk;
use gtk::prelude::*;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, NotifyDetail, NotifyMode, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Hears the focus come to a window from another. GTK reports the same whenever a program lets go of the keyboard that
/// it has grabbed, as after a volume key or a screen lock.
pub struct FocusWatch(RustConnection);

impl FocusWatch {
    pub fn start(window: &gtk::Window) -> Option<Self> {
        let (own, (server, _)) = (id_of(window)?, connect(window)?);
        let focus = ChangeWindowAttributesAux::new().event_mask(EventMask::FOCUS_CHANGE);
        server.change_window_attributes(own, &focus).ok()?.check().ok()?;
        Some(Self(server))
    }

    /// Whether it has come since the last look.
    pub fn has_come(&self) -> bool {
        // A reply follows every event that was sent before it.
        let _ = self.0.sync();
        iter::from_fn(|| self.0.poll_for_event().ok()?).any(|event| {
            let Event::FocusIn(focus) = event else { return false };
            [NotifyMode::NORMAL, NotifyMode::WHILE_GRABBED].contains(&focus.mode)
                && ![NotifyDetail::INFERIOR, NotifyDetail::POINTER].contains(&focus.detail)
        })
    }
}

/// A full-screen window that has the focus covers even those that stay on top, but not its own dialogs.
pub fn stay_over_full_screen(window: &gtk::Window) -> Option<()> {
    let (own, (server, screen)) = (id_of(window)?, connect(window)?);
    let atom = |name: &str| Some(server.intern_atom(true, name.as_bytes()).ok()?.reply().ok()?.atom);
    let read = |owner: u32, name: &str| -> Option<Vec<u32>> {
        let property = server.get_property(false, owner, atom(name)?, AtomEnum::ANY, 0, 1024).ok()?.reply().ok()?;
        Some(property.value32().into_iter().flatten().collect())
    };
    let root = server.setup().roots.get(screen)?.root;
    let is_foreign = |window: &u32| read(*window, "_NET_WM_PID").is_some_and(|owner| owner != [std::process::id()]);
    // The dialog before this one may have had the focus, which is about to go back to the topmost window.
    let active = read(root, "_NET_ACTIVE_WINDOW")?.into_iter().find(is_foreign).or_else(|| {
        let workspace = read(root, "_NET_CURRENT_DESKTOP");
        let is_in_sight = |window: &u32| is_foreign(window) && read(*window, "_NET_WM_DESKTOP") == workspace;
        read(root, "_NET_CLIENT_LIST_STACKING")?.into_iter().rfind(is_in_sight)
    })?;
    let full_screen = atom("_NET_WM_STATE_FULLSCREEN")?;
    read(active, "_NET_WM_STATE")?.into_iter().find(|state| *state == full_screen)?;
    // GTK's own connection must have made the window before this one can name it.
    window.display().sync();
    let parent = AtomEnum::WM_TRANSIENT_FOR;
    server.change_property32(PropMode::REPLACE, own, parent, AtomEnum::WINDOW, &[active]).ok()?.check().ok()
}

/// `DISPLAY` may name some other X server, such as a virtual one, where nobody would see a dialog.
pub fn open_xwayland() -> Option<gdk::Display> {
    let name = env::var("DISPLAY").ok()?;
    let (server, _) = x11rb::connect(Some(&name)).ok()?;
    // A compositor defines this atom, to pair X11's windows with its own surfaces.
    let pairing = server.intern_atom(true, b"WL_SURFACE_ID").ok()?.reply().ok()?.atom;
    (pairing != x11rb::NONE).then(|| gdk::Display::open(&name))?
}

fn id_of(window: &gtk::Window) -> Option<u32> {
    window.window().and_downcast::<X11Window>()?.xid().try_into().ok()
}

/// A connection to the window's server, and the number of its screen.
fn connect(window: &gtk::Window) -> Option<(RustConnection, usize)> {
    x11rb::connect(Some(&window.display().name())).ok()
}
