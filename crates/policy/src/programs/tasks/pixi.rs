//! pixi's tasks, in `pixi.toml` or `pyproject.toml`.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Manifest, Request, Toml, appended, entries, fill, items, scalar, text, texts, variables};
use crate::args::Args;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

const MANIFESTS: &str = "pixi.toml pyproject.toml";
/// What a look into one table of tasks costs, in bytes of the walk's budget.
const TABLE_COST: usize = 16;

struct Pixi<'p> {
    /// In the workspace's folder.
    shell: Shell<'p>,
    path: String,
    file: Rc<Toml>,
    environment: &'p str,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let shell = request.call.shell;
    let environment = Args::new(request.around(name).0, "-e --environment").value("-e --environment");
    let manifest =
        request.manifest(walk, MANIFESTS).or_else(|| Manifest::within(walk, shell, request.file?, MANIFESTS));
    let tasks = manifest.and_then(|manifest| {
        let (file, environment) = (manifest.parsed()?, environment.unwrap_or("default"));
        Some(Pixi { shell: shell.within(&manifest.folder), path: manifest.path, file, environment })
    });
    if tasks.is_some_and(|tasks| Session::new(request, tasks).try_run(walk, name, &arguments)) {
        return;
    }
    if name.contains(' ') && arguments.is_empty() {
        request.run_line(walk, name, shell);
    } else {
        request.run_as_given(walk, name);
    }
}

impl Tasks for Pixi<'_> {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let task = self.definition(walk, name)?;
        let declared = items(task.get("args"));
        let names = declared.iter().map(|one| one.as_str().or_else(|| text(one, "arg")));
        let places: HashMap<_, _> = names.enumerate().rev().map(|(at, name)| (name, at)).collect();
        let argument = |name: &str| {
            let at = *places.get(&Some(name))?;
            arguments.get(at).cloned().or_else(|| scalar(declared.get(at)?.get("default")?))
        };
        let render = |template: &str| fill(template, |name| argument(name).unwrap_or_else(|| word::hole(name)));
        let reference = |one: &Value| {
            let name = one.as_str().or_else(|| text(one, "task"))?;
            Some(Step::Task(name.to_owned(), texts(one.get("args")).map(render).collect()))
        };
        let before = if task.is_array() { Some(task) } else { task.get("depends-on").or(task.get("depends_on")) };
        let mut steps: Vec<Step> = items(before).iter().filter_map(reference).collect();
        let command: Vec<&str> = texts(if task.is_string() { Some(task) } else { task.get("cmd") }).collect();
        if !command.is_empty() {
            let rest = arguments.get(declared.len()..).unwrap_or_default();
            steps.push(Step::Shell(appended(&render(&command.join(" ")), rest)));
        }
        let mut environment = vec![("PIXI_PROJECT_ROOT".to_owned(), self.shell.cwd.clone())];
        environment.extend(variables(task.get("env")));
        let directory = self.shell.absolute(text(task, "cwd").unwrap_or("."));
        Some(Task { directory, environment, steps, ..Task::default() })
    }
}

impl Pixi<'_> {
    /// From the environment's features, the workspace or any other feature, in that order.
    fn definition(&self, walk: &Walk, name: &str) -> Option<&Value> {
        let settings = self.file.0.pointer("/tool/pixi").unwrap_or(&self.file.0);
        let features = settings.get("feature");
        let environment = settings.get("environments").and_then(|all| all.get(self.environment));
        let chosen = texts(environment.map(|one| one.get("features").unwrap_or(one)));
        let chosen = chosen.filter_map(|feature| features?.get(feature));
        let tables = chosen.chain([settings]).chain(entries(features).map(|(_, feature)| feature));
        let mut tables = tables.flat_map(with_targets).inspect(|_| walk.charge(TABLE_COST));
        tables.find_map(|table| table.get("tasks")?.get(name))
    }
}

/// A table's overrides for this system, and then the table.
fn with_targets(table: &Value) -> impl Iterator<Item = &Value> {
    let system = match std::env::consts::OS {
        "macos" => "osx",
        "windows" => "win",
        other => other,
    };
    let fits = move |platform: &str| platform.starts_with(system) || platform == std::env::consts::FAMILY;
    entries(table.get("target")).filter(move |(platform, _)| fits(platform)).map(|(_, target)| target).chain([table])
}
