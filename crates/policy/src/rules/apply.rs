//! Carries out what a matching rule says about a call.

use std::borrow::Cow;
use std::collections::HashSet;

use sayso_model::{Class, Effect, THIS_COMPUTER};

use super::matcher::{Match, inner_start};
use super::schema::Tool;
use super::selector::Scope;
use super::{embedded, payloads};
use crate::files::changes::{self, How};
use crate::files::{self, Content, Reach};
use crate::findings::Finding;
use crate::programs::http::HTTP;
use crate::programs::{self, tasks};
use crate::shell::Shell;
use crate::walk::{Details, Ran, Walk};
use crate::{api, word};

/// Flags by which tools work in another directory, where a grant for this one must not follow them.
const DIRECTORY_FLAGS: &str = "-C --cwd --dir --directory --prefix -chdir --chdir --manifest-path --project-dir";

pub fn apply(walk: &mut Walk, found: &Match) -> Ran {
    let Match { tool, rule, scope } = found;
    // A package manager hands a script none of its own flags, so `npm run release --dry-run` is the real thing.
    if tool.is_rehearsal(&scope.args)
        && (!rule.ignores_dry_run || scope.args.has("--help"))
        && rule.runner.is_none_or(tasks::honours_dry_run)
    {
        return scope.call.opaque(walk);
    }
    let shell = shell_of(walk, found);
    touch_files(walk, found, &shell);
    if let Some(choice) = scope.fill(walk, rule.chooses.as_slice()) {
        super::facts::choose(walk, &shell, &choice);
    }
    if let Some(class) = rule.class {
        let moved = scope.args.values(DIRECTORY_FLAGS).fold(shell, |shell, directory| shell.within(directory));
        walk.nested(&moved, |walk| report(walk, found, class));
    } else if let Some(language) = rule.language {
        return embedded::judge(walk, found, language, &shell);
    } else if let Some(runner) = rule.runner {
        let (names, file) = (scope.select(walk, &rule.task), scope.select(walk, &rule.script).pop());
        return tasks::run(walk, &programs::Call { shell: &shell, ..*scope.call }, runner, &names, file.as_deref());
    } else if let Some(start) = inner_start(rule, &scope.args, scope.skipped) {
        return run_inner(walk, found, start, shell);
    }
    if rule.names_outputs() {
        payloads::write_output(walk, scope.call);
    } else {
        payloads::note_outputs(walk, scope.call);
    }
    scope.call.opaque(walk)
}

/// Where the rule's inner command, code or files are.
fn shell_of<'m>(walk: &Walk, Match { rule, scope, .. }: &Match<'m>) -> Shell<'m> {
    let mut shell = scope.call.shell.clone();
    if !rule.on.is_empty() {
        let name = scope.fill(walk, std::slice::from_ref(&rule.on));
        shell = shell.on_machine(&name.unwrap_or_else(|| format!("a machine that {} reaches", scope.call.program)));
    }
    let inherited = (!scope.select(walk, &rule.clears).is_empty()).then(|| walk.surroundings.variables.keys());
    // Programs find the home folder without its variable, and a shell has a `PATH` of its own.
    for name in scope.select(walk, &rule.unsets).iter().chain(inherited.into_iter().flatten()) {
        if !word::among("HOME PATH PWD", name) {
            shell.set(name, String::new());
        }
    }
    if let Some(assignment) = scope.fill(walk, rule.sets.as_slice()) {
        shell.export_assignment(&assignment);
    }
    scope.select(walk, &rule.dir).iter().fold(shell, |shell, directory| shell.within(directory))
}

