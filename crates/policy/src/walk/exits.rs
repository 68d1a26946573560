//! The ways that have left a round, a loop or a function early. Each goes on where that ends.

use crate::files::{Files, Mark};

/// How the statements after one are skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Continue,
    Break,
    Return,
    /// A function or a script reports a failure, which its caller does not expect.
    Failure,
    /// The script ends, or an error is thrown.
    Exit,
}

struct Exit<T> {
    jump: Jump,
    /// How many loops it leaves before that, as `break 2` leaves one.
    loops: usize,
    mark: Mark,
    state: T,
}

/// `T` is what a reader knows at one point of one way.
pub struct Exits<T>(Vec<Exit<T>>);

impl<T> Default for Exits<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Exits<T> {
    pub fn note(&mut self, jump: Jump, loops: usize, state: T, files: &mut Files) {
        self.0.push(Exit { jump, loops, mark: files.mark(), state });
    }

    /// Call this where something starts, to tell its ways from earlier ones.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether a way has jumped past this point to one where the script goes on.
    pub fn may_skip_this(&self) -> bool {
        self.0.iter().rev().any(|exit| matches!(exit.jump, Jump::Continue | Jump::Break | Jump::Return))
    }

    /// Whether the last way since `start` has left the innermost loop for good.
    pub fn ends_loop(&self, start: usize) -> bool {
        self.0.get(start..).and_then(<[_]>::last).is_some_and(|exit| exit.jump == Jump::Break || exit.loops > 0)
    }

    /// Ends what began at `start`, and returns the ways that `jump` leads to its end. What they have skipped of the
    /// changes to files is doubted.
    pub fn arrive(&mut self, start: usize, jump: Jump, files: &mut Files) -> Vec<T> {
        let arrives = |exit: &mut Exit<T>| {
            let is_here = exit.jump == jump && exit.loops == 0;
            exit.loops = exit.loops.saturating_sub(usize::from(jump == Jump::Break));
            is_here
        };
        let arrived: Vec<_> = self.0.extract_if(start.min(self.0.len()).., arrives).collect();
        if let Some(first) = arrived.first() {
            files.doubt_after(first.mark);
        }
        arrived.into_iter().map(|exit| exit.state).collect()
    }

    /// The states of the ways since `start`.
    pub fn since(&mut self, start: usize) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().skip(start).map(|exit| &mut exit.state)
    }

    /// Forgets the ways since `start`.
    pub fn end(&mut self, start: usize) {
        self.0.truncate(start);
    }
}
