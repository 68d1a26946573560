//! Claude Code.

use sayso_model::Dialect;

use crate::agent::{Agent, EventKind, Hooked, Keys};
use crate::tool::Tool;

pub(crate) const CLAUDE: Agent = Agent {
    id: "claude",
    name: "Claude Code",
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    approval: Some(
        r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"Approved in Sayso's dialog."}}"#,
    ),
    answers_prompts: true,
    keys: Keys { event: "hook_event_name", cwd: "cwd", prompt: "prompt" },
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 600_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 30_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 600_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 1_500),
        Hooked::new("ConfigChange", EventKind::ConfigChange, 600_000),
    ],
    tools: &[
        ("Bash", Tool::Shell(Dialect::Bash)),
        ("Monitor", Tool::MaybeShell(Dialect::Bash)),
        ("PowerShell", Tool::Shell(Dialect::PowerShell)),
        ("Write", Tool::Write { path: "file_path", content: "content" }),
        ("Edit", Tool::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("MultiEdit", Tool::Edits { path: "file_path", list: "edits", old: "old_string", new: "new_string" }),
        ("NotebookEdit", Tool::EditCell { path: "notebook_path", new: "new_source" }),
    ],
    mcp_prefix: "mcp__",
};
