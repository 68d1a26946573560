//! What the built-in rules know of a program, for the rules of someone's own.

use super::selector::Scope;
use super::{TOOLS, apply, tools};
use crate::args::Args;
use crate::programs::Call;
use crate::walk::Walk;

/// A call of a program that acts on something with a name.
pub struct Service {
    /// Where it acts.
    pub target: String,
    /// Whether the program only hands code to that, as a database's client does.
    pub only_carries_code: bool,
}

pub fn service(walk: &Walk, call: &Call) -> Option<Service> {
    let tool = tools(call.program).iter().find(|tool| !tool.target.is_empty())?;
    let target = apply::target(walk, tool, &[], &Scope { call, args: tool.read(call.args), skipped: 0 });
    let only_carries_code = tool.rule.iter().any(|rule| rule.language.is_some() && rule.run.is_empty());
    Some(Service { target, only_carries_code })
}

/// A call's arguments, as its program reads them.
pub fn args_of<'c>(call: &Call<'c>) -> Args<'c> {
    let tool = tools(call.program).iter().max_by_key(|tool| tool.values.len());
    tool.map_or_else(|| Args::new(call.args, ""), |tool| tool.read(call.args))
}

/// Whether a built-in rule knows a word as one of a program's subcommands.
pub fn has_subcommand(program: &str, word: &str) -> bool {
    let mut patterns = tools(program).iter().flat_map(|tool| &tool.rule).flat_map(|rule| &rule.run);
    patterns.any(|pattern| pattern.split([' ', '|']).any(|known| known.eq_ignore_ascii_case(word)))
}

/// Whether `package` is a name under which `npx` or its kind run `program`.
pub fn is_package_of(package: &str, program: &str) -> bool {
    TOOLS.offsets(package).any(|offset| TOOLS.offsets(program).any(|other| other == offset))
}
