//! Gemini CLI.

use sayso_model::Dialect;
use serde_json::Value;

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take, take_value, time};
use crate::install::{Extras, Folder, Form, Move, Off, Place, Settings, Shape, Switch, Trust, Unit, system_file};
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

pub(crate) static GEMINI: Agent = Agent {
    id: "gemini",
    name: "Gemini CLI",
    project_variable: Some("GEMINI_PROJECT_DIR"),
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("BeforeTool", EventKind::ToolCall, 60_000),
        Hooked::new("BeforeAgent", EventKind::Prompt, 60_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 60_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 60_000),
    ],
    event_key: "hook_event_name",
    telltales: &[],
    open,
    close: ShellCall::usual,
    tools: &[
        ("run_shell_command", Tool::ShellIn("dir_path")),
        ("write_file", Tool::Write { path: "file_path", content: "content" }),
        ("replace", Tool::Edit { path: "file_path", old: "old_string", new: "new_string" }),
    ],
    shell: ShellChoice::Bash,
    windows_shell: WindowsShell::Only(Dialect::PowerShell),
    mcp_name: |name| name.strip_prefix("mcp_")?.split_once('_'),
    replies: Replies::USUAL,
    start: &START,
    settings: &SETTINGS,
};

const START: Start = Start {
    programs: "gemini @google/gemini-cli",
    other_commands: "mcp extensions skills hooks models",
    own_variables: "GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH \
                    GEMINI_CLI_TRUSTED_FOLDERS_PATH GEMINI_RESTRICTED_MODE",
    switching_off: &["/hooks disable-all", "/hooks disableall"],
    ..Start::PLAIN
};

const SYSTEM: Place = system_file!("gemini-cli", "GeminiCli", "settings.json");
const DEFAULTS: Place = system_file!("gemini-cli", "GeminiCli", "system-defaults.json");
const FILES: &[Place] = &[Place::Beside("settings.json"), Place::Project(".gemini/settings.json"), SYSTEM, DEFAULTS];

const SETTINGS: Settings = Settings {
    trust: Some(Trust::Folders),
    switches: &[
        Switch::new(FILES, "hooksConfig.enabled", Off::False),
        Switch::new(FILES, "hooksConfig.disabled", Off::ListsSayso),
    ],
    switch_variables: &["GEMINI_RESTRICTED_MODE"],
    variable_files: &[
        Place::Beside(".env"),
        Place::In(Folder::new("", &[("GEMINI_CLI_HOME", "")]), ".env"),
        Place::Project(".gemini/.env"),
        Place::Project(".env"),
    ],
    moves: &[
        (SYSTEM, Move::To("GEMINI_CLI_SYSTEM_SETTINGS_PATH")),
        (DEFAULTS, Move::To("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")),
        (DEFAULTS, Move::NextTo("GEMINI_CLI_SYSTEM_SETTINGS_PATH")),
        (Place::Beside(Trust::Folders.file()), Move::To("GEMINI_CLI_TRUSTED_FOLDERS_PATH")),
    ],
    ..Settings::new(
        Folder::new(".gemini", &[("GEMINI_CLI_HOME", ".gemini")]),
        "settings.json",
        Form::Json(Shape {
            unit: Unit::Milliseconds,
            accepts: Extras { mark: false, comments: true },
            ..Shape::GROUPED
        }),
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    let mcp = &mut take_value(payload, "mcp_context");
    Envelope {
        time: time(payload),
        mcp: take(mcp, &["server_name"]).zip(take(mcp, &["tool_name"])),
        prompt: take(payload, &["prompt"]).map(|prompt| typed(&prompt).to_owned()),
        ..Envelope::usual(payload)
    }
}

/// A headless run puts what the session-start hooks said before the prompt, and an `@file` puts that file after it.
fn typed(prompt: &str) -> &str {
    let after_context = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>\n\n"));
    let prompt = after_context.map_or(prompt, |(_, prompt)| prompt);
    prompt.split_once("\n--- Content from referenced files ---").map_or(prompt, |(prompt, _)| prompt)
}
