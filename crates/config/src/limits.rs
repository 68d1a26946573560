//! What the `[grants]` tables allow.

use std::time::Duration;

use sayso_model::Class;

/// The strictest of what each file says about grants.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GrantLimits {
    /// How long a grant can last, if a file says.
    pub longest: Option<Duration>,
    /// The classes that no grant covers.
    pub never: Vec<Class>,
}

impl GrantLimits {
    /// As much of a duration as is allowed.
    pub fn shorten(&self, duration: Duration) -> Duration {
        self.longest.map_or(duration, |longest| longest.min(duration))
    }
}
