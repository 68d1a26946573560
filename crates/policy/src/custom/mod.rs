//! The rules of an organisation, a user and a project, applied as a call is walked.
//!
//! A rule sees three kinds of thing: a program or tool that is called (`calls`), a file that is changed (`paths`),
//! and a Tier-0 action that a built-in rule has found (`actions`). Every rule that matches applies, and `pass` lifts
//! only a built-in rule's question. So no file can loosen another's rule, and their order means nothing.

mod actions;
mod broken;
mod calls;
mod command;
mod covered;
mod deed;
mod intent;
mod mention;
mod paths;
mod subjects;
mod verify;
mod whole;

use std::collections::BTreeSet;

use sayso_config::{Check, Rule};
use sayso_model::{Action, Class, Effect};

pub use self::actions::{name_objects, review};
pub use self::paths::change;
pub use self::subjects::{builtin, code, program, request, script, tool};
pub use self::verify::{read_example, verify};
use crate::findings::Finding;
use crate::walk::{Details, Walk};

/// An action that counts only if a script fails.
#[derive(Debug, Clone)]
pub struct Conditional {
    /// The script.
    pub check: Check,
    /// The action.
    pub action: Action,
}

/// What the rules have made of a walk so far. A rule's number is its place in the configuration.
#[derive(Debug, Default)]
pub struct Progress {
    /// The rules that name a call which is being walked, outermost first.
    open: Vec<calls::Naming>,
    /// Each time that a rule has dealt with something: its number, the class that this had, and how surely.
    dealt: Vec<(usize, Class, Certainty)>,
    pub matched: BTreeSet<usize>,
    pub conditional: Vec<Conditional>,
}

/// A rule, and its number.
type Numbered<'a> = (usize, &'a Rule);

impl<'a> Walk<'a> {
    fn own_rules(&self) -> impl Iterator<Item = Numbered<'a>> + use<'a> {
        self.surroundings.config.rules.iter().enumerate()
    }

    /// Whether no file has anything to say, as for most users.
    fn has_no_own_rules(&self) -> bool {
        self.surroundings.config.rules.is_empty() && self.surroundings.config.faults.is_empty()
    }
}

/// How certain it is that a rule's conditions hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// The call may well do what the rule is about. That is enough to ask, but not to refuse.
    Unsure,
    Sure,
}

/// Reports something that only a rule of someone's own objects to.
fn raise(walk: &mut Walk, (number, rule): Numbered, certainty: Certainty, details: Details) {
    let Some(effect) = rule.effect.and_then(|verdict| verdict.effect()) else { return };
    let (effect, doubt) = match certainty {
        Certainty::Sure => (effect, ""),
        Certainty::Unsure => (effect.min(Effect::Ask), " Sayso cannot tell whether this call does that."),
    };
    let finding = Finding {
        id: &rule.id,
        class: rule.assign.unwrap_or(Class::Custom),
        effect,
        reason: &(reason(walk, rule) + doubt),
        safer: rule.remedy.as_deref().unwrap_or_default(),
    };
    let action = walk.action(walk.extent_of(&finding, &details), &finding, details);
    // An action with a class of Tier 0 is subject to the rules about that class.
    if rule.assign.is_some() && rule.require.is_none() && effect != Effect::Record {
        walk.progress.matched.insert(number);
        walk.progress.dealt.push((number, action.class, certainty));
        actions::tighten(walk, action, true, Rule::needs_action);
    } else {
        keep(walk, (number, rule), certainty, action);
    }
}

/// Adds an action of a rule's to the walk.
fn keep(walk: &mut Walk, (number, rule): Numbered, certainty: Certainty, action: Action) {
    walk.progress.matched.insert(number);
    walk.progress.dealt.push((number, action.class, certainty));
    let Some(check) = &rule.require else { return walk.add(action) };
    if !walk.progress.conditional.iter().any(|other| other.check == *check && other.action.rule == action.rule) {
        walk.progress.conditional.push(Conditional { check: check.clone(), action });
    }
}

fn reason(walk: &Walk, rule: &Rule) -> String {
    let source = format!("{}:{}", walk.files.shown(&rule.file.path), rule.line);
    match &rule.reason {
        Some(reason) => format!("The rule at {source} says: {reason}"),
        None => format!("The rule at {source} covers {}.", rule.subject()),
    }
}
