//! The tasks that Poe, PDM, Rye, taskipy and Hatch read from `pyproject.toml`, and the like-shaped scripts of a Pipfile.

use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Request, Toml, appended, items, scalar, text, texts, variables};
use crate::args::Args;
use crate::walk::Walk;
use crate::word::{self, among};

/// How much of a text is searched for one byte of the walk's budget.
const SEARCHED_BYTES_PER_BYTE: usize = 32;

struct Pyproject<'p> {
    path: String,
    folder: String,
    program: &'p str,
    file: Rc<Toml>,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let program = request.call.program;
    let usual = if program == "pipenv" { "Pipfile" } else { "pyproject.toml" };
    let tasks = request.manifest(walk, usual).and_then(|manifest| {
        // Most names are programs, and the file need not be parsed to see that.
        walk.charge(manifest.text().len() / SEARCHED_BYTES_PER_BYTE);
        manifest.text().contains(name.rsplit(':').next()?).then_some(())?;
        let file = manifest.parsed()?;
        let folder = if program == "pipenv" { request.call.shell.cwd.clone() } else { manifest.folder };
        Some(Pyproject { path: manifest.path, folder, program, file })
    });
    if tasks.is_some_and(|tasks| Session::new(request, tasks).try_run(walk, name, &arguments)) {
        return;
    }
    // Hatch writes an environment before the program: `hatch run test:pytest`.
    let bare =
        name.split_once(':').map(|(_, bare)| bare).filter(|bare| program == "hatch" && crate::programs::is_known(bare));
    if program == "pipenv" {
        request.run_as_given(walk, name);
    } else if among("pdm hatch rye", program) {
        request.run_as_program(walk, request.call.shell, bare.unwrap_or(name), &arguments);
    } else {
        request.judge_by_name(walk, name, &arguments);
    }
}

impl Tasks for Pyproject<'_> {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let definition = self.definition(name)?;
        let mut task = Task { directory: self.folder.clone(), ..Task::default() };
        if let Some(directory) = text(definition, "cwd").or_else(|| text(definition, "working_dir")) {
            task.directory =
                if directory.starts_with('/') { directory.to_owned() } else { format!("{}/{directory}", self.folder) };
        }
        task.environment.extend(variables(self.tool("/poe/env")));
        task.environment.extend(variables(definition.get("env")));
        let declared = named_arguments(definition, arguments);
        let arguments = if declared.is_empty() { arguments } else { &[] };
        task.environment.extend(declared);
        let hook = |when: &str| {
            let name = format!("{when}_{name}");
            self.definition(&name).filter(|_| self.program != "pipenv").map(|_| Step::Task(name, Rc::default()))
        };
        task.steps.extend(hook("pre"));
        task.steps.extend(texts(definition.get("deps")).filter_map(|line| Step::task(line, &[])));
        self.add_steps(&mut task.steps, name, definition, arguments);
        task.steps.extend(hook("post"));
        Some(task)
    }
}

