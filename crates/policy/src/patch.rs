//! Reads a `*** Begin Patch` patch.

use crate::files::changes::{self, How};
use crate::files::{self, Content, edits};
use crate::shell::Shell;
use crate::walk::Walk;

/// A line such as `*** Update File: src/app.py`. Content lines start with `+`, `-` or a space, so none is a header.
struct Header<'t> {
    kind: &'t str,
    path: &'t str,
    /// All of the patch after the line.
    rest: &'t str,
}

impl Header<'_> {
    /// The lines that belong to the file.
    fn body(&self) -> String {
        let lines = self.rest.lines().skip_while(|line| line.contains("*** Move to: "));
        lines.take_while(|line| kind_and_path(line).is_none()).collect::<Vec<_>>().join("\n")
    }
}

fn kind_and_path(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix("*** ")?.split_once(": ")
}

fn headers_in(text: &str) -> impl Iterator<Item = Header<'_>> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let (kind, path) = kind_and_path(line)?;
        Some(Header { kind, path, rest: text.get(end..)? })
    })
}

/// What a patch does to each file, as in `Add File: notes.md`.
pub fn headers(text: &str) -> Vec<String> {
    let is_on_file = |header: &Header| matches!(header.kind, "Add File" | "Update File" | "Delete File" | "Move to");
    let on_files = headers_in(text).filter(is_on_file);
    on_files.map(|Header { kind, path, .. }| format!("{kind}: {path}")).collect()
}

pub fn judge(walk: &mut Walk, shell: &Shell, text: &str) {
    let mut updated = "";
    for header @ Header { kind, path, .. } in headers_in(text) {
        walk.nested(shell, |walk| match kind {
            "Add File" => {
                let text = edits::patched("", &header.body()).filter(|text| !text.trim().is_empty());
                files::write(walk, shell, path, text.as_deref().map_or(Content::Unknown, Content::Text));
            }
            "Delete File" => files::delete(walk, shell, &[path], files::Reach::Files),
            "Update File" => {
                updated = path;
                changes::touch(walk, shell, path, How::Edit(&|text| edits::patched(text, &header.body())));
            }
            "Move to" => files::transfer(walk, shell, updated, path, files::Transfer::MOVE),
            _ => {}
        });
    }
}
