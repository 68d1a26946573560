//! The calls that were denied or missed a moment ago.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;

use sayso_consent::Missed;
use sayso_model::{Request, clip, mask_secrets};
use sayso_store::Call;
use uuid::Uuid;

use crate::clock::Moment;
use crate::sameness::{Fingerprint, Session, is_same_call};

/// How long a denial stands if the human types no prompt.
const DENIAL_STANDS: Duration = Duration::from_secs(120);
/// How many missed calls can still be allowed.
const MISSED_KEPT: usize = 5;
/// How much of a missed call's summary is masked and kept.
const SUMMARY_CHARS: usize = 1000;

#[derive(Default)]
pub(crate) struct Recent {
    denied: Vec<Denial>,
    /// Oldest first.
    missed: Vec<(Arc<Call>, Missed)>,
}

/// A call that the human has denied.
struct Denial {
    session: Fingerprint,
    call: Fingerprint,
    end: Moment,
}

impl Recent {
    pub(crate) fn deny(&mut self, request: &Request, now: Moment) {
        let (session, call) = (Fingerprint::of_session(Session::of(request)), Fingerprint::of_call(request));
        self.denied.push(Denial { session, call, end: now.after(DENIAL_STANDS) });
    }

    pub(crate) fn is_denied(&mut self, request: &Request, now: Moment) -> bool {
        self.denied.retain(|denial| !now.until(denial.end).is_zero());
        let call = LazyCell::new(|| Fingerprint::of_call(request));
        self.denied.iter().any(|denial| denial.call == *call)
    }

    pub(crate) fn forget_denials(&mut self, session: Session) {
        let session = Fingerprint::of_session(session);
        self.denied.retain(|denial| denial.session != session);
    }

    pub(crate) fn forget_session(&mut self, session: Session) {
        self.forget_denials(session);
        self.missed.retain(|(call, _)| Session::of(&call.request) != session);
    }

    pub(crate) fn miss(&mut self, call: Arc<Call>) {
        let Some(worst) = call.request.actions.first() else { return };
        let summary = mask_secrets(&clip(&format!("{} ({})", worst.summary, worst.object), SUMMARY_CHARS));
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
