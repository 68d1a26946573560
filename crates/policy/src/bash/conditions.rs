//! `test`, `[ … ]` and `[[ … ]]`.

use rable::{Node, NodeKind};

use super::Bash;
use crate::files::Kind;
use crate::shell::Shell;
use crate::walk::{Status, Walk};
use crate::word;

/// The status of `test` with these arguments.
pub fn test(walk: &Walk, shell: &Shell, words: &[&str]) -> Status {
    match words {
        [] => Status::Failure,
        [text] => unary(walk, shell, "-n", text),
        [left, operator @ ("=" | "==" | "!="), right] => compare(left, operator, right, || Some(left == right)),
        ["!", rest @ ..] => test(walk, shell, rest).negated(),
        [operator, operand] => unary(walk, shell, operator, operand),
        [left, operator, right] => compare(left, operator, right, || Some(left == right)),
        _ => Status::Unknown,
    }
}

fn status_of(holds: Option<bool>) -> Status {
    holds.map_or(Status::Unknown, |holds| if holds { Status::Success } else { Status::Failure })
}

fn unary(walk: &Walk, shell: &Shell, operator: &str, operand: &str) -> Status {
    // zsh expands a glob that ends in `(#q…)` here too.
    if !word::is_known(operand) || operand.contains("(#q") {
        return Status::Unknown;
    }
    let kind = || walk.files.kind_of(operand, shell).filter(|kind| *kind != Kind::Absent || !walk.ran_opaque_program);
    status_of(match operator {
        "-n" => Some(!operand.is_empty()),
        "-z" => Some(operand.is_empty()),
        "-e" => kind().map(|kind| kind != Kind::Absent),
        "-f" => kind().map(|kind| kind == Kind::File),
        "-d" => kind().map(|kind| kind == Kind::Folder),
        _ => None,
    })
}

fn compare(left: &str, operator: &str, right: &str, same: impl Fn() -> Option<bool>) -> Status {
    if !word::is_known(left) || !word::is_known(right) {
        return Status::Unknown;
    }
    let order = || Some(left.trim().parse::<i64>().ok()?.cmp(&right.trim().parse().ok()?));
    status_of(match operator {
        "=" | "==" => same(),
        "!=" => same().map(|same| !same),
        "-eq" => order().map(|order| order.is_eq()),
        "-ne" => order().map(|order| order.is_ne()),
        "-lt" => order().map(|order| order.is_lt()),
        "-le" => order().map(|order| order.is_le()),
        "-gt" => order().map(|order| order.is_gt()),
        "-ge" => order().map(|order| order.is_ge()),
        _ => None,
    })
}

impl Bash<'_, '_, '_> {
    /// Of `(( … ))`, only the test for arguments is worked out.
    pub(super) fn arithmetic_test(&self, text: &str) -> Status {
        let counts_arguments = word::among("$# $#>0 $#>=1 $#!=0", &text.replace(' ', ""));
        status_of(counts_arguments.then(|| self.shell.arguments.len() > 1))
    }

    pub(super) fn condition(&mut self, node: &Node) -> Status {
        match &node.kind {
            NodeKind::UnaryTest { op, operand } => {
                let operand = self.expand_to_text(operand);
                unary(self.walk, &self.shell, op, &operand)
            }
            NodeKind::BinaryTest { op, left, right } => {
                let (left, right) = (self.expand_to_text(left), self.expand_node(right));
                compare(&left, op, &right.text, || self.matches(&right, &left))
            }
            NodeKind::CondAnd { left, right } => both(self.condition(left), self.condition(right)),
            NodeKind::CondOr { left, right } => {
                both(self.condition(left).negated(), self.condition(right).negated()).negated()
            }
            NodeKind::CondNot { operand } => self.condition(operand).negated(),
            NodeKind::CondParen { inner } => self.condition(inner),
            _ => {
                let text = self.expand_to_text(node);
                unary(self.walk, &self.shell, "-n", &text)
            }
        }
    }
}

fn both(left: Status, right: Status) -> Status {
    match (left, right) {
        (Status::Failure, _) | (_, Status::Failure) => Status::Failure,
        (Status::Success, Status::Success) => Status::Success,
        _ => Status::Unknown,
    }
}
