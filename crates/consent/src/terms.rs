//! What is asked for: who may do what, and for how long.

use std::path::Path;
use std::time::Duration;

use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
use sayso_model::{Class, Request, clip, visible, with_tilde};
use sayso_paths::text::is_plain;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::{Need, Scope};

/// How long a grant lasts if nothing says.
pub const DEFAULT_DURATION: Duration = Duration::from_secs(15 * 60);
/// How long a grant can last.
pub const LONGEST_DURATION: Duration = Duration::from_secs(12 * 60 * 60);
/// How many scopes one click can grant. A human reads no more.
pub const MAX_SCOPES: usize = 12;
const MAX_TEXT_BYTES: usize = 4096;
const MAX_NAME_CHARS: usize = 40;

/// The terms of a grant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// The machine whose calls it covers and whose paths it names, if that is not the one with the desktop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The session that it belongs to, or `None` for any.
    pub holder: Option<Holder>,
    /// What it covers.
    pub scopes: Vec<Scope>,
    /// How long it lasts from the click.
    pub duration: Duration,
    /// How many calls it covers, or `None` for any number.
    pub uses: Option<u32>,
}

/// One session of one agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    /// The agent's id.
    pub agent: String,
    /// The agent's name for people.
    pub agent_name: String,
    /// The agent's id for the session.
    pub session: String,
}

/// Why terms cannot be granted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// They name no class, or no scope.
    #[error("it does not say what to allow")]
    Empty,
    /// They name `tamper`.
    #[error("`tamper` always asks")]
    Tamper,
    /// An outward class has no target.
    #[error("`{0}` needs `on` and its target")]
    NoTarget(Class),
    /// Only local classes have a target, which would narrow nothing.
    #[error("files are chosen with `in`, not `on`")]
    IdleTarget,
    /// A path is relative, or has `..`.
    #[error("its path is not absolute")]
    Path,
    /// They are too long for a human to check.
    #[error("its path or its target is too long")]
    TooLong,
    /// They last too long, or no time.
    #[error("a grant lasts from 1 second to 12 hours")]
    Duration,
    /// They have no use.
    #[error("a grant has at least one use")]
    Uses,
    /// Their session has no id.
    #[error("the agent does not name its session")]
    Session,
}

impl Holder {
    /// The session that makes a request.
    pub fn of(request: &Request) -> Self {
        Self { agent: request.agent.clone(), agent_name: request.agent_name.clone(), session: request.session.clone() }
    }

    /// Whether this is that session.
    pub fn is(&self, agent: &str, session: &str) -> bool {
        self.agent == agent && self.session == session
    }
}

impl Terms {
    /// Fails unless a human may grant them.
    pub fn check(&self) -> Result<(), Unfit> {
        self.scopes.iter().try_for_each(check_scope)?;
        match self {
            Self { scopes, .. } if scopes.is_empty() => Err(Unfit::Empty),
            Self { duration, .. } if !(Duration::from_secs(1)..=LONGEST_DURATION).contains(duration) => {
                Err(Unfit::Duration)
            }
            Self { uses: Some(0), .. } => Err(Unfit::Uses),
            Self { holder: Some(holder), .. } if holder.session.is_empty() => Err(Unfit::Session),
            _ => Ok(()),
        }
    }

    /// Whether they are for the calls of `host`, which is `None` for the machine with the desktop.
    pub fn are_for(&self, host: Option<&str>) -> bool {
        self.host.as_deref() == host
    }

    /// Whether that session, on their host, may use them.
    pub fn are_open_to(&self, agent: &str, session: &str) -> bool {
        self.holder.as_ref().is_none_or(|holder| holder.is(agent, session))
    }

    /// Whether they cover one piece of that session's call.
    pub fn cover(&self, agent: &str, session: &str, need: Need) -> bool {
        self.are_open_to(agent, session) && self.scopes.iter().any(|scope| scope.covers(need))
    }

    /// As in `delete in ~/shop/data; send on #reports in ~/shop`, with this machine's `home` written as `~`.
    pub fn summary(&self, home: Option<&Path>) -> String {
        let home = home.filter(|_| self.host.is_none());
        let alike = |a: &Scope, b: &Scope| a.classes == b.classes && a.on == b.on;
        let groups = self.scopes.chunk_by(alike).filter_map(|group| {
            let first = group.first()?;
            let on = first.on.as_ref().map(|on| format!(" on {on}")).unwrap_or_default();
            let paths: Vec<String> = group.iter().map(|scope| with_tilde(&scope.path, home)).collect();
            Some(format!("{}{on} in {}", first.class_names(), paths.join(", ")))
        });
        groups.collect::<Vec<_>>().join("; ")
    }
}

fn check_scope(scope: &Scope) -> Result<(), Unfit> {
    let outward = scope.classes.iter().find(|class| class.is_outward());
    let length = scope.path.as_os_str().len() + scope.on.as_ref().map_or(0, |on| on.to_string().len());
    let is_too_long = length > MAX_TEXT_BYTES || scope.classes.len() > Class::iter().len();
    match (outward, &scope.on) {
        _ if scope.classes.is_empty() => Err(Unfit::Empty),
        _ if is_too_long => Err(Unfit::TooLong),
        _ if scope.classes.contains(&Class::Tamper) => Err(Unfit::Tamper),
        _ if !is_plain(&scope.path) => Err(Unfit::Path),
        (Some(class), None) => Err(Unfit::NoTarget(*class)),
        (_, Some(_)) if scope.classes.iter().all(|class| class.is_local()) => Err(Unfit::IdleTarget),
        _ => Ok(()),
    }
}

/// As in `Claude Code on devbox`, safe to show. However long the agent's name, it leaves room for the host.
pub fn who(agent_name: &str, host: Option<&str>) -> String {
    let name = clip(&visible(&clip(agent_name, MAX_NAME_CHARS)), MAX_NAME_CHARS);
    host.map_or_else(|| name.clone(), |host| format!("{name} on {}", visible(host)))
}

/// As in `1 hour 30 minutes`.
pub fn spelled(duration: Duration) -> String {
    let printer = SpanPrinter::new().designator(Designator::Verbose).spacing(Spacing::BetweenUnitsAndDesignators);
    printer.unsigned_duration_to_string(&Duration::from_secs(duration.as_secs()))
}
