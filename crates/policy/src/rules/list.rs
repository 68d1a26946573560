//! The built-in rules, for people to look through.

use std::collections::BTreeSet;

use sayso_model::{Class, Effect};
use serde::Serialize;

use super::schema::Tool;
use super::table::TOOLS;
use crate::findings::{self, Finding};

/// A built-in rule that asks or denies.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct BuiltIn {
    /// Its name in the history, and in a rule's `builtin`.
    pub id: String,
    /// The class of what it finds.
    pub class: Class,
    /// Whether it asks or denies.
    pub effect: Effect,
    /// What it finds, as in `uninstall a Helm release`, if that is always the same.
    pub does: Option<String>,
    /// Why that cannot be taken back.
    pub reason: String,
}

/// Every built-in rule, sorted by id.
pub fn built_in() -> Vec<BuiltIn> {
    let offsets: BTreeSet<usize> = TOOLS.all_offsets().collect();
    let tools = offsets.into_iter().filter_map(|offset| TOOLS.entry::<Tool>(offset));
    let listed = tools.flat_map(|tool| tool.rule).filter_map(|rule| {
        Some(BuiltIn {
            class: rule.class?,
            id: rule.id,
            effect: Effect::Ask,
            does: Some(rule.does),
            reason: rule.reason,
        })
    });
    let coded = findings::ALL.iter().map(|Finding { id, class, effect, reason, .. }| BuiltIn {
        id: (*id).to_owned(),
        class: *class,
        effect: *effect,
        does: None,
        reason: (*reason).to_owned(),
    });
    let mut all: Vec<BuiltIn> = listed.chain(coded).collect();
    all.sort_by(|a, b| a.id.cmp(&b.id));
    all
}
