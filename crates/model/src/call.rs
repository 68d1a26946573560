//! A tool call, as the policy is given it.

use std::path::PathBuf;

use serde_json::Value;

/// One tool call, with every agent's differences taken out.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// The agent's own name for the tool.
    pub tool: String,
    /// The absolute directory that the call starts in.
    pub cwd: PathBuf,
    /// What the call does.
    pub operation: Operation,
}

/// What a tool call does. Paths may be relative to the call's directory.
#[derive(Debug, Clone, PartialEq)]
pub enum Operation {
    /// Runs a command line.
    Shell {
        /// The shell that reads it.
        dialect: Dialect,
        /// The command line.
        command: String,
    },
    /// Runs a command line that the agent can go on typing into, with no hook to see what it types.
    Terminal {
        /// The shell that reads it.
        dialect: Dialect,
        /// The command line.
        command: String,
    },
    /// Creates a file or replaces all of it.
    Write {
        /// The file.
        path: PathBuf,
        /// What it will hold.
        content: String,
    },
    /// Replaces one piece of text in a file.
    Edit {
        /// The file.
        path: PathBuf,
        /// The text that goes.
        old: String,
        /// The text that takes its place.
        new: String,
    },
    /// Deletes a file or a folder.
    Delete {
        /// The file or folder.
        path: PathBuf,
    },
    /// Applies a patch in the `*** Begin Patch` format.
    Patch {
        /// The whole patch.
        text: String,
    },
    /// Calls a tool of an MCP server.
    Mcp {
        /// The server's name in the agent's settings.
        server: String,
        /// The tool's name on that server.
        tool: String,
        /// The tool's arguments.
        arguments: Value,
    },
    /// Starts something whose own tool calls fire no hook.
    Unhooked {
        /// What it starts, as in `a subagent`.
        what: &'static str,
        /// The instructions or the code that it is given.
        text: String,
    },
    /// Reads, searches, plans or otherwise changes nothing that Sayso guards.
    Inert,
}

impl Operation {
    /// The command line that it runs, with its shell.
    pub fn command_line(&self) -> Option<(Dialect, &str)> {
        match self {
            Self::Shell { dialect, command } | Self::Terminal { dialect, command } => Some((*dialect, command)),
            _ => None,
        }
    }
}

impl ToolCall {
    /// The same call with its command line read by another shell.
    #[must_use]
    pub fn run_by(mut self, shell: Dialect) -> Self {
        if let Operation::Shell { dialect, .. } | Operation::Terminal { dialect, .. } = &mut self.operation {
            *dialect = shell;
        }
        self
    }
}

/// The language of a command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// Bash, and the shells that read like it.
    Bash,
    /// zsh.
    Zsh,
    /// One of the two, and the hook cannot tell which.
    #[strum(serialize = "bash-or-zsh")]
    BashOrZsh,
    /// PowerShell.
    PowerShell,
    /// Windows' `cmd.exe`.
    Cmd,
}
