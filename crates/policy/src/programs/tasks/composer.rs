//! The scripts in `composer.json`.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Format, Request, aliases, appended, assignment, texts};
use crate::walk::Walk;

struct Composer {
    folder: String,
    file: Rc<File>,
}

struct File {
    table: Value,
    aliases: BTreeMap<String, String>,
}

impl Format for File {
    fn parse(text: &str) -> Option<Self> {
        let table: Value = serde_json::from_str(text).ok()?;
        Some(Self { aliases: aliases(table.get("scripts-aliases"), |list| Some(list)), table })
    }
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let manifest = request.manifest(walk, "composer.json");
    match manifest.and_then(|manifest| Some(Composer { file: manifest.parsed()?, folder: manifest.folder })) {
        Some(tasks) => Session::new(request, tasks).run(walk, name, &arguments),
        None => request.judge_by_name(walk, name, &arguments),
    }
}

impl Tasks for Composer {
    fn path(&self) -> &str {
        &self.folder
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let scripts = self.file.table.get("scripts")?;
        let mut task = Task { directory: self.folder.clone(), ..Task::default() };
        if matches!(name, "install" | "update") {
            let events = [format!("pre-{name}-cmd"), "post-autoload-dump".to_owned(), format!("post-{name}-cmd")];
            let runs =
                |event: &String| scripts.get(event).is_some() && !arguments.iter().any(|word| word == "--no-scripts");
            task.steps.extend(events.into_iter().filter(runs).map(|event| Step::Task(event, Rc::default())));
            return Some(task);
        }
        for line in texts(Some(scripts.get(name).or_else(|| scripts.get(self.file.aliases.get(name)?))?)) {
            let arguments = if line.contains("@no_additional_args") { &[] } else { arguments };
            let line = line.replace("@no_additional_args", "").replace("@additional_args", "");
            let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
            match first.strip_prefix('@') {
                Some("putenv") => {
                    task.environment.extend(assignment(rest).map(|(name, value)| (name.into(), value.into())))
                }
                Some(program @ ("php" | "composer")) => {
                    task.steps.push(Step::Shell(appended(&format!("{program} {rest}"), arguments)))
                }
                Some(other) => task.steps.extend(Step::task(&format!("{other} {rest}"), arguments)),
                // A static method of a PHP class.
                None if rest.is_empty() && first.contains("::") => {}
                None => task.steps.push(Step::Shell(appended(&line, arguments))),
            }
        }
        Some(task)
    }
}
