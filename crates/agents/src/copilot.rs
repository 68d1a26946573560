//! GitHub Copilot CLI. A hook that is set up under one of Claude Code's names for an event gets Claude Code's keys
//! and names for tools, but still Copilot's arguments.

use sayso_model::Dialect;
use serde_json::{Value, json};

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take, take_arguments, time};
use crate::install::{Folder, Form, Off, Place, Runner, Settings, Shape, Switch, on_windows};
use crate::probe::ShellCall;
use crate::reply::{Context, Refusal, Replies};
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

const CONTEXT: Option<Context> = Some(Context::Under("additionalContext"));

pub(crate) static COPILOT: Agent = Agent {
    id: "copilot",
    name: "Copilot CLI",
    project_variable: Some("COPILOT_PROJECT_DIR"),
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("preToolUse", EventKind::ToolCall, 30_000),
        Hooked::new("userPromptSubmitted", EventKind::Prompt, 30_000),
        Hooked::new("sessionStart", EventKind::SessionStart, 30_000),
        Hooked::new("sessionEnd", EventKind::SessionEnd, 30_000),
    ],
    event_key: "hook_event_name",
    telltales: &[
        ("toolName", "preToolUse"),
        ("toolArgs", "preToolUse"),
        ("prompt", "userPromptSubmitted"),
        ("source", "sessionStart"),
        ("reason", "sessionEnd"),
    ],
    open,
    close,
    tools: &[
        ("bash", Tool::Shell(Dialect::Bash)),
        ("powershell", Tool::Shell(Dialect::PowerShell)),
        ("write_bash", Tool::Keystrokes("input")),
        ("write_powershell", Tool::Keystrokes("input")),
        ("create", Tool::Write { path: "path", content: "file_text" }),
        ("edit", Tool::Edit { path: "path", old: "old_str", new: "new_str" }),
        ("apply_patch", Tool::Patch("input")),
    ],
    shell: ShellChoice::Bash,
    windows_shell: WindowsShell::Only(Dialect::Bash),
    mcp_name,
    // Its `allow` would override the user's own deny rules.
    replies: Replies {
        refusal: Some(Refusal { verdict: "permissionDecision", reasons: &["permissionDecisionReason"] }),
        briefing: CONTEXT,
        news: CONTEXT,
        ..Replies::NONE
    },
    start: &START,
    settings: &SETTINGS,
};

const START: Start = Start {
    programs: "copilot @github/copilot",
    other_commands: "help mcp update version login config plugin skill completion",
    valued_flags: &[("--config-dir", |_| true)],
    own_variables: "COPILOT_HOME",
    switching_off: &["config disableAllHooks true", "config disableAllHooks on"],
    ..Start::PLAIN
};

const OWN: &[Place] = &[Place::Beside("settings.json"), Place::Beside("config.json")];
const FILES: &[Place] = &[
    Place::Beside("hooks/sayso.json"),
    Place::Project(".github/copilot/settings.json"),
    Place::Project(".github/copilot/settings.local.json"),
    Place::Project(".claude/settings.json"),
    Place::Project(".claude/settings.local.json"),
];

const SETTINGS: Settings = Settings {
    switches: &[
        Switch::new(FILES, "disableAllHooks", Off::True),
        // Copilot's help says that this is a switch too, but with it set 1.0.102 runs the hook under `-p`.
        Switch::doubtful(OWN, "disableAllHooks", Off::True),
        Switch::doubtful(OWN, "disabledHooks", Off::ListsHashes),
    ],
    ..Settings::new(
        Folder::new(".copilot", &[("COPILOT_HOME", "")]),
        "hooks/sayso.json",
        Form::Json(Shape {
            grouped: false,
            runner: on_windows(Runner::Direct, Runner::Sh),
            command_key: on_windows("exec", "bash"),
            timeout_key: "timeoutSec",
            ..Shape::GROUPED
        }),
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    let mut envelope = Envelope::usual(payload).unless_marked(&["[Scheduled prompt #", "<system_notification>"]);
    envelope.time = time(payload);
    envelope.is_subagent |= take(payload, &["agentId"]).is_some();
    if let Some(session) = take(payload, &["parentAgentId", "parent_agent_id", "sessionId"]) {
        envelope.session = session;
    }
    if let Some(tool) = take(payload, &["toolName"]) {
        (envelope.tool, envelope.arguments) = (Some(tool), take_arguments(payload, "toolArgs"));
    }
    envelope.tool = envelope.tool.map(|tool| own_name(&tool, &envelope.arguments).to_owned());
    envelope
}

fn close(ShellCall { tool, cwd, input, .. }: ShellCall) -> Value {
    json!({ "cwd": cwd, "toolName": tool, "toolArgs": input })
}

/// One name for a tool, however the payload spells it.
fn own_name<'a>(tool: &'a str, arguments: &Value) -> &'a str {
    match (tool, arguments.get("command").and_then(Value::as_str)) {
        ("Bash", _) if cfg!(windows) => "powershell",
        ("Bash", _) => "bash",
        // Claude Code's own arguments, which its table reads.
        ("Write" | "Edit", _) if arguments.get("file_path").is_some() => tool,
        ("Edit", _) if arguments.is_string() || arguments.get("input").is_some() => "apply_patch",
        ("Read", _) | ("Edit" | "str_replace_editor", Some("view")) => "view",
        ("Write", _) | ("Edit" | "str_replace_editor", Some("create")) => "create",
        ("Edit" | "str_replace_editor" | "str_replace", _) => "edit",
        _ => tool,
    }
}

/// Splits `<server>-<tool>`. Either may have dashes, but a tool that has underscores seldom does.
fn mcp_name(name: &str) -> Option<(&str, &str)> {
    let before_underscore = name.split_once('_').and_then(|(start, _)| start.rfind('-'));
    let (server, tool) = name.split_at_checked(before_underscore.or_else(|| name.find('-'))?)?;
    Some((server, tool.strip_prefix('-')?))
}
