//! The scripts in `package.json`, as npm, Yarn, pnpm, Bun and their helpers run them.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::workspaces::Selection;
use super::{Format, Manifest, Request, appended, entries, manifest, text, variables};
use crate::args::Args;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::among;

/// The fields that matter. The rest of the file is skipped, not built.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    pub name: Value,
    pub workspaces: Value,
    scripts: Value,
    config: Value,
}

impl Format for Fields {
    fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}

#[derive(Debug)]
pub struct Package {
    pub folder: String,
    pub fields: Rc<Fields>,
}

impl Package {
    pub fn parse(manifest: Manifest) -> Option<Self> {
        Some(Self { fields: manifest.parsed()?, folder: manifest.folder })
    }

    pub fn nearest(walk: &Walk, shell: &Shell) -> Option<Self> {
        Manifest::upward(walk, shell, "package.json").next().and_then(Self::parse)
    }

    fn script(&self, name: &str) -> Option<&str> {
        text(&self.fields.scripts, name)
    }

    fn task(&self, steps: Vec<Step>) -> Task {
        let settings = variables(Some(&self.fields.config)).into_iter();
        let environment = settings.map(|(name, value)| (format!("npm_package_config_{name}"), value)).collect();
        Task { directory: self.folder.clone(), environment, steps, ..Task::default() }
    }
}

impl Tasks for Package {
    fn path(&self) -> &str {
        &self.folder
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        if name.contains('*') {
            let names = entries(Some(&self.fields.scripts)).map(|(name, _)| name);
            let plain = names.filter(|one| manifest::fits(walk, name, one) && !one.contains('*'));
            let arguments = Rc::from(arguments);
            return Some(self.task(plain.map(|name| Step::Task(name.clone(), Rc::clone(&arguments))).collect()));
        }
        let hook = |when: &str| self.script(&format!("{when}{name}")).map(str::to_owned);
        let commands = match name.strip_prefix(LIFECYCLE) {
            Some(events) => events.split(' ').map(|event| self.script(event).map(str::to_owned)).collect(),
            None => vec![hook("pre"), Some(appended(self.script(name)?, arguments)), hook("post")],
        };
        Some(self.task(commands.into_iter().flatten().map(Step::Shell).collect()))
    }
}

/// Marks a task's name as a list of events, each of which may have a script.
const LIFECYCLE: &str = "lifecycle ";

/// The project's own scripts that one of a package manager's commands runs.
fn lifecycle(command: &str) -> Option<String> {
    let events = match command {
        "install" | "i" | "ci" | "clean-install" => {
            "preinstall install postinstall prepublish preprepare prepare postprepare"
        }
        "version" => "preversion version postversion",
        "pack" => "prepack prepare postpack",
        _ => return None,
    };
    Some(format!("{LIFECYCLE}{events}"))
}

pub fn run(walk: &mut Walk, request: &Request) {
    let program = request.call.program;
    if request.names.is_empty() && program == "yarn" && request.call.args.is_empty() {
        return run_script(walk, request, "install", &[]);
    }
    // Only a helper such as `run-s` is given several scripts, each as one word that holds its arguments too.
    if among("npm yarn pnpm bun nr node", program) {
        if let Some((name, arguments)) = request.first() {
            let arguments = if program == "npm" { npm_arguments(request.around(name).1) } else { arguments };
            run_script(walk, request, name, &arguments);
        }
    } else {
        run_each(walk, request);
    }
}

fn run_each(walk: &mut Walk, request: &Request) {
    let (shell, selection) = (request.call.shell, Selection::new(request.call.program, request.call.args));
    for step in request.names.iter().filter_map(|line| Step::task(line, &[])) {
        let Step::Task(name, arguments) = step else { continue };
        walk.nested(shell, |walk| {
            let packages = selection.packages(walk, shell);
            if !try_run_in(walk, request, packages, &name, &arguments) {
                request.judge_by_name(walk, &name, &arguments);
            }
        });
    }
}

/// Walks a script in each package that has it, and returns whether any does.
fn try_run_in(walk: &mut Walk, request: &Request, packages: Vec<Package>, name: &str, arguments: &[String]) -> bool {
    let found = packages.into_iter().map(|package| Session::new(request, package).try_run(walk, name, arguments));
    found.filter(|is_found| *is_found).count() > 0
}

/// npm keeps every flag before `--` for itself.
fn npm_arguments(words: &[String]) -> Vec<String> {
    Args::new(words, "-w --workspace -C --prefix --loglevel").texts().into_iter().map(str::to_owned).collect()
}

fn run_script(walk: &mut Walk, request: &Request, name: &str, arguments: &[String]) {
    let (program, shell) = (request.call.program, request.call.shell);
    let (before, _) = request.around(name);
    let is_own_command =
        among("npm yarn pnpm bun", program) && !before.iter().any(|word| among("run run-script", word));
    let events = lifecycle(name).filter(|_| is_own_command);
    // Installing a named package, or asking for the version, runs none of the project's scripts.
    let has_operand = arguments.iter().any(|word| !word.starts_with('-'));
    let is_spared =
        request.call.args.iter().any(|word| word == "--ignore-scripts") || has_operand != (name == "version");
    if events.is_some() && is_spared {
        return;
    }
    let own_words = if among("yarn pnpm bun", program) { before } else { request.call.args };
    let packages = Selection::new(program, own_words).packages(walk, shell);
    let folder =
        packages.first().map(|package| package.folder.clone()).filter(|_| before.iter().any(|word| word != "run"));
    let is_found = try_run_in(walk, request, packages, events.as_deref().unwrap_or(name), arguments);
    if is_found || events.is_some() || is_own_command && among("rm remove unlink ln", name) {
        return;
    }
    if among("yarn pnpm bun", program) {
        request.run_as_program(
            walk,
            &folder.map_or_else(|| shell.clone(), |folder| shell.within(&folder)),
            name,
            arguments,
        );
    } else {
        request.judge_by_name(walk, name, arguments);
    }
}
