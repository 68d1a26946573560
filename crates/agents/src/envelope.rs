//! What every agent's payload says, whichever way it spells it.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::Value;

#[derive(Debug, Default)]
pub(crate) struct Envelope {
    /// The session that the human started, also for a subagent's event.
    pub(crate) session: String,
    pub(crate) is_subagent: bool,
    pub(crate) cwd: PathBuf,
    /// The agent's id for this call or prompt. A model may choose it, and so may use it again.
    pub(crate) id: String,
    /// When the agent fired the event.
    pub(crate) time: Option<Timestamp>,
    pub(crate) tool: Option<String>,
    pub(crate) arguments: Value,
    /// The MCP server and its tool, where the payload gives them apart.
    pub(crate) mcp: Option<(String, String)>,
    /// Whether the agent has put this call to the hook already, in another form.
    pub(crate) is_judged: bool,
    /// `None` if no human can have typed it.
    pub(crate) prompt: Option<String>,
    /// What the agent needs printed for this event to go on.
    pub(crate) pass: Option<&'static str>,
}

/// A call's id, made different from those of other subagents, whose models may count from the same number.
pub(crate) fn id_within(subagent: Option<String>, id: Option<String>) -> String {
    id.map(|id| format!("{}/{id}", subagent.unwrap_or_default())).unwrap_or_default()
}

impl Envelope {
    /// Reads the keys that most agents share.
    pub(crate) fn usual(payload: &mut Value) -> Self {
        let subagent = take(payload, &["agent_id"]);
        Self {
            session: take(payload, &["session_id"]).unwrap_or_default(),
            is_subagent: subagent.is_some(),
            cwd: take(payload, &["cwd"]).unwrap_or_default().into(),
            id: id_within(subagent, take(payload, &["tool_use_id", "prompt_id"])),
            tool: take(payload, &["tool_name"]),
            arguments: take_arguments(payload, "tool_input"),
            prompt: take(payload, &["prompt"]),
            ..Self::default()
        }
    }

    /// Drops a prompt that starts with one of the marks of the agent's own messages.
    pub(crate) fn unless_marked(mut self, marks: &[&str]) -> Self {
        self.prompt.take_if(|text| marks.iter().any(|mark| text.trim_start().starts_with(mark)));
        self
    }
}

/// Moves out the first text that is under one of `keys` and is not empty. A large file's content is not copied.
pub(crate) fn take(object: &mut Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| match object.get_mut(key)? {
        Value::String(text) if !text.is_empty() => Some(std::mem::take(text)),
        _ => None,
    })
}

pub(crate) fn take_value(object: &mut Value, key: &str) -> Value {
    object.get_mut(key).map(Value::take).unwrap_or_default()
}

/// The payload's `timestamp`, in milliseconds or in ISO 8601.
pub(crate) fn time(payload: &Value) -> Option<Timestamp> {
    match payload.get("timestamp")? {
        Value::String(text) => text.parse().ok(),
        number => Timestamp::from_millisecond(number.as_i64()?).ok(),
    }
}

/// Moves out a tool's arguments, which some agents send as a string of JSON.
pub(crate) fn take_arguments(object: &mut Value, key: &str) -> Value {
    let arguments = take_value(object, key);
    let inner = arguments.as_str().and_then(|json| serde_json::from_str(json).ok());
    inner.filter(Value::is_object).unwrap_or(arguments)
}
