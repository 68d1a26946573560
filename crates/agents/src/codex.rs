//! Codex.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const CODEX: Agent = Agent {
    id: "codex",
    name: "Codex",
    project_variable: None,
    approval: None,
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 600_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 600_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 600_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 1_000),
    ],
    tools: &[("Bash", Tool::Shell(Dialect::Bash))],
    mcp_prefix: "mcp__",
};
