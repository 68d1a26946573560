//! From what an agent writes on standard input to an event.

use std::path::PathBuf;
use std::{env, fmt, io};

use sayso_model::ToolCall;
use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::{Agent, EventKind, surrogates};

/// One event of an agent's session. `session` is empty if the agent names none.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A tool is about to run.
    ToolCall {
        /// The agent's session.
        session: String,
        /// The call.
        call: ToolCall,
    },
    /// A prompt was submitted, by the human or by the agent itself. One that is marked as a subagent's is `Other`.
    Prompt {
        /// The agent's session.
        session: String,
        /// The prompt.
        text: String,
        /// The session's directory, where the agent says so.
        cwd: Option<PathBuf>,
    },
    /// A session begins, or is resumed.
    SessionStart {
        /// The agent's session.
        session: String,
        /// The session's directory, where the agent says so.
        cwd: Option<PathBuf>,
    },
    /// One of the agent's settings files has changed, and the session takes it up unless the hook refuses.
    ConfigChange {
        /// The agent's session.
        session: String,
        /// The session's directory, where the agent says so.
        cwd: Option<PathBuf>,
        /// Which settings, as in `local_settings`.
        source: String,
        /// The file, where the agent names one.
        file: Option<PathBuf>,
    },
    /// The session is over.
    SessionEnd {
        /// The agent's session.
        session: String,
    },
    /// An event that Sayso has no use for.
    Other,
}

/// Why a payload cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    /// It is not JSON, or is nested too deeply.
    #[error("the hook's input cannot be read as JSON: {0}")]
    Json(#[from] serde_json::Error),
    /// Something that the event needs is absent, or of the wrong type.
    #[error("the hook's input has no usable `{0}`")]
    Missing(&'static str),
    /// It names no absolute directory, and the hook's own is gone.
    #[error("the call's directory is unknown: {0}")]
    Directory(#[from] io::Error),
}

impl Agent {
    /// Reads a whole payload.
    pub fn read(&self, mut payload: Vec<u8>) -> Result<Event, PayloadError> {
        let mut payload: Value = serde_json::from_slice(&payload).or_else(|_| {
            surrogates::replace_unpaired(&mut payload);
            serde_json::from_slice(&payload)
        })?;
        let payload = &mut payload;
        let session = take_text(payload, "session_id").unwrap_or_default();
        Ok(match self.event_kind(&take_text(payload, self.keys.event)?) {
            EventKind::ToolCall => Event::ToolCall { session, call: self.tool_call(payload)? },
            EventKind::Prompt if payload.get("agent_id").is_some_and(|id| !id.is_null()) => Event::Other,
            EventKind::Prompt => Event::Prompt {
                session,
                text: take_text(payload, self.keys.prompt)?,
                cwd: take_path(payload, self.keys.cwd),
            },
            EventKind::SessionStart => Event::SessionStart { session, cwd: take_path(payload, self.keys.cwd) },
            EventKind::ConfigChange => Event::ConfigChange {
                session,
                cwd: take_path(payload, self.keys.cwd),
                source: take_text(payload, "source").unwrap_or_default(),
                file: take_path(payload, "file_path"),
            },
            EventKind::SessionEnd => Event::SessionEnd { session },
            EventKind::Other => Event::Other,
        })
    }

    /// The kind of event, from a payload that may be cut short or broken after the event's name.
    pub fn peek(&self, start: &[u8]) -> Option<EventKind> {
        let mut name = None;
        // The search leaves the object unfinished, so it always ends in an error.
        let _ = serde_json::Deserializer::from_slice(start)
            .deserialize_map(Search { key: self.keys.event, found: &mut name });
        name.map(|name| self.event_kind(&name))
    }

    fn tool_call(&self, payload: &mut Value) -> Result<ToolCall, PayloadError> {
        let tool = take_text(payload, "tool_name")?;
        let operation = self.operation(&tool, payload.get_mut("tool_input").map(Value::take).unwrap_or_default())?;
        let cwd = PathBuf::from(take_text(payload, self.keys.cwd).unwrap_or_default());
        let cwd = if cwd.is_absolute() { cwd } else { env::current_dir()?.join(cwd).components().collect() };
        Ok(ToolCall { tool, cwd, operation })
    }
}

fn take_path(object: &mut Value, key: &'static str) -> Option<PathBuf> {
    take_text(object, key).ok().map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Moves a string out of an object, so that a large file's content is not copied.
pub(crate) fn take_text(object: &mut Value, key: &'static str) -> Result<String, PayloadError> {
    match object.get_mut(key).map(Value::take) {
        Some(Value::String(text)) => Ok(text),
        _ => Err(PayloadError::Missing(key)),
    }
}

/// Finds the text under one top-level key, and reads no further.
struct Search<'a> {
    key: &'static str,
    found: &'a mut Option<String>,
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<(), Map::Error> {
        while let Some(key) = map.next_key::<&str>()? {
            if key == self.key {
                *self.found = Some(map.next_value()?);
                break;
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
