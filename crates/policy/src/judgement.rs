//! The result of judging a call.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Instant;

use sayso_model::{Action, Effect, ToolCall};

use crate::files::Notes;
use crate::git::Repository;
use crate::privacy::Flow;
use crate::{Conditional, Surroundings, findings, privacy, tools, walk};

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
    /// For each reading, where its text came from, and what it writes or sends.
    pub(crate) flows: Vec<(Flow, Vec<String>)>,
    pub(crate) notes: Notes,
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
    pub(crate) fn add(&mut self, mut other: Self) {
        fn identity(action: &Action) -> [&str; 3] {
            [&action.rule, &action.target, &action.object]
        }
        let known: BTreeSet<_> = self.actions.iter().map(identity).collect();
        other.actions.retain(|action| !known.contains(&identity(action)));
        let known: BTreeSet<_> = self.conditional.iter().map(|one| identity(&one.action)).collect();
        other.conditional.retain(|one| !known.contains(&identity(&one.action)));
        self.actions.append(&mut other.actions);
        self.actions.sort_by_key(|action| Reverse(action.effect));
        self.conditional.append(&mut other.conditional);
        self.matched.append(&mut other.matched);
        self.flows.append(&mut other.flows);
        self.notes.add(other.notes);
    }

    /// Fills in what the dialog and the record need, which an ordinary call does not pay for.
    pub(crate) fn describe(&mut self, call: &ToolCall, surroundings: &Surroundings) {
        self.command = tools::describe(call);
        // What is private in an unread command is not known.
        if self.actions.iter().any(|action| action.rule == findings::TOO_LARGE.id) {
            self.command = walk::first_word(&self.command);
        }
        let actions = Vec::from_iter(self.actions.iter().chain(self.conditional.iter().map(|one| &one.action)));
        let mut private = BTreeSet::new();
        for (flow, texts) in std::mem::take(&mut self.flows) {
            if flow.is_untraceable(&texts) {
                private.extend(actions.iter().flat_map(|action| &action.steps).chain([&self.command]).cloned());
            }
            private.extend(flow.private_texts(texts, &actions, surroundings));
        }
        self.private_texts = Vec::from_iter(private);
        self.private_texts.sort_by_key(|text| Reverse(text.len()));
        self.private_texts.extend(privacy::inherited_secrets(self, surroundings));
        let cwd = surroundings.system.native(&call.cwd);
        self.branch = surroundings.system.is_local(&cwd).then(|| Repository::around(&cwd)?.branch()).flatten();
    }

    /// Notes in the session's journal what the call creates and moves. Call it when the call is let through.
    pub fn remember(&self) -> std::io::Result<()> {
        self.notes.append()
    }
}
