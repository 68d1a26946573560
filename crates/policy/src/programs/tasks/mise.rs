//! mise's tasks: those in its settings, and the scripts in its task folders.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{
    Format, Manifest, Request, aliases, entries, fill, first_of, folders_upward, items, manifest, scalar, text,
    variables,
};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

const SETTINGS: &str = "mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml";
const TASK_FOLDERS: &str = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks";

struct Mise<'m> {
    shell: &'m Shell<'m>,
}

/// One file of settings.
struct Settings {
    table: Value,
    aliases: BTreeMap<String, String>,
}

impl Format for Settings {
    fn parse(text: &str) -> Option<Self> {
        let table: Value = toml::from_str(text).ok()?;
        Some(Self { aliases: aliases(table.get("tasks"), |task| task.get("alias")), table })
    }
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let mut session = Session::new(request, Mise { shell: request.call.shell });
    for words in [vec![name.to_owned()], arguments].concat().split(|word| word == ":::") {
        if let Some((name, arguments)) = words.split_first() {
            session.run(walk, name, arguments);
        }
    }
}

impl Tasks for Mise<'_> {
    fn path(&self) -> &str {
        &self.shell.cwd
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        folders_upward(self.shell).into_iter().find_map(|root| {
            let read = |path: String| Manifest::read(walk, self.shell, &path);
            let settings = SETTINGS.split(' ').filter_map(|file| read(format!("{root}/{file}")));
            let declared = settings
                .filter_map(|manifest| manifest.parsed())
                .find_map(|settings: Rc<Settings>| self.declared(walk, &root, &settings, name, arguments));
            declared.or_else(|| {
                let mut paths =
                    TASK_FOLDERS.split(' ').map(|folder| format!("{root}/{folder}/{}", name.replace(':', "/")));
                Some(from_script(&root, paths.find_map(read)?, arguments))
            })
        })
    }
}

impl Mise<'_> {
    fn declared(&self, walk: &Walk, root: &str, settings: &Settings, name: &str, arguments: &[String]) -> Option<Task> {
        let Settings { table: settings, aliases } = settings;
        if name.contains('*') {
            let names =
                entries(settings.get("tasks")).map(|(one, _)| one).filter(|one| manifest::fits(walk, name, one));
            let steps: Vec<Step> = names.map(|one| Step::Task(one.clone(), Rc::default())).collect();
            return (!steps.is_empty()).then(|| Task { steps, ..Task::default() });
        }
        let task = first_of(settings.get("tasks"), [Some(name), aliases.get(name).map(String::as_str)])?;
        let mut unused = arguments.iter();
        let mut render = |template: &str| {
            fill(template, |expression| {
                let value = match expression.split_once(['.', '(']) {
                    Some(("vars", name)) => settings.get("vars").and_then(|vars| scalar(vars.get(name)?)),
                    Some(("env", name)) => {
                        settings.get("env").and_then(|env| scalar(env.get(name)?)).or_else(|| self.shell.get(name))
                    }
                    Some(("arg", _)) => unused.next().cloned(),
                    None if expression == "config_root" => Some(root.to_owned()),
                    None if expression == "cwd" => Some(self.shell.cwd.clone()),
                    _ => None,
                };
                value.unwrap_or_else(|| word::hole(expression))
            })
        };
        let directory = self.shell.within(root).absolute(&render(text(task, "dir").unwrap_or(".")));
        let environment = [variables(settings.get("env")), variables(task.get("env"))].concat();
        let environment = environment.into_iter().map(|(name, value)| (name, render(&value))).collect();
        let commands = items(if task.is_object() { task.get("run").or(task.get("file")) } else { Some(task) });
        let mut steps: Vec<Step> = references(task.get("depends")).collect();
        for (number, command) in commands.iter().enumerate() {
            match command.as_str() {
                Some(command) => {
                    let takes_arguments = number + 1 == commands.len() && !command.contains("arg(");
                    steps.push(Step::of(render(command), if takes_arguments { arguments } else { &[] }));
                }
                None => steps.extend(references(command.get("task").or(command.get("tasks")))),
            }
        }
        steps.extend(references(task.get("depends_post")));
        Some(Task { directory, environment, steps, ..Task::default() })
    }
}

fn references(list: Option<&Value>) -> impl Iterator<Item = Step> {
    items(list).iter().filter_map(|item| Step::task(item.as_str().or_else(|| text(item, "task"))?, &[]))
}

/// A script's settings are in comments such as `#MISE depends=["lint"]`.
fn from_script(root: &str, script: Manifest, arguments: &[String]) -> Task {
    let comments =
        script.text().lines().filter_map(|line| line.strip_prefix("#MISE ").or_else(|| line.strip_prefix("# [MISE] ")));
    let settings: Vec<Value> = comments.filter_map(|line| toml::from_str(line).ok()).collect();
    let mut steps: Vec<Step> = settings.iter().flat_map(|setting| references(setting.get("depends"))).collect();
    steps.push(Step::of(word::command_line(&[script.path]), arguments));
    Task { directory: root.to_owned(), steps, ..Task::default() }
}
