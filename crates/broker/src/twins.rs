//! The answers that a second hook shares, when an agent puts one call to Sayso twice.

use std::collections::VecDeque;
use std::sync::Arc;

use sayso_model::Request;
use sayso_protocol::Decision;
use sayso_store::Call;
use tokio::sync::SetOnce;
use uuid::Uuid;

use crate::clock::Moment;
use crate::sameness::Fingerprint;

/// How many calls are remembered. The twin of an earlier one is turned away.
const MOST_KNOWN: usize = 1000;

/// A call's decision, once there is one.
pub(crate) type Shared = Arc<SetOnce<Decision>>;

/// A hook's part in a call.
pub(crate) enum Part {
    /// It is the first to ask, and sets the decision.
    First(Shared),
    Twin(Shared),
}

struct Known {
    id: Uuid,
    call: Fingerprint,
    routes: Vec<String>,
    decision: Shared,
    forgotten: Moment,
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct Twins(VecDeque<Known>);

impl Twins {
    /// A twin has the first call's id, says the same, and comes by a route of its own. Anything else with that id
    /// is turned away by the history, so an answer cannot be fetched a second time.
    pub(crate) fn arrive(&mut self, Call { id, request, .. }: &Call, route: Option<String>, now: Moment) -> Part {
        let decision = Shared::default();
        let Some(route) = route else { return Part::First(decision) };
        self.0.retain(|known| !now.until(known.forgotten).is_zero());
        let call = Fingerprint::of_call(request);
        match self.0.iter_mut().find(|known| known.id == *id) {
            Some(known) if known.call == call && !known.routes.contains(&route) => {
                known.routes.push(route);
                return Part::Twin(known.decision.clone());
            }
            Some(_) => {}
            None => {
                if self.0.len() == MOST_KNOWN {
                    self.0.pop_front();
                }
                // Later than the hooks forget its id.
                let forgotten = now.after(2 * Request::TWINS_WITHIN);
                self.0.push_back(Known { id: *id, call, routes: vec![route], decision: decision.clone(), forgotten });
            }
        }
        Part::First(decision)
    }
}
