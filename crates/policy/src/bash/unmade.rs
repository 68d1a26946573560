//! A variable that is a temporary path on one way through a script, and empty on another.
//!
//! It is a hole, since `rm -r "$tmp"/*` is a disaster if it is empty. These are the uses in which it is the path.

use rable::{Node, NodeKind};

use super::{Bash, parts};
use crate::word;

/// The tests that an empty text fails.
const NEEDS_TEXT: &str = "-n -d -e -f";

impl Bash<'_, '_, '_> {
    /// The path that such a variable holds if it was made, unless work has been moved to the hole.
    pub(super) fn if_made(&mut self, name: &str) -> Option<String> {
        let is_plain = self.shell.may_be_unmade(name) && !self.walk.files.holds_moved_work(&word::hole(name));
        is_plain.then(|| self.shell.value(name))
    }

    /// Gives such a variable its path, and returns whether it is one.
    fn assume_made(&mut self, name: &str) -> bool {
        self.if_made(name).map(|path| self.shell.set(name, path)).is_some()
    }

    /// Expands a command's words. As a whole operand of `rm`, an empty variable does no harm.
    pub(super) fn expand_command(&mut self, words: &[Node]) -> Vec<String> {
        let program = words.iter().map(parts::source).find(|word| !matches!(*word, "sudo" | "command"));
        if !matches!(program, Some("rm" | "\\rm" | "/bin/rm" | "/usr/bin/rm")) {
            return self.expand_words(words);
        }
        let (mut expanded, before) = (Vec::new(), self.shell.clone());
        for word in words {
            let typed = parts::typed(word);
            let name = sole_variable(&typed).filter(|name| self.assume_made(name));
            expanded.extend(self.expand_words(std::slice::from_ref(word)));
            name.into_iter().for_each(|name| self.shell.restore(name, &before));
        }
        expanded
    }

    /// Goes on where a command such as `[ -n "$tmp" ]` has succeeded.
    pub(super) fn assume_passed(&mut self, test: &Node) {
        let operand = match &test.kind {
            NodeKind::ConditionalExpr { body, .. } => return self.assume_passed(body),
            NodeKind::CondAnd { left, .. } => return self.assume_passed(left),
            NodeKind::UnaryTest { op, operand } if word::among(NEEDS_TEXT, op) => parts::typed(operand),
            NodeKind::Command { words, .. } => match words.as_slice() {
                // Without quotes, an empty variable leaves `[ -n ]`, which is true.
                [name, op, operand] | [name, op, operand, _]
                    if word::among("[ test", parts::source(name))
                        && word::among(NEEDS_TEXT, parts::source(op))
                        && parts::source(operand).starts_with('"') =>
                {
                    parts::typed(operand)
                }
                _ => return,
            },
            _ => return,
        };
        if let Some(name) =
            sole_variable(&operand).filter(|name| operand.trim_matches(['"', '$', '{', '}', ':', '-']) == *name)
        {
            self.assume_made(name);
        }
    }
}

/// The variable that a word starts with, unless something else in the word could name files without it.
fn sole_variable(typed: &str) -> Option<&str> {
    let start = typed.trim_start_matches('"').strip_prefix('$')?.trim_start_matches('{');
    let (name, rest) =
        start.split_at(start.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(start.len()));
    // What follows the name within its braces, and what follows those.
    let (operator, after) = if typed.contains('{') { rest.rsplit_once('}')? } else { ("", rest) };
    let stays_empty =
        matches!(operator, "" | "-" | ":-" | "[@]") || operator.starts_with(":+") && !operator.contains('/');
    let suffix = after.trim_matches('"');
    let is_odd_name = suffix.starts_with(['_', '-']) && !suffix.contains(['/', '*', '?', '[', '$', '`']);
    (stays_empty && (suffix.is_empty() || is_odd_name)).then_some(name)
}
