//! From an agent's tool and its arguments to an operation.

use std::cmp::Reverse;
use std::path::Path;

use sayso_model::{Dialect, Operation};
use serde_json::Value;

use crate::envelope::{take, take_value};
use crate::{AGENTS, Agent, PayloadError};

type Key = &'static str;

/// What a tool does, and the keys of its arguments.
#[derive(Debug)]
pub(crate) enum Tool {
    /// Runs `command`.
    Shell(Dialect),
    /// Runs `command` in Bash, in the directory under this key if it is given one.
    ShellIn(Key),
    /// Runs `command`, if it is given one.
    MaybeShell(Dialect),
    /// Runs `command`, which the agent can go on typing into unseen.
    Terminal(Dialect),
    /// Runs `script`, which is in `language`.
    Script,
    /// Types into a command that is running.
    Keystrokes(Key),
    Write {
        path: Key,
        content: Key,
    },
    Edit {
        path: Key,
        old: Key,
        new: Key,
    },
    /// A list of edits to one file, read as one edit whose texts are joined by line breaks.
    Edits {
        path: Key,
        list: Key,
        old: Key,
        new: Key,
    },
    /// Changes a part of a file, without saying what that held.
    Insert {
        path: Key,
        new: Key,
    },
    Delete {
        path: Key,
    },
    /// Applies the patch that is under this key, or is all of its arguments.
    Patch(Key),
    /// Leaves a git worktree that the agent keeps in this folder, and may remove it with its uncommitted work.
    ExitWorktree(&'static str),
    /// Hands the text under one of these keys to something whose calls fire no hook.
    Unhooked {
        what: &'static str,
        text: &'static [Key],
    },
}

/// Splits `mcp__<server>__<tool>`.
pub(crate) fn usual_mcp_name(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

impl Agent {
    pub(crate) fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|(known, _)| *known == name).map(|(_, tool)| tool)
    }

    /// The tool that a call is read as. Agents rename and borrow tools, so one that this agent is not known to have
    /// is read as the namesake, in any agent, that takes most of its arguments.
    pub(crate) fn reader(&self, name: &str, arguments: &Value) -> Option<&Tool> {
        self.tool(name).or_else(|| {
            let all = AGENTS.iter().flat_map(|agent| agent.tools);
            let namesakes = all.filter(|(known, _)| known.eq_ignore_ascii_case(name));
            let fitting = namesakes.filter_map(|(_, tool)| Some((tool.fit(arguments)?, tool)));
            fitting.min_by_key(|(count, _)| Reverse(*count)).map(|(_, tool)| tool)
        })
    }

    /// What a call does if it is read as `tool`, or else as an MCP server's.
    pub(crate) fn operation(
        &self,
        cwd: &Path,
        name: &str,
        tool: Option<&Tool>,
        arguments: Value,
    ) -> Result<Operation, PayloadError> {
        if let Some(tool) = tool {
            return tool.operation(cwd, arguments);
        }
        Ok(match (self.mcp_name)(name) {
            Some((server, tool)) => Operation::Mcp { server: server.into(), tool: tool.into(), arguments },
            None => Operation::Inert,
        })
    }
}

impl Tool {
    /// How many of its keys the arguments have, if they have those that it needs. What holds of one agent alone,
    /// such as which calls it hides from hooks, fits nothing.
    fn fit(&self, arguments: &Value) -> Option<usize> {
        let count = |needed: &[Key], other: &[Key]| {
            let has = |key: &&Key| arguments.get(**key).is_some_and(|value| value.is_string() || value.is_array());
            needed.iter().all(|key| has(&key)).then(|| needed.len() + other.iter().filter(has).count())
        };
        match *self {
            Self::Shell(_) | Self::MaybeShell(_) => count(&["command"], &[]),
            Self::ShellIn(directory) => count(&["command"], &[directory]),
            Self::Script => count(&["script", "language"], &[]),
            Self::Write { path, content } => count(&[path, content], &[]),
            Self::Edit { path, old, new } => count(&[path, old], &[new]),
            Self::Edits { path, list, .. } => count(&[path, list], &[]),
            Self::Insert { path, new } => count(&[path], &[new]),
            Self::Delete { path } => count(&[path], &[]),
            Self::Patch(_) if arguments.is_string() => Some(0),
            Self::Patch(key) => count(&[key], &[]),
            Self::Terminal(_) | Self::Keystrokes(_) | Self::ExitWorktree(_) | Self::Unhooked { .. } => None,
        }
    }

    /// The directory that a call names for itself.
    pub(crate) fn take_directory(&self, arguments: &mut Value) -> Option<String> {
        let Self::ShellIn(key) = self else { return None };
        take(arguments, &[key])
    }

