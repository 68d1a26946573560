//! Gemini CLI.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const GEMINI: Agent = Agent {
    id: "gemini",
    name: "Gemini CLI",
    project_variable: Some("GEMINI_PROJECT_DIR"),
    approval: None,
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("BeforeTool", EventKind::ToolCall, 60_000),
        Hooked::new("BeforeAgent", EventKind::Prompt, 60_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 60_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 60_000),
    ],
    tools: &[("run_shell_command", Tool::Shell(Dialect::Bash))],
    mcp_prefix: "mcp__",
};
