//! What an edit or a patch makes of a text.

use super::as_typed;
use crate::word;

/// More edits of one line each than this are not followed, since each reads the whole text.
const MAX_EDITS: usize = 200;

/// `text` with `old` replaced, or `None` if it is not there. An empty `old` adds to the end. Several edits of one
/// line each come as the lines of `old` and `new`.
pub fn replaced(text: &str, old: &str, new: &str) -> Option<String> {
    let (text, old) = (as_typed(text), as_typed(old));
    if old.is_empty() {
        return Some(text + new);
    }
    if text.contains(&old) {
        return replaced_everywhere(&text, &old, new);
    }
    let edit = |text: String, (old, new): (&str, &str)| {
        if old.trim().is_empty() { None } else { replaced_everywhere(&text, old, new) }
    };
    let edits = old.lines().count();
    if edits > MAX_EDITS {
        return Some(unfollowed(&text, new));
    }
    (edits == new.lines().count()).then(|| old.lines().zip(new.lines()).try_fold(text, edit))?
}

fn replaced_everywhere(text: &str, old: &str, new: &str) -> Option<String> {
    let count = text.matches(old).count();
    let fits = text.len().saturating_add(count.saturating_mul(new.len())) <= word::MAX_TEXT_BYTES;
    (count > 0).then(|| if fits { text.replace(old, new) } else { unfollowed(text, new) })
}

/// An unknown text that still shows what an edit puts in.
fn unfollowed(text: &str, new: &str) -> String {
    format!("{text}\n{new}\n{}", word::hole("EDITED"))
}

/// `text` after hunks, which are separated by `@@` lines and whose own lines start with `+`, `-` or a space.
pub fn patched(text: &str, hunks: &str) -> Option<String> {
    let (text, hunks) = (as_typed(text), as_typed(hunks));
    let lines: Vec<&str> = text.lines().collect();
    let (mut done, mut rest) = (Vec::new(), lines.as_slice());
    for hunk in hunks.lines().collect::<Vec<_>>().split(|line| line.starts_with("@@")) {
        let side = |mark: char| -> Vec<&str> {
            hunk.iter().filter_map(|line| line.strip_prefix([mark, ' ']).or(line.is_empty().then_some(""))).collect()
        };
        let (old, new) = (side('-'), side('+'));
        let is_old = |found: &[&str]| found.iter().map(|line| line.trim()).eq(old.iter().map(|line| line.trim()));
        if old != new {
            let at = if old.is_empty() { rest.len() } else { rest.windows(old.len()).position(is_old)? };
            done.extend(rest.iter().take(at).copied().chain(new));
            rest = rest.get(at + old.len()..)?;
        }
    }
    done.extend(rest);
    Some(done.join("\n") + "\n")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_that_multiply_a_text_are_not_followed() {
        assert_eq!(replaced("a", &"a\n".repeat(2), &"aaa\n".repeat(2)).as_deref(), Some("aaaaaaaaa"));
        let grown = replaced("a", &"a\n".repeat(40), &format!("{}\n", "a".repeat(100)).repeat(40)).unwrap();
        assert!(!word::is_known(&grown) && grown.len() < 2 * word::MAX_TEXT_BYTES);
    }

    #[test]
    fn too_many_edits_still_show_what_they_put_in() {
        let edited = replaced("a b", &"a\n".repeat(MAX_EDITS + 1), &"export X=1\n".repeat(MAX_EDITS + 1)).unwrap();
        assert!(edited.contains("\nexport X=1\n") && !word::is_known(&edited));
    }
}
