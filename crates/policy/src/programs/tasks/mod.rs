//! Task runners. Each kind of file has a reader that turns a named task into steps; `Session` walks those.

mod cargo_make;
mod composer;
mod deno;
mod just;
mod make;
mod manifest;
mod mise;
mod package;
mod pixi;
mod pyproject;
mod session;
mod taskfile;
mod tox;
mod workspaces;

use std::collections::BTreeMap;

use serde_json::Value;

pub use self::manifest::Manifests;
use self::manifest::{Format, Manifest, Stamp, Toml, folders_upward};
use super::{Call, parent};
use crate::code::{self, Source};
use crate::rules::{self, Language, Runner};
use crate::shell::{Shell, is_name};
use crate::walk::{Ran, Walk};
use crate::word;

/// How deep variables and included files may refer to others.
const MAX_DEPTH: usize = 32;

/// What a runner is asked to do.
struct Request<'r> {
    call: &'r Call<'r>,
    /// The words that the rule's `task` selected.
    names: &'r [String],
    /// The file that the call names in place of the usual one.
    file: Option<&'r str>,
}

/// A package manager keeps its own flags from a script, so `npm run release --dry-run` is the real thing.
pub fn honours_dry_run(runner: Runner) -> bool {
    runner != Runner::Package
}

/// Walks the named tasks. One that cannot be found is judged by its name.
pub fn run(walk: &mut Walk, call: &Call, runner: Runner, names: &[String], file: Option<&str>) -> Ran {
    let run = match runner {
        Runner::Package => package::run,
        Runner::Composer => composer::run,
        Runner::Deno => deno::run,
        Runner::Make => make::run,
        Runner::Just => just::run,
        Runner::Taskfile => taskfile::run,
        Runner::Mise => mise::run,
        Runner::Pyproject => pyproject::run,
        Runner::CargoMake => cargo_make::run,
        Runner::Pixi => pixi::run,
        Runner::Tox => tox::run,
    };
    names.iter().for_each(|name| _ = walk.files.note_unknown(name));
    run(walk, &Request { call, names, file });
    // The last of what the runner has charged.
    walk.spend(call.shell, 0);
    call.opaque(walk)
}

impl Request<'_> {
    /// The call's words before a task's name, and those after it.
    fn around(&self, name: &str) -> (&[String], &[String]) {
        let args = self.call.args;
        let at = args.iter().position(|word| word == name).unwrap_or(args.len());
        (args.get(..at).unwrap_or_default(), args.get(at + 1..).unwrap_or_default())
    }

    /// The first task, and the arguments that follow it.
    fn first(&self) -> Option<(&str, Vec<String>)> {
        let name = self.names.first()?;
        let mut arguments = self.around(name).1.to_vec();
        if let Some(at) = arguments.iter().position(|word| word == "--") {
            arguments.remove(at);
        }
        Some((name, arguments))
    }

    /// The file that the call names, or else the nearest with one of the usual names.
    fn manifest(&self, walk: &Walk, usual: &str) -> Option<Manifest> {
        match self.file {
            Some(path) => Manifest::read(walk, self.call.shell, path),
            None => Manifest::upward(walk, self.call.shell, usual).next(),
        }
    }

    /// Judges a task by its name. `ENV=production` counts like `--env=production`.
    fn judge_by_name(&self, walk: &mut Walk, name: &str, arguments: &[String]) {
        /// Any number of tasks may share the arguments. Past this many, only flags and settings say something.
        const MAX_OPERANDS: usize = 64;
        let is_telling =
            |(at, word): &(usize, &String)| *at < MAX_OPERANDS || word.starts_with('-') || word.contains('=');
        let as_flag = |word: &String| match assignment(word) {
            Some((name, value)) => format!("--{}={value}", name.to_ascii_lowercase()),
            None => word.clone(),
        };
        let telling = arguments.iter().enumerate().filter(is_telling).map(|(_, word)| as_flag(word));
        let args: Vec<String> = [name.replace('/', ":")].into_iter().chain(telling).collect();
        if walk.spend_on_words(self.call.shell, &args) {
            rules::judge_by_verb(walk, &Call { args: &args, ..*self.call });
        }
    }

    /// For runners that take a name which is no task to be a program.
    fn run_as_program(&self, walk: &mut Walk, shell: &Shell, name: &str, arguments: &[String]) {
        if super::is_known(name) || name.contains(['/', '.']) {
            super::run(walk, &[&[name.to_owned()], arguments].concat(), self.call.stdin, shell);
        } else {
            self.judge_by_name(walk, name, arguments);
        }
    }

    /// Runs the call's words from `name` on as a command.
    fn run_as_given(&self, walk: &mut Walk, name: &str) {
        super::run(walk, &[&[name.to_owned()], self.around(name).1].concat(), self.call.stdin, self.call.shell);
    }

    /// Walks text for a shell, which gets the call's input.
    fn run_line(&self, walk: &mut Walk, line: &str, shell: &Shell) {
        code::judge(walk, &Source { stdin: self.call.stdin, ..Source::new(Language::Bash, line, shell) });
    }
}

