//! OpenAI's Codex CLI.

use sayso_model::Dialect;
use serde_json::Value;

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take};
use crate::install::{Folder, Form, Off, Place, Schema, Settings, Shape, Switch, Trust, is_typed_hook};
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::{Tool, usual_mcp_name};

pub(crate) static CODEX: Agent = Agent {
    id: "codex",
    name: "Codex",
    project_variable: None,
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 600_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 600_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 600_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 1_000),
    ],
    event_key: "hook_event_name",
    telltales: &[],
    open,
    close: ShellCall::usual,
    // `write_stdin` fires no hook, and the payload does not show whether a command was given a terminal.
    tools: &[("Bash", Tool::Terminal(Dialect::Bash)), ("apply_patch", Tool::Patch("command"))],
    shell: ShellChoice::UsuallyUsers,
    windows_shell: WindowsShell::Only(Dialect::PowerShell),
    mcp_name: usual_mcp_name,
    replies: Replies::USUAL,
    start: &START,
    settings: &SETTINGS,
};

/// Trust in a hook is kept in `config.toml`, so Codex skips the hook when it skips that file.
const START: Start = Start {
    programs: "codex @openai/codex",
    other_commands: "help mcp update login logout completion features apply",
    bare_flags: "--ignore-user-config",
    valued_flags: &[
        ("--disable", |feature| feature.ends_with("hooks")),
        ("-c --config", |setting| {
            setting.starts_with("hooks")
                || setting.starts_with("features") && setting.contains("hooks") && setting.contains("false")
        }),
    ],
    own_variables: "CODEX_HOME",
    switching_off: &["features disable hooks"],
    ..Start::PLAIN
};

const REQUIRED: Place = Place::system([
    "/etc/codex/requirements.toml",
    "/etc/codex/requirements.toml",
    r"C:\ProgramData\OpenAI\Codex\requirements.toml",
]);
const FILES: &[Place] = &[
    Place::Beside("config.toml"),
    Place::Project(".codex/config.toml"),
    Place::system(["/etc/codex/config.toml", "/etc/codex/config.toml", r"C:\ProgramData\OpenAI\Codex\config.toml"]),
    REQUIRED,
];

const SETTINGS: Settings = Settings {
    trust: Some(Trust::Hooks),
    switches: &[
        Switch::new(FILES, "features.hooks", Off::False),
        Switch::new(FILES, "features.codex_hooks", Off::False),
        Switch::new(&[REQUIRED], "allow_managed_hooks_only", Off::True),
    ],
    ..Settings::new(
        Folder::new(".codex", &[("CODEX_HOME", "")]),
        "hooks.json",
        Form::Json(Shape {
            fail_closed: Some(("onFailure", "\"block\"")),
            schema: Some(Schema {
                events: &[
                    "PreToolUse",
                    "PermissionRequest",
                    "PostToolUse",
                    "UserPromptSubmit",
                    "SessionStart",
                    "SessionEnd",
                    "Stop",
                ],
                is_sound: |_, hook| is_typed_hook(hook, &["command", "prompt", "agent", "mcp_tool"]),
                keys: Some(&["hooks", "description"]),
            }),
            ..Shape::GROUPED
        }),
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    let mut envelope = Envelope::usual(payload);
    // A patch in a shell command is hooked as that command, and then again as a child of it.
    envelope.is_judged = envelope.tool.as_deref() == Some("apply_patch")
        && payload.get("workspace_cwd").is_some()
        && take(payload, &["parent_tool_use_id"]).is_some();
    if envelope.id.is_empty() {
        envelope.id = take(payload, &["turn_id"]).unwrap_or_default();
    }
    envelope
}
