//! The scripts in `composer.json`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Request, aliases, appended, assignment, texts};
use crate::walk::Walk;

struct Composer {
    folder: String,
    file: Value,
    aliases: BTreeMap<String, String>,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let tasks = request.manifest(walk, "composer.json").and_then(|manifest| {
        let file: Value = serde_json::from_str(manifest.text()).ok()?;
        Some(Composer {
            aliases: aliases(file.get("scripts-aliases"), |list| Some(list)),
            file,
            folder: manifest.folder,
        })
    });
    match tasks {
        Some(tasks) => Session::new(request, tasks).run(walk, name, &arguments),
        None => request.judge_by_name(walk, name, &arguments),
    }
}

impl Tasks for Composer {
    fn path(&self) -> &str {
        &self.folder
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let scripts = self.file.get("scripts")?;
        let mut task = Task { directory: self.folder.clone(), ..Task::default() };
        if matches!(name, "install" | "update") {
            let events = [format!("pre-{name}-cmd"), "post-autoload-dump".to_owned(), format!("post-{name}-cmd")];
            let runs =
                |event: &String| scripts.get(event).is_some() && !arguments.iter().any(|word| word == "--no-scripts");
            task.steps.extend(events.into_iter().filter(runs).map(|event| Step::Task(event, Vec::new())));
            return Some(task);
        }
        for line in texts(Some(scripts.get(name).or_else(|| scripts.get(self.aliases.get(name)?))?)) {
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