    fn operation(&self, cwd: &Path, mut arguments: Value) -> Result<Operation, PayloadError> {
        let arguments = &mut arguments;
        Ok(match *self {
            Self::MaybeShell(_) if arguments.is_object() && arguments.get("command").is_none() => Operation::Inert,
            Self::Shell(dialect) | Self::MaybeShell(dialect) => {
                Operation::Shell { dialect, command: required(arguments, "command")? }
            }
            Self::ShellIn(_) => Operation::Shell { dialect: Dialect::Bash, command: required(arguments, "command")? },
            Self::Terminal(dialect) => Operation::Terminal { dialect, command: required(arguments, "command")? },
            Self::Script => script(&optional(arguments, "language")?, required(arguments, "script")?),
            Self::Keystrokes(key) => match required(arguments, key)? {
                text if is_brief_answer(&text) => Operation::Inert,
                text => Operation::Unhooked { what: "a running program", text },
            },
            Self::Write { path, content } => {
                Operation::Write { path: required(arguments, path)?.into(), content: optional(arguments, content)? }
            }
            Self::Edit { path, old, new } => Operation::Edit {
                path: required(arguments, path)?.into(),
                old: optional(arguments, old)?,
                new: optional(arguments, new)?,
            },
            Self::Edits { path, list, old, new } => {
                let path = required(arguments, path)?.into();
                let edits = arguments.get_mut(list).and_then(Value::as_array_mut).ok_or(PayloadError::Missing(list))?;
                Operation::Edit { path, old: joined(edits, old)?, new: joined(edits, new)? }
            }
            Self::Insert { path, new } => Operation::Edit {
                path: required(arguments, path)?.into(),
                old: String::new(),
                new: optional(arguments, new)?,
            },
            Self::Delete { path } => Operation::Delete { path: required(arguments, path)?.into() },
            Self::Patch(key) => match arguments {
                Value::String(text) => Operation::Patch { text: std::mem::take(text) },
                _ => Operation::Patch { text: required(arguments, key)? },
            },
            Self::ExitWorktree(folder) => discarded_worktree(cwd, folder, arguments),
            Self::Unhooked { what, text } => {
                Operation::Unhooked { what, text: take(arguments, text).unwrap_or_default() }
            }
        })
    }
}

fn required(arguments: &mut Value, key: Key) -> Result<String, PayloadError> {
    match take_value(arguments, key) {
        Value::String(text) => Ok(text),
        _ => Err(PayloadError::Missing(key)),
    }
}

/// Text that a call leaves out is empty.
fn optional(arguments: &mut Value, key: Key) -> Result<String, PayloadError> {
    if arguments.get(key).is_none_or(Value::is_null) { Ok(String::new()) } else { required(arguments, key) }
}

fn joined(edits: &mut [Value], key: Key) -> Result<String, PayloadError> {
    Ok(edits.iter_mut().map(|edit| required(edit, key)).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn script(language: &str, text: String) -> Operation {
    let (dialect, command) = match (language.to_ascii_lowercase().as_str(), shlex::try_quote(&text)) {
        ("shell" | "bash" | "sh", _) => (Dialect::Bash, text),
        ("powershell", _) => (Dialect::PowerShell, text),
        ("batch", _) => (Dialect::Cmd, text),
        ("ruby", Ok(quoted)) => (Dialect::Bash, format!("ruby -e {quoted}")),
        _ => return Operation::Unhooked { what: "a script", text },
    };
    Operation::Shell { dialect, command }
}

/// Whether keystrokes only answer a question, move in a menu or leave. The command that asks has been judged.
fn is_brief_answer(text: &str) -> bool {
    let typed = ["{enter}", "{up}", "{down}", "{left}", "{right}"]
        .iter()
        .fold(text.to_owned(), |text, key| text.replace(key, ""));
    ["", "y", "yes", "n", "no", "q", "quit", "exit"].iter().any(|answer| typed.trim().eq_ignore_ascii_case(answer))
}

/// The agent itself keeps a worktree that has changes, unless it is told to discard them.
fn discarded_worktree(cwd: &Path, folder: &str, arguments: &mut Value) -> Operation {
    let discards = take_value(arguments, "action") == "remove" && take_value(arguments, "discard_changes") == true;
    let current = cwd.ancestors().find(|worktree| worktree.parent().is_some_and(|parent| parent.ends_with(folder)));
    let all = current.and_then(Path::parent).map_or_else(|| cwd.join(folder), Path::to_owned);
    let worktree = take(arguments, &["name"]).map(|name| all.join(name)).or(current.map(Path::to_owned));
    worktree.filter(|_| discards).map_or(Operation::Inert, |path| Operation::Delete { path })
}
