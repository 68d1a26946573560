//! The app's life: becoming the user's one instance, serving, and stopping.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_broker::{BindError, Server, SystemClock};
use sayso_protocol::{Client, Error, Home, Message};
use sayso_window::{Backend, Places};
use tauri::{AppHandle, Manager, RunEvent, async_runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

use crate::desktop::Desktop;
use crate::{dialog, report, tray, window};

/// How long a second launch waits for the first, which may itself be starting.
const HANDOVER: Duration = Duration::from_secs(10);
const HANDOVER_PAUSE: Duration = Duration::from_millis(20);

/// Runs until the user quits, or hands over to the instance that already runs.
pub fn run(hidden: bool) -> Result<()> {
    window::prepare();
    dialog::connect()?;
    let home = Home::locate()?;
    // Signals are caught before the socket exists, so no request ever waits in an app that they would kill.
    let quit = Arc::new(Notify::new());
    async_runtime::block_on(async { quit_on_signals(&quit) })?;
    let server = match async_runtime::block_on(Server::bind(&home)) {
        Err(BindError::AlreadyRunning) if hidden => return Ok(()),
        Err(BindError::AlreadyRunning) => return hand_over(&home).context("Sayso is already running"),
        bound => bound?,
    };

    let places = Places::here(home.clone())?;
    let builder = tauri::Builder::default().manage(home).invoke_handler(tauri::generate_handler![window::bridge::call]);
    let app = builder.build(tauri::generate_context!())?;
    let mut server = Some(server);
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            if let Some(server) = server.take() {
                start(app, server, places.clone(), Arc::clone(&quit), hidden);
            }
        }
        // Closing the last window leaves the tray.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        _ => {}
    });
    Ok(())
}

fn start(app: &AppHandle, server: Server, places: Places, quit: Arc<Notify>, hidden: bool) {
    dialog::prepare();
    // Dialogs work without the icon.
    let _ = tray::create(app, Arc::clone(&quit)).context("cannot show the tray icon").inspect_err(report);
    let desktop = Desktop::new(app.clone(), places.sources.clone());
    app.manage(Backend::new(places, desktop.for_window()));
    if !hidden {
        window::open(app);
    }
    let app = app.clone();
    async_runtime::spawn(async move {
        server.serve(Arc::new(desktop), Arc::new(SystemClock), quit.notified()).await;
        app.exit(0);
    });
}

fn quit_on_signals(quit: &Arc<Notify>) -> Result<()> {
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signal, quit) = (signal(kind)?, Arc::clone(quit));
        async_runtime::spawn(async move {
            signal.recv().await;
            quit.notify_one();
        });
    }
    Ok(())
}

/// Asks the running app to open its window.
fn hand_over(home: &Home) -> Result<(), Error> {
    let deadline = Instant::now() + HANDOVER;
    loop {
        match Client::connect(home, deadline) {
            Err(Error::NotRunning) => thread::sleep(HANDOVER_PAUSE),
            client => return client?.tell(&Message::OpenWindow),
        }
    }
}
