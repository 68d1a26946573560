//! Qwen Code.

use std::time::Duration;

use serde_json::Value;

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take};
use crate::install::{Extras, Folder, Form, Move, Off, Place, Settings, Shape, Switch, Unit, on_windows, system_file};
use crate::probe::ShellCall;
use crate::reply::Replies;
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::{Tool, usual_mcp_name};

pub(crate) static QWEN: Agent = Agent {
    id: "qwen",
    name: "Qwen Code",
    project_variable: Some("QWEN_PROJECT_DIR"),
    abandons_hooks: true,
    // The request to its own hook runner times out then, and the call runs.
    ceiling: Some(Duration::from_secs(60)),
    events: &[
        Hooked::new("PreToolUse", EventKind::ToolCall, 60_000),
        Hooked::new("UserPromptSubmit", EventKind::Prompt, 60_000),
        Hooked::new("SessionStart", EventKind::SessionStart, 60_000),
        Hooked::new("SessionEnd", EventKind::SessionEnd, 60_000),
    ],
    event_key: "hook_event_name",
    telltales: &[],
    open,
    close: ShellCall::usual,
    tools: &[
        ("run_shell_command", Tool::ShellIn("directory")),
        ("monitor", Tool::ShellIn("directory")),
        ("write_file", Tool::Write { path: "file_path", content: "content" }),
        ("edit", Tool::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("notebook_edit", Tool::Insert { path: "notebook_path", new: "new_source" }),
        ("exit_worktree", Tool::ExitWorktree(".qwen/worktrees")),
    ],
    shell: ShellChoice::Bash,
    windows_shell: WindowsShell::Terminals,
    mcp_name: usual_mcp_name,
    replies: Replies { shows_news: false, ..Replies::USUAL },
    start: &START,
    settings: &SETTINGS,
};

const START: Start = Start {
    programs: "qwen @qwen-code/qwen-code",
    other_commands: "mcp auth extensions hooks",
    bare_flags: "--bare --safe-mode",
    own_variables: "QWEN_HOME QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE QWEN_CODE_SYSTEM_SETTINGS_PATH \
                    QWEN_CODE_SYSTEM_DEFAULTS_PATH",
    ..Start::PLAIN
};

const OWN: Place = Place::Beside("settings.json");
const SYSTEM: Place = system_file!("qwen-code", "QwenCode", "settings.json");
const DEFAULTS: Place = system_file!("qwen-code", "QwenCode", "system-defaults.json");

const SETTINGS: Settings = Settings {
    switches: &[
        Switch::new(&[OWN, Place::Project(".qwen/settings.json"), SYSTEM, DEFAULTS], "disableAllHooks", Off::True),
        Switch::new(&[OWN, SYSTEM, DEFAULTS], "tools.executionSandbox", Off::Present),
    ],
    switch_variables: &["QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"],
    variable_files: &[
        Place::Beside(".env"),
        Place::In(Folder::new(".qwen", &[]), ".env"),
        Place::In(Folder::new("", &[]), ".env"),
        Place::Project(".qwen/.env"),
        Place::Project(".env"),
    ],
    moves: &[
        (SYSTEM, Move::To("QWEN_CODE_SYSTEM_SETTINGS_PATH")),
        (DEFAULTS, Move::To("QWEN_CODE_SYSTEM_DEFAULTS_PATH")),
        (DEFAULTS, Move::NextTo("QWEN_CODE_SYSTEM_SETTINGS_PATH")),
    ],
    ..Settings::new(
        Folder::new(".qwen", &[("QWEN_HOME", "")]),
        "settings.json",
        Form::Json(Shape {
            unit: Unit::BySize,
            // Otherwise it picks cmd, Git Bash or PowerShell there, by the terminal that it was started in.
            shell: on_windows(Some("powershell"), None),
            needs_trap: true,
            accepts: Extras { mark: true, comments: true },
            ..Shape::GROUPED
        }),
    )
};

/// The prompt hook also fires after every tool's result. Only a prompt that was submitted has this key.
fn open(_event: &str, payload: &mut Value) -> Envelope {
    Envelope { prompt: take(payload, &["submitted_prompt"]), ..Envelope::usual(payload) }
}
