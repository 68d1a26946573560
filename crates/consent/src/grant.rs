//! A grant that a human has made.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use sayso_model::mask_secrets;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{On, Terms, who};

/// A description of a grant. Holding one allows nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// Its name in the history.
    pub id: Uuid,
    /// Where it was asked for.
    pub source: Source,
    /// What was approved. A retry has no scopes.
    pub terms: Terms,
    /// For a retry, the one command that it covers, with secrets masked.
    pub command: Option<String>,
    /// When the human clicked.
    pub time: Timestamp,
    /// When it ends at the latest.
    pub until: Timestamp,
    /// The time that it had left when this was written, by whichever clock says less.
    pub left: Duration,
    /// How many calls it has covered.
    pub used: u32,
}

/// Where a grant was asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    /// A directive at the start of a prompt.
    Prompt,
    /// `sayso allow`.
    Terminal,
    /// The form in Sayso's window.
    Window,
    /// The dialog's middle button.
    Dialog,
    /// A missed request, allowed once.
    Retry,
}

/// How a grant ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum End {
    /// Its time ran out.
    Expired,
    /// Someone revoked it.
    Revoked,
    /// It covered its last call.
    UsedUp,
    /// Its session ended.
    SessionEnded,
    /// The app quit or was killed.
    AppStopped,
}

impl Grant {
    /// The grant as it may be stored or exported, with any secret in a target masked.
    #[must_use]
    pub fn masked(&self) -> Self {
        let mut grant = self.clone();
        for on in grant.terms.scopes.iter_mut().flat_map(|scope| &mut scope.on) {
            match on {
                On::Pattern(pattern) => *pattern = mask_secrets(pattern),
                On::Exact { target, name } => {
                    // A name is a piece of its target, and may be the secret without the words that give it away.
                    let masked = mask_secrets(target);
                    *name = if masked == *target { mask_secrets(name) } else { masked.clone() };
                    *target = masked;
                }
            }
        }
        grant
    }

    /// The start of its id, which `sayso revoke` takes.
    pub fn short_id(&self) -> String {
        self.id.to_string().chars().take(8).collect()
    }

    /// What it covers, with secrets masked and `home` written as `~`.
    pub fn summary(&self, home: Option<&Path>) -> String {
        self.command
            .as_ref()
            .map_or_else(|| self.masked().terms.summary(home), |command| format!("one retry of {command}"))
    }

    /// As in `Claude Code`, `any session` or `Claude Code on devbox`.
    pub fn holder_name(&self) -> String {
        let name = self.terms.holder.as_ref().map_or("any session", |holder| &holder.agent_name);
        who(name, self.terms.host.as_deref())
    }

    /// As in `14 min left` or `2 h 5 min and 3 uses left`. Minutes are rounded up.
    pub fn remainder(&self) -> String {
        let time = match self.left.as_millis().div_ceil(60_000) {
            minutes @ ..60 => format!("{minutes} min"),
            minutes if minutes % 60 == 0 => format!("{} h", minutes / 60),
            minutes => format!("{} h {} min", minutes / 60, minutes % 60),
        };
        match self.terms.uses.map(|uses| uses.saturating_sub(self.used)) {
            None => format!("{time} left"),
            Some(1) => format!("{time} and 1 use left"),
            Some(uses) => format!("{time} and {uses} uses left"),
        }
    }
}
