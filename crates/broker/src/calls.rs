//! Takes one call from its arrival to its recorded end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_consent::{Question, Source, for_these};
use sayso_model::{Request, Verdict};
use sayso_protocol::{Ask, Decision};
use sayso_store::{Call, Ending, Store};

use crate::Choice;
use crate::desk::{Desk, decision_of};
use crate::recorder::Unrecorded;
use crate::sameness::Session;
use crate::twins::Part;

impl Desk {
    /// Decides a request whose hook is still there until `gone` ends.
    pub(crate) async fn decide(&self, ask: Ask, gone: impl Future) -> Decision {
        if Verdict::of(&ask.request.actions) != Verdict::Ask {
            return Decision::Unavailable("the request holds nothing that a human may approve".into());
        }
        let arrived = self.clock.now();
        let deadline = arrived + Duration::from_millis(ask.wait_ms.into());
        let call = Arc::new(Call { id: ask.id, time: self.clock.wall(), request: ask.request });
        match self.memory(|memory, now| memory.twins.arrive(&call, ask.route, now)) {
            Part::Twin(shared) => self.in_time(deadline, gone, async { shared.wait().await.clone() }).await,
            Part::First(shared) => {
                let decision = self.decide_first(call, ask.denied_since_prompt, arrived, deadline, gone).await;
                let _ = shared.set(decision.clone());
                decision
            }
        }
    }

    async fn decide_first(
        &self,
        call: Arc<Call>,
        denied_since_prompt: bool,
        arrived: Instant,
        deadline: Instant,
        gone: impl Future,
    ) -> Decision {
        let request = &call.request;
        if !denied_since_prompt {
            self.memory(|memory, _| memory.recent.forget_denials(Session::of(request)));
        }
        if let Some(decision) = self.without_asking(request) {
            return self.finish(&call, decision, arrived).await;
        }
        let waiting = call.clone();
        if let Err(why) = self.recorder.first(move |store| store.begin(&waiting)).await {
            let refusal = Decision::Unavailable(format!("the request could not be recorded: {why}"));
            let waited = self.clock.now().saturating_duration_since(arrived);
            self.record_later(&why, &call, &refusal, waited).await;
            return refusal;
        }

        let (mut turn, mut chosen) = (None, None);
        let answer = async {
            let turn = turn.insert(self.queue.turn().await);
            // The dialog before this one may have granted it, or denied the same command.
            if let Some(decision) = self.without_asking(request) {
                return decision;
            }
            let offer = for_these(request).and_then(|terms| self.within_limits(terms).ok());
            let choice = turn.show(Question::Call(request.clone(), offer.clone()), deadline).await;
            chosen = offer.filter(|_| choice == Some(Choice::AllowThese));
            decision_of(choice)
        };
        let decision = self.in_time(deadline, gone, answer).await;
        let decision = self.finish(&call, decision, arrived).await;
        if let (Decision::Approved, Some(terms)) = (&decision, chosen) {
            // This call is approved and recorded. Without the grant, the next one merely asks.
            let _ = self.grant(Source::Dialog, terms, None).await;
        }
        decision
    }

    /// The answer that the human has given already, by a grant or by denying the same call.
    fn without_asking(&self, request: &Request) -> Option<Decision> {
        self.end_barred_grants();
        self.memory(|memory, now| {
            let consented = memory.ledger.spend_on(request).map(Decision::Consented);
            consented.or_else(|| memory.recent.is_denied(request, now).then_some(Decision::DeniedBefore))
        })
    }

    /// Records and remembers how a call ended. A yes that cannot be recorded is not given.
    async fn finish(&self, call: &Arc<Call>, decision: Decision, arrived: Instant) -> Decision {
        let waited = self.clock.now().saturating_duration_since(arrived);
        let recorded = self.recorder.first(ending(call, &decision, waited)).await;
        self.record_ends().await;

        // An app that was slow to read the request has the later deadline. Then the hook records the timeout and goes.
        let hook_timed_out = decision == Decision::Cancelled && matches!(recorded, Err(Unrecorded::TooLate));
        let is_missed = decision == Decision::TimedOut || hook_timed_out;
        let can_return = !call.request.demo && !call.request.session.is_empty();
        self.memory(|memory, now| match decision {
            _ if !can_return => {}
            _ if is_missed => memory.recent.miss(call.clone()),
            Decision::Denied | Decision::Dismissed => {
                memory.recent.settle(&call.request);
                memory.recent.deny(&call.request, now);
            }
            Decision::Approved | Decision::Consented(_) => memory.recent.settle(&call.request),
            _ => {}
        });
        if is_missed {
            self.presenter.missed(&call.request);
        }
        let Err(why) = recorded else { return decision };
        let decision = match decision {
            Decision::Approved | Decision::Consented(_) => {
                Decision::Unavailable(format!("the approval could not be recorded: {why}"))
            }
            refusal => refusal,
        };
        self.record_later(&why, call, &decision, waited).await;
        decision
    }

    /// Keeps a refusal for when the history can take it. The hook may record it too, and the first to do so counts.
    async fn record_later(&self, why: &Unrecorded, call: &Arc<Call>, refusal: &Decision, waited: Duration) {
        // A row that was there first has ended, or belongs to a request that still waits.
        if !matches!(why, Unrecorded::TooLate) {
            let end = ending(call, refusal, waited);
            self.recorder.owe(move |store| end(store).map(drop)).await;
        }
    }
}

/// The change that records a call's end.
fn ending(
    call: &Arc<Call>,
    decision: &Decision,
    waited: Duration,
) -> impl Fn(&mut Store) -> Result<bool, sayso_store::Error> + use<> {
    let ending = Ending {
        outcome: decision.outcome(),
        detail: decision.detail().map(str::to_owned),
        waited: Some(waited),
        grants: if let Decision::Consented(grants) = decision { grants.clone() } else { Vec::new() },
    };
    let call = Arc::clone(call);
    move |store| store.end(&call, &ending)
}
