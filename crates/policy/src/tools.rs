//! Each kind of tool call, handed to the reader that it needs.

use std::path::Path;

use sayso_model::{Dialect, Operation, ToolCall};

use crate::code::{self, Source};
use crate::files::changes::{self, How};
use crate::files::{self, Content, edits};
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Limit, MAX_COMMAND_BYTES, Walk};
use crate::{bash, mcp, patch, unhooked, word};

pub fn walk(walk: &mut Walk, call: &ToolCall) {
    let shell = Shell::new(walk.surroundings, &call.cwd);
    let named = |path: &Path| tool_path(&path.to_string_lossy(), &shell);
    match &call.operation {
        Operation::Shell { command, .. } | Operation::Terminal { command, .. } if command.len() > MAX_COMMAND_BYTES => {
            walk.reach(Limit::Size, &shell);
        }
        Operation::Shell { dialect, command } | Operation::Terminal { dialect, command } => {
            walk.has_keyboard = matches!(call.operation, Operation::Terminal { .. });
            let language = match dialect {
                Dialect::Bash => Language::Bash,
                Dialect::Zsh | Dialect::BashOrZsh => Language::Zsh,
                Dialect::PowerShell => Language::PowerShell,
                Dialect::Cmd => Language::Cmd,
            };
            code::judge(walk, &Source::new(language, command, &shell));
        }
        Operation::Write { path, content } => files::write(walk, &shell, &named(path), Content::Text(content)),
        Operation::Edit { path, old, new } => edit(walk, &shell, &named(path), old, new),
        Operation::Delete { path } => files::delete(walk, &shell, &[named(path)], files::Reach::Folders),
        Operation::Unhooked { what, text } => unhooked::tool(walk, &shell, what, text),
        Operation::Patch { text } => patch::judge(walk, &shell, text),
        Operation::Mcp { server, tool, arguments } => mcp::judge(walk, &shell, server, tool, arguments),
        Operation::Inert => {}
    }
}

/// The same call in Bash, if it is not known to run in zsh and would not do the same in both.
pub fn in_bash_instead(call: &ToolCall) -> Option<ToolCall> {
    let (Dialect::BashOrZsh, command) = call.operation.command_line()? else { return None };
    (command.len() <= MAX_COMMAND_BYTES && bash::may_differ_in_bash(command))
        .then(|| call.clone().run_by(Dialect::Bash))
}

/// One line that stands for the call, without the text that it writes.
pub fn describe(call: &ToolCall) -> String {
    match &call.operation {
        Operation::Shell { command, .. } | Operation::Terminal { command, .. } => command.clone(),
        Operation::Write { path, .. } | Operation::Edit { path, .. } | Operation::Delete { path } => {
            format!("{} {}", call.tool, path.display())
        }
        Operation::Patch { text } => format!("{} ({})", call.tool, word::listed(&patch::headers(text))),
        Operation::Mcp { arguments, .. } => format!("{} {arguments}", call.tool),
        Operation::Unhooked { text, .. } => format!("{} {text}", call.tool),
        Operation::Inert => call.tool.clone(),
    }
}

/// File tools expand a leading `~` themselves.
pub fn tool_path(path: &str, shell: &Shell) -> String {
    let path = shell.plain(path);
    path.strip_prefix("~/").map_or_else(|| path.to_string(), |rest| format!("{}/{rest}", shell.value("HOME")))
}

/// An edit keeps the rest of the file, so it counts as a replacement only if there is no rest.
fn edit(walk: &mut Walk, shell: &Shell, path: &str, old: &str, new: &str) {
    let (gone, is_emptied) = (old.trim(), new.trim().is_empty());
    let may_lose = is_emptied || files::is_credential(path.as_ref()) && gone.contains('\n') && !new.contains(gone);
    if gone.is_empty() {
        files::append(walk, shell, path, Content::Text(new));
    } else if may_lose && walk.files.read(path, shell).is_some_and(|text| text.trim() == gone) {
        files::write(walk, shell, path, Content::Text(new));
    } else {
        changes::touch(walk, shell, path, How::Edit(&|text| edits::replaced(text, old, new)));
    }
}
