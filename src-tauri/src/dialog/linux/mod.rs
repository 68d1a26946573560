//! The dialog on Linux, in GTK. It draws a description, and decides nothing about what is said.

mod content;
mod keys;
mod layer;
mod sight;
mod stage;
mod theme;
mod window;
mod x11;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use gtk::prelude::*;
use gtk::{gdk, glib};
use jiff::ZonedDateTime;
use sayso_consent::Question;
use sayso_dialog::{Description, Event, Status};
use sayso_model::Request;
use tauri::async_runtime;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, mpsc};

use self::stage::Stage;
use self::window::Window;
use super::Events;
use crate::report;

/// The name of the desktop entry, by which a desktop finds the app's icon and the user's settings for it.
pub const DESKTOP_ENTRY: &str = "sayso";

thread_local! {
    static STAGE: Option<Stage> = Stage::find();
}

static RAISE: Notify = Notify::const_new();

/// Connects to the display. Call it on the main thread, before any other is started.
pub fn connect() -> Result<()> {
    // Editors and sessions set this for their own ends, and it would rule out the stage that this desktop needs.
    // SAFETY: no other thread exists yet, so none reads the environment.
    #[expect(unsafe_code, reason = "GTK lets the variable override any choice of the program's")]
    unsafe {
        env::remove_var("GDK_BACKEND");
    }
    gtk::init().map_err(|_| {
        anyhow!(
            "no display to show dialogs on: start it from a desktop session, with `DISPLAY` or `WAYLAND_DISPLAY` set"
        )
    })?;
    // This becomes each window's app id. On X11 the entry names the windows' class instead.
    if gdk::Display::default().is_some_and(|display| display.backend().is_wayland()) {
        glib::set_prgname(Some(DESKTOP_ENTRY));
    }
    Ok(())
}

/// Does ahead of time what the first dialog would otherwise wait for. Call it on the main thread.
pub fn prepare() {
    if let Some(stage) = STAGE.with(Clone::clone) {
        theme::install(&stage.screen);
        glib::MainContext::default().spawn_local_with_priority(glib::Priority::LOW, async { rehearse(stage) });
    }
    async_runtime::spawn(async { raise_on_signal().await.inspect_err(report) });
}

/// Lays out a dialog that is never shown, and whose events nobody hears. That loads the fonts, icons and styles.
fn rehearse(stage: Stage) {
    let question = Question::Call(Request::demo(Path::new("/")), None);
    let description = Description::of(&question, None, &ZonedDateTime::now());
    Window::new(stage, &description, &Events(mpsc::unbounded_channel().0)).window.preferred_size();
}

/// Brings the dialog to the front with the keyboard, if one is open. Call it from any thread, when the human asks.
pub fn raise() {
    RAISE.notify_waiters();
}

/// A layer is in no list of windows, so a shortcut needs another way to it. WebKit has taken `SIGUSR1`.
async fn raise_on_signal() -> Result<()> {
    let mut signals = signal(SignalKind::user_defined2()).context("cannot listen for SIGUSR2")?;
    while signals.recv().await.is_some() {
        raise();
    }
    Ok(())
}

/// A window on the main thread, which lives for as long as it can be sent a status.
pub struct Dialog(mpsc::UnboundedSender<Status>);

impl Dialog {
    pub(super) fn open(description: Description, status: Status, events: Events) -> Self {
        let (sender, statuses) = mpsc::unbounded_channel();
        // Input outranks the task, so clicks that queued up while the app stalled still find the buttons asleep.
        // `spawn_from_within_with_priority` would give that priority to its start alone.
        glib::MainContext::default().spawn_from_within(move || async move {
            let task = keep_open(description, status, statuses, events);
            glib::MainContext::default().spawn_local_with_priority(glib::Priority::HIGH_IDLE, task);
        });
        Self(sender)
    }

    pub(super) fn update(&self, status: Status) {
        let _ = self.0.send(status);
    }
}

async fn keep_open(
    description: Description,
    status: Status,
    mut statuses: mpsc::UnboundedReceiver<Status>,
    events: Events,
) {
    let Some(stage) = STAGE.with(Clone::clone).filter(|_| !statuses.is_closed()) else { return };
    let dialog = Window::new(stage, &description, &events);
    dialog.update(&status);
    dialog.window.show();
    loop {
        tokio::select! {
            status = statuses.recv() => match status {
                Some(status) => dialog.update(&status),
                None => return,
            },
            () = RAISE.notified() => {
                events.send(Event::Appeared);
                dialog.raise();
            }
        }
    }
}
