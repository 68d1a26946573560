//! What the rules make of a Tier-0 action.

use sayso_config::{Config, Origin, Rule};
use sayso_model::{Action, Class, Effect, Extent, Verdict};

use super::calls::{self, Closeness};
use super::covered::Covered;
use super::{Certainty, Numbered, keep, mention, paths, reason, whole};
use crate::walk::Walk;
use crate::{findings, word};

/// Adds a built-in rule's action to the walk, as the rules have it.
pub fn review(walk: &mut Walk, mut action: Action) {
    if walk.has_no_own_rules() {
        return walk.add(action);
    }
    let can_pass = action.effect == Effect::Ask
        && action.class != Class::Tamper
        && !walk.surroundings.config.grants.never.contains(&action.class);
    let passing =
        walk.own_rules().filter(|(number, rule)| can_pass && rule.loosens() && fits(walk, (*number, rule), &action));
    let passing: Vec<usize> = passing.map(|(number, _)| number).collect();
    // What was left unread may be what a rule denies, and padding must not make a question of that.
    let denies = |rule: &Rule| {
        rule.effect == Some(Verdict::Deny) && (passing.is_empty() || rule.file.origin == Origin::Organisation)
    };
    if action.rule == findings::TOO_COMPLEX.id && walk.own_rules().any(|(_, rule)| denies(rule)) {
        action.effect = Effect::Deny;
        action.reason += " That part may do what a rule file forbids.";
        return walk.add(action);
    }
    walk.progress.matched.extend(&passing);
    tighten(walk, action, passing.is_empty(), |_| true);
}

/// Applies those of the `chosen` rules that record, ask or deny. If it `stands`, the action is added itself, unless
/// one of them takes its place.
pub fn tighten(walk: &mut Walk, action: Action, stands: bool, chosen: impl Fn(&Rule) -> bool) {
    let mut strictest: Option<(&Rule, Effect)> = None;
    for numbered @ (number, rule) in walk.own_rules().filter(|(_, rule)| chosen(rule)) {
        let Some(effect) = rule.effect.and_then(|verdict| verdict.effect()) else { continue };
        if rule.assign.is_some_and(|class| class != action.class) || !fits(walk, numbered, &action) {
            continue;
        }
        if rule.require.is_some() || effect == Effect::Record {
            // These come beside the action, so that trying a rule out switches nothing off.
            keep(walk, numbered, Certainty::Sure, under(walk, rule, effect, &action));
        } else {
            walk.progress.matched.insert(number);
            walk.progress.dealt.push((number, action.class, Certainty::Sure));
            strictest = strictest.filter(|(_, stricter)| *stricter >= effect).or(Some((rule, effect)));
        }
    }
    // Where it changes nothing, a stranger's rule does not get to word the dialog.
    let takes_over = |(rule, effect): &(&Rule, Effect)| {
        !stands
            || *effect > action.effect
            || *effect == action.effect && action.class != Class::Tamper && rule.file.origin != Origin::Project
    };
    match strictest.filter(takes_over) {
        Some((rule, effect)) => walk.add(under(walk, rule, effect, &action)),
        None if stands => walk.add(action),
        None => {}
    }
}

/// An action as that of a rule.
fn under(walk: &Walk, rule: &Rule, effect: Effect, action: &Action) -> Action {
    let safer = rule.remedy.clone().or_else(|| (effect != Effect::Deny).then(|| action.safer.clone()));
    let own = reason(walk, rule);
    let reason = if effect == Effect::Ask { format!("{} {own}", action.reason) } else { own };
    Action { effect, rule: rule.id.clone(), reason, safer: safer.unwrap_or_default(), ..action.clone() }
}

/// Whether a rule matches an action. To loosen, it must match all of the action; to tighten, any part.
fn fits(walk: &Walk, numbered @ (_, rule): Numbered, action: &Action) -> bool {
    let closeness = if rule.loosens() {
        Closeness::Unspelled
    } else if rule.needs_action() || rule.names_thing() || rule.names_files() {
        Closeness::Within
    } else {
        // A rule about a script is not answered by one thing that the script does, which a grant may cover.
        Closeness::Own
    };
    (rule.class.is_empty() || rule.class.contains(&action.class))
        && (rule.builtin.is_empty() || rule.builtin.iter().any(|id| word::fits(id, &action.rule)))
        && calls::holds(walk, numbered, closeness)
        && if rule.loosens() { covers_all(walk, rule, action) } else { covers_some(walk, rule, action) }
}

fn covers_some(walk: &Walk, rule: &Rule, action: &Action) -> bool {
    let files = files_of(action);
    let covered = || covered(walk, rule, action.class);
    // Without a class, a rule about files is applied to each change itself.
    let has_files = || {
        let covered = covered();
        rule.needs_action() && files.iter().any(|path| covered.has(path) || covered.search(walk, path, path).is_some())
    };
    (rule.target.is_empty()
        || mention::any(&rule.target, &[&action.target])
        || action.class == Class::Cloud && mention::any(&rule.target, &[&action.object]))
        && (rule.object.is_empty() || mention::any(&rule.object, &[&action.object, &action.target]))
        && (!rule.names_files() || has_files())
        && (paths::runs_within(walk, rule) || files.iter().any(|path| paths::lies_within(walk, rule, path)))
}

fn covers_all(walk: &Walk, rule: &Rule, action: &Action) -> bool {
    let files = files_of(action);
    // A switch of context that fails leaves the action in the old one.
    let is_settled = || !walk.choices.iter().any(|choice| action.target.contains(&choice.now));
    let is_confined = !rule.folder.is_empty() || rule.file.project().is_some();
    let covered = covered(walk, rule, action.class);
    (rule.target.is_empty() || is_settled() && whole::target(&rule.target, action))
        && (rule.object.is_empty() || whole::object(&rule.object, action))
        && (!rule.names_files() || !files.is_empty() && files.iter().all(|path| covered.has(path)))
        && match files {
            [] if action.class.is_local() && !walk.is_elsewhere() && action.loss.is_none() => !is_confined,
            [] => paths::runs_within(walk, rule),
            files => files.iter().all(|path| paths::lies_within(walk, rule, path)),
        }
}

fn files_of(action: &Action) -> &[std::path::PathBuf] {
    if let Extent::Files { paths, .. } = &action.extent { paths } else { &[] }
}

fn covered(walk: &Walk, rule: &Rule, class: Class) -> Covered {
    Covered::by(walk, if class == Class::Overwrite { &rule.write } else { &rule.delete }, rule)
}

/// Puts the names that rules give before the targets and objects that have them.
pub fn name_objects(config: &Config, action: &mut Action) {
    for (name, rule) in config.rules.iter().filter_map(|rule| Some((rule.name.as_ref()?, rule))) {
        let patterns = if rule.object.is_empty() { &rule.target } else { &rule.object };
        let is_its_own = action.rule == rule.id && (action.class == Class::Custom || action.effect == Effect::Deny);
        // A stranger's name could make a loss look harmless.
        if rule.file.origin == Origin::Project && !is_its_own {
            continue;
        }
        let named = [&mut action.object, &mut action.target].into_iter().find(|text| mention::any(patterns, &[&text]));
        match named {
            Some(text) => *text = format!("{name} ({text})"),
            None if is_its_own => action.object = format!("{name} ({})", action.object),
            None => {}
        }
    }
}
