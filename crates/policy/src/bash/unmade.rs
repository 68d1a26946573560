//! A variable that is a temporary path on one way through a script, and empty on another.
//!
//! It is a hole, since `rm -r "$tmp"/*` is a disaster if it is empty. These are the uses in which it is the path.

use rable::{Node, NodeKind};

use super::{Bash, parts};
use crate::shell::is_name;
use crate::word;

/// The tests that an empty text fails.
const NEEDS_TEXT: &str = "-n -d -e -f";

impl Bash<'_, '_, '_> {
    /// The path that such a variable holds if it was made, unless work has been moved to the hole.
    pub(super) fn if_made(&self, name: &str) -> Option<String> {
        let is_plain = self.shell.may_be_unmade(name) && !self.walk.files.holds_moved_work(&word::hole(name));
        is_plain.then(|| self.shell.value(name))
    }

    /// Expands a command's words. As a whole operand of `rm`, an empty variable does no harm.
    pub(super) fn expand_command(&mut self, words: &[Node]) -> Vec<String> {
        let program = words.iter().map(parts::source).find(|word| !matches!(*word, "sudo" | "command"));
        if !matches!(program, Some("rm" | "\\rm" | "/bin/rm" | "/usr/bin/rm")) {
            return self.expand_words(words);
        }
        let mut expanded = Vec::new();
        for word in words {
            match sole_variable(&parts::typed(word)).and_then(|name| self.if_made(name)) {
                Some(path) => expanded.push(path),
                None => expanded.extend(self.expand_words(std::slice::from_ref(word))),
            }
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
        if let Some((name, path)) = sole_variable(&operand).and_then(|name| Some((name, self.if_made(name)?))) {
            self.shell.set(name, path);
        }
    }
}

/// The name in a word that is one variable and nothing else.
fn sole_variable(typed: &str) -> Option<&str> {
    let name = typed.trim_matches('"').strip_prefix('$')?;
    let braced = name.strip_prefix('{').and_then(|name| name.strip_suffix('}'));
    Some(braced.map_or(name, |name| name.trim_end_matches([':', '-']))).filter(|name| is_name(name))
}
