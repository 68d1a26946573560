//! What every connection shares: the queue, the history, and the memory of grants and recent answers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sayso_config::{GrantLimits, Sources};
use sayso_consent::Question;
use sayso_protocol::{Decision, Record};
use sayso_store::{Call, Ending};
use tokio::sync::{Notify, SetOnce};

use crate::clock::Moment;
use crate::ledger::Ledger;
use crate::queue::Queue;
use crate::recent::Recent;
use crate::recorder::Recorder;
use crate::twins::Twins;
use crate::{Choice, Clock, Presenter, Standing};

pub(crate) struct Desk {
    pub(crate) presenter: Arc<dyn Presenter>,
    pub(crate) clock: Arc<dyn Clock>,
    /// Set when the app is stopping.
    pub(crate) stopping: SetOnce<()>,
    pub(crate) queue: Queue,
    /// Notified when the first grant may have begun, or the last one ended.
    pub(crate) grants_changed: Notify,
    /// Held while the ends of grants are recorded, so that nobody who has ended one replies before that is done.
    pub(crate) recording_ends: tokio::sync::Mutex<()>,
    pub(crate) sources: Sources,
    /// The history's file, for reading.
    pub(crate) history: PathBuf,
    pub(crate) recorder: Recorder,
    memory: Mutex<Memory>,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) ledger: Ledger,
    pub(crate) recent: Recent,
    pub(crate) twins: Twins,
    /// What each host last said of its rule files.
    pub(crate) host_limits: HashMap<String, GrantLimits>,
    /// What the presenter was last told.
    shown: Standing,
}

impl Desk {
    pub(crate) fn new(
        presenter: Arc<dyn Presenter>,
        clock: Arc<dyn Clock>,
        history: PathBuf,
        sources: Sources,
    ) -> Self {
        Self {
            sources,
            queue: Queue::new(presenter.clone()),
            recorder: Recorder::new(history.clone(), presenter.clone()),
            history,
            presenter,
            clock,
            stopping: SetOnce::new(),
            grants_changed: Notify::new(),
            recording_ends: tokio::sync::Mutex::default(),
            memory: Mutex::default(),
        }
    }

    /// The only way to the memory. Grants whose time is up have ended before `visit` sees them.
    pub(crate) fn memory<T>(&self, visit: impl FnOnce(&mut Memory, Moment) -> T) -> T {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Moment::now(&*self.clock);
        memory.ledger.expire(now);
        let result = visit(&mut memory, now);

        let standing = Standing { grants: memory.ledger.grants().cloned().collect(), missed: memory.recent.missed() };
        if standing != memory.shown {
            if !standing.grants.iter().map(|grant| grant.id).eq(memory.shown.grants.iter().map(|grant| grant.id)) {
                self.grants_changed.notify_one();
            }
            // Under the lock, so that it hears the changes in order.
            self.presenter.standing(&standing);
            memory.shown = standing;
        }
        result
    }

    /// Waits for `answer`, unless the client goes, the app stops or the time runs out first.
    pub(crate) async fn in_time(
        &self,
        deadline: Instant,
        gone: impl Future,
        answer: impl Future<Output = Decision>,
    ) -> Decision {
        tokio::select! {
            // In this order, so that a click which comes together with any other ending approves nothing.
            biased;
            _ = gone => Decision::Cancelled,
            _ = self.stopping.wait() => Decision::Interrupted,
            () = self.clock.sleep_until(deadline) => Decision::TimedOut,
            decision = answer => decision,
        }
    }

    /// Puts a question to the human in its turn, for a client that is still there until `gone` ends.
    pub(crate) async fn put(&self, question: Question, wait: Duration, gone: impl Future) -> Decision {
        let deadline = self.clock.now() + wait;
        let answer = async { decision_of(self.queue.turn().await.show(question, deadline).await) };
        self.in_time(deadline, gone, answer).await
    }

    /// Records a call that has ended on a host, unless its end is in the history already.
    pub(crate) async fn record_reported(&self, record: Record) -> Result<(), String> {
        let Record { id, request, outcome, detail, waited_ms } = record;
        let (now, waited) = (self.clock.wall(), Duration::from_millis(waited_ms.into()));
        let call = Call { id, time: now.checked_sub(waited).unwrap_or(now), request };
        let ending = Ending { outcome, detail, waited: Some(waited), grants: Vec::new() };
        self.recorder.now(move |store| store.end(&call, &ending)).await.map(drop).map_err(|why| why.to_string())
    }
}

/// What a choice in a dialog decides.
pub(crate) fn decision_of(choice: Option<Choice>) -> Decision {
    match choice {
        Some(Choice::Approve | Choice::AllowThese) => Decision::Approved,
        Some(Choice::Deny) => Decision::Denied,
        Some(Choice::Dismiss) => Decision::Dismissed,
        None => Decision::Unavailable("the dialog could not be shown".into()),
    }
}
