//! What a call would do, and what becomes of it.

use serde::{Deserialize, Serialize};

use crate::{Class, Extent};

/// What a hook calls its own machine. A target there is this alone, or ends in it, as in `~/shop on this computer`.
pub const THIS_COMPUTER: &str = "this computer";

/// One irreversible thing that a call would do. Every text may hold the agent's own words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Action {
    /// The kind of harm.
    pub class: Class,
    /// Whether a human may approve it.
    pub effect: Effect,
    /// The id of the rule that found it.
    pub rule: String,
    /// Completes "Claude Code wants to …", as in `delete 14 files`.
    pub summary: String,
    /// Where: a folder, remote, cluster, account or host.
    pub target: String,
    /// What: files, a branch, a table, a range or recipients.
    pub object: String,
    /// What would be gone, where that can be measured.
    pub loss: Option<Loss>,
    /// The commands that lead to it, outermost first, as in `npm run reset` then `rm -rf notes`.
    pub steps: Vec<String>,
    /// A message's first lines, or a discard's diffstat. Shown, never stored.
    pub preview: Option<String>,
    /// Why it cannot be taken back.
    pub reason: String,
    /// What to do instead.
    pub safer: String,
    /// What a grant is checked against. Never stored.
    #[serde(default, skip_serializing_if = "Extent::is_unknown")]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub extent: Extent,
}

/// What a rule does about the action it finds.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Effect {
    /// It runs, and goes into the history.
    Record,
    /// The human decides.
    Ask,
    /// Refused without asking.
    Deny,
}

/// What an action would destroy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Loss {
    /// Files with no other copy.
    pub files: u64,
    /// Their size.
    pub bytes: u64,
    /// Commits with no other copy.
    pub commits: u64,
    /// The same in sentences, as in `38 MB. None of it is in git.`
    pub text: String,
}

/// What becomes of a whole call. Ordered by severity.
#[must_use]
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
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Verdict {
    /// It runs, in silence.
    Pass,
    /// It runs, and goes into the history.
    Record,
    /// It waits for the human.
    Ask,
    /// It is refused.
    Deny,
}

impl Verdict {
    /// The effect that leads to it.
    pub fn effect(self) -> Option<Effect> {
        match self {
            Self::Pass => None,
            Self::Record => Some(Effect::Record),
            Self::Ask => Some(Effect::Ask),
            Self::Deny => Some(Effect::Deny),
        }
    }

    /// The strictest effect among a call's actions.
    pub fn of(actions: &[Action]) -> Self {
        match actions.iter().map(|action| action.effect).max() {
            None => Self::Pass,
            Some(Effect::Record) => Self::Record,
            Some(Effect::Ask) => Self::Ask,
            Some(Effect::Deny) => Self::Deny,
        }
    }
}
