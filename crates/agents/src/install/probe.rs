//! A made-up call, for trying an installed hook.

use std::path::Path;

use serde_json::json;

use crate::{Agent, EventKind};

impl Agent {
    /// What this agent would write to its hook before it ran `command` in `cwd`.
    pub fn shell_call(&self, command: &str, cwd: &Path) -> String {
        let event = self.events.iter().find(|event| event.kind == EventKind::ToolCall).map(|event| event.name);
        // Each agent lists its shell first.
        let tool = self.tools.first().map(|(name, _)| name);
        let (cwd, input) = (cwd.to_string_lossy(), json!({ "command": command }));
        let payload = match self.id {
            "goose" => json!({ "event": event, "working_dir": cwd, "tool_name": tool, "tool_input": input }),
            "copilot" => json!({ "cwd": cwd, "toolName": tool, "toolArgs": input }),
            "opencode" => {
                json!({ "event": event, "directory": cwd, "input": { "tool": tool }, "output": { "args": input } })
            }
            _ => json!({ "hook_event_name": event, "cwd": cwd, "tool_name": tool, "tool_input": input }),
        };
        payload.to_string()
    }
}
