//! Holds grants to the limits that the rule files set.

use std::collections::HashMap;

use sayso_config::{Config, GrantLimits};
use sayso_consent::{End, Terms};
use sayso_model::Class;

use crate::desk::Desk;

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
}

/// A grant for a host meets that host's limits too.
fn limits_for(terms: &Terms, own: &GrantLimits, of_hosts: &HashMap<String, GrantLimits>) -> GrantLimits {
    own.clone().and(terms.host.as_ref().and_then(|host| of_hosts.get(host)).cloned().unwrap_or_default())
}

fn barred_class(limits: &GrantLimits, terms: &Terms) -> Option<Class> {
    terms.scopes.iter().flat_map(|scope| &scope.classes).copied().find(|class| limits.never.contains(class))
}
