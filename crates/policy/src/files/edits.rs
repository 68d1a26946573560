//! What an edit or a patch makes of a text.

use super::as_typed;

/// `text` with `old` replaced, or `None` if it is not there. An empty `old` adds to the end. Several edits of one
/// line each come as the lines of `old` and `new`.
pub fn replaced(text: &str, old: &str, new: &str) -> Option<String> {
    let (text, old) = (as_typed(text), as_typed(old));
    let replace = |text: String, (old, new): (&str, &str)| {
        (!old.trim().is_empty() && text.contains(old)).then(|| text.replace(old, new))
    };
    match () {
        () if old.is_empty() => Some(text + new),
        () if text.contains(&old) => Some(text.replace(&old, new)),
        () if old.lines().count() == new.lines().count() => old.lines().zip(new.lines()).try_fold(text, replace),
        () => None,
    }
}

/// `text` after hunks, which are separated by `@@` lines and whose own lines start with `+`, `-` or a space.
pub fn patched(text: &str, hunks: &str) -> Option<String> {
    let (text, hunks) = (as_typed(text), as_typed(hunks));
    let mut lines: Vec<&str> = text.lines().collect();
    let mut from = 0;
    for hunk in hunks.lines().collect::<Vec<_>>().split(|line| line.starts_with("@@")) {
        let side = |mark: char| -> Vec<&str> {
            hunk.iter().filter_map(|line| line.strip_prefix([mark, ' ']).or(line.is_empty().then_some(""))).collect()
        };
        let (old, new) = (side('-'), side('+'));
        let is_old = |found: &[&str]| found.iter().map(|line| line.trim()).eq(old.iter().map(|line| line.trim()));
        if old != new {
            let at = if old.is_empty() {
                lines.len()
            } else {
                from + lines.get(from..)?.windows(old.len()).position(is_old)?
            };
            from = at + new.len();
            lines.splice(at..at + old.len(), new);
        }
    }
    Some(lines.join("\n") + "\n")
}

/// One file's part of a unified diff.
pub struct Diff<'d> {
    pub path: &'d str,
    pub deletes: bool,
    pub hunks: &'d str,
}

pub fn diffs(text: &str) -> Vec<Diff<'_>> {
    let parts = text.strip_prefix("--- ").unwrap_or(text).split("\n--- ");
    let diffs = parts.filter_map(|part| {
        let (old, rest) = part.split_once('\n')?;
        let (new, hunks) = rest.strip_prefix("+++ ")?.split_once('\n')?;
        let deletes = new.starts_with("/dev/null");
        Some(Diff { path: if deletes { old } else { new }.split('\t').next()?.trim(), deletes, hunks })
    });
    diffs.collect()
}
