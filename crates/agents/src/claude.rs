//! Claude Code.

use sayso_model::Dialect;
use serde_json::Value;

use crate::agent::{Agent, EventKind, Hooked};
use crate::copilot::COPILOT;
use crate::cursor::CURSOR;
use crate::envelope::Envelope;
use crate::install::{
    Extras, Folder, Form, Off, Place, Runner, Schema, Settings, Shape, Switch, is_typed_hook, on_windows,
};
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::{Tool, usual_mcp_name};

const APPROVAL: &str = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"Approved in Sayso's dialog."}}"#;

pub(crate) static CLAUDE: Agent = Agent {
    id: "claude",
    name: "Claude Code",
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 600_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 30_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 600_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 1_500),
        Hooked::new("ConfigChange", EventKind::ConfigChange, 600_000),
    ],
    event_key: "hook_event_name",
    telltales: &[],
    open,
    close: ShellCall::usual,
    tools: &[
        ("Bash", Tool::Shell(Dialect::Bash)),
        ("Monitor", Tool::MaybeShell(Dialect::Bash)),
        ("PowerShell", Tool::Shell(Dialect::PowerShell)),
        ("Write", Tool::Write { path: "file_path", content: "content" }),
        ("Edit", Tool::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("MultiEdit", Tool::Edits { path: "file_path", list: "edits", old: "old_string", new: "new_string" }),
        ("NotebookEdit", Tool::Insert { path: "notebook_path", new: "new_source" }),
        ("ExitWorktree", Tool::ExitWorktree(".claude/worktrees")),
    ],
    shell: ShellChoice::NamedOrUsers("CLAUDE_CODE_SHELL"),
    windows_shell: WindowsShell::Only(Dialect::Bash),
    mcp_name: usual_mcp_name,
    replies: Replies { approval: Some(APPROVAL), ..Replies::USUAL },
    start: &START,
    settings: &SETTINGS,
};

const START: Start = Start {
    programs: "claude @anthropic-ai/claude-code",
    other_commands: "auth config doctor install logs mcp plugin plugins setup-token update upgrade",
    bare_flags: "--bare --safe-mode --restricted",
    valued_flags: &[("--setting-sources", |sources| !sources.contains("user"))],
    settings_flag: "--settings",
    own_variables: "CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE",
    switching_off: &["config set disableAllHooks true"],
    process_variable: "CLAUDE_PID",
    ..Start::PLAIN
};

const OWN: Place = Place::Beside("settings.json");
const MANAGED: Place = Place::system([
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
    r"C:\Program Files\ClaudeCode\managed-settings.json",
]);
const FILES: &[Place] =
    &[OWN, Place::Project(".claude/settings.json"), Place::Project(".claude/settings.local.json"), MANAGED];

const SETTINGS: Settings = Settings {
    switches: &[
        Switch::new(FILES, "disableAllHooks", Off::True),
        Switch::new(&[OWN, MANAGED], "env.CLAUDE_CODE_SIMPLE", Off::True),
        Switch::new(&[OWN, MANAGED], "env.CLAUDE_CODE_SAFE_MODE", Off::True),
        Switch::new(&[MANAGED], "allowManagedHooksOnly", Off::True),
    ],
    switch_variables: &["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
    ..Settings::new(
        Folder::new(".claude", &[("CLAUDE_CONFIG_DIR", "")]),
        "settings.json",
        Form::Json(Shape {
            // Its shell there is Git Bash or PowerShell, and either takes far longer to start than the hook.
            runner: on_windows(Runner::Direct, Runner::Sh),
            fail_closed: Some(("onFailure", "\"block\"")),
            accepts: Extras { mark: true, comments: false },
            schema: Some(Schema {
                events: &["PreToolUse", "PermissionRequest"],
                is_sound: |_, hook| is_typed_hook(hook, &["command", "prompt", "agent", "http", "mcp_tool"]),
                keys: None,
            }),
            ..Shape::GROUPED
        }),
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    Envelope::usual(payload).unless_marked(&["<task-notification>"])
}

/// The other agent that has run Claude Code's hook. Only the payload can tell: a Claude Code that one of them has
/// started inherits its variables.
pub(crate) fn guest(payload: &Value) -> Option<&'static Agent> {
    let has = |key| payload.get(key).is_some();
    if has("cursor_version") || has("workspace_roots") {
        Some(&CURSOR)
    } else {
        (has("timestamp") && !has("transcript_path") && !has("permission_mode")).then_some(&COPILOT)
    }
}
