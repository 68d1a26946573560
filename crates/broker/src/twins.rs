//! The answers that a second hook shares, when an agent puts one call to Sayso twice.

use std::sync::Arc;

use sayso_model::Request;
use sayso_protocol::Decision;
use sayso_store::Call;
use tokio::sync::SetOnce;

use crate::clock::Moment;
use crate::recent::is_same_call;

/// A call's decision, once there is one.
pub(crate) type Shared = Arc<SetOnce<Decision>>;

/// A hook's part in a call.
pub(crate) enum Part {
    /// It is the first to ask, and sets the decision.
    First(Shared),
    Twin(Shared),
}

struct Known {
    call: Arc<Call>,
    routes: Vec<String>,
    decision: Shared,
    forgotten: Moment,
}

#[derive(Default)]
pub(crate) struct Twins(Vec<Known>);

impl Twins {
    /// A twin has the first call's id, says the same, and comes by a route of its own. Anything else with that id
    /// is turned away by the history, so an answer cannot be fetched a second time.
    pub(crate) fn arrive(&mut self, call: &Arc<Call>, route: Option<String>, now: Moment) -> Part {
        self.0.retain(|known| !now.until(known.forgotten).is_zero());
        let decision = Shared::default();
        match (route, self.0.iter_mut().find(|known| known.call.id == call.id)) {
            (Some(route), None) => {
                // Later than the hooks forget its id.
                let forgotten = now.after(2 * Request::TWINS_WITHIN);
                self.0.push(Known { call: call.clone(), routes: vec![route], decision: decision.clone(), forgotten });
            }
            (Some(route), Some(known))
                if is_same_call(&known.call.request, &call.request) && !known.routes.contains(&route) =>
            {
                known.routes.push(route);
                return Part::Twin(known.decision.clone());
            }
            _ => {}
        }
        Part::First(decision)
    }
}
