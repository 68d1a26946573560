//! The tasks in `Taskfile.yml`.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use sayso_model::yaml;
use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{
    Format, MAX_DEPTH, Manifest, Request, aliases, assignment, entries, fill, first_of, items, manifest, output_of,
    pyproject, scalar, text, texts,
};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::{self, among};

const NAMES: &str = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml";

struct Taskfile<'t> {
    shell: &'t Shell<'t>,
    manifest: Manifest,
    file: Rc<File>,
    /// What the command line sets.
    given: Variables,
}

type Variables = HashMap<String, String>;

#[derive(Default)]
struct File {
    table: Value,
    aliases: BTreeMap<String, String>,
    /// The tasks' names that have a star.
    patterns: Vec<String>,
}

impl Format for File {
    fn parse(text: &str) -> Option<Self> {
        let table = yaml::parse(text)?;
        let patterns = entries(table.get("tasks")).map(|(name, _)| name).filter(|name| name.contains('*'));
        let aliases = aliases(table.get("tasks"), |task| task.get("aliases"));
        Some(Self { aliases, patterns: patterns.cloned().collect(), table })
    }
}

impl File {
    fn task(&self, walk: &Walk, name: &str) -> Option<&Value> {
        let others = [self.aliases.get(name), self.patterns.iter().find(|pattern| manifest::fits(walk, pattern, name))];
        let [aliased, fitting] = others.map(|other| other.map(String::as_str));
        first_of(self.table.get("tasks"), [Some(name), aliased, fitting])
    }
}

pub fn run(walk: &mut Walk, request: &Request) {
    let shell = request.call.shell;
    let Some(manifest) = request.manifest(walk, NAMES) else {
        // taskipy's program is called `task` too.
        return pyproject::run(walk, request);
    };
    let passed_on = request.around("--").1;
    let words = request.names.get(..request.names.len().saturating_sub(passed_on.len())).unwrap_or_default();
    let (settings, mut names): (Vec<String>, Vec<String>) =
        words.iter().cloned().partition(|word| assignment(word).is_some());
    let mut given = assigned(&settings);
    given.insert("CLI_ARGS".into(), word::command_line(passed_on));
    given.insert("ROOT_DIR".into(), manifest.folder.clone());
    given.insert("USER_WORKING_DIR".into(), shell.cwd.clone());
    let file = manifest.parsed().unwrap_or_default();
    let mut session = Session::new(request, Taskfile { shell, manifest, file, given });
    names.extend(names.is_empty().then(|| "default".to_owned()));
    for name in names {
        session.run(walk, &name, &settings);
    }
}

fn assigned(words: &[String]) -> Variables {
    words.iter().filter_map(|word| assignment(word)).map(|(name, value)| (name.into(), value.into())).collect()
}

/// The file that a task is in.
struct Scope<'s> {
    file: &'s File,
    folder: &'s str,
    /// What stands before the names of its tasks, as in `db:`.
    namespace: String,
    shell: Shell<'s>,
    variables: Variables,
}

impl Tasks for Taskfile<'_> {
    fn path(&self) -> &str {
        &self.manifest.path
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let (folder, shell) = (self.manifest.folder.as_str(), self.shell.within(&self.manifest.folder));
        let mut variables = self.given.clone();
        variables.extend(assigned(arguments));
        Scope { file: &self.file, folder, namespace: String::new(), shell, variables }.find(walk, name, 0)
    }
}

