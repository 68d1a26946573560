//! The ways in which a call ends.

use serde::{Deserialize, Serialize};

/// How a Tier-0 call ended.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Outcome {
    /// The human said yes.
    Approved,
    /// A grant covered it.
    Consented,
    /// The human said no.
    Denied,
    /// Nobody answered in time.
    TimedOut,
    /// The agent stopped waiting.
    Cancelled,
    /// Nobody could be asked.
    Unavailable,
    /// A rule forbids it.
    Forbidden,
    /// It ran, and a rule asked only for a record of it.
    Recorded,
    /// The app stopped while it waited.
    Interrupted,
}
