//! The live grants. They exist here and nowhere else.

use std::cmp::Reverse;
use std::time::Duration;

use sayso_consent::{End, Grant, Need, Source, Terms};
use sayso_model::{Action, Class, Extent, Request};
use uuid::Uuid;

use crate::clock::Moment;
use crate::sameness::is_same_call;

/// A grant that a click has made.
pub(crate) struct Live {
    pub(crate) grant: Grant,
    end: Moment,
    /// The missed call that it covers, in place of scopes.
    retry: Option<Request>,
}

impl Live {
    pub(crate) fn new(source: Source, terms: Terms, retry: Option<Request>, now: Moment) -> Self {
        let (end, left) = (now.after(terms.duration), terms.duration);
        let command = retry.as_ref().map(|request| request.redacted().command);
        let grant =
            Grant { id: Uuid::new_v4(), source, terms, command, time: now.wall, until: end.wall, left, used: 0 };
        Self { grant, end, retry }
    }

    /// Whether this is the missed call again, and would lose no more than the human was shown.
    fn is_retried_by(&self, request: &Request) -> bool {
        self.retry.as_ref().is_some_and(|missed| {
            is_same_call(missed, request)
                && missed.actions.len() == request.actions.len()
                && missed.actions.iter().zip(&request.actions).all(|(shown, now)| is_no_worse(shown, now))
        })
    }
}

fn is_no_worse(shown: &Action, now: &Action) -> bool {
    let amounts = |action: &Action| action.loss.as_ref().map_or([0; 3], |loss| [loss.files, loss.bytes, loss.commits]);
    let loses_no_more = match (&shown.extent, &now.extent) {
        // The human was shown "at least", and a count that is cut short never comes out the same twice.
        (Extent::Files { paths, incomplete: true, .. }, Extent::Files { paths: again, .. }) => paths == again,
        (then, again) => then == again && amounts(now).into_iter().zip(amounts(shown)).all(|(now, then)| now <= then),
    };
    loses_no_more
        && (&shown.rule, &shown.target, &shown.object, &shown.steps)
            == (&now.rule, &now.target, &now.object, &now.steps)
        && (shown.class != Class::Send || shown.preview == now.preview)
        && (shown.class != Class::Tamper || (&shown.summary, &shown.preview) == (&now.summary, &now.preview))
}

#[derive(Default)]
pub(crate) struct Ledger {
    live: Vec<Live>,
    /// Grants that have ended, and are not yet recorded as such.
    ended: Vec<(Grant, End)>,
}

impl Ledger {
    pub(crate) fn add(&mut self, grant: Live) {
        self.live.push(grant);
    }

    /// Ends the grants whose time is up by either clock, and brings the others' time left up to date.
    pub(crate) fn expire(&mut self, now: Moment) {
        self.live.iter_mut().for_each(|live| live.grant.left = now.until(live.end));
        self.end(End::Expired, |grant| grant.left.is_zero());
    }

    /// Ends the chosen grants, and returns them.
    pub(crate) fn end(&mut self, end: End, chosen: impl Fn(&Grant) -> bool) -> Vec<Grant> {
        let ended: Vec<Grant> = self.live.extract_if(.., |live| chosen(&live.grant)).map(|live| live.grant).collect();
        self.ended.extend(ended.iter().map(|grant| (grant.clone(), end)));
        ended
    }

    /// Spends one use of each grant that it takes to cover all of a call, and returns their ids. If they do not
    /// cover all of it, nothing is spent.
    pub(crate) fn spend_on(&mut self, request: &Request) -> Option<Vec<Uuid>> {
        let retry = self.live.iter().find(|live| live.is_retried_by(request)).map(|live| vec![live.grant.id]);
        let ids = retry.or_else(|| self.covering(request))?;
        for live in self.live.iter_mut().filter(|live| ids.contains(&live.grant.id)) {
            live.grant.used = live.grant.used.saturating_add(1);
        }
        self.end(End::UsedUp, |grant| grant.terms.uses.is_some_and(|uses| grant.used >= uses));
        Some(ids)
    }

    /// A counted use is spent only where nothing else will do.
    fn covering(&self, request: &Request) -> Option<Vec<Uuid>> {
        let sparingly = self.covering_unless(request, |grant| grant.terms.uses.is_some());
        sparingly.or_else(|| self.covering_unless(request, |_| false))
    }

    /// Picks a grant for each need: one that is picked already, else the newest that `is_last_resort` does not hold for.
    fn covering_unless<'l>(&'l self, request: &Request, is_last_resort: fn(&Grant) -> bool) -> Option<Vec<Uuid>> {
        let pick = |mut picked: Vec<&'l Grant>, need: Need| {
            let on_host = self.grants().filter(|grant| grant.terms.are_for(request.host.as_deref()));
            let able = on_host.filter(|grant| grant.terms.cover(&request.agent, &request.session, need));
            let is_new = |grant: &Grant| picked.iter().all(|other| other.id != grant.id);
            let best = able.min_by_key(|grant| (is_new(grant), is_last_resort(grant), Reverse(grant.time)))?;
            if is_new(best) {
                picked.push(best);
            }
            Some(picked)
        };
        let picked = Need::of(&request.actions)?.into_iter().try_fold(Vec::new(), pick)?;
        let granted = picked.iter().map(|grant| grant.time).min()?.try_into().ok()?;
        let picked = Need::of_moves_since(&request.actions, granted).into_iter().try_fold(picked, pick)?;
        Some(picked.iter().map(|grant| grant.id).collect())
    }

    pub(crate) fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.live.iter().map(|live| &live.grant)
    }

    pub(crate) fn take_ended(&mut self) -> Vec<(Grant, End)> {
        std::mem::take(&mut self.ended)
    }

    /// How long until a grant ends or has a whole minute less, if any is live.
    pub(crate) fn next_change(&self) -> Option<Duration> {
        let into_minute = |grant: &Grant| u64::try_from(grant.left.as_millis() % 60_000).unwrap_or_default();
        self.grants().map(|grant| Duration::from_millis(into_minute(grant) + 1)).min()
    }
}
