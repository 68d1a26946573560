//! The calls that were denied or missed a moment ago.

use std::sync::Arc;
use std::time::Duration;

use sayso_consent::Missed;
use sayso_model::{Request, clip, mask_secrets};
use sayso_store::Call;
use uuid::Uuid;

use crate::clock::Moment;

/// How long a denial stands if the human types no prompt.
const DENIAL_STANDS: Duration = Duration::from_secs(120);
/// How many missed calls can still be allowed.
const MISSED_KEPT: usize = 5;

#[derive(Default)]
pub(crate) struct Recent {
    denied: Vec<(Arc<Call>, Moment)>,
    /// Oldest first.
    missed: Vec<(Arc<Call>, Missed)>,
}

/// Whether a session makes the same call again.
pub(crate) fn is_same_call(a: &Request, b: &Request) -> bool {
    Session::of(a) == Session::of(b) && (&a.tool, &a.cwd, &a.command) == (&b.tool, &b.cwd, &b.command)
}

/// One session of one agent. Ids repeat from one machine to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Session<'a> {
    pub(crate) host: Option<&'a str>,
    pub(crate) agent: &'a str,
    pub(crate) id: &'a str,
}

impl<'a> Session<'a> {
    pub(crate) fn of(request: &'a Request) -> Self {
        Self { host: request.host.as_deref(), agent: &request.agent, id: &request.session }
    }
}

impl Recent {
    pub(crate) fn deny(&mut self, call: Arc<Call>, now: Moment) {
        self.denied.retain(|(_, end)| !now.until(*end).is_zero());
        self.denied.push((call, now.after(DENIAL_STANDS)));
    }

    pub(crate) fn is_denied(&self, request: &Request, now: Moment) -> bool {
        self.denied.iter().any(|(call, end)| !now.until(*end).is_zero() && is_same_call(&call.request, request))
    }

    pub(crate) fn forget_denials(&mut self, session: Session) {
        self.denied.retain(|(call, _)| Session::of(&call.request) != session);
    }

    pub(crate) fn forget_session(&mut self, session: Session) {
        self.forget_denials(session);
        self.missed.retain(|(call, _)| Session::of(&call.request) != session);
    }

    pub(crate) fn miss(&mut self, call: Arc<Call>) {
        let Some(worst) = call.request.actions.first() else { return };
        let summary = mask_secrets(&clip(&format!("{} ({})", worst.summary, worst.object), 1000));
        let (agent_name, host) = (call.request.agent_name.clone(), call.request.host.clone());
        let missed = Missed { id: call.id, time: call.time, agent_name, host, summary };
        self.settle(&call.request);
        self.missed.push((call, missed));
        self.missed.drain(..self.missed.len().saturating_sub(MISSED_KEPT));
    }

    /// Forgets that a call was missed, now that it has an answer.
    pub(crate) fn settle(&mut self, request: &Request) {
        self.missed.retain(|(call, _)| !is_same_call(&call.request, request));
    }

    pub(crate) fn missed_call(&self, id: Uuid) -> Option<Arc<Call>> {
        self.missed.iter().find(|(call, _)| call.id == id).map(|(call, _)| call.clone())
    }

    /// Newest first.
    pub(crate) fn missed(&self) -> Vec<Missed> {
        self.missed.iter().rev().map(|(_, missed)| missed.clone()).collect()
    }
}
