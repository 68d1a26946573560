//! OpenCode. It has no command hooks, so the payloads come from Sayso's own plugin, `opencode.js`.

use sayso_model::Dialect;
use serde_json::{Value, json};

use crate::agent::{Agent, EventKind, Hooked};
use crate::envelope::{Envelope, id_within, take, take_arguments, take_value};
use crate::install::{Folder, Form, Settings};
use crate::probe::ShellCall;
use crate::reply::{Context, Replies};
use crate::shell::{ShellChoice, WindowsShell};
use crate::start::Start;
use crate::tool::Tool;

pub(crate) static OPENCODE: Agent = Agent {
    id: "opencode",
    name: "OpenCode",
    project_variable: None,
    abandons_hooks: false,
    ceiling: None,
    events: &[
        Hooked::new("tool.execute.before", EventKind::ToolCall, 120_000),
        Hooked::new("chat.message", EventKind::Prompt, 120_000),
        Hooked::new("session.start", EventKind::SessionStart, 120_000),
        Hooked::new("session.end", EventKind::SessionEnd, 120_000),
    ],
    event_key: "event",
    telltales: &[],
    open,
    close,
    tools: &[
        ("bash", Tool::ShellIn("workdir")),
        ("write", Tool::Write { path: "filePath", content: "content" }),
        ("edit", Tool::Edit { path: "filePath", old: "oldString", new: "newString" }),
        ("multiedit", Tool::Edits { path: "filePath", list: "edits", old: "oldString", new: "newString" }),
        ("apply_patch", Tool::Patch("patchText")),
        ("patch", Tool::Patch("patchText")),
    ],
    shell: ShellChoice::UsuallyUsers,
    windows_shell: WindowsShell::Named("SHELL", Dialect::PowerShell),
    mcp_name: |name| name.split_once('_'),
    replies: Replies { briefing: Some(Context::Plain), news: Some(Context::Plain), ..Replies::NONE },
    start: &START,
    settings: &SETTINGS,
};

const START: Start = Start {
    programs: "opencode opencode-ai",
    other_commands: "mcp upgrade auth models stats export completion debug",
    bare_flags: "--pure",
    own_variables: "OPENCODE_PURE",
    shared_variables: "XDG_CONFIG_HOME",
    ..Start::PLAIN
};

/// `OPENCODE_CONFIG_DIR` adds a folder and moves none, so this one is read in every case.
const SETTINGS: Settings = Settings {
    switch_variables: &["OPENCODE_PURE"],
    ..Settings::new(
        Folder::new(".config/opencode", &[("XDG_CONFIG_HOME", "opencode")]),
        "plugins/sayso.js",
        Form::Plugin,
    )
};

fn open(_event: &str, payload: &mut Value) -> Envelope {
    let (input, output) = (&mut take_value(payload, "input"), &mut take_value(payload, "output"));
    let (parent, tool) = (take(payload, &["parentID"]), take(input, &["tool"]));
    let on_server = |server: String| {
        let tool = tool.as_ref()?.strip_prefix(&server)?.strip_prefix('_')?.to_owned();
        Some((server, tool))
    };
    let own = take(input, &["sessionID"]);
    Envelope {
        is_subagent: parent.is_some(),
        session: parent.or_else(|| own.clone()).unwrap_or_default(),
        cwd: take(payload, &["directory"]).unwrap_or_default().into(),
        id: id_within(own, take(input, &["callID", "messageID"])),
        mcp: take(payload, &["server"]).and_then(on_server),
        tool,
        arguments: take_arguments(output, "args"),
        prompt: typed(output),
        ..Envelope::default()
    }
}

fn close(ShellCall { event, tool, cwd, input }: ShellCall) -> Value {
    json!({ "event": event, "directory": cwd, "input": { "tool": tool }, "output": { "args": input } })
}

/// The first text that OpenCode did not add itself. `opencode run` puts quotes round an argument that has spaces.
fn typed(output: &mut Value) -> Option<String> {
    let parts = output.get_mut("parts")?.as_array_mut()?.iter_mut();
    let text = parts
        .filter(|part| part.get("synthetic") != Some(&Value::Bool(true)))
        .find_map(|part| take(part, &["text"]))?;
    let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    Some(quoted.map(|text| text.replace("\\\"", "\"")).unwrap_or(text))
}
