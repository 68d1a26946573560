//! `test`, `[ … ]` and `[[ … ]]`.

use rable::{Node, NodeKind};

use super::{Bash, parts};
use crate::files::Kind;
use crate::shell::Shell;
use crate::walk::{Status, Walk};
use crate::word;

/// A longer test is not worked out.
const MAX_TEST_WORDS: usize = 32;
/// Nor is a regular expression that is longer than this with its subject.
const MAX_SEARCH_BYTES: usize = 512;

/// The status of `test` with these arguments.
pub fn test(walk: &Walk, shell: &Shell, words: &[&str]) -> Status {
    let same = |left: &str, right: &str| (word::is_known(left) && word::is_known(right)).then(|| left == right);
    match words {
        [] => Status::Failure,
        [left, _, right] if walk.guesses.has(left) || walk.guesses.has(right) => Status::Unknown,
        [text] => unary(walk, shell, "-n", text),
        [left, operator @ ("=" | "==" | "!="), right] => compare(left, operator, right, || same(left, right)),
        ["!", rest @ ..] if rest.len() <= 3 => test(walk, shell, rest).negated(),
        [operator, operand] => unary(walk, shell, operator, operand),
        [left, operator, right] => compare(left, operator, right, || same(left, right)),
        _ if words.len() <= MAX_TEST_WORDS => joined_tests(walk, shell, words).unwrap_or(Status::Unknown),
        _ => Status::Unknown,
    }
}

/// Tests joined by `-a` and `-o`, as long as no `-o` follows an `-a`.
fn joined_tests(walk: &Walk, shell: &Shell, words: &[&str]) -> Option<Status> {
    let is_comparison = word::among("= == != -eq -ne -lt -le -gt -ge", words.get(1)?);
    let (first, rest) = words.split_at_checked(if is_comparison { 3 } else { 2 })?;
    let (first, (joint, rest)) = (test(walk, shell, first), rest.split_first()?);
    match *joint {
        "-a" if !rest.contains(&"-o") => Some(both(first, test(walk, shell, rest))),
        "-o" => Some(either(first, test(walk, shell, rest))),
        _ => None,
    }
}

fn status_of(holds: Option<bool>) -> Status {
    holds.map_or(Status::Unknown, |holds| if holds { Status::Success } else { Status::Failure })
}

fn unary(walk: &Walk, shell: &Shell, operator: &str, operand: &str) -> Status {
    if walk.guesses.has(operand) {
        return Status::Unknown;
    }
    if word::among("-n -z", operator) && word::option_start(operand).is_some() {
        return status_of(Some(operator == "-n"));
    }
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
    // Digits are sorted alike in every locale.
    let as_text = || [left, right].concat().bytes().all(|byte| byte.is_ascii_digit()).then(|| left.cmp(right));
    let order = || Some(left.trim().parse::<i64>().ok()?.cmp(&right.trim().parse().ok()?));
    status_of(match operator {
        "=" | "==" => same(),
        "!=" => same().map(|same| !same),
        ">" => as_text().map(|order| order.is_gt()),
        "<" => as_text().map(|order| order.is_lt()),
        "-eq" => order().map(|order| order.is_eq()),
        "-ne" => order().map(|order| order.is_ne()),
        "-lt" => order().map(|order| order.is_lt()),
        "-le" => order().map(|order| order.is_le()),
        "-gt" => order().map(|order| order.is_gt()),
        "-ge" => order().map(|order| order.is_ge()),
        _ => None,
    })
}

/// Whether a regular expression matches, if it is so plain that every kind of them reads it alike.
fn search(typed: &str, text: &str) -> Option<bool> {
    let is_plain = typed.trim_end_matches('$').chars().all(|c| c.is_ascii_alphanumeric() || "^-_=.*+|()".contains(c));
    let is_told = is_plain && text.is_ascii() && !text.contains('\n') && typed.len() + text.len() <= MAX_SEARCH_BYTES;
    // An option may have either shell ignore case.
    let matches = |flags: &str| Some(regex_lite::Regex::new(&format!("{flags}{typed}")).ok()?.is_match(text));
    is_told.then(|| matches(""))?.filter(|outcome| matches("(?i)") == Some(*outcome))
}

impl Bash<'_, '_, '_> {
    /// Of `(( … ))`, only the test for arguments is worked out.
    pub(super) fn arithmetic_test(&self, text: &str) -> Status {
        let counts_arguments = word::among("$# $#>0 $#>=1 $#!=0", &text.replace([' ', '"', '{', '}'], ""));
        status_of(counts_arguments.then(|| self.shell.arguments.len() > 1))
    }

    pub(super) fn condition(&mut self, node: &Node) -> Status {
        match &node.kind {
            NodeKind::UnaryTest { op, operand } => {
                let operand = self.expand_to_text(operand);
                unary(self.walk, &self.shell, op, &operand)
            }
            NodeKind::BinaryTest { op, left, right } => {
                let (left, pattern) = (self.expand_to_text(left), self.expand_node(right));
                match op.as_str() {
                    _ if self.walk.guesses.has(&left) || self.walk.guesses.has(&pattern.text) => Status::Unknown,
                    "=~" => status_of(search(&parts::typed(right), &left)),
                    _ => compare(&left, op, &pattern.text, || self.matches(&pattern, &left)),
                }
            }
            NodeKind::CondAnd { left, right } => both(self.condition(left), self.condition(right)),
            NodeKind::CondOr { left, right } => either(self.condition(left), self.condition(right)),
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

fn either(left: Status, right: Status) -> Status {
    both(left.negated(), right.negated()).negated()
}
