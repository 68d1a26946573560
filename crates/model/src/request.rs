//! What the hook asks of the app.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Action, Effect};

/// A Tier-0 call, as it is put to the human.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The agent's id, as in `claude`.
    pub agent: String,
    /// The agent's name, as in `Claude Code`.
    pub agent_name: String,
    /// The agent's session.
    pub session: String,
    /// The machine that the agent runs on, if it is not the one with the desktop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The agent's own name for the tool.
    pub tool: String,
    /// The call's directory, absolute.
    pub cwd: String,
    /// The folder that the agent was started in, where the agent says so.
    pub project: Option<String>,
    /// The branch that is checked out there.
    pub branch: Option<String>,
    /// The whole command line, or one line that stands for a call of another tool.
    pub command: String,
    /// What it would do, the worst first. Never empty.
    pub actions: Vec<Action>,
    /// Pieces of `command` and of the actions' steps that the call writes to a file or sends. Never stored.
    pub private_texts: Vec<String>,
    /// Whether `sayso demo` raised it, so that nothing runs whatever the answer.
    pub demo: bool,
}

impl Request {
    /// The actions that hold the call. Those after them are only recorded.
    pub fn held_actions(&self) -> &[Action] {
        let held = self.actions.iter().rposition(|action| action.effect != Effect::Record).map_or(0, |last| last + 1);
        self.actions.get(..held).unwrap_or_default()
    }

    /// How long after one hook had a call a second hook that is given the same call still shares its answer.
    pub const TWINS_WITHIN: Duration = Duration::from_secs(5 * 60);
}
