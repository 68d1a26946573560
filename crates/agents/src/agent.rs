//! The description of an agent.

use std::time::Duration;

use serde_json::json;

use crate::AGENTS;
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
    /// What to print after a human's approval, so that the agent does not ask them again.
    pub approval: Option<&'static str>,
    /// Whether the human and the model both see a hook's answer to a prompt.
    pub answers_prompts: bool,
    pub(crate) keys: Keys,
    pub(crate) events: &'static [Hooked],
    pub(crate) tools: &'static [(&'static str, Tool)],
    /// What comes before `<server>__<tool>` in the name of an MCP tool.
    pub(crate) mcp_prefix: &'static str,
}

/// The payload's keys, where agents differ.
#[derive(Debug)]
pub(crate) struct Keys {
    pub(crate) event: &'static str,
    pub(crate) cwd: &'static str,
    pub(crate) prompt: &'static str,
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

    /// What to print so that the human and the model both hear `news` of a prompt, if the agent has a way.
    pub fn prompt_reply(&self, news: &str) -> Option<String> {
        let event = self.events.iter().find(|event| event.kind == EventKind::Prompt && self.answers_prompts)?;
        let context = json!({ "hookEventName": event.name, "additionalContext": news });
        Some(json!({ "systemMessage": news, "hookSpecificOutput": context }).to_string())
    }

    /// What to print so that the model hears `text` as its session starts.
    pub fn start_reply(&self, text: &str) -> Option<String> {
        let event = self.events.iter().find(|event| event.kind == EventKind::SessionStart)?;
        Some(json!({ "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": text } }).to_string())
    }

    pub(crate) fn event_kind(&self, name: &str) -> EventKind {
        self.events.iter().find(|event| event.name == name).map_or(EventKind::Other, |event| event.kind)
    }
}
