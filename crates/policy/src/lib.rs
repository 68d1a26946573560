//! Judges a tool call: what would it irreversibly do? Reads files, and runs nothing that the call names.
//!
//! Each language's reader (`bash`, `code`) turns text into calls of programs. `programs` knows the few that need
//! code, and `rules` the rest. What they do to files goes to `files`, which measures the loss. All of them report
//! to one `Walk`.

mod api;
mod args;
mod bash;
mod cmd;
mod code;
mod custom;
mod extent;
mod files;
mod findings;
mod git;
mod judgement;
mod mcp;
mod patch;
mod powershell;
mod privacy;
mod programs;
mod rules;
mod shell;
mod surroundings;
mod tamper;
mod tools;
mod unhooked;
mod walk;
mod windows;
mod word;

use std::path::{Path, PathBuf};
use std::time::Instant;

use sayso_agents::Agent;
use sayso_model::{Operation, ToolCall};

pub use crate::custom::{Conditional, read_example, verify};
pub use crate::files::{Past, as_typed};
pub use crate::judgement::Judgement;
pub use crate::rules::{BuiltIn, built_in};
use crate::shell::Shell;
pub use crate::surroundings::Surroundings;
use crate::walk::{Depth, Walk};
pub use crate::walk::{MAX_COMMAND_BYTES, TIME_BUDGET};

/// Judges one call.
pub fn judge(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    judge_counting(call, surroundings, Counting::UntilLoss)
}

/// Judges one call, and does not stop counting once it knows that something is lost. A large folder takes longer,
/// but no grant covers a folder that was not searched to its end.
pub fn judge_to_the_end(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    judge_counting(call, surroundings, Counting::ToTheEnd)
}

/// Judges settings that an agent is about to take up in the middle of a session, given each file that would weaken
/// Sayso and how. What the human has approved is left out.
pub fn judge_settings(
    agent: &Agent,
    faults: &[(PathBuf, String)],
    cwd: &Path,
    surroundings: &Surroundings,
) -> Judgement {
    let mut walk = Walk::new(surroundings, cwd, Depth::Quick, Instant::now() + TIME_BUDGET);
    let shell = Shell::new(surroundings, cwd);
    faults.iter().for_each(|(path, fault)| tamper::changed_settings(&mut walk, &shell, agent, path, fault));
    walk.finish()
}

/// How far a folder is searched.
#[derive(Clone, Copy, PartialEq)]
enum Counting {
    UntilLoss,
    ToTheEnd,
}

fn judge_counting(call: &ToolCall, surroundings: &Surroundings, counting: Counting) -> Judgement {
    let deadline = Instant::now() + TIME_BUDGET;
    let read = |call: &ToolCall| {
        let walk_at = |depth: Depth| {
            let mut walk = Walk::new(surroundings, &call.cwd, depth, deadline);
            walk.files.counts_to_the_end = counting == Counting::ToTheEnd;
            custom::tool(&mut walk, call, |walk| tools::walk(walk, call));
            if matches!(call.operation, Operation::Mcp { .. }) {
                mcp::keep_escaped_forms(&mut walk);
            }
            walk
        };
        let walk = walk_at(Depth::Quick);
        let (needs_thorough_pass, quick) = (walk.needs_thorough_pass(), walk.finish());
        if !needs_thorough_pass {
            return quick;
        }
        let walk = walk_at(Depth::Thorough);
        let (is_cut_short, mut thorough) = (walk.is_exhausted(), walk.finish());
        // What the quick walk found in the part that is now unread still stands.
        if is_cut_short {
            thorough.add(quick);
        }
        thorough
    };
    let mut judgement = read(call);
    if let Some(other) = tools::in_bash_instead(call) {
        judgement.add(read(&other));
    }
    if !judgement.actions.is_empty() || !judgement.conditional.is_empty() {
        judgement.describe(call, surroundings);
    }
    judgement
}
