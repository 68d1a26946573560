//! Goose. None of its hooks can tell the model anything, so its `SessionStart` is of no use.

use sayso_model::Dialect;
use serde_json::{Value, json};

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take};
use crate::install::{Folder, Form, Off, Place, Runner, Schema, Settings, Shape, Switch, is_text_if_any, on_windows};
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

const SHELL: Tool = Tool::Shell(Dialect::Bash);
const WRITE: Tool = Tool::Write { path: "path", content: "content" };
const EDIT: Tool = Tool::Edit { path: "path", old: "before", new: "after" };
const DELEGATE: Tool = Tool::Unhooked { what: "a subagent", text: &["instructions", "source"] };
const TYPESCRIPT: Tool = Tool::Unhooked { what: "a script", text: &["code"] };

pub(crate) static GOOSE: Agent = Agent {
    id: "goose",
    name: "Goose",
    project_variable: None,
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 30_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 30_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 30_000),
    ],
    event_key: "event",
    telltales: &[],
    open,
    close,
    // Under their extension's prefix, these tools would otherwise be read as some MCP server's.
    tools: &[
        ("shell", SHELL),
        ("write", WRITE),
        ("edit", EDIT),
        ("delegate", DELEGATE),
        ("execute_typescript", TYPESCRIPT),
        ("automation_script", Tool::Script),
        ("computercontroller__automation_script", Tool::Script),
        ("developer__shell", SHELL),
        ("developer__write", WRITE),
        ("developer__edit", EDIT),
        ("summon__delegate", DELEGATE),
        ("code_execution__execute_typescript", TYPESCRIPT),
    ],
    shell: ShellChoice::Named("GOOSE_SHELL"),
    windows_shell: WindowsShell::Named("GOOSE_SHELL", Dialect::Cmd),
    mcp_name: |name| name.split_once("__"),
    replies: Replies::NONE,
    start: &START,
    settings: &SETTINGS,
};

/// The program that migrates databases has the same name, and none of these subcommands.
const START: Start = Start {
    programs: "goose",
    session_commands: "run session s acp serve review",
    own_variables: "GOOSE_PATH_ROOT",
    switching_off: &["plugin disable sayso", "plugin uninstall sayso", "plugin remove sayso"],
    ..Start::PLAIN
};

const MANIFEST: &str = concat!(
    "{\n  \"name\": \"sayso\",\n  \"version\": \"",
    env!("CARGO_PKG_VERSION"),
    "\",\n  \"description\": \"Holds irreversible tool calls until you approve them.\"\n}\n"
);
const CONFIG: Folder = on_windows(
    Folder::new(
        "AppData/Roaming/Block/goose/config",
        &[("GOOSE_PATH_ROOT", "config"), ("APPDATA", "Block/goose/config")],
    ),
    Folder::new(".config/goose", &[("GOOSE_PATH_ROOT", "config"), ("XDG_CONFIG_HOME", "goose")]),
);
const FILES: &[Place] = &[
    Place::In(Folder::new(".config/goose", &[("GOOSE_PATH_ROOT", ".config/goose")]), "settings.json"),
    Place::Project(".config/goose/settings.json"),
    Place::Project(".config/goose/settings.local.json"),
];

const SETTINGS: Settings = Settings {
    manifest: Some(("plugin.json", MANIFEST)),
    sign_of_use: Some(CONFIG),
    switches: &[
        Switch::new(FILES, "disabledPlugins", Off::ListsSayso),
        Switch::new(&[Place::In(CONFIG, "config.yaml")], "plugins", Off::SaysoNotEnabled),
        Switch::new(
            &[
                Place::Project(".agents/plugins/sayso/plugin.json"),
                Place::Project(".agents/plugins/sayso/hooks/hooks.json"),
            ],
            "",
            Off::Shadows,
        ),
    ],
    ..Settings::new(
        Folder::new(".agents/plugins/sayso", &[("GOOSE_PATH_ROOT", ".agents/plugins/sayso")]),
        "hooks/hooks.json",
        Form::Json(Shape {
            fail_closed: Some(("on_failure", "\"block\"")),
            runner: Runner::Sh,
            needs_exec: true,
            schema: Some(Schema {
                events: &[
                    "PreToolUse",
                    "PreToolUseResult",
                    "PostToolUse",
                    "PostToolUseFailure",
                    "SessionStart",
                    "SessionEnd",
                    "UserPromptSubmit",
                    "BeforeReadFile",
                    "AfterFileEdit",
                    "BeforeShellExecution",
                    "AfterShellExecution",
                    "Stop",
                ],
                is_sound,
                keys: None,
            }),
            ..Shape::GROUPED
        }),
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    Envelope {
        cwd: take(payload, &["working_dir"]).unwrap_or_default().into(),
        id: take(payload, &["tool_call_id"]).unwrap_or_default(),
        prompt: take(payload, &["message"]),
        ..Envelope::usual(payload)
    }
}

fn close(ShellCall { event, tool, cwd, input }: ShellCall) -> Value {
    json!({ "event": event, "working_dir": cwd, "tool_name": tool, "tool_input": input })
}

/// Goose skips a hook of another type or with no command, and is strict about the rest.
fn is_sound(event: &str, hook: &Value) -> bool {
    let is_skipped = hook["type"].as_str().is_some_and(|name| name != "command") || hook["command"].is_null();
    let on_failure = hook.get("on_failure").filter(|_| event == "PreToolUse");
    let is_complete = hook["command"].is_string()
        && (hook["timeout"].is_null() || hook["timeout"].is_u64())
        && on_failure.is_none_or(|choice| choice == "allow" || choice == "block");
    hook.is_object() && is_text_if_any(&hook["type"]) && (is_skipped || is_complete)
}
