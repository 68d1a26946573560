//! The app's one way to the history. It keeps what cannot be written yet, and tells the user why.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use sayso_consent::{End, Grant};
use sayso_store::{Error, Store, Writer};
use tokio::sync::{Mutex, Notify};
use tokio::task::spawn_blocking;

use crate::Presenter;

/// How many changes are kept for later. Only calls that were refused unasked can come faster than a human answers.
const MOST_OWED: usize = 1000;
/// The pause before a change is tried again, and before the journal is flushed.
const PAUSE: Duration = Duration::from_secs(2);

type Change = Box<dyn Fn(&mut Store) -> Result<(), Error> + Send>;

/// Why a change did not reach the history.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unrecorded {
    #[error("it is in the history already")]
    TooLate,
    #[error(transparent)]
    Store(#[from] Error),
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
}

pub(crate) struct Recorder {
    state: Arc<Mutex<State>>,
    has_work: Notify,
}

struct State {
    writer: Writer,
    presenter: Arc<dyn Presenter>,
    owed: VecDeque<Change>,
    /// Whether the user has been told of a fault since the last change that succeeded.
    has_warned: bool,
}

impl Recorder {
    /// Opens nothing yet.
    pub(crate) fn new(history: PathBuf, presenter: Arc<dyn Presenter>) -> Self {
        let state = State { writer: Writer::new(history), presenter, owed: VecDeque::new(), has_warned: false };
        Self { state: Arc::new(Mutex::new(state)), has_work: Notify::new() }
    }

    /// Makes a change now or never.
    pub(crate) async fn now<T: Send + 'static>(
        &self,
        change: impl Fn(&mut Store) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Unrecorded> {
        self.has_work.notify_one();
        Ok(self.visit(|state| state.write(change)).await??)
    }

    /// The same for a change that fails unless it is the first of its kind. `change` returns whether it was.
    pub(crate) async fn first(
        &self,
        change: impl Fn(&mut Store) -> Result<bool, Error> + Send + 'static,
    ) -> Result<(), Unrecorded> {
        self.now(change).await?.then_some(()).ok_or(Unrecorded::TooLate)
    }

    /// Records a grant now or never. Until it ends, each new history gets it too.
    pub(crate) async fn grant(&self, grant: Grant) -> Result<(), Unrecorded> {
        self.has_work.notify_one();
        let record = |state: &mut State| state.write(|store| store.grant(&grant)).map(|()| state.writer.carry(grant));
        Ok(self.visit(record).await??)
    }

    /// Records a grant's end now, or else as soon as the history can take it.
    pub(crate) async fn end_grant(&self, grant: Grant, end: End, time: Timestamp) {
        let _ = self.visit(move |state| state.writer.stop_carrying(grant.id)).await;
        self.owe(move |store| store.end_grant(&grant, end, time)).await;
        self.settle().await;
    }

    /// Keeps a change for when the history can take it.
    pub(crate) async fn owe(&self, change: impl Fn(&mut Store) -> Result<(), Error> + Send + 'static) {
        let _ =
            self.visit(|state| (state.owed.len() < MOST_OWED).then(|| state.owed.push_back(Box::new(change)))).await;
        self.has_work.notify_one();
    }

    /// Makes the changes that are owed. False if one is left.
    pub(crate) async fn settle(&self) -> bool {
        let pay = |state: &mut State| {
            while let Some(change) = state.owed.pop_front() {
                if state.write(&change).is_err() {
                    state.owed.push_front(change);
                    break;
                }
            }
            state.owed.is_empty()
        };
        self.visit(pay).await.unwrap_or(true)
    }

    /// Follows up each change, and never ends. Once nothing is owed, it runs no timer.
    pub(crate) async fn keep_settling(&self) {
        loop {
            self.has_work.notified().await;
            // The disk is waited for in real time, whatever clock the requests go by.
            tokio::time::sleep(PAUSE).await;
            if self.settle().await {
                let _ = self.visit(|state| state.writer.flush()).await;
            } else {
                self.has_work.notify_one();
            }
        }
    }

    /// Off the runtime's own threads, since a write may wait for the disk or for a lock.
    async fn visit<T: Send + 'static>(
        &self,
        visit: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> Result<T, tokio::task::JoinError> {
        let mut state = Arc::clone(&self.state).lock_owned().await;
        spawn_blocking(move || visit(&mut state)).await
    }
}

impl State {
    fn write<T>(&mut self, change: impl Fn(&mut Store) -> Result<T, Error>) -> Result<T, Error> {
        let result = self.writer.change(change);
        for news in self.writer.take_untold() {
            self.presenter.warn("Sayso has started a new history", &news);
        }
        if let (Err(why), false) = (&result, self.has_warned) {
            self.presenter.warn("Sayso cannot record, so it approves nothing", &why.to_string());
        }
        self.has_warned = result.is_err();
        result
    }
}
