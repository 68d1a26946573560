//! Takes a grant from the asking to its recorded end.

use std::future::pending;
use std::time::Duration;

use sayso_consent::directive::Misread;
use sayso_consent::{DEFAULT_DURATION, End, Grant, Holder, MAX_SCOPES, Question, Source, Terms};
use sayso_model::Request;
use sayso_protocol::{Decision, Granting};
use uuid::Uuid;

use crate::desk::{Desk, decision_of};
use crate::ledger::Live;
use crate::recorder::Unrecorded;
use crate::sameness::Session;

/// How long the dialog for a missed call waits.
const RETRY_WAIT: Duration = Duration::from_secs(60);
/// How long a corrected directive is shown. Requests queue behind it, so it takes only half of their time.
const MISREAD_WAIT: Duration = Duration::from_secs(30);

impl Desk {
    /// Asks the human for grants, on behalf of a client that is still there until `gone` ends.
    pub(crate) async fn propose(
        &self,
        all: Vec<Terms>,
        from_window: bool,
        wait: Duration,
        gone: impl Future,
    ) -> Granting {
        let all: Vec<Terms> =
            match check(&all).and_then(|()| all.into_iter().map(|terms| self.within_limits(terms)).collect()) {
                Ok(all) => all,
                Err(why) => return Granting::Refused(Decision::Unavailable(why)),
            };
        let source = match all.first() {
            Some(Terms { holder: Some(_), .. }) => Source::Prompt,
            _ if from_window => Source::Window,
            _ => Source::Terminal,
        };
        let (deadline, mut turn) = (self.clock.now() + wait, None);
        let answer = async {
            decision_of(turn.insert(self.queue.turn().await).show(Question::Grant(all.clone(), source), deadline).await)
        };
        match self.in_time(deadline, gone, answer).await {
            Decision::Approved => {}
            refusal => return Granting::Refused(refusal),
        }
        let mut granted: Vec<Grant> = Vec::new();
        for terms in all {
            match self.grant(source, terms, None).await {
                Ok(grant) => granted.push(grant),
                Err(why) => {
                    self.end_grants(End::Revoked, |grant| granted.iter().any(|made| made.id == grant.id)).await;
                    return Granting::Refused(Decision::Unavailable(format!("the grant could not be recorded: {why}")));
                }
            }
        }
        Granting::Granted(granted)
    }

    /// Shows a missed call again. Approving it grants one retry.
    pub(crate) async fn offer_retry(&self, id: Uuid) {
        let (deadline, mut turn, mut missed) = (self.clock.now() + RETRY_WAIT, None, None);
        let answer = async {
            let turn = turn.insert(self.queue.turn().await);
            missed = self.memory(|memory, _| memory.recent.missed_call(id));
            let Some(call) = &missed else { return Decision::Cancelled };
            decision_of(turn.show(Question::Retry(call.request.clone()), deadline).await)
        };
        let decision = self.in_time(deadline, pending::<()>(), answer).await;
        // Its session may have ended while the dialog was open.
        let Some(call) = missed.and(self.memory(|memory, _| memory.recent.missed_call(id))) else { return };
        let (host, holder) = (call.request.host.clone(), Some(Holder::of(&call.request)));
        let once = Terms { host, holder, scopes: Vec::new(), duration: DEFAULT_DURATION, uses: Some(1) };
        let is_settled = match decision {
            Decision::Approved => self.grant(Source::Retry, once, Some(call.request.clone())).await.is_ok(),
            decision => decision == Decision::Denied,
        };
        if is_settled {
            self.memory(|memory, _| memory.recent.settle(&call.request));
        }
    }

    /// Shows the corrected form of a directive.
    pub(crate) async fn correct(&self, misread: Misread) {
        let _ = self.put(Question::Misread(misread), MISREAD_WAIT, pending::<()>()).await;
    }

    /// Makes a grant live, once it is on disk. Call it only after the human's click.
    pub(crate) async fn grant(
        &self,
        source: Source,
        terms: Terms,
        retry: Option<Request>,
    ) -> Result<Grant, Unrecorded> {
        let live = Live::new(source, terms, retry, self.memory(|_, now| now));
        let grant = live.grant.clone();
        self.recorder.grant(grant.clone()).await?;
        self.memory(|memory, _| memory.ledger.add(live));
        Ok(grant)
    }

    /// Ends the chosen grants at once, records that, and returns them.
    pub(crate) async fn end_grants(&self, end: End, chosen: impl Fn(&Grant) -> bool) -> Vec<Grant> {
        let ended = self.memory(|memory, _| memory.ledger.end(end, chosen));
        self.record_ends().await;
        ended
    }

    pub(crate) async fn end_session(&self, session: Session<'_>) {
        self.memory(|memory, _| memory.recent.forget_session(session));
        let is_its = |Grant { terms, .. }: &Grant| {
            terms.are_for(session.host)
                && terms.holder.as_ref().is_some_and(|holder| holder.is(session.agent, session.id))
        };
        self.end_grants(End::SessionEnded, is_its).await;
    }

    /// Records the grants that have ended. One that cannot be recorded yet has ended all the same.
    pub(crate) async fn record_ends(&self) {
        let _turn = self.recording_ends.lock().await;
        let (ended, now) = self.memory(|memory, now| (memory.ledger.take_ended(), now.wall));
        for (grant, end) in ended {
            self.recorder.end_grant(grant, end, now).await;
        }
    }

    /// Keeps the tray and the history up to date until the app stops. No grant depends on it to end.
    pub(crate) async fn watch_grants(&self) {
        loop {
            self.record_ends().await;
            // Read first, so that a pause in between makes the timer early and never late.
            let now = self.clock.now();
            let next = self.memory(|memory, _| memory.ledger.next_change());
            let timer = next.map_or_else(|| Box::pin(pending()) as _, |wait| self.clock.sleep_until(now + wait));
            tokio::select! {
                () = timer => {}
                () = self.grants_changed.notified() => {}
                _ = self.stopping.wait() => return,
            }
        }
    }
}

/// Anything can write to the socket, so the dialog is shown only what it can show whole and truly.
fn check(all: &[Terms]) -> Result<(), String> {
    all.iter().try_for_each(Terms::check).map_err(|unfit| unfit.to_string())?;
    let scopes: usize = all.iter().map(|terms| terms.scopes.len()).sum();
    let has_one_holder = all.chunk_by(|a, b| (&a.host, &a.holder) == (&b.host, &b.holder)).count() == 1;
    let fits = (1..=MAX_SCOPES).contains(&scopes) && has_one_holder;
    if fits { Ok(()) } else { Err(format!("one dialog grants 1 to {MAX_SCOPES} things, to one session")) }
}
