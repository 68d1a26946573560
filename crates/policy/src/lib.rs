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
mod mcp;
mod powershell;
mod privacy;
mod programs;
mod rules;
mod shell;
mod tamper;
mod tools;
mod unhooked;
mod walk;
mod windows;
mod word;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use sayso_agents::Agent;
use sayso_config::{Config, Sources};
use sayso_model::{Action, Effect, Operation, ToolCall};
use sayso_paths::System;

pub use crate::custom::{Conditional, read_example, verify};
use crate::files::Notes;
pub use crate::files::{Past, as_typed};
use crate::git::Repository;
pub use crate::rules::{BuiltIn, built_in};
use crate::shell::Shell;
pub use crate::tools::MAX_COMMAND_BYTES;
use crate::walk::{Depth, Walk};

/// What surrounds a call.
#[derive(Debug, Clone)]
pub struct Surroundings {
    /// How paths are spelled and compared.
    pub system: System,
    /// The user's home folder.
    pub home: PathBuf,
    /// The variables that the agent's shell starts with.
    pub variables: HashMap<String, String>,
    /// The folder that the agent was started in, where the agent says so.
    pub project: Option<PathBuf>,
    /// The file that remembers what this session made. Its folder is created, mode 0700, on the first write.
    pub journal: Option<PathBuf>,
    /// Set when the call ran long ago and is only replayed. It stands in for `journal`, and no script may be run.
    pub past: Option<Past>,
    /// What the rule files say, in the call's directory and in the project.
    pub config: Arc<Config>,
}

impl Surroundings {
    /// Those of this process outside any agent's session, with the rules that hold in `folders`.
    pub fn of_this_process(sources: &Sources, folders: &[&Path]) -> Self {
        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let (home, config) = (sources.home.clone(), Arc::new(Config::load(sources, folders)));
        let (system, variables) = (System::CURRENT, variables.collect());
        Self { system, home, variables, project: None, journal: None, past: None, config }
    }

    /// One of the variables. On Windows a name in capitals finds it in any letter case; Bash's `$tmp` is not `TMP`.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let in_any_case = || {
            let is_loose = self.system.is_windows() && !name.contains(char::is_lowercase);
            is_loose.then(|| self.variables.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)))?.map(|it| it.1)
        };
        self.variables.get(name).or_else(in_any_case).map(String::as_str)
    }

    /// The home folder of Bash and git. On Windows, a `HOME` moves theirs but not the user's.
    pub(crate) fn shell_home(&self) -> &Path {
        let moved = self.system.is_windows().then(|| self.variable("HOME")).flatten();
        moved.filter(|home| !home.is_empty()).map_or(&self.home, Path::new)
    }
}

/// What a call would do.
#[derive(Debug, Default)]
pub struct Judgement {
    /// The Tier-0 actions, the worst first. Empty for an ordinary call.
    pub actions: Vec<Action>,
    /// The actions that count only if a rule's script fails. [`Judgement::run_checks`] settles them.
    pub conditional: Vec<Conditional>,
    /// The places, among the configuration's rules, of those that matched.
    pub matched: BTreeSet<usize>,
    /// The command line, or one line that stands for a call of another tool. Empty for an ordinary call.
    pub command: String,
    /// The branch that is checked out in the call's directory. `None` for an ordinary call.
    pub branch: Option<String>,
    /// Pieces of the command that the call writes to a file or sends.
    pub private_texts: Vec<String>,
    notes: Notes,
}

impl Judgement {
    /// Runs the scripts that rules require, each once, and adds the actions of those that fail or are not over by
    /// `deadline`. Nothing is run for a call that is denied anyway.
    pub fn run_checks(&mut self, deadline: Instant) {
        if self.conditional.is_empty() {
            return;
        }
        let mut results = Vec::new();
        for Conditional { check, mut action } in std::mem::take(&mut self.conditional) {
            if self.actions.iter().any(|action| action.effect == Effect::Deny) {
                break;
            }
            let known = results.iter().find(|(other, _)| *other == check).map(|(_, result)| Result::clone(result));
            let result = known.unwrap_or_else(|| check.run(deadline));
            if let Err(cause) = &result {
                action.reason = format!("Here {cause}. {}", action.reason);
                action.preview = Some(cause.clone());
                self.actions.push(action);
            }
            results.push((check, result));
        }
        self.actions.sort_by_key(|action| Reverse(action.effect));
    }

    /// Adds what another reading of the same call finds.
    fn add(&mut self, mut other: Self) {
        let is_same = |a: &Action, b: &Action| (&a.rule, &a.target, &a.object) == (&b.rule, &b.target, &b.object);
        other.actions.retain(|action| !self.actions.iter().any(|known| is_same(known, action)));
        other.conditional.retain(|one| !self.conditional.iter().any(|known| is_same(&known.action, &one.action)));
        self.actions.append(&mut other.actions);
        self.actions.sort_by_key(|action| Reverse(action.effect));
        self.conditional.append(&mut other.conditional);
        self.matched.append(&mut other.matched);
        self.private_texts.append(&mut other.private_texts);
        self.private_texts.sort_by_key(|text| Reverse(text.len()));
    }

    /// Notes in the session's journal what the call creates and moves. Call it when the call is let through.
    pub fn remember(&self) -> std::io::Result<()> {
        self.notes.append()
    }
}

/// Judges one call.
pub fn judge(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    judge_counting(call, surroundings, false)
}

/// Judges one call, and does not stop counting once it knows that something is lost. A large folder takes longer,
/// but no grant covers a folder that was not searched to its end.
pub fn judge_to_the_end(call: &ToolCall, surroundings: &Surroundings) -> Judgement {
    judge_counting(call, surroundings, true)
}

/// Judges settings that an agent is about to take up in the middle of a session, given each file that would weaken
/// Sayso and how. What the human has approved is left out.
pub fn judge_settings(
    agent: &Agent,
    faults: &[(PathBuf, String)],
    cwd: &Path,
    surroundings: &Surroundings,
) -> Judgement {
    let (mut walk, shell) = (Walk::new(surroundings, cwd, Depth::Quick), Shell::new(surroundings, cwd));
    faults.iter().for_each(|(path, fault)| tamper::changed_settings(&mut walk, &shell, agent, path, fault));
    walk.finish()
}

fn judge_counting(call: &ToolCall, surroundings: &Surroundings, to_the_end: bool) -> Judgement {
    let walk_at = |depth: Depth| {
        let mut walk = Walk::new(surroundings, &call.cwd, depth);
        walk.files.counts_to_the_end = to_the_end;
        custom::tool(&mut walk, call, |walk| tools::walk(walk, call));
        if matches!(call.operation, Operation::Mcp { .. }) {
            mcp::keep_escaped_forms(&mut walk);
        }
        walk
    };
    let mut walk = walk_at(Depth::Quick);
    if walk.needs_thorough_pass() {
        walk = walk_at(Depth::Thorough);
    }
    let mut judgement = walk.finish();
    if let Some(other) = tools::in_bash_instead(call) {
        judgement.add(judge_counting(&other, surroundings, to_the_end));
    }
    if !judgement.actions.is_empty() || !judgement.conditional.is_empty() {
        judgement.command = tools::describe(call);
        judgement.private_texts.extend(privacy::inherited_secrets(&judgement, surroundings));
        let cwd = surroundings.system.native(&call.cwd);
        judgement.branch = surroundings.system.is_local(&cwd).then(|| Repository::around(&cwd)?.branch()).flatten();
    }
    judgement
}
