//! What shows tray icons on a Linux desktop, if anything does.

use std::path::PathBuf;
use std::ptr;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use gtk::glib::translate::{FromGlibPtrContainer, ToGlibPtr};
use gtk::prelude::*;
use gtk::{ffi, gdk};
use libloading::Library;
use x11rb::protocol::xproto::ConnectionExt;

use crate::bus;

const STATUS_NOTIFIER: &str = "org.kde.StatusNotifierWatcher";
const LIBRARIES: [&str; 2] = ["libayatana-appindicator3.so.1", "libappindicator3.so.1"];
/// Each change to its search path has GTK read the icon theme again, so old folders are dropped many at a time.
const MOST_OLD_FOLDERS: usize = 16;

/// Set once there can be an icon.
static INDICATOR: OnceLock<Indicator> = OnceLock::new();

struct Indicator {
    _library: Library,
    /// On Wayland the icon cannot go into an X11 tray.
    is_on_x11: bool,
}

/// Loads the library that makes the icon, without which Tauri would panic. Call it on the main thread.
pub fn load() -> Result<()> {
    // SAFETY: Tauri is about to load the same library, and it is never unloaded.
    #[expect(unsafe_code, reason = "loading is the only way to learn whether a library can be loaded")]
    let library = LIBRARIES.iter().find_map(|name| unsafe { Library::new(*name) }.ok());
    let _library = library.context("libayatana-appindicator3 is not installed")?;
    let is_on_x11 = gdk::Display::default().is_some_and(|display| display.backend().is_x11());
    INDICATOR.get_or_init(|| Indicator { _library, is_on_x11 });
    Ok(())
}

/// It blocks. The icon goes to a status notifier, or failing that to an X11 tray.
pub fn has_host() -> bool {
    INDICATOR.get().is_some_and(|indicator| {
        bus::owner_of(STATUS_NOTIFIER).is_some() || indicator.is_on_x11 && has_x11_tray().unwrap_or(false)
    })
}

/// Tauri writes each new picture to a new folder, and in an X11 tray each of those stays on GTK's search path for
/// icons. This takes off those that are gone. Call it on the main thread.
#[expect(unsafe_code, reason = "the bindings can only add to the search path")]
pub fn forget_old_pictures() {
    let Some(theme) = gtk::IconTheme::default() else { return };
    // SAFETY: GTK fills in a list that ends in null, and hands over both it and its names.
    let folders: Vec<PathBuf> = unsafe {
        let mut list = ptr::null_mut();
        ffi::gtk_icon_theme_get_search_path(theme.as_ptr(), &raw mut list, ptr::null_mut());
        FromGlibPtrContainer::from_glib_full(list)
    };
    let is_old = |folder: &PathBuf| folder.iter().any(|name| name == "tray-icon") && !folder.exists();
    let (old, kept): (Vec<PathBuf>, Vec<PathBuf>) = folders.into_iter().partition(is_old);
    if let (true, Ok(count)) = (old.len() > MOST_OLD_FOLDERS, kept.len().try_into()) {
        // SAFETY: the list has `count` names, and lives until GTK has copied them.
        unsafe { ffi::gtk_icon_theme_set_search_path(theme.as_ptr(), kept.to_glib_none().0, count) };
    }
}

fn has_x11_tray() -> Option<bool> {
    let (display, screen) = x11rb::connect(None).ok()?;
    let tray = display.intern_atom(false, format!("_NET_SYSTEM_TRAY_S{screen}").as_bytes()).ok()?.reply().ok()?.atom;
    let owner = display.get_selection_owner(tray).ok()?.reply().ok()?.owner;
    Some(owner != x11rb::NONE)
}
