//! The broker's presenter: the dialog first, then the tray and a notification.

use std::env;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;
use sayso_broker::{Answer, Dialog, Presenter, Prompt, Standing};
use sayso_config::Sources;
use sayso_dialog::{Description, Notice};
use sayso_model::Request;
use tauri::AppHandle;
use tokio::sync::{Notify, watch};

use crate::notifier::Notifier;
use crate::window::bridge::Running;
use crate::{dialog, tray, window};

/// How long the tray, the notification and the window hold back, so that they never compete with the dialog being drawn.
const HEAD_START: Duration = Duration::from_millis(150);

/// The user's desktop.
pub struct Desktop {
    app: AppHandle,
    notifier: Notifier,
    waiting: watch::Sender<usize>,
    standing: watch::Sender<Standing>,
    drawn_by: watch::Sender<Instant>,
}

impl Desktop {
    pub fn new(app: AppHandle, sources: Sources) -> Self {
        let (waiting, count) = watch::channel(0);
        let (standing, listed) = watch::channel(Standing::default());
        tauri::async_runtime::spawn(tray::follow(app.clone(), count, listed, HEAD_START));
        let notifier = Notifier::start(sources, HEAD_START);
        notifier.watch_agents();
        Self { app, notifier, waiting, standing, drawn_by: watch::Sender::new(Instant::now()) }
    }

    /// What the window may know of the broker's memory.
    pub fn for_window(&self, quit: Arc<Notify>) -> Running {
        Running {
            app: self.app.clone(),
            waiting: self.waiting.subscribe(),
            standing: self.standing.subscribe(),
            drawn_by: self.drawn_by.subscribe(),
            quit,
        }
    }
}

impl Presenter for Desktop {
    fn show(&self, prompt: Prompt, answer: Answer) -> Dialog {
        self.drawn_by.send_replace(Instant::now() + HEAD_START);
        let question = dialog::Question {
            description: Description::of(&prompt.question, env::home_dir().as_deref(), &ZonedDateTime::now()),
            deadline: prompt.deadline,
            position: prompt.position,
            waiting: self.waiting.subscribe(),
        };
        let dialog = dialog::show(question, answer);
        let notifier = self.notifier.clone();
        notifier.asking(Some(prompt));
        Dialog::closed_by(move || {
            drop(dialog);
            notifier.asking(None);
        })
    }

    fn waiting(&self, count: usize) {
        self.waiting.send_replace(count);
    }

    fn missed(&self, request: &Request) {
        self.notifier.missed(Notice::missed(request));
    }

    fn standing(&self, standing: &Standing) {
        self.standing.send_replace(standing.clone());
    }

    fn warn(&self, title: &str, why: &str) {
        self.notifier.warn(Notice::warning(title, why));
    }

    fn open_window(&self) {
        window::open(&self.app);
    }

    fn has_tray(&self) -> bool {
        tray::has_host()
    }
}
