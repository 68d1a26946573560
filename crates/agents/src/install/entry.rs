//! What Sayso writes into the settings, and how it knows its own writing.

use std::path::Path;

use jsonc_parser::cst::CstInputValue;
use serde_json::Value;

use super::settings::Settings;
use crate::{Agent, EventKind};

/// The timeout of a hook that may wait for the human: twice the longest wait.
const WAITING_LIMIT_S: u32 = 120;
const BRIEF_LIMIT_S: u32 = 10;

/// Sayso's hook for one event.
pub(super) struct Entry {
    pub(super) event: &'static str,
    /// `{"hooks": [handler]}`. It has no matcher, so it covers every tool.
    pub(super) group: CstInputValue,
}

/// The hooks that run `program`, or `None` if a shell cannot be given its path.
pub(super) fn wanted(agent: &Agent, settings: &Settings, program: &Path) -> Option<Vec<Entry>> {
    let program = shlex::try_quote(program.to_str()?).ok()?;
    let exec = if settings.needs_exec { "exec " } else { "" };
    let entries = agent.events.iter().map(|event| {
        let limit = if event.kind == EventKind::SessionEnd { BRIEF_LIMIT_S } else { WAITING_LIMIT_S };
        let mut handler = vec![
            ("type".to_owned(), "command".into()),
            ("command".to_owned(), format!("{exec}{program} hook {} --limit {limit}", agent.id).into()),
            ("timeout".to_owned(), limit.into()),
        ];
        // Only for tool calls: a fault must never block the human's own prompt.
        if event.kind == EventKind::ToolCall {
            handler.push((settings.fail_closed_key.to_owned(), "block".into()));
        }
        let handlers = CstInputValue::Array(vec![CstInputValue::Object(handler)]);
        Entry { event: event.name, group: CstInputValue::Object(vec![("hooks".to_owned(), handlers)]) }
    });
    Some(entries.collect())
}

/// Whether a handler runs `sayso hook`, from whichever folder.
pub(super) fn is_ours(handler: &Value) -> bool {
    let words = handler.get("command").and_then(Value::as_str).and_then(shlex::split).unwrap_or_default();
    let mut words = words.iter().skip_while(|word| *word == "exec");
    let program = words.next().and_then(|program| Path::new(program).file_stem());
    program.is_some_and(|name| name == "sayso") && words.next().is_some_and(|word| word == "hook")
}
