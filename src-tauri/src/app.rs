//! The app's life: becoming the user's one instance, serving, and stopping.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_broker::{BindError, Server, SystemClock};
use sayso_protocol::{Client, Error, Home, Message};
use sayso_window::{Backend, Places};
use tauri::{AppHandle, Manager, RunEvent, async_runtime};
use tokio::runtime;
use tokio::sync::Notify;

use crate::desktop::Desktop;
use crate::{dialog, presence, report, signals, tray, window};

/// Tauri would start a thread for each core. These mostly wait.
const WORKERS: usize = 2;
/// How long a second launch waits for the first, which may itself be starting.
const HANDOVER: Duration = Duration::from_secs(10);
const HANDOVER_PAUSE: Duration = Duration::from_millis(20);
/// How long the app holds up a logout, to record the requests that wait.
const LAST_WORDS: Duration = Duration::from_secs(3);

/// Runs until the user quits, or hands over to the instance that already runs.
pub fn run(hidden: bool) -> Result<()> {
    #[cfg(target_os = "linux")]
    crate::footprint::keep_small();
    window::prepare();
    dialog::connect()?;
    let runtime = runtime::Builder::new_multi_thread().worker_threads(WORKERS).enable_all().build()?;
    async_runtime::set(runtime.handle().clone());
    let home = Home::locate()?;
    // Signals are caught before the socket exists, so no request ever waits in an app that they would kill.
    let quit = Arc::new(Notify::new());
    async_runtime::block_on(async { signals::forward(&quit) })?;
    let server = match async_runtime::block_on(Server::bind(&home)) {
        Err(BindError::AlreadyRunning) if hidden => return Ok(()),
        Err(BindError::AlreadyRunning) => return hand_over(&home).context("Sayso is already running"),
        bound => bound?,
    };

    let places = Places::here(home.clone())?;
    let builder = tauri::Builder::default().manage(home).invoke_handler(tauri::generate_handler![window::bridge::call]);
    let app = presence::build(builder, tauri::generate_context!())?;
    let (mut server, mut stopped) = (Some(server), None);
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            if let Some(server) = server.take() {
                stopped = Some(start(app, server, places.clone(), Arc::clone(&quit), hidden));
            }
        }
        // Closing the last window leaves the tray.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        // The system ends the app, as at logout, and the process is gone once this returns.
        RunEvent::Exit => {
            quit.notify_one();
            let _ = stopped.take().map(|stopped| stopped.recv_timeout(LAST_WORDS));
        }
        event => presence::hear(app, &event),
    });
    Ok(())
}

/// The returned channel closes once the broker has stopped.
fn start(app: &AppHandle, server: Server, places: Places, quit: Arc<Notify>, hidden: bool) -> mpsc::Receiver<()> {
    dialog::prepare();
    // Dialogs work without the icon.
    let _ = tray::create(app, Arc::clone(&quit)).context("cannot show the tray icon").inspect_err(report);
    let sources = places.sources.clone();
    let desktop = Desktop::new(app.clone(), sources.clone());
    app.manage(Backend::new(places, desktop.for_window(Arc::clone(&quit))));
    if !hidden {
        window::open(app);
    }
    let (app, (serving, stopped)) = (app.clone(), mpsc::channel());
    async_runtime::spawn(async move {
        server.serve(sources, Arc::new(desktop), Arc::new(SystemClock), quit.notified()).await;
        drop(serving);
        app.exit(0);
    });
    stopped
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
