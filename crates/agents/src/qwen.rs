//! Qwen Code.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const QWEN: Agent = Agent {
    id: "qwen",
    name: "Qwen Code",
    project_variable: Some("QWEN_PROJECT_DIR"),
    approval: None,
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 60_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 60_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 60_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 60_000),
    ],
    tools: &[("run_shell_command", Tool::Shell(Dialect::Bash))],
    mcp_prefix: "mcp__",
};