impl Pyproject<'_> {
    /// What is at a pointer in the `tool` table, or in the whole of a Pipfile.
    fn tool(&self, pointer: &str) -> Option<&Value> {
        self.file.0.pointer(if self.program == "pipenv" { "" } else { "/tool" })?.pointer(pointer)
    }

    fn definition(&self, name: &str) -> Option<&Value> {
        let table = match self.program {
            "hatch" => {
                let (environment, name) = name.split_once(':').unwrap_or(("default", name));
                let script = |environment: &str| self.tool("/hatch/envs")?.get(environment)?.get("scripts")?.get(name);
                return script(environment).or_else(|| script("default"));
            }
            "pdm" => "/pdm/scripts",
            "pipenv" => "/scripts",
            "rye" => "/rye/scripts",
            "task" | "taskipy" => "/taskipy/tasks",
            _ => "/poe/tasks",
        };
        self.tool(table)?.get(name)
    }

    /// The TOML parser limits how deep definitions nest.
    fn add_steps(&self, steps: &mut Vec<Step>, name: &str, definition: &Value, arguments: &[String]) {
        match definition {
            Value::String(line) => steps.push(Step::Shell(self.command(line, arguments))),
            Value::Array(parts) => {
                for part in parts {
                    match part.as_str().and_then(|line| self.reference(name, line, arguments)) {
                        Some(step) => steps.push(step),
                        None => self.add_steps(steps, name, part, arguments),
                    }
                }
            }
            Value::Object(fields) => {
                for (kind, value) in fields {
                    match (kind.as_str(), value) {
                        ("cmd", Value::Array(_)) => {
                            let words: Vec<&str> = texts(Some(value)).collect();
                            steps.push(Step::Shell(appended(&word::command_line(&words), arguments)));
                        }
                        // Poe reads the lines of a `cmd` as one command.
                        ("cmd", Value::String(lines)) => {
                            steps.push(Step::Shell(self.command(&lines.replace('\n', " "), arguments)))
                        }
                        ("ref", Value::String(line)) => steps.extend(Step::task(line, arguments)),
                        ("script" | "call", Value::String(function)) => steps.push(python_call(function, arguments)),
                        ("shell" | "sequence" | "parallel" | "composite" | "chain" | "switch", _) => {
                            self.add_steps(steps, name, value, arguments);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// The task that a line of a sequence names, in the same Hatch environment as the task `from`.
    fn reference(&self, from: &str, line: &str, arguments: &[String]) -> Option<Step> {
        let environment = from.split_once(':').filter(|_| self.program == "hatch").map(|(name, _)| format!("{name}:"));
        let line = environment.unwrap_or_default() + line.trim_start_matches("- ");
        let is_task = self.definition(line.split(' ').next()?).is_some();
        Step::task(&self.command(&line, arguments), &[]).filter(|_| is_task)
    }

    /// A command with its arguments in place of `{args}` or `{args:default}`, or else at its end.
    fn command(&self, line: &str, arguments: &[String]) -> String {
        let mut line = line.trim_start_matches("- ").to_owned();
        for (name, value) in variables(self.tool("/taskipy/variables")) {
            line = word::bounded(line.replace(&format!("{{{name}}}"), &value));
        }
        let placeholder = line.split_once("{args").and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        match placeholder {
            Some((before, (default, after))) if arguments.is_empty() => {
                format!("{before}{}{after}", default.trim_start_matches(':'))
            }
            Some((before, (_, after))) => format!("{before}{}{after}", word::command_line(arguments)),
            None => appended(&line, arguments),
        }
    }
}

/// Poe hands a task its declared arguments as variables.
fn named_arguments(definition: &Value, arguments: &[String]) -> Vec<(String, String)> {
    let args = Args::new(arguments, "");
    let mut operands = args.operands.iter().filter(|operand| !operand.loose).map(|operand| operand.text);
    let value_of = |declared: &Value| {
        let name = declared.as_str().or_else(|| text(declared, "name"))?;
        let flags = texts(declared.get("options")).fold(format!("--{name}"), |flags, flag| flags + " " + flag);
        let given = match declared.get("positional") {
            Some(_) => operands.next(),
            None => args.named(&flags).last().and_then(|flag| flag.possible_value()),
        };
        let value = given.map(str::to_owned).or_else(|| scalar(declared.get("default")?));
        Some((name.to_owned(), value.unwrap_or_default()))
    };
    items(definition.get("args")).iter().filter_map(value_of).collect()
}

/// `module:function` or `module:function(arguments)`, as a command.
fn python_call(function: &str, arguments: &[String]) -> Step {
    let words = match function.split_once(':') {
        Some((module, call)) => {
            let (name, brackets) = call.split_once('(').map_or((call, "()"), |(name, _)| (name, ""));
            ["python".into(), "-c".into(), format!("from {module} import {name}; {call}{brackets}")]
        }
        None => ["python".into(), "-m".into(), function.to_owned()],
    };
    Step::Shell(appended(&word::command_line(&words), arguments))
}
