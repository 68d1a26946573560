//! The tasks in `deno.json`.

use std::rc::Rc;

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Format, Request, appended, package, text, texts};
use crate::walk::Walk;

struct Deno {
    path: String,
    folder: String,
    file: Rc<File>,
}

struct File(Value);

impl Format for File {
    fn parse(text: &str) -> Option<Self> {
        jsonc_parser::parse_to_serde_value(text, &Default::default()).ok().map(Self)
    }
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let tasks = request
        .manifest(walk, "deno.json deno.jsonc")
        .and_then(|manifest| Some(Deno { file: manifest.parsed()?, path: manifest.path, folder: manifest.folder }));
    if !tasks.is_some_and(|tasks| Session::new(request, tasks).try_run(walk, name, &arguments)) {
        package::run(walk, request);
    }
}

impl Tasks for Deno {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let task = self.file.0.get("tasks")?.get(name)?;
        let before = texts(task.get("dependencies")).map(|name| Step::Task(name.to_owned(), Rc::default()));
        let own =
            task.as_str().or_else(|| text(task, "command")).map(|command| Step::Shell(appended(command, arguments)));
        Some(Task { directory: self.folder.clone(), steps: before.chain(own).collect(), ..Task::default() })
    }
}
