//! `break`, `continue`, `return` and `exit`.

use rable::{Node, NodeKind};

use super::ways::Way;
use super::{Bash, parts};
use crate::shell::joined;
use crate::walk::{Jump, Ran, Status};

impl<'s> Bash<'_, '_, 's> {
    /// Sends the way that is being walked to the end of its round, loop, function or script.
    pub(super) fn jump(&mut self, name: &str, operand: Option<&str>) -> Status {
        let number = operand.and_then(|number| number.parse::<usize>().ok());
        let outer_loops = number.unwrap_or(1).min(self.loops).saturating_sub(1);
        let (jump, loops) = match name {
            // Outside a loop, Bash only complains.
            "break" | "continue" if self.loops == 0 => return Status::Probably,
            "break" | "continue" if operand.is_some() && number.is_none() => return Status::Left,
            "break" => (Jump::Break, outer_loops),
            "continue" => (Jump::Continue, outer_loops),
            "return" if operand.is_none() || number == Some(0) => (Jump::Return, 0),
            "exit" if number == Some(0) => (Jump::Exit, 0),
            // Whoever calls a function or a script expects it not to fail.
            _ => return Status::Left,
        };
        self.exits.note(jump, loops, self.way(), &mut self.walk.files);
        Status::Left
    }

    /// Walks something to whose end `jump` leads, and goes on from all the ways that get there.
    pub(super) fn until(&mut self, jump: Jump, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        let (start, ran) = (self.exits.count(), inner(self));
        let Some(early) = joined(&self.exits.arrive(start, jump, &mut self.walk.files), Way::meet) else { return ran };
        // A function's last way counts even if it fails, since the others are known to be early ones.
        self.meet(early, ran.status == Status::Left && jump != Jump::Return);
        Ran { status: Status::Unknown, ..ran }
    }

    /// Whether `left || right` only jumps if something fails that is expected to work.
    pub(super) fn handles_failure(&self, left: &Node, status: Status, right: &Node) -> bool {
        let passes_it_on = matches!(words_of(right), ["return", code] if code != "0");
        match (words_of(left), status) {
            // The folder is missing, unless an earlier program has made it.
            (["cd" | "pushd", _], Status::Failure) => passes_it_on && self.walk.ran_opaque_program,
            (["cd" | "pushd", _], _) => true,
            _ => passes_it_on && status == Status::Probably,
        }
    }

    /// Goes on from another way, and from this one unless it has left.
    pub(super) fn meet(&mut self, mut other: Way<'s>, has_left: bool) {
        if !has_left {
            other.meet(&self.way());
        }
        self.resume(other);
    }
}

/// The first words of a simple command.
fn words_of(node: &Node) -> [&str; 2] {
    let words = if let NodeKind::Command { words, .. } = &node.kind { words.as_slice() } else { &[] };
    [0, 1].map(|at| words.get(at).map_or("", parts::source))
}
