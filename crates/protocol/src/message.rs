//! What each end can say.

use sayso_consent::directive::Misread;
use sayso_consent::{Grant, Terms};
use sayso_model::{Outcome, Request};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Host;

/// What a client wants of the app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Message {
    /// Put a call to the human. Closing either half of the connection withdraws it.
    Ask(Box<Ask>),
    /// Ask the human for grants. It is withdrawn in the same way.
    Propose {
        /// The grants, which share one holder.
        terms: Vec<Terms>,
        /// How long the human has, in milliseconds from now.
        wait_ms: u32,
        /// Whether they come from the window's form. It changes only what the dialog and the history say.
        #[serde(default)]
        from_window: bool,
    },
    /// Ask the human whether to add rules that pass this recorded call. Approving saves them.
    ProposeRule(Uuid),
    /// Ask the human whether to disconnect the agent with this name. The client does that, if they approve.
    ProposeDisconnect(String),
    /// Show the human a missed call again, so that they can allow its retry.
    OfferRetry(Uuid),
    /// Show the human the corrected form of a directive.
    Correct(Misread),
    /// List the live grants.
    ListGrants,
    /// End some grants.
    Revoke(Chosen),
    /// End what belongs to a session.
    SessionEnded {
        /// The agent's id.
        agent: String,
        /// The agent's id for the session.
        session: String,
    },
    /// Add to the history a host's call that no human has answered.
    Record(Box<Record>),
    /// Take up the history that a hook has begun in the place of a damaged one, and tell the user.
    HistoryReplaced,
    /// Listen for a host if it has a folder, and stop if it has none.
    Listen(Host),
    /// Say how the app is, for `sayso doctor`.
    About,
    /// Show the window.
    OpenWindow,
}

/// Some of the live grants.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Chosen {
    /// Every one.
    All,
    /// Those whose id starts so.
    Id(String),
    /// Those for the host that reads so.
    OfHost(String),
    /// Those that a session on the client's machine could use: its own, and those for any session.
    OpenTo {
        /// The agent's id.
        agent: String,
        /// The agent's id for the session.
        session: String,
    },
}

impl Chosen {
    /// Whether a grant is among them, for a client on `host`.
    pub fn has(&self, grant: &Grant, host: Option<&str>) -> bool {
        match self {
            Self::All => true,
            Self::Id(start) => grant.id.to_string().starts_with(start),
            Self::OfHost(named) => grant.terms.are_for(Some(named)),
            Self::OpenTo { agent, session } => grant.terms.are_for(host) && grant.terms.are_open_to(agent, session),
        }
    }
}

/// A call that waits for the human.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    /// Names the call in the history, so that it has one row whichever end records it.
    pub id: Uuid,
    /// The call.
    pub request: Request,
    /// How long the human has, in milliseconds from now.
    pub wait_ms: u32,
    /// Whether the human has denied this session a call since their last prompt. If not, no denial stands.
    #[serde(default)]
    pub denied_since_prompt: bool,
    /// Which of the agent's hooks has the call. Another of them that brings the same `id` shares the answer.
    #[serde(default)]
    pub route: Option<String>,
}

/// A call that has ended on a host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// As in [`Ask::id`].
    pub id: Uuid,
    /// The call.
    pub request: Request,
    /// How it ended. One that says that a human answered is rejected.
    pub outcome: Outcome,
    /// What the outcome alone does not say.
    pub detail: Option<String>,
    /// How long ago it arrived, in milliseconds. The host's clock may be wrong, so the app dates it.
    pub waited_ms: u32,
}

/// What the app answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    /// How a [`Message::Ask`] ended.
    Decided(Decision),
    /// How a [`Message::Propose`] ended.
    Proposed(Granting),
    /// The grants that were listed or revoked.
    Grants(Vec<Grant>),
    /// How the app is.
    About(About),
    /// The message was taken.
    Done,
    /// The message could not be read, and why.
    Rejected(String),
}

/// What the app says of itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    /// Its release.
    pub version: String,
    /// Whether its desktop shows tray icons.
    pub has_tray: bool,
}

/// How asking for grants ended.
#[must_use]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Granting {
    /// The human pressed Approve, and these are live and on disk.
    Granted(Vec<Grant>),
    /// Nothing was granted, and why.
    Refused(Decision),
}

/// How a call that was put to the human ended.
#[must_use]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// The human pressed Approve, and that is on disk.
    Approved,
    /// These grants cover it, and that is on disk.
    Consented(Vec<Uuid>),
    /// The human pressed Deny.
    Denied,
    /// The human denied the same call a moment ago, and was not asked again.
    DeniedBefore,
    /// The human pressed Escape or closed the dialog.
    Dismissed,
    /// Nobody answered in time.
    TimedOut,
    /// The client stopped waiting.
    Cancelled,
    /// Nobody could be asked, and why.
    Unavailable(String),
    /// The app stopped first.
    Interrupted,
}

impl Decision {
    /// The history's word for it.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Approved => Outcome::Approved,
            Self::Consented(_) => Outcome::Consented,
            Self::Denied | Self::DeniedBefore | Self::Dismissed => Outcome::Denied,
            Self::TimedOut => Outcome::TimedOut,
            Self::Cancelled => Outcome::Cancelled,
            Self::Unavailable(_) => Outcome::Unavailable,
            Self::Interrupted => Outcome::Interrupted,
        }
    }

    /// Completes "nothing was granted, because …", for a dialog that was not approved.
    pub fn why_not(&self) -> &str {
        match self {
            Self::Denied | Self::Dismissed => "the dialog was denied",
            Self::TimedOut => "nobody answered the dialog in time",
            Self::Unavailable(why) => why,
            _ => "the Sayso app stopped before anyone answered",
        }
    }

    /// What the outcome alone does not say.
    pub fn detail(&self) -> Option<&str> {
        match self {
            Self::Dismissed => Some("the dialog was closed"),
            Self::DeniedBefore => Some("the same call had just been denied"),
            Self::Unavailable(why) => Some(why),
            _ => None,
        }
    }
}
