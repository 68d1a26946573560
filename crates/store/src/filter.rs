//! Which calls to show.

use jiff::Timestamp;
use sayso_model::{Class, Outcome};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// A call must meet every part that is given. The default has every call, those that still wait too.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Filter {
    /// It ended in one of these ways.
    pub outcomes: Vec<Outcome>,
    /// One of its actions has one of these classes.
    pub classes: Vec<Class>,
    /// The agent's id.
    pub agent: Option<String>,
    /// Its project, or its directory if it names none, is this folder or inside it.
    pub project: Option<String>,
    /// The agent's session.
    pub session: Option<String>,
    /// The agent's machine. Empty for this computer.
    pub host: Option<String>,
    /// This rule found one of its actions.
    pub rule: Option<String>,
    /// This grant covered it.
    pub grant: Option<Uuid>,
    /// It arrived at this time or later.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub since: Option<Timestamp>,
    /// It arrived before this time.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub until: Option<Timestamp>,
    /// Each of these words is a part of its command, its directory or its branch, or of an action's summary, target,
    /// object, rule or steps. Case and character width do not matter.
    pub search: String,
}

impl Filter {
    /// Its dates, in milliseconds.
    pub(crate) fn times(&self) -> std::ops::Range<i64> {
        self.since.map_or(i64::MIN, Timestamp::as_millisecond)..self.until.map_or(i64::MAX, Timestamp::as_millisecond)
    }
}
