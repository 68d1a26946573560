//! Desktop notifications, on a thread of their own: the daemon may be slow, frozen or absent.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use sayso_broker::Prompt;
use sayso_config::{Config, Sources};
use sayso_dialog::Notice;
use sayso_doctor::{Doctor, Lapse};

use self::os::Posted;
use crate::report;

/// How many warnings, and how many missed requests, are kept for a desktop that cannot show them yet.
const BACKLOG: usize = 10;

/// Posts notifications without waiting for them.
#[derive(Clone)]
pub struct Notifier {
    news: Arc<Mutex<News>>,
    changed: SyncSender<()>,
}

/// What the desktop should show.
#[derive(Default)]
struct News {
    on_screen: Option<Arc<Prompt>>,
    missed: VecDeque<Notice>,
    warnings: VecDeque<Notice>,
}

impl Notifier {
    /// Each piece of news is posted `delay` after it comes, unless the rule files have switched notifications off.
    pub fn start(sources: Sources, delay: Duration) -> Self {
        let (changed, changes) = mpsc::sync_channel(1);
        let notifier = Self { news: Arc::default(), changed };
        let poster = notifier.clone();
        thread::spawn(move || poster.keep_posting(&changes, &sources, delay));
        notifier
    }

    /// Announces the dialog that is on screen, and withdraws the one before.
    pub fn asking(&self, prompt: Option<Prompt>) {
        self.change(|news| news.on_screen = prompt.map(Arc::new));
    }

    /// Tells of a request that nobody answered.
    pub fn missed(&self, notice: Notice) {
        self.change(|news| keep(notice, &mut news.missed));
    }

    /// Tells of a fault. Nothing else would show that the gate is off or stuck, so no setting silences it.
    pub fn warn(&self, notice: Notice) {
        self.change(|news| keep(notice, &mut news.warnings));
    }

    /// From now on, tells when another program drops Sayso's entry from an agent's settings.
    pub fn watch_agents(&self) {
        let notifier = self.clone();
        thread::spawn(move || {
            let warn = |Lapse { title, body }| notifier.warn(Notice::plain(title, body));
            let Err(error) = Doctor::here().and_then(|doctor| doctor.watch(warn));
            report(&error.into());
        });
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut News)) {
        change(&mut self.news());
        // If the channel is full, the thread has yet to look anyway.
        let _ = self.changed.try_send(());
    }

    /// A desktop without notifications is no fault: the dialog and the history say it all.
    fn keep_posting(&self, changes: &Receiver<()>, sources: &Sources, delay: Duration) {
        #[cfg(target_os = "linux")]
        os::connect(self.changed.clone());
        let mut announced: Option<(Arc<Prompt>, Posted)> = None;
        for () in changes {
            thread::sleep(delay);
            let are_on = Config::load(sources, &[]).notifications;
            if !are_on {
                self.news().missed.clear();
            }
            let on_screen = self.news().on_screen.clone().filter(|_| are_on);
            let is_on_screen =
                |prompt: &Arc<Prompt>| on_screen.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, prompt));
            if let Some((_, stale)) = announced.take_if(|(prompt, posted)| !is_on_screen(prompt) || posted.is_lost()) {
                stale.withdraw();
            }
            self.post_all(|news| &mut news.warnings);
            self.post_all(|news| &mut news.missed);
            if let (Some(prompt), None) = (on_screen, &announced) {
                let posted = Posted::new(&Notice::asking(&prompt.question, prompt.deadline));
                announced = posted.map(|posted| (prompt, posted));
            }
        }
    }

    /// Posts a backlog, oldest first, as far as the desktop takes it. The news is not locked while a post blocks.
    fn post_all(&self, backlog: fn(&mut News) -> &mut VecDeque<Notice>) {
        let next = || backlog(&mut self.news()).pop_front();
        while let Some(notice) = next() {
            if Posted::new(&notice).is_none() {
                return backlog(&mut self.news()).push_front(notice);
            }
        }
    }
}

fn keep(notice: Notice, backlog: &mut VecDeque<Notice>) {
    backlog.push_back(notice);
    backlog.drain(..backlog.len().saturating_sub(BACKLOG));
}
