//! Cursor, from its documentation and its users' reports: none of this has been tried against the real agent.

use std::path::Path;

use sayso_model::Dialect;
use sayso_paths::System;
use serde_json::Value;

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, take, take_value};
use crate::install::{Extras, Folder, Form, Settings, Shape};
use crate::probe::ShellCall;
use crate::reply::{Context, Refusal, Replies};
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

/// Events that `preToolUse` covers, and that are judged all the same if someone hooks them by hand.
pub(crate) const NOT_INSTALLED: &[Hooked] = &[
    Hooked::new("beforeShellExecution", EventKind::ToolCall, 30_000),
    Hooked::new("beforeMCPExecution", EventKind::ToolCall, 30_000),
];

/// The documentation gives no file tool's arguments. These are the other spellings that have been reported.
const SYNONYMS: [(&str, &str); 4] =
    [("path", "file_path"), ("target_notebook", "file_path"), ("contents", "content"), ("cwd", "working_directory")];

const EDIT: Tool = Tool::Edit { path: "file_path", old: "old_string", new: "new_string" };

pub(crate) static CURSOR: Agent = Agent {
    id: "cursor",
    name: "Cursor",
    project_variable: Some("CURSOR_PROJECT_DIR"),
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("preToolUse", EventKind::ToolCall, 30_000),
        Hooked::new("beforeSubmitPrompt", EventKind::Prompt, 30_000),
        Hooked::new("sessionStart", EventKind::SessionStart, 30_000),
        Hooked::new("sessionEnd", EventKind::SessionEnd, 30_000),
    ],
    event_key: "hook_event_name",
    telltales: &[],
    open,
    close: ShellCall::usual,
    tools: &[
        ("Shell", Tool::ShellIn("working_directory")),
        ("Bash", Tool::ShellIn("working_directory")),
        ("Write", Tool::Write { path: "file_path", content: "content" }),
        ("Edit", EDIT),
        ("StrReplace", EDIT),
        ("EditNotebook", EDIT),
        ("Delete", Tool::Delete { path: "file_path" }),
        ("ApplyPatch", Tool::Patch("patch")),
    ],
    shell: ShellChoice::UsuallyUsers,
    windows_shell: WindowsShell::Named("SHELL", Dialect::PowerShell),
    // The name does not say which server has the tool.
    mcp_name: |name| name.split_once(':').filter(|(prefix, _)| *prefix == "MCP"),
    replies: Replies {
        refusal: Some(Refusal { verdict: "permission", reasons: &["user_message", "agent_message"] }),
        briefing: Some(Context::Under("additional_context")),
        ..Replies::NONE
    },
    start: &START,
    settings: &SETTINGS,
};

const START: Start =
    Start { programs: "cursor-agent", other_commands: "help mcp update login logout status", ..Start::PLAIN };

/// `CURSOR_CONFIG_DIR` is documented to move `cli-config.json`, and not the hooks.
const SETTINGS: Settings = Settings::new(
    Folder::new(".cursor", &[]),
    "hooks.json",
    Form::Json(Shape {
        grouped: false,
        typed: false,
        fail_closed: Some(("failClosed", "true")),
        accepts: Extras { mark: false, comments: true },
        ..Shape::GROUPED
    }),
);

fn open(event: &str, payload: &mut Value) -> Envelope {
    let mut envelope = Envelope::usual(payload);
    envelope.session = take(payload, &["conversation_id"]).unwrap_or(envelope.session);
    if envelope.id.is_empty() {
        envelope.id = take(payload, &["generation_id"]).filter(|_| envelope.prompt.is_some()).unwrap_or_default();
    }
    // A user's hook starts in Cursor's own folder, so a call without a directory must not fall back on that.
    if let Some(root) = take_value(payload, "workspace_roots").get(0).and_then(Value::as_str) {
        // On Windows it spells a drive `/c:/`.
        let [root, cwd] = [Path::new(root), &envelope.cwd].map(|path| System::CURRENT.native(path).into_owned());
        envelope.cwd = root.join(cwd).components().collect();
    }
    match event {
        "beforeShellExecution" => (envelope.tool, envelope.arguments) = (Some("Shell".into()), payload.take()),
        "beforeMCPExecution" => envelope.tool = envelope.tool.map(|tool| format!("MCP:{tool}")),
        // It takes silence for a failed hook.
        "preToolUse" | "PreToolUse" => envelope.pass = Some(r#"{"permission":"allow"}"#),
        "beforeSubmitPrompt" | "UserPromptSubmit" => envelope.pass = Some(r#"{"continue":true}"#),
        _ => {}
    }
    let on_server = envelope.tool.as_ref().and_then(|tool| tool.strip_prefix("MCP:")).map(str::to_owned);
    envelope.mcp = take(payload, &["mcp_server_name"]).zip(on_server);
    if let (Some(tool), Value::Object(arguments)) = (&mut envelope.tool, &mut envelope.arguments)
        && CURSOR.tool(tool).is_some()
    {
        for (other, key) in SYNONYMS {
            if let Some(value) = arguments.remove(other) {
                arguments.entry(key).or_insert(value);
            }
        }
        if tool == "Write" && !arguments.contains_key("content") && arguments.contains_key("old_string") {
            *tool = "StrReplace".into();
        }
    }
    envelope
}
