//! The recipes in a `justfile`.

mod expression;
mod read;

use std::collections::HashMap;
use std::rc::Rc;

use super::session::{Session, Step, Task, Tasks};
use super::{MAX_DEPTH, Manifest, Request, assignment, fill};
use crate::walk::Walk;
use crate::word;
use expression::Scope;
use read::{Justfile, Recipe};

const NAMES: &str = "justfile Justfile .justfile";

struct Just<'j> {
    request: &'j Request<'j>,
    file: Rc<Justfile>,
    /// Variables that the command line sets.
    given: HashMap<String, String>,
    /// Whether the command line chooses the directory.
    is_moved: bool,
}

pub fn run(walk: &mut Walk, request: &Request) {
    let words = request.names.iter().find(|word| assignment(word).is_none()).map(|first| {
        let rest = request.around(first).1.iter().filter(|word| !word::among("-- --yes", word));
        [first].into_iter().chain(rest).cloned().collect::<Vec<_>>()
    });
    let words = words.unwrap_or_default();
    let settings = request.names.iter().map_while(|word| assignment(word));
    let given = settings.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    match request.manifest(walk, NAMES) {
        Some(manifest) => run_words(walk, request, manifest, given, &words, 0),
        None => words.iter().enumerate().take(MAX_DEPTH).for_each(|(at, name)| {
            // Without the file, a later word may be a recipe or an argument.
            if at == 0 || name.contains(['-', '_', ':']) && !name.starts_with('-') {
                request.judge_by_name(walk, name, words.get(at + 1..).unwrap_or_default());
            }
        }),
    }
}

/// Each recipe takes as many of the words after it as it has parameters.
fn run_words(
    walk: &mut Walk,
    request: &Request,
    manifest: Manifest,
    given: HashMap<String, String>,
    words: &[String],
    depth: usize,
) {
    let file = Justfile::read(walk, request.call.shell, manifest);
    let default = Vec::from_iter(file.first_recipe.clone());
    let mut words = if words.is_empty() { &default } else { words };
    let is_moved = request.call.args.iter().any(|word| word::among("-d --working-directory", word));
    let mut session = Session::new(request, Just { request, file, given, is_moved });
    while let Some((name, rest)) = words.split_first() {
        let (module, inner) =
            name.split_once("::").map_or((name.as_str(), None), |(module, inner)| (module, Some(inner)));
        if let Some(manifest) =
            session.tasks.file.module(walk, request.call.shell, module).filter(|_| depth < MAX_DEPTH)
        {
            let words: Vec<String> = inner.map(str::to_owned).into_iter().chain(rest.iter().cloned()).collect();
            return run_words(walk, request, manifest, HashMap::new(), &words, depth + 1);
        }
        let count = session.tasks.file.recipe(name).map_or(rest.len(), Recipe::most_arguments);
        let (arguments, rest) = rest.split_at(count.min(rest.len()));
        session.run(walk, name, arguments);
        words = rest;
    }
}

impl Tasks for Just<'_> {
    fn path(&self) -> &str {
        &self.file.path
    }

    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task> {
        let (file, shell) = (&self.file, self.request.call.shell);
        let recipe = file.recipe(name)?;
        let mut scope = Scope::new(file, shell, self.given.clone());
        let mut task = Task::default();
        for (at, parameter) in recipe.parameters.iter().enumerate() {
            let given = if parameter.is_variadic { arguments.get(at..) } else { arguments.get(at..=at) };
            let value = match given.filter(|given| !given.is_empty()) {
                Some(given) => given.join(" "),
                None => scope.evaluate(walk, &parameter.default),
            };
            if parameter.is_exported || file.is_set("export") {
                task.environment.push((parameter.name.clone(), value.clone()));
            }
            scope.values.insert(parameter.name.clone(), value);
        }
        let exported: Vec<&String> =
            if file.is_set("export") { file.variables.keys().collect() } else { file.exported.iter().collect() };
        for name in exported {
            task.environment.push((name.clone(), scope.variable(walk, name)));
        }
        if file.is_set("positional-arguments") || recipe.attribute("positional-arguments").is_some() {
            task.arguments = arguments.to_vec();
        }
        let stays = recipe.attribute("no-cd").is_some()
            || file.is_set("no-cd") && recipe.attribute("working-directory").is_none();
        if !stays && !self.is_moved {
            let chosen =
                [file.settings.get("working-directory").map(String::as_str), recipe.attribute("working-directory")];
            let folders = chosen.into_iter().flatten().map(|text| scope.evaluate(walk, &expression::tokens(text)));
            task.directory = folders.fold(shell.within(&file.folder), |shell, folder| shell.within(&folder)).cwd;
        }
        let mut calls = |calls: &[(String, Vec<String>)]| -> Vec<Step> {
            calls
                .iter()
                .map(|(name, tokens)| Step::Task(name.clone(), scope.evaluate_all(walk, tokens).into()))
                .collect()
        };
        let (before, after) = (calls(&recipe.before), calls(&recipe.after));
        // Four braces stand for two.
        let mut filled = |piece: &str| fill(piece, |text| scope.evaluate(walk, &expression::tokens(text)));
        let body = recipe.body.split("{{{{").map(&mut filled).collect::<Vec<_>>().join("{{");
        task.steps = before;
        match recipe.attribute("script") {
            _ if body.starts_with("#!") => task.steps.push(Step::Script(body, task.arguments.clone())),
            Some(program) => {
                let program = scope.evaluate(walk, &expression::tokens(program));
                let program = if program.is_empty() { "sh" } else { &program };
                task.steps.push(Step::Script(format!("#!{program}\n{body}"), task.arguments.clone()));
            }
            None => {
                let joined = body.replace("\\\n", " ");
                let lines = joined.lines().map(|line| line.trim_start_matches(['@', '-', ' ', '\t']));
                task.steps.extend(lines.filter(|line| !line.is_empty()).map(|line| Step::Shell(line.to_owned())));
            }
        }
        task.steps.extend(after);
        Some(task)
    }
}
