//! Goose.

use std::time::Duration;

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

const LIMIT: Duration = Duration::from_secs(30);

const SHELL: Tool = Tool::Shell(Dialect::Bash);
const WRITE: Tool = Tool::Write { path: "path", content: "content" };
const EDIT: Tool = Tool::Edit { path: "path", old: "before", new: "after" };

pub(crate) const GOOSE: Agent = Agent {
    id: "goose",
    name: "Goose",
    project_variable: None,
    approval: None,
    answers_prompts: false,
    keys: Keys { event: "event", cwd: "working_dir", prompt: "message" },
    events: &[
        Hooked { name: "PreToolUse", kind: EventKind::ToolCall, default_limit: LIMIT },
        Hooked { name: "UserPromptSubmit", kind: EventKind::Prompt, default_limit: LIMIT },
        Hooked { name: "SessionEnd", kind: EventKind::SessionEnd, default_limit: LIMIT },
    ],
    // Under their extension's prefix, these tools would otherwise be read as some MCP server's.
    tools: &[
        ("shell", SHELL),
        ("write", WRITE),
        ("edit", EDIT),
        ("developer__shell", SHELL),
        ("developer__write", WRITE),
        ("developer__edit", EDIT),
    ],
    mcp_prefix: "",
};
