//! The description of an agent.

use std::time::Duration;

use serde_json::Value;

use crate::AGENTS;
use crate::cursor::NOT_INSTALLED;
use crate::envelope::Envelope;
use crate::install::Settings;
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

/// A coding agent, and its contract with hooks.
#[derive(Debug)]
pub struct Agent {
    /// Its name on Sayso's command line, as in `claude`.
    pub id: &'static str,
    /// Its name for people, as in `Claude Code`.
    pub name: &'static str,
    /// The variable that holds the folder it was started in.
    pub project_variable: Option<&'static str>,
    /// Whether it takes the next prompt while the hook of a call that the human has cancelled still runs.
    pub abandons_hooks: bool,
    /// How long it waits for a hook at most, whatever that hook's timeout.
    pub ceiling: Option<Duration>,
    /// How it is started.
    pub start: &'static Start,
    pub(crate) settings: &'static Settings,
    pub(crate) events: &'static [Hooked],
    /// The payload's key that holds the event's name.
    pub(crate) event_key: &'static str,
    /// For a payload without that key: keys that only one event has, each with that event's name.
    pub(crate) telltales: &'static [(&'static str, &'static str)],
    /// Takes apart the payload of the event that it is given the name of.
    pub(crate) open: fn(&str, &mut Value) -> Envelope,
    /// Puts a payload together, as the agent would.
    pub(crate) close: fn(ShellCall) -> Value,
    pub(crate) shell: ShellChoice,
    pub(crate) windows_shell: WindowsShell,
    /// Its shell comes first.
    pub(crate) tools: &'static [(&'static str, Tool)],
    /// Splits the name of any other tool into an MCP server and that server's tool.
    pub(crate) mcp_name: fn(&str) -> Option<(&str, &str)>,
    pub(crate) replies: Replies,
}

/// What an event is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// A tool is about to run.
    ToolCall,
    /// A session begins, or is resumed.
    SessionStart,
    /// One of the agent's settings files has changed.
    ConfigChange,
    /// A prompt was submitted.
    Prompt,
    /// The session is over.
    SessionEnd,
    /// Anything else.
    Other,
}

/// An event that Sayso is installed for.
#[derive(Debug)]
pub(crate) struct Hooked {
    pub(crate) name: &'static str,
    pub(crate) kind: EventKind,
    /// How long the agent waits for a hook that sets no timeout.
    pub(crate) default_limit: Duration,
}

impl Hooked {
    pub(crate) const fn new(name: &'static str, kind: EventKind, default_limit_ms: u64) -> Self {
        Self { name, kind, default_limit: Duration::from_millis(default_limit_ms) }
    }
}

/// A name that is no agent's.
#[derive(Debug, thiserror::Error)]
#[error("Sayso knows these agents: {}", AGENTS.iter().map(|agent| agent.id).collect::<Vec<_>>().join(", "))]
pub struct UnknownAgent;

impl Agent {
    /// The agent with this id.
    pub fn named(id: &str) -> Result<&'static Self, UnknownAgent> {
        AGENTS.iter().copied().find(|agent| agent.id == id).ok_or(UnknownAgent)
    }

    /// How long the agent waits for a hook that sets no timeout: the shortest it has, for an event not listed.
    pub fn default_limit(&self, kind: EventKind) -> Duration {
        let listed = self.events.iter().filter(|event| event.kind == kind || kind == EventKind::Other);
        listed.map(|event| event.default_limit).min().unwrap_or_default()
    }

    /// Whether a running session takes up changed settings, and lets a hook stop that.
    pub fn reloads_settings(&self) -> bool {
        self.events.iter().any(|event| event.kind == EventKind::ConfigChange)
    }

    pub(crate) fn event_name(&self, kind: EventKind) -> Option<&'static str> {
        self.events.iter().find(|event| event.kind == kind).map(|event| event.name)
    }

    /// An agent may be sent another's name for an event, and no name means two things.
    pub(crate) fn event_kind(&self, name: &str) -> EventKind {
        let mut known = self.events.iter().chain(AGENTS.iter().flat_map(|agent| agent.events)).chain(NOT_INSTALLED);
        known.find(|event| event.name == name).map_or(EventKind::Other, |event| event.kind)
    }
}