fn touch_files(walk: &mut Walk, found: &Match, shell: &Shell) {
    let Match { rule, scope, .. } = found;
    let mut doomed = scope.select(walk, &rule.deletes);
    if rule.globs {
        let patterns = doomed.iter().flat_map(|pattern| crate::bash::alternatives_in(pattern));
        doomed = patterns.flat_map(|pattern| files::glob::expand(walk, shell, &pattern, &pattern, false)).collect();
    }
    files::delete(walk, shell, &doomed, Reach::Folders);
    for path in scope.select(walk, &rule.overwrites) {
        files::write(walk, shell, &path, Content::Unknown);
    }
    let unknown = |_: &str| None;
    for (selector, how) in [
        (&rule.writes, How::Write(Content::Unknown)),
        (&rule.edits, How::Edit(&unknown)),
        (&rule.fills, How::Fill(None)),
        (&rule.moves, How::MoveAway),
    ] {
        scope.select(walk, selector).iter().for_each(|path| changes::touch(walk, shell, path, how));
    }
    let uploads = scope.select(walk, &rule.uploads);
    if !uploads.is_empty() {
        files::upload(walk, shell, &uploads, &target(walk, found.tool, &rule.target, scope));
    }
}

pub(super) fn target(walk: &Walk, tool: &Tool, own: &[String], scope: &Scope) -> String {
    let named = scope.fill(walk, own).or_else(|| scope.fill(walk, &tool.target));
    match (named, &scope.call.shell.host) {
        (Some(named), Some(host)) if named == THIS_COMPUTER => host.name.clone(),
        (Some(named), Some(host)) if !named.contains(&host.name) => format!("{named}, from {}", host.name),
        (Some(named), _) => named,
        (None, _) if scope.call.program == HTTP => scope.call.name.to_owned(),
        (None, _) => format!("{} in {}", scope.call.program, walk.place(scope.call.shell)),
    }
}

fn report(walk: &mut Walk, Match { tool, rule, scope }: &Match, class: Class) {
    // A container that ends with the command takes its disks and accounts with it.
    if class == Class::System && scope.call.shell.host.as_ref().is_some_and(|host| host.throwaway) {
        return;
    }
    let messages = scope.select(walk, &rule.message);
    let preview = api::preview(walk, &messages);
    let object = scope.fill(walk, &rule.object).filter(|object| !object.is_empty());
    let details = Details {
        summary: rule.does.clone(),
        target: target(walk, tool, &rule.target, scope),
        object: object.unwrap_or_else(|| default_object(walk, scope, &messages)),
        loss: None,
        preview,
    };
    walk.report(
        &Finding { id: &rule.id, class, effect: Effect::Ask, reason: &rule.reason, safer: &rule.safer },
        details,
    );
}

/// The operands that are no part of a message, or else the command itself.
fn default_object(walk: &Walk, scope: &Scope, messages: &[String]) -> String {
    let messages: HashSet<&String> = messages.iter().collect();
    let mut operands = scope.select(walk, "args");
    operands.retain(|operand| !operand.is_empty() && !messages.contains(operand));
    if operands.is_empty() {
        let program = scope.call.program.trim_start_matches(HTTP);
        return format!("{program} {}", scope.select(walk, "command").concat()).trim().to_owned();
    }
    operands.join(" ")
}

fn run_inner(walk: &mut Walk, Match { rule, scope, .. }: &Match, start: usize, mut shell: Shell) -> Ran {
    let mut words = Cow::Borrowed(scope.args.words.get(start..).unwrap_or_default());
    if !rule.stands_for.is_empty() {
        words.to_mut().splice(..0, rule.stands_for.split(' ').map(str::to_owned));
    }
    let assignments = words.iter().take_while(|word| shell.export_assignment(word)).count();
    let words = words.get(assignments..).unwrap_or_default();
    // After a flag that the rule does not list, the first word may be that flag's value.
    let may_be_value = scope.args.operands.iter().any(|operand| operand.position == start && operand.loose);
    if may_be_value && words.first().is_some_and(|first| !programs::is_known(first)) {
        let next = words.iter().skip(1).position(|word| !word.starts_with('-'));
        programs::run(walk, next.and_then(|at| words.get(at + 1..)).unwrap_or_default(), scope.call.stdin, &shell);
    }
    let stdin = scope.call.input_for(walk, &shell);
    programs::run(walk, words, &stdin, &shell)
}
