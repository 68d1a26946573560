//! OpenCode.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const OPENCODE: Agent = Agent {
    id: "opencode",
    name: "OpenCode",
    project_variable: None,
    approval: None,
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("tool.execute.before", EventKind::ToolCall, 120_000),
        Hooked::new("chat.message", EventKind::Prompt, 120_000),
        Hooked::new("session.start", EventKind::SessionStart, 120_000),
        Hooked::new("session.end", EventKind::SessionEnd, 120_000),
    ],
    tools: &[("bash", Tool::Shell(Dialect::Bash))],
    mcp_prefix: "mcp__",
};
