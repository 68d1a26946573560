//! Cursor.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const CURSOR: Agent = Agent {
    id: "cursor",
    name: "Cursor",
    project_variable: Some("CURSOR_PROJECT_DIR"),
    approval: None,
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("preToolUse", EventKind::ToolCall, 30_000),
        Hooked::new("beforeSubmitPrompt", EventKind::Prompt, 30_000),
        Hooked::new("sessionStart", EventKind::SessionStart, 30_000),
        Hooked::new("sessionEnd", EventKind::SessionEnd, 30_000),
    ],
    tools: &[("Shell", Tool::Shell(Dialect::Bash))],
    mcp_prefix: "mcp__",
};
