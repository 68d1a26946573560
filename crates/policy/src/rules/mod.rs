//! The built-in rules, and the general verb rule for what they leave open.

mod address;
mod apply;
mod embedded;
mod facts;
mod list;
mod matcher;
mod payloads;
mod schema;
mod selector;
mod service;
mod table;
mod verbs;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub use address::{host_and_path, is_loopback};
pub use facts::Choice;
pub use list::{BuiltIn, built_in};
pub use matcher::rest_after;
pub use payloads::note_outputs;
pub use schema::{CallEffect, Language, ListedCall, Runner, first_word_of, is_in_word};
pub use service::{args_of, has_subcommand, is_package_of, service};
pub use table::CALLS;
pub use verbs::{classify, judge_by_verb};

use crate::programs::Call;
use crate::walk::{Ran, Walk};
use matcher::Match;
use schema::Tool;
use table::TOOLS;

pub fn knows(program: &str) -> bool {
    TOOLS.offsets(program).next().is_some()
}

/// A program's descriptions, which several files may hold. They are decoded once, and kept for as long as the process lives.
fn tools(program: &str) -> &'static [Tool] {
    static DECODED: Mutex<BTreeMap<String, &[Tool]>> = Mutex::new(BTreeMap::new());
    if !knows(program) {
        return &[];
    }
    let mut decoded = DECODED.lock().unwrap_or_else(PoisonError::into_inner);
    decoded
        .entry(program.to_owned())
        .or_insert_with(|| Vec::leak(TOOLS.offsets(program).filter_map(|offset| TOOLS.entry(offset)).collect()))
}

/// Judges a call by the first rule that matches it, or returns `None` if none does.
pub fn judge_by_rule(walk: &mut Walk, call: &Call) -> Option<Ran> {
    first_match(walk, call, tools(call.program))
}

/// Judges a call by the first rule that matches it, or else by its verb.
pub fn judge(walk: &mut Walk, call: &Call) -> Ran {
    let tools = tools(call.program);
    if tools.is_empty() || tools.iter().any(|tool| !tool.rule.is_empty()) {
        // A word that a quick walk left unknown, such as a glob, may be the one that a rule looks for.
        call.args.iter().for_each(|word| _ = walk.files.note_unknown(word));
    }
    first_match(walk, call, tools).unwrap_or_else(|| {
        if tools.iter().all(|tool| tool.verbs != Some(false)) {
            verbs::judge(walk, call, tools.first().unwrap_or(&Tool::default()));
        }
        if tools.is_empty() {
            payloads::write_disk(walk, call);
        }
        if !tools.iter().flat_map(|tool| &tool.rule).any(schema::Rule::names_outputs) {
            payloads::note_outputs(walk, call);
        }
        payloads::write_output(walk, call);
        call.opaque(walk)
    })
}

fn first_match(walk: &mut Walk, call: &Call, tools: &[Tool]) -> Option<Ran> {
    let found =
        tools.iter().filter_map(|tool| Match::find(walk, call, tool)).min_by_key(|found| found.rule.run.is_empty())?;
    Some(apply::apply(walk, &found))
}
