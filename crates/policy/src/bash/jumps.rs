//! `break`, `continue`, `return` and `exit`.

use super::Bash;
use super::ways::Way;
use crate::shell::joined;
use crate::walk::{Jump, Ran, Status};

impl Bash<'_, '_, '_> {
    /// Sends the way that is being walked to the end of its round, loop, function or script.
    pub(super) fn jump(&mut self, name: &str, operand: Option<&str>) -> Status {
        let number = operand.and_then(|number| number.parse::<usize>().ok());
        let outer_loops = number.unwrap_or(1).min(self.loops).saturating_sub(1);
        let (jump, loops) = match name {
            // Outside a loop, Bash only complains.
            "break" | "continue" if self.loops == 0 => return Status::Probably,
            "break" => (Jump::Break, outer_loops),
            "continue" => (Jump::Continue, outer_loops),
            "return" if number.is_none_or(|status| status == 0) => (Jump::Return, 0),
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
        let Some(early) = joined(&self.exits.arrive(start, jump, &mut self.walk.files), Way::merge) else { return ran };
        self.rejoin(early, ran.status);
        Ran { status: Status::Unknown, ..ran }
    }
}
