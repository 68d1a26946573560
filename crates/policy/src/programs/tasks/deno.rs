//! The tasks in `deno.json`.

use serde_json::Value;

use super::session::{Session, Step, Task, Tasks};
use super::{Request, appended, package, text, texts};
use crate::walk::Walk;

struct Deno {
    path: String,
    folder: String,
    file: Value,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let Some((name, arguments)) = request.first() else { return };
    let tasks = request.manifest(walk, "deno.json deno.jsonc").and_then(|manifest| {
        let file = jsonc_parser::parse_to_serde_value(manifest.text(), &Default::default()).ok()?;
        Some(Deno { path: manifest.path, folder: manifest.folder, file })
    });
    if !tasks.is_some_and(|tasks| Session::new(request, tasks).try_run(walk, name, &arguments)) {
        package::run(walk, request);
    }
}

impl Tasks for Deno {
    fn path(&self) -> &str {
        &self.path
    }

    fn find(&mut self, _: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let task = self.file.get("tasks")?.get(name)?;
        let before = texts(task.get("dependencies")).map(|name| Step::Task(name.to_owned(), Vec::new()));
        let own =
            task.as_str().or_else(|| text(task, "command")).map(|command| Step::Shell(appended(command, arguments)));
        Some(Task { directory: self.folder.clone(), steps: before.chain(own).collect(), ..Task::default() })
    }
}
