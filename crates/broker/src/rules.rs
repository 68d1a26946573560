//! The broker's dealings with the rule files: their limits on grants, and adding a rule after a click.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use sayso_config::{Config, GrantLimits};
use sayso_consent::{End, Question, Terms};
use sayso_model::Class;
use sayso_protocol::Decision;
use sayso_store::History;
use uuid::Uuid;

use crate::desk::Desk;

/// How long the dialog for a new rule, or for disconnecting an agent, waits.
const CONFIRM_WAIT: Duration = Duration::from_secs(60);

impl Desk {
    /// As the files are now, so that an edit applies to the next call.
    fn limits(&self) -> GrantLimits {
        Config::load(&self.sources, &[]).grants
    }

    /// Terms that last no longer than the files allow, or why they cannot be granted.
    pub(crate) fn within_limits(&self, terms: Terms) -> Result<Terms, String> {
        let own = self.limits();
        let limits = self.memory(|memory, _| limits_for(&terms, &own, &memory.host_limits));
        match barred_class(&limits, &terms) {
            Some(class) => Err(format!("a rule file forbids grants for `{class}`; see `sayso rules`")),
            None => Ok(Terms { duration: limits.shorten(terms.duration), ..terms }),
        }
    }

    /// Ends the grants that the files have ruled out since they were made. A retry is the approval of one call.
    pub(crate) fn end_barred_grants(&self) {
        if self.memory(|memory, _| memory.ledger.grants().next().is_some()) {
            let (own, of_hosts) = (self.limits(), self.memory(|memory, _| memory.host_limits.clone()));
            let is_barred = |terms: &Terms| {
                let limits = limits_for(terms, &own, &of_hosts);
                !terms.scopes.is_empty()
                    && (barred_class(&limits, terms).is_some() || limits.shorten(terms.duration) < terms.duration)
            };
            self.memory(|memory, _| memory.ledger.end(End::Revoked, |grant| is_barred(&grant.terms)));
        }
    }

    /// Shows the rules that would pass a recorded call, and saves them if the human approves. The client names only
    /// the call, so it has no say in their text.
    pub(crate) async fn propose_rule(&self, call: Uuid, gone: impl Future) -> Decision {
        let (history, sources) = (self.history.clone(), self.sources.clone());
        let draft = tokio::task::spawn_blocking(move || {
            let request =
                History::open(&history).and_then(|history| history.request(call)).map_err(|why| why.to_string())?;
            let request = request.ok_or("that call is no longer in the history")?;
            let config = Config::load(&sources, &[Path::new(&request.cwd)]);
            let text = config.narrow_rules(&request, &sources.home).map_err(|why| why.to_string())?;
            Ok((request, text))
        });
        let (request, text) = match draft.await.unwrap_or_else(|why| Err(why.to_string())) {
            Ok(draft) => draft,
            Err(why) => return Decision::Unavailable(why),
        };
        let question = Question::Rule { request, text: text.clone(), file: self.sources.user.clone() };
        match self.confirm(question, gone).await {
            Decision::Approved => self
                .sources
                .append_rules(&text)
                .map_or_else(|why| Decision::Unavailable(why.to_string()), |()| Decision::Approved),
            refusal => refusal,
        }
    }

    /// Puts to the human, in its turn, a change that would make Sayso ask less.
    pub(crate) async fn confirm(&self, question: Question, gone: impl Future) -> Decision {
        self.put(question, CONFIRM_WAIT, gone).await
    }
}

/// A grant for a host meets that host's limits too.
fn limits_for(terms: &Terms, own: &GrantLimits, of_hosts: &HashMap<String, GrantLimits>) -> GrantLimits {
    own.clone().and(terms.host.as_ref().and_then(|host| of_hosts.get(host)).cloned().unwrap_or_default())
}

fn barred_class(limits: &GrantLimits, terms: &Terms) -> Option<Class> {
    terms.scopes.iter().flat_map(|scope| &scope.classes).copied().find(|class| limits.never.contains(class))
}
