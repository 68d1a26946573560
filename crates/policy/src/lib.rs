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
mod once;
mod patch;
mod powershell;
mod privacy;
mod programs;
mod reading;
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
use sayso_model::ToolCall;

pub use crate::custom::{Conditional, read_example, verify};
pub use crate::files::{Past, as_typed};
pub use crate::judgement::Judgement;
use crate::reading::{Counting, Reading};
pub use crate::rules::{BuiltIn, built_in};
use crate::shell::Shell;
pub use crate::surroundings::Surroundings;
use crate::walk::{Depth, Walk};
pub use crate::walk::{MAX_COMMAND_BYTES, TIME_BUDGET};

/// Judges one call.
pub fn judge(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    Reading::new(surroundings, Counting::UntilLoss).judge(call)
}

/// Judges one call, and does not stop counting once it knows that something is lost. A large folder takes longer,
/// but no grant covers a folder that was not searched to its end.
pub fn judge_to_the_end(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    Reading::new(surroundings, Counting::ToTheEnd).judge(call)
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
