//! A made-up call, for trying an installed hook.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Agent, EventKind};

/// What every agent's payload says of a shell command.
pub(crate) struct ShellCall<'a> {
    pub(crate) event: Option<&'a str>,
    pub(crate) tool: Option<&'a str>,
    pub(crate) cwd: &'a str,
    pub(crate) input: Value,
}

impl ShellCall<'_> {
    /// Under the keys that most agents share.
    pub(crate) fn usual(ShellCall { event, tool, cwd, input }: ShellCall) -> Value {
        json!({ "hook_event_name": event, "cwd": cwd, "tool_name": tool, "tool_input": input })
    }
}

impl Agent {
    /// What this agent would write to its hook before it ran `command` in `cwd`.
    pub fn shell_call(&self, command: &str, cwd: &Path) -> String {
        let call = ShellCall {
            event: self.event_name(EventKind::ToolCall),
            tool: self.tools.first().map(|(name, _)| *name),
            cwd: &cwd.to_string_lossy(),
            input: json!({ "command": command }),
        };
        (self.close)(call).to_string()
    }
}
