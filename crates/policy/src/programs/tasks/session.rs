//! Walks tasks and the tasks that they depend on.

use std::collections::HashSet;
use std::rc::Rc;

use super::Request;
use crate::programs;
use crate::shell::Shell;
use crate::walk::{Stream, Walk};
use crate::word;

/// One thing that a task does.
#[derive(Debug)]
pub enum Step {
    /// Text for a shell of its own.
    Shell(String),
    /// Code that starts with a `#!` line, and its arguments.
    Script(String, Vec<String>),
    /// Another task from the same file, and its arguments, which any number of steps may share.
    Task(String, Rc<[String]>),
}

#[derive(Debug, Default)]
pub struct Task {
    /// Where its commands run.
    pub directory: String,
    pub environment: Vec<(String, String)>,
    /// `$1` and so on.
    pub arguments: Vec<String>,
    pub steps: Vec<Step>,
}

/// The tasks that one file defines.
pub trait Tasks {
    fn path(&self) -> &str;

    /// What a task would do, or `None` if there is no such task.
    fn find(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> Option<Task>;
}

/// One run of a task runner.
pub struct Session<'r, T> {
    request: &'r Request<'r>,
    pub tasks: T,
    done: HashSet<String>,
}

impl<'r, T: Tasks> Session<'r, T> {
    pub fn new(request: &'r Request<'r>, tasks: T) -> Self {
        Self { request, tasks, done: HashSet::new() }
    }

    /// Walks a task, or judges its name if it is not there.
    pub fn run(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) {
        if !self.try_run(walk, name, arguments) {
            self.request.judge_by_name(walk, name, arguments);
        }
    }

    /// Walks a task once, and returns whether it is there.
    pub fn try_run(&mut self, walk: &mut Walk, name: &str, arguments: &[String]) -> bool {
        let key = format!("{} {name} {arguments:?}", self.tasks.path());
        if !walk.spend(self.request.call.shell, key.len())
            || self.done.contains(&key)
            || walk.open_scripts.contains(&key)
        {
            return true;
        }
        walk.open_scripts.push(key);
        let is_missing = walk.nested(self.request.call.shell, |walk| {
            self.tasks.find(walk, name, arguments).map(|task| self.perform(walk, name, task)).is_none()
        });
        self.done.extend(walk.open_scripts.pop().filter(|_| !is_missing));
        !is_missing
    }

    fn perform(&mut self, walk: &mut Walk, name: &str, task: Task) {
        let arguments = [name.to_owned()].into_iter().chain(task.arguments).collect();
        let mut shell: Shell = self.request.call.shell.child(arguments);
        if !task.directory.is_empty() {
            shell = shell.within(&task.directory);
        }
        for (name, value) in task.environment {
            if !walk.spend(&shell, size_of::<(String, String)>() + name.len() + value.len()) {
                return;
            }
            shell.set(&name, value);
            shell.export(&name);
        }
        for step in task.steps {
            match step {
                // A line that is only an unset variable is an empty hook for the user to fill.
                Step::Shell(text) if word::is_hole(text.trim()) && word::producers(&text).next().is_none() => {
                    walk.files.note_unknown(&text);
                }
                Step::Shell(text) => self.request.run_line(walk, &text, &shell),
                Step::Script(text, arguments) => {
                    let words = [vec![walk.files.make_pipe(text)], arguments].concat();
                    programs::run(walk, &words, &Stream::Nothing, &shell);
                }
                Step::Task(name, arguments) => self.run(walk, &name, &arguments),
            }
        }
    }
}

impl Step {
    /// A script if it has a `#!` line, and otherwise a shell command.
    pub fn of(text: String, arguments: &[String]) -> Self {
        if text.trim_start().starts_with("#!") {
            Self::Script(text.trim_start().to_owned(), arguments.to_vec())
        } else {
            Self::Shell(super::appended(&text, arguments))
        }
    }

    /// A program and its arguments, which no shell expands.
    pub fn program(words: &[String]) -> Self {
        Self::Shell(word::command_line(words))
    }

    /// A task given as its name and arguments in one line.
    pub fn task(line: &str, more: &[String]) -> Option<Self> {
        let words = shlex::split(line)?;
        let (name, arguments) = words.split_first()?;
        Some(Self::Task(name.clone(), [arguments, more].concat().into()))
    }
}
