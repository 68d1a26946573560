//! The tasks in cargo-make's `Makefile.toml`.

use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{MAX_DEPTH, Manifest, Request, Toml, entries, fill_between, items, scalar, text, texts};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::{self, among};

struct CargoMake<'c> {
    shell: &'c Shell<'c>,
    path: String,
    /// The file, and then those that it extends.
    files: Vec<Rc<Toml>>,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let (name, arguments) = request.first().unwrap_or(("default", Vec::new()));
    let shell = request.call.shell;
    let path = shell.absolute(request.file.unwrap_or("Makefile.toml"));
    let files = read(walk, shell, &path);
    Session::new(request, CargoMake { shell, path, files }).run(walk, name, &arguments);
}

fn read(walk: &Walk, shell: &Shell, path: &str) -> Vec<Rc<Toml>> {
    let (mut files, mut waiting) = (Vec::new(), vec![path.to_owned()]);
    while let Some(path) = waiting.pop().filter(|_| files.len() < MAX_DEPTH) {
        let Some(manifest) = Manifest::read(walk, shell, &path) else { continue };
        let Some(file) = manifest.parsed::<Toml>() else { continue };
        let extended = items(file.0.get("extend")).iter().filter_map(|one| one.as_str().or_else(|| text(one, "path")));
        waiting.extend(extended.map(|path| shell.within(&manifest.folder).absolute(path)));
        files.push(file);
    }
    files
}

impl Tasks for CargoMake<'_> {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let layers = self.layers(name);
        layers.first()?;
        let field = |key: &str| layers.iter().find_map(|layer| layer.get(key));
        if field("disabled").and_then(Value::as_bool) == Some(true) {
            return Some(Task::default());
        }
        let mut shell = self.shell.clone();
        let mut environment = vec![("CARGO_MAKE_WORKING_DIRECTORY".to_owned(), shell.cwd.clone())];
        environment.push(("CARGO_MAKE_CRATE_TARGET_DIRECTORY".to_owned(), shell.absolute("target")));
        environment.iter().for_each(|(name, value)| shell.set(name, value.clone()));
        let tables = self.files.iter().rev().map(|file| file.0.get("env")).chain([field("env")]);
        let mut declared: Vec<(&String, String)> =
            tables.flat_map(entries).filter_map(|(name, value)| Some((name, scalar(value)?))).collect();
        // Variables may refer to ones that are declared later.
        declared.sort_by_key(|(_, value)| value.contains("${"));
        for (name, value) in declared {
            let value = expand(&value, &shell);
            if !walk.spend(self.shell, value.len()) {
                break;
            }
            shell.set(name, value.clone());
            environment.push((name.clone(), value));
        }
        let shared = Rc::from(arguments);
        let called = |key: &str| references(field(key)).map(|name| Step::Task(name.to_owned(), Rc::clone(&shared)));
        let mut steps: Vec<Step> = called("alias").chain(called("dependencies")).chain(called("run_task")).collect();
        if let Some(program) = field("command").and_then(Value::as_str) {
            let words = [program].into_iter().chain(texts(field("args")));
            let words =
                words.flat_map(|word| if word == "${@}" { arguments.to_vec() } else { vec![expand(word, &shell)] });
            steps.push(Step::program(&words.collect::<Vec<_>>()));
        }
        let runner = field("script_runner").and_then(Value::as_str);
        steps.extend(field("script").map(|script| script_steps(script, runner, arguments)).unwrap_or_default());
        let directory = shell.absolute(&expand(field("cwd").and_then(Value::as_str).unwrap_or("."), &shell));
        Some(Task { directory, environment, arguments: arguments.to_vec(), steps })
    }
}

impl CargoMake<'_> {
    /// The tables that define a task, with those that override others first.
    fn layers(&self, name: &str) -> Vec<&Value> {
        let system = if cfg!(target_os = "macos") { "mac" } else { std::env::consts::OS };
        let (mut layers, mut next) = (Vec::new(), Some(name));
        for _ in 0..MAX_DEPTH {
            let Some(name) = next.take() else { break };
            for task in self.files.iter().filter_map(|file| file.0.get("tasks")?.get(name)) {
                layers.extend(task.get(system).into_iter().chain([task]));
                next = next.or(text(task, "extend"));
                if task.get("clear").and_then(Value::as_bool) == Some(true) {
                    break;
                }
            }
        }
        layers
    }
}

fn expand(template: &str, shell: &Shell) -> String {
    fill_between(template, "${", "}", |name| shell.value(name))
}

/// The tasks in a list of names, or of tables that have one or several.
fn references(list: Option<&Value>) -> impl Iterator<Item = &str> {
    items(list).iter().flat_map(|item| texts(item.get("name").or(Some(item))))
}

fn script_steps(script: &Value, runner: Option<&str>, arguments: &[String]) -> Vec<Step> {
    if let Some(file) = text(script, "file") {
        let interpreter = runner.filter(|runner| !runner.starts_with('@')).unwrap_or("sh");
        return vec![Step::of(word::command_line(&[interpreter, file]), arguments)];
    }
    let sections = ["pre", "main", "post"].into_iter().filter_map(|section| text(script, section));
    let code = texts(Some(script)).chain(sections).collect::<Vec<_>>().join("\n");
    let first_line = code.trim_start().lines().next().and_then(|line| line.strip_prefix("#!"));
    match runner.or(first_line).map(str::trim) {
        None | Some("@shell") => vec![Step::Shell(code)],
        // Of Duckscript, only the commands that a shell has too are read.
        Some("@duckscript") => {
            let lines = code.lines().map(|line| line.replace("--fail-on-error", ""));
            let shared =
                lines.filter(|line| line.split_whitespace().next().is_some_and(|name| among("rm mv cp cd exec", name)));
            vec![Step::Shell(shared.map(|line| line.trim().trim_start_matches("exec ").to_owned() + "\n").collect())]
        }
        Some("@rust") => Vec::new(),
        Some(_) if first_line.is_some() => vec![Step::of(code, arguments)],
        Some(program) => vec![Step::of(format!("#!/usr/bin/env {program}\n{code}"), arguments)],
    }
}
