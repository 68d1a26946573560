//! What the `[grants]` tables allow.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Class;

/// The strictest of what each file says about grants.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The stricter of the two in each respect.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { longest: self.longest.into_iter().chain(other.longest).min(), never: [self.never, other.never].concat() }
    }
}
