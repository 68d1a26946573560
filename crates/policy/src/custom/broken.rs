//! While a rule file cannot be read, nobody knows what it forbids. So whatever could change something asks.

use sayso_model::{Class, Dialect, Effect, Extent, Operation, ToolCall};

use super::intent::{self, Intent};
use crate::findings::Finding;
use crate::programs::Call;
use crate::shell::Shell;
use crate::walk::{Details, Walk};

pub fn tool(walk: &mut Walk, call: &ToolCall) {
    let may_change = || match &call.operation {
        Operation::Mcp { tool, .. } => intent::of_names(&[tool]) != Intent::Reads,
        Operation::Shell { dialect, .. } | Operation::Terminal { dialect, .. } => {
            matches!(dialect, Dialect::PowerShell | Dialect::Cmd)
        }
        _ => false,
    };
    if !walk.surroundings.config.faults.is_empty() && may_change() {
        ask(walk);
    }
}

pub fn program(walk: &mut Walk, call: &Call) {
    if !walk.surroundings.config.faults.is_empty() && !intent::only_reads(call) {
        ask(walk);
    }
}

/// Asks, if a file is broken. No grant covers that, and no rule passes it.
pub fn ask(walk: &mut Walk) {
    let Some(fault) = walk.surroundings.config.faults.first() else { return };
    let line = fault.line.map(|line| format!(":{line}")).unwrap_or_default();
    let finding = Finding {
        id: "broken-rule-file",
        class: Class::Custom,
        effect: Effect::Ask,
        reason: &format!("The file has a mistake: {}; {}", fault.problem, fault.advice),
        safer: "Ask the user to mend the file. `sayso rules check` lists its mistakes.",
    };
    let details = Details {
        summary: "make a change while a rule file cannot be read".to_owned(),
        target: walk.place(&Shell::new(walk.surroundings, walk.start)),
        object: format!("{}{line}", walk.files.shown(&fault.file)),
        ..Details::default()
    };
    walk.add(walk.action(Extent::Unknown, &finding, details));
}