impl Scope<'_> {
    fn find(mut self, walk: &mut Walk, name: &str, depth: usize) -> Option<Task> {
        self.variables.insert("TASKFILE_DIR".into(), self.folder.to_owned());
        self.define(walk, self.file.table.get("vars"), false);
        if let Some(task) = self.file.task(walk, name) {
            self.variables.insert("TASK".into(), name.to_owned());
            return Some(self.task(walk, task));
        }
        let (namespace, name) = name.split_once(':').unwrap_or((name, "default"));
        let include = self.file.table.get("includes")?.get(namespace).filter(|_| depth < MAX_DEPTH)?;
        let here = self.shell.within(self.folder);
        let path = here.absolute(&self.render(include.as_str().or_else(|| text(include, "taskfile"))?));
        let manifest = Manifest::read(walk, &here, &path).or_else(|| Manifest::within(walk, &here, &path, NAMES))?;
        self.define(walk, include.get("vars"), true);
        let shell = text(include, "dir").map_or(self.shell.clone(), |directory| here.within(&self.render(directory)));
        let (file, namespace) = (&*manifest.parsed()?, format!("{}{namespace}:", self.namespace));
        Scope { file, folder: &manifest.folder, namespace, shell, variables: self.variables }.find(
            walk,
            name,
            depth + 1,
        )
    }

    fn task(mut self, walk: &mut Walk, task: &Value) -> Task {
        self.define(walk, task.get("vars"), true);
        let directory = self.shell.absolute(&self.render(text(task, "dir").unwrap_or(".")));
        let settings = entries(self.file.table.get("env")).chain(entries(task.get("env")));
        let environment: Vec<_> = settings.map(|(name, value)| (name.clone(), self.value(walk, name, value))).collect();
        for (name, value) in &environment {
            self.variables.entry(name.clone()).or_insert_with(|| value.clone());
        }
        let dependencies = items(task.get("deps")).iter();
        let mut steps: Vec<Step> = dependencies.filter_map(|one| self.call(walk, one)).collect();
        for command in items(if task.is_object() { task.get("cmds").or(task.get("cmd")) } else { Some(task) }) {
            let command = command.get("defer").unwrap_or(command);
            for item in self.loop_items(command.get("for")) {
                self.variables
                    .insert(command.pointer("/for/as").and_then(Value::as_str).unwrap_or("ITEM").into(), item);
                match command.as_str().or_else(|| text(command, "cmd")) {
                    Some(line) => {
                        let line = self.render(line);
                        if !walk.spend(&self.shell, line.len()) {
                            return Task::default();
                        }
                        steps.push(Step::Shell(line));
                    }
                    None => steps.extend(self.call(walk, command)),
                }
            }
        }
        Task { directory, environment, steps, ..Task::default() }
    }

    fn loop_items(&self, source: Option<&Value>) -> Vec<String> {
        let listed = source.and_then(|source| self.variables.get(text(source, "var")?));
        match (source, listed) {
            (Some(Value::Array(list)), _) => list.iter().filter_map(scalar).collect(),
            (_, Some(words)) => words.split_whitespace().map(str::to_owned).collect(),
            _ => vec![word::hole("ITEM")],
        }
    }

    fn call(&self, walk: &mut Walk, call: &Value) -> Option<Step> {
        let name = self.render(call.as_str().or_else(|| text(call, "task"))?);
        let name = name.strip_prefix(':').map_or_else(|| format!("{}{name}", self.namespace), str::to_owned);
        let settings =
            entries(call.get("vars")).map(|(name, value)| format!("{name}={}", self.value(walk, name, value)));
        Some(Step::Task(name, settings.collect()))
    }

    fn define(&mut self, walk: &mut Walk, table: Option<&Value>, overrides: bool) {
        // A table's order is not kept, so values that refer to others are worked out last, and twice.
        let refers = |(_, value): &(&String, &Value)| {
            scalar(value).or_else(|| scalar(value.get("sh")?)).is_some_and(|text| text.contains("{{"))
        };
        let open = entries(table).filter(|(name, _)| overrides || !self.variables.contains_key(*name));
        let (dependent, plain): (Vec<_>, Vec<_>) = open.partition(refers);
        let earlier = |(name, _): &(&String, &Value)| Some(((*name).clone(), self.variables.get(*name)?.clone()));
        let before: Variables = dependent.iter().filter_map(earlier).collect();
        for (name, value) in plain.iter().chain(&dependent).chain(&dependent) {
            // `NAME: '{{.NAME | default "x"}}'` reads the value from before this table.
            match before.get(*name) {
                Some(old) => self.variables.insert((*name).clone(), old.clone()),
                None => self.variables.remove(*name),
            };
            let value = self.value(walk, name, value);
            if !walk.spend(&self.shell, size_of::<(String, String)>() + name.len() + value.len()) {
                return;
            }
            self.variables.insert((*name).clone(), value);
        }
    }

    fn value(&self, walk: &mut Walk, name: &str, value: &Value) -> String {
        match (scalar(value), text(value, "sh")) {
            (Some(template), _) => self.render(&template),
            (_, Some(command)) => output_of(walk, &self.shell, &self.render(command), name),
            _ if value.is_array() => texts(Some(value)).collect::<Vec<_>>().join(" "),
            _ => word::hole(name),
        }
    }

    /// Fills in variables and their defaults. Both sides of an `if` are kept.
    fn render(&self, template: &str) -> String {
        let operand = |word: &str| match word.strip_prefix('.') {
            Some(name) => self.variables.get(name).cloned().or_else(|| self.shell.get(name)),
            None => Some(word.to_owned()),
        };
        fill(template, |expression| {
            let words = shlex::split(expression).unwrap_or_default();
            let value = match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
                [keyword, ..] if among("if else end range with /* exeExt", keyword) => Some(String::new()),
                [name] if name.starts_with('.') => operand(name),
                [name, "|", "default", fallback] | ["default", fallback, name] => {
                    operand(name).filter(|value| !value.is_empty()).or_else(|| operand(fallback))
                }
                _ => None,
            };
            value.unwrap_or_else(|| word::hole(expression))
        })
    }
}
