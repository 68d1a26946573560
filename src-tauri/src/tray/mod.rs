//! The tray icon, and keeping it and its menu up to date.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod host;
mod menu;
#[cfg_attr(target_os = "macos", path = "templates.rs")]
#[cfg_attr(not(target_os = "macos"), path = "coloured.rs")]
mod pictures;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sayso_broker::Standing;
use tauri::AppHandle;
use tauri::tray::TrayIconBuilder;
use tokio::sync::{Notify, watch};

pub use self::host::has_host;
use self::menu::Menu;
use crate::report;

const ID: &str = "sayso";

#[derive(Clone, Copy, PartialEq)]
enum Icon {
    Idle,
    Granted,
    Waiting,
}

/// Puts the icon in the tray. Its menu's Quit notifies `quit`.
pub fn create(app: &AppHandle, quit: Arc<Notify>) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    host::load()?;
    // Only macOS has templates. Elsewhere the picture keeps its colours.
    let tray = TrayIconBuilder::with_id(ID).icon_templated(pictures::of(Icon::Idle));
    let tray = tray.tooltip("Sayso").menu(&menu::plain(app)?);
    tray.on_menu_event(move |app, event| menu::act(app, event.id().as_ref(), &quit)).build(app)?;
    Ok(())
}

/// Keeps the icon and the menu showing what waits and what is granted, `delay` behind.
pub async fn follow(
    app: AppHandle,
    mut count: watch::Receiver<usize>,
    mut standing: watch::Receiver<Standing>,
    delay: Duration,
) {
    let Some(tray) = app.tray_by_id(ID) else { return };
    let (mut shown, mut menu) = (Icon::Idle, Menu::default());
    loop {
        let changed = tokio::select! {
            changed = count.changed() => changed,
            changed = standing.changed() => changed,
        };
        if changed.is_err() {
            return;
        }
        tokio::time::sleep(delay).await;
        let (count, standing) = (*count.borrow_and_update(), standing.borrow_and_update().clone());
        let icon = match (count, standing.grants.len()) {
            (0, 0) => Icon::Idle,
            (0, _) => Icon::Granted,
            _ => Icon::Waiting,
        };
        // Each of these waits for the main thread.
        let update = || {
            if std::mem::replace(&mut shown, icon) != icon {
                tray.set_icon_templated(Some(pictures::of(icon)))?;
                #[cfg(target_os = "linux")]
                app.run_on_main_thread(host::forget_old_pictures)?;
            }
            menu.show(&app, &tray, &standing)
        };
        let _ = tokio::task::block_in_place(update).context("cannot update the tray").inspect_err(report);
    }
}
