//! The walks that one judgement takes. Nearly every call takes a single, quick one.

use std::time::Instant;

use sayso_model::{Operation, ToolCall};

use crate::walk::{Depth, TIME_BUDGET, Walk};
use crate::{Judgement, Surroundings, custom, mcp, tools};

/// How far a folder is searched.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    UntilLoss,
    ToTheEnd,
}

pub struct Reading<'a> {
    surroundings: &'a Surroundings,
    counting: Counting,
    deadline: Instant,
    /// The most texts that one file may hold when the call reads it, as far as the walks have found.
    versions: usize,
}

impl<'a> Reading<'a> {
    pub fn new(surroundings: &'a Surroundings, counting: Counting) -> Self {
        Self { surroundings, counting, deadline: Instant::now() + TIME_BUDGET, versions: 1 }
    }

    pub fn judge(mut self, call: &ToolCall) -> Judgement {
        let mut judgement = self.read_every_version(call);
        if let Some(other) = tools::in_bash_instead(call) {
            judgement.add(self.read_every_version(&other));
        }
        if !judgement.actions.is_empty() || !judgement.conditional.is_empty() {
            judgement.describe(call, self.surroundings);
        }
        // Replay keeps the judgements of a whole session.
        judgement.flows = Vec::new();
        judgement
    }

    /// A script that one branch writes over may hold either text when it is run, so the call is read with each.
    fn read_every_version(&mut self, call: &ToolCall) -> Judgement {
        let (mut judgement, mut version) = (self.read(call, 0), 1);
        while version < self.versions {
            judgement.add(self.read(call, version));
            version += 1;
        }
        judgement
    }

    fn read(&mut self, call: &ToolCall, version: usize) -> Judgement {
        let walk = self.walk(call, version, Depth::Quick);
        let (needs_thorough_pass, quick) = (walk.needs_thorough_pass(), walk.finish());
        if !needs_thorough_pass {
            return quick;
        }
        let walk = self.walk(call, version, Depth::Thorough);
        let (is_cut_short, mut thorough) = (walk.is_exhausted(), walk.finish());
        // What the quick walk found in the part that is now unread still stands.
        if is_cut_short {
            thorough.add(quick);
        }
        thorough
    }

    fn walk<'c>(&mut self, call: &'c ToolCall, version: usize, depth: Depth) -> Walk<'c>
    where
        'a: 'c,
    {
        let mut walk = Walk::new(self.surroundings, &call.cwd, depth, self.deadline);
        walk.files.counts_to_the_end = self.counting == Counting::ToTheEnd;
        walk.files.version = version;
        custom::tool(&mut walk, call, |walk| tools::walk(walk, call));
        if matches!(call.operation, Operation::Mcp { .. }) {
            mcp::keep_escaped_forms(&mut walk);
        }
        self.versions = self.versions.max(walk.files.versions_met());
        walk
    }
}
