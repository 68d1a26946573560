//! What the broker needs of a desktop.

use std::time::Instant;

use sayso_consent::{Choice, Grant, Missed, Question};
use sayso_model::Request;
use tokio::sync::oneshot;

/// Draws what the broker asks for. Its methods are called on the async runtime, and must not block.
pub trait Presenter: Send + Sync {
    /// Opens the dialog. The next one is shown only after this one's [`Dialog`] is dropped.
    fn show(&self, prompt: Prompt, answer: Answer) -> Dialog;
    /// The number of requests that wait has changed. It includes the one on screen.
    fn waiting(&self, count: usize);
    /// A request's time ran out, on screen or in the queue. Nothing in it is masked.
    fn missed(&self, request: &Request);
    /// The live grants or the missed requests have changed, or a grant has less time left.
    fn standing(&self, standing: &Standing);
    /// Something is wrong that the user must hear of. `why` is a plain, unpunctuated clause.
    fn warn(&self, title: &str, why: &str);
    /// The app was launched a second time.
    fn open_window(&self);
    /// Whether the desktop shows tray icons. This one alone is called where it may block.
    fn has_tray(&self) -> bool;
}

/// What the tray lists.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Standing {
    /// The live grants, oldest first.
    pub grants: Vec<Grant>,
    /// The missed requests that can still be allowed, newest first.
    pub missed: Vec<Missed>,
}

/// One request, as the dialog shows it.
#[derive(Debug, Clone)]
pub struct Prompt {
    /// What is asked, with nothing masked. Notify with [`Request::redacted`].
    pub question: Question,
    /// When it is refused unanswered.
    pub deadline: Instant,
    /// The 2 in "2 of 3": counted from 1 since the queue was last empty.
    pub position: usize,
}

/// Takes the human's choice to the broker. Dropping it unused says that nobody could be asked.
#[derive(Debug)]
pub struct Answer(oneshot::Sender<Choice>);

impl Answer {
    /// An answer, and where its choice arrives.
    pub fn channel() -> (Self, oneshot::Receiver<Choice>) {
        let (sender, receiver) = oneshot::channel();
        (Self(sender), receiver)
    }

    /// Gives the choice. It has no effect once the request has ended.
    pub fn give(self, choice: Choice) {
        let _ = self.0.send(choice);
    }
}

/// An open dialog. Dropping it closes the dialog.
#[must_use]
pub struct Dialog(Option<Box<dyn FnOnce() + Send>>);

impl Dialog {
    /// A dialog that `close` takes off the screen.
    pub fn closed_by(close: impl FnOnce() + Send + 'static) -> Self {
        Self(Some(Box::new(close)))
    }
}

impl Drop for Dialog {
    fn drop(&mut self) {
        if let Some(close) = self.0.take() {
            close();
        }
    }
}