/// The name and value in a `NAME=value` word.
fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| is_name(&name.replace('-', "_")))
}

/// A command with more arguments at its end.
fn appended(command: &str, arguments: &[String]) -> String {
    if arguments.is_empty() {
        command.to_owned()
    } else {
        format!("{} {}", command.trim_end(), word::command_line(arguments))
    }
}

/// The items of a list, or the one value that stands in its place.
fn items(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        None | Some(Value::Null) => &[],
        Some(one) => std::slice::from_ref(one),
    }
}

fn texts(value: Option<&Value>) -> impl Iterator<Item = &str> {
    items(value).iter().filter_map(Value::as_str)
}

fn text<'v>(value: &'v Value, key: &str) -> Option<&'v str> {
    value.get(key)?.as_str()
}

/// The entries of a table.
fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_object).into_iter().flatten()
}

/// For each alias, the first task of a table that has it. `listed` finds them in a task.
fn aliases(tasks: Option<&Value>, listed: fn(&Value) -> Option<&Value>) -> BTreeMap<String, String> {
    let mut aliases = BTreeMap::new();
    for (name, task) in entries(tasks) {
        texts(listed(task)).for_each(|alias| _ = aliases.entry(alias.to_owned()).or_insert_with(|| name.clone()));
    }
    aliases
}

/// The entry of the first of these names that a table has.
fn first_of<'v, 'n>(table: Option<&'v Value>, names: impl IntoIterator<Item = Option<&'n str>>) -> Option<&'v Value> {
    names.into_iter().flatten().find_map(|name| table?.get(name))
}

/// A string, number or truth value as text.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The plain values in a table of variables.
fn variables(table: Option<&Value>) -> Vec<(String, String)> {
    entries(table).filter_map(|(name, value)| Some((name.clone(), scalar(value)?))).collect()
}

/// Replaces each `{{ expression }}`.
fn fill(template: &str, evaluate: impl FnMut(&str) -> String) -> String {
    fill_between(template, "{{", "}}", evaluate)
}

/// Replaces each expression that stands between `open` and `close`.
fn fill_between(template: &str, open: &str, close: &str, mut evaluate: impl FnMut(&str) -> String) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once(open) {
        let Some((expression, after)) = after.split_once(close) else { break };
        filled.push_str(before);
        filled.push_str(&evaluate(expression.trim_matches(|c: char| c == '-' || c.is_whitespace())));
        filled = word::bounded(filled);
        rest = after;
    }
    filled + rest
}

/// Walks a command whose output becomes the value of `name`. Such a value often names a program, as in
/// `PYTHON := $(shell command -v python3)`, so if it is unknown it is an unknown variable, not unseen code.
fn output_of(walk: &mut Walk, shell: &Shell, command: &str, name: &str) -> String {
    let ran = code::judge(walk, &Source::new(Language::Bash, command, shell));
    let output = walk.glance_at(ran.output, shell);
    if word::is_known(&output) || word::known_prefix(&output).contains('/') {
        output.trim_end().to_owned()
    } else {
        word::hole(name)
    }
}
