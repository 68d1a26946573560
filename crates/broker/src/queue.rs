//! One dialog at a time, first come first served.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use sayso_consent::Question;

use crate::{Answer, Choice, Presenter, Prompt};

pub(crate) struct Queue {
    presenter: Arc<dyn Presenter>,
    /// Held by the request on screen. Tokio hands it on in the order that it was asked for.
    screen: tokio::sync::Mutex<()>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    waiting: usize,
    shown_since_empty: usize,
}

/// The right to show a dialog. Keep it until the answer has taken effect, which the next in line may depend on.
pub(crate) struct Turn<'a> {
    // Dropped in this order: the count falls, and only then is the next one shown.
    place: Place<'a>,
    _screen: tokio::sync::MutexGuard<'a, ()>,
}

impl Queue {
    pub(crate) fn new(presenter: Arc<dyn Presenter>) -> Self {
        Self { presenter, screen: tokio::sync::Mutex::default(), counts: Mutex::default() }
    }

    /// Waits in line. Dropping the future leaves the queue.
    pub(crate) async fn turn(&self) -> Turn<'_> {
        Turn { place: Place::take(self), _screen: self.screen.lock().await }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turn<'_> {
    /// Shows a dialog and waits for the choice: `None` if nobody could be asked. Dropping the future closes it.
    pub(crate) async fn show(&self, question: Question, deadline: Instant) -> Option<Choice> {
        let queue = self.place.0;
        let position = {
            let mut counts = queue.counts();
            counts.shown_since_empty += 1;
            counts.shown_since_empty
        };
        let (answer, choice) = Answer::channel();
        let _dialog = queue.presenter.show(Prompt { question, deadline, position }, answer);
        choice.await.ok()
    }
}

/// Counts one request as waiting. The presenter is told under the lock, so that it hears the counts in order.
struct Place<'a>(&'a Queue);

impl<'a> Place<'a> {
    fn take(queue: &'a Queue) -> Self {
        let mut counts = queue.counts();
        counts.waiting += 1;
        queue.presenter.waiting(counts.waiting);
        Self(queue)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut counts = self.0.counts();
        counts.waiting -= 1;
        if counts.waiting == 0 {
            counts.shown_since_empty = 0;
        }
        self.0.presenter.waiting(counts.waiting);
    }
}
