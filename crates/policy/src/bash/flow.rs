//! Walks each kind of node in the tree.

use std::rc::Rc;

use rable::{Node, NodeKind};

use super::{Bash, TREE_FACTOR, as_process, parts, zsh};
use crate::shell::is_name;
use crate::walk::{Ran, Status, Stream};
use crate::word;

impl Bash<'_, '_, '_> {
    pub(super) fn node(&mut self, node: &Node, stdin: &Stream) -> Ran {
        self.nested(|bash| match &node.kind {
            NodeKind::Command { assignments, words, redirects } => bash.command(assignments, words, redirects, stdin),
            NodeKind::Pipeline { commands, .. } => bash.pipeline(commands, stdin),
            NodeKind::List { items } => bash.list(items, stdin),
            NodeKind::Function { name, body } => {
                bash.spend(node.span.end.saturating_sub(node.span.start) * TREE_FACTOR);
                bash.functions.define(name, Rc::new((**body).clone()), bash.exits.may_skip_this());
                Ran::status(Status::Success)
            }
            NodeKind::Negation { pipeline } => {
                let ran = bash.node(pipeline, stdin);
                Ran { status: ran.status.negated(), ..ran }
            }
            NodeKind::Time { pipeline, .. } => bash.node(pipeline, stdin),
            NodeKind::Coproc { command, .. } => bash.subshell(|bash| bash.node(command, &Stream::Nothing)),
            NodeKind::If { redirects, .. }
            | NodeKind::While { redirects, .. }
            | NodeKind::Until { redirects, .. }
            | NodeKind::For { redirects, .. }
            | NodeKind::ForArith { redirects, .. }
            | NodeKind::Select { redirects, .. }
            | NodeKind::Case { redirects, .. }
            | NodeKind::Subshell { redirects, .. }
            | NodeKind::BraceGroup { redirects, .. }
            | NodeKind::ArithmeticCommand { redirects, .. }
            | NodeKind::ConditionalExpr { redirects, .. } => {
                bash.redirected(redirects, stdin, |bash, stdin| bash.compound(&node.kind, stdin))
            }
            _ => Ran::status(Status::Success),
        })
    }

    fn compound(&mut self, kind: &NodeKind, stdin: &Stream) -> Ran {
        match kind {
            NodeKind::If { condition, then_body, else_body, .. } => {
                self.branch(condition, then_body, else_body.as_deref(), stdin)
            }
            NodeKind::While { condition, body, .. } => self.repeat(condition, Status::Success, body, stdin),
            NodeKind::Until { condition, body, .. } => self.repeat(condition, Status::Failure, body, stdin),
            NodeKind::For { var, words, body, .. } | NodeKind::Select { var, words, body, .. } => {
                let items = match words.as_deref() {
                    // For a loop with no words, the parser makes up this one, but not its parts.
                    Some(words) if !matches!(words, [only] if parts::source(only) == "\"$@\"") => {
                        self.expand_words(words)
                    }
                    _ => self.shell.arguments.iter().skip(1).cloned().collect(),
                };
                // In zsh a loop may have several names.
                let names = zsh::lift(var);
                // A command's output is only roughly known, and not in its order.
                let is_spelled = |words: &[Node]| {
                    words.len() == items.len() || !words.iter().any(|word| parts::typed(word).contains(['$', '`']))
                };
                let is_exact = matches!(kind, NodeKind::For { .. }) && words.as_deref().is_some_and(is_spelled);
                self.each(items.chunks(names.split(' ').count()), is_exact, body, stdin, |bash, items| {
                    // An unknown word may be any number of them.
                    let rest = items.iter().find(|item| !word::is_known(item));
                    for (at, name) in names.split(' ').enumerate() {
                        bash.shell.set(name, items.get(at).or(rest).cloned().unwrap_or_default());
                    }
                    rest.is_none()
                })
            }
            NodeKind::ForArith { init, cond, incr, body, .. } => {
                self.arithmetic(&format!("{init};{cond};{incr}"));
                self.looping(|bash| bash.rounds(|bash| bash.node(body, stdin)))
            }
            NodeKind::Case { word, patterns, .. } => self.case(word, patterns, stdin),
            NodeKind::Subshell { body, .. } => self.subshell(|bash| bash.node(body, stdin)),
            NodeKind::BraceGroup { body, .. } => self.node(body, stdin),
            NodeKind::ArithmeticCommand { raw_content, .. } => {
                self.arithmetic(raw_content);
                Ran::status(self.arithmetic_test(raw_content))
            }
            NodeKind::ConditionalExpr { body, .. } => Ran::status(self.condition(body)),
            _ => Ran::default(),
        }
    }

    /// Arithmetic is not worked out: its substitutions are walked, and what it may assign becomes unknown.
    pub(super) fn arithmetic(&mut self, text: &str) {
        self.expand_here_document(text);
        if text.contains('=') || text.contains("++") || text.contains("--") {
            for name in text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| is_name(name)) {
                self.shell.forget(name);
            }
        }
    }

    fn pipeline(&mut self, commands: &[Node], stdin: &Stream) -> Ran {
        let mut before: Option<Ran> = None;
        for (position, command) in commands.iter().enumerate() {
            let input = before.as_ref().map_or(stdin, |before| &before.output);
            let is_last = position + 1 == commands.len();
            before = Some(if is_last && self.is_zsh {
                as_process(self.node(command, input))
            } else {
                self.subshell(|bash| {
                    bash.in_pipe |= !is_last;
                    bash.feeds_pipe = !is_last && bash.is_zsh;
                    bash.node(command, input)
                })
            });
        }
        before.unwrap_or_default()
    }
}
