//! Reads `cmd` and batch files the way they would run, as far as that can be known without running anything.

mod builtins;
mod expand;
mod items;
mod jumps;
mod labels;
mod loops;
mod parser;

use std::rc::Rc;

use crate::files::{self, Content, Kind};
use crate::shell::{Shell, joined};
use crate::walk::{Ran, Status, Stream, Walk};
use crate::{windows, word};
pub use expand::quoted;
use jumps::{Arrival, Jumps};
use labels::Labels;
use parser::{Node, Redirection};

/// One `cmd` process.
struct Cmd<'w, 'a, 's> {
    walk: &'w mut Walk<'a>,
    shell: Shell<'s>,
    lines: Rc<[String]>,
    labels: Labels,
    /// The variables of the `for` loops that are being walked.
    loop_variables: Vec<(char, String)>,
    /// Where the last command, a `cd` to a folder that is not there, meant to go.
    missed_directory: Option<String>,
    /// Those of the innermost subroutine.
    jumps: Jumps<'s>,
    /// The subroutines that are being walked.
    calls: Vec<usize>,
}

/// Walks a command line or a batch file in a new `cmd` process.
pub fn run(walk: &mut Walk, text: &str, shell: &Shell, stdin: &Stream) -> Ran {
    let mut cmd = Cmd {
        walk,
        shell: windows::shell(shell),
        lines: text.lines().map(str::to_owned).collect(),
        labels: Labels::of(text),
        loop_variables: Vec::new(),
        missed_directory: None,
        jumps: Jumps::default(),
        calls: Vec::new(),
    };
    cmd.routine(&[0], stdin)
}

impl Cmd<'_, '_, '_> {
    /// Walks from any of these lines, along each way, to where the script or the subroutine ends.
    fn routine(&mut self, starts: &[usize], stdin: &Stream) -> Ran {
        let (outer, mut output) = (std::mem::take(&mut self.jumps), Stream::Nothing);
        starts.iter().for_each(|start| self.jump(Some(*start)));
        while let Some(Arrival { line, mut ways, mark }) = self.jumps.take().filter(|_| !self.walk.is_exhausted()) {
            self.walk.files.doubt_after(mark);
            if line == self.lines.len() {
                ways = Vec::from_iter(joined(&ways, Shell::merge));
            }
            let is_only = ways.len() == 1;
            for way in ways {
                let files = self.walk.files.snapshot();
                self.shell = way;
                self.lines_from(line, stdin, &mut output);
                if !is_only {
                    self.walk.files.doubt_since(&files);
                }
            }
        }
        self.jumps = outer;
        Ran { status: Status::Probably, output }
    }

    /// Sends the way that is being walked to a line, or with `None` to the end.
    fn jump(&mut self, line: Option<usize>) {
        self.jumps.add(line.unwrap_or(self.lines.len()), self.shell.clone(), self.walk.files.mark());
    }

    /// Walks up to the next label, unless the way leaves before it.
    fn lines_from(&mut self, start: usize, stdin: &Stream, output: &mut Stream) {
        let lines = Rc::clone(&self.lines);
        let mut rest = lines.iter().enumerate().skip(start);
        while let Some((number, line)) = rest.next().filter(|_| !self.walk.is_exhausted()) {
            if number > start && self.labels.is_on(number) {
                return self.jump(Some(number));
            }
            match parser::parse(self.expand_line(line), &mut rest.by_ref().map(|(_, line)| self.expand_line(line))) {
                Ok(node) => {
                    let ran = self.node(&node, stdin);
                    *output = self.walk.concatenate(std::mem::take(output), ran.output, &self.shell);
                    if ran.status == Status::Left {
                        return;
                    }
                }
                Err(fault) => fault.report(self.walk, &self.shell, "cmd", number + 1),
            }
        }
        if start < lines.len() {
            self.jump(None);
        }
    }

    fn node(&mut self, node: &Node, stdin: &Stream) -> Ran {
        if !self.walk.enter(&self.shell) {
            return Ran::default();
        }
        let ran = match node {
            Node::Simple(text) => {
                let text = self.expand_late(text);
                self.simple(&text, stdin)
            }
            Node::List(items) => self.list(items, stdin),
            Node::Redirected(inner, redirections) => self.redirected(inner, redirections, stdin),
            Node::For { options, variable, set, body } => self.repeat(options, *variable, set, body),
            Node::If { condition, then, otherwise } => match (self.holds(condition), otherwise) {
                (Some(true), _) => self.node(then, stdin),
                (Some(false), Some(otherwise)) => self.node(otherwise, stdin),
                (Some(false), None) => Ran::default(),
                (None, _) => {
                    let ran = self.perhaps(then, stdin);
                    otherwise.as_ref().map_or(ran, |otherwise| self.perhaps(otherwise, stdin))
                }
            },
        };
        self.walk.leave();
        ran
    }

    /// Walks something that may not run.
    fn perhaps(&mut self, node: &Node, stdin: &Stream) -> Ran {
        let (before, files) = (self.shell.clone(), self.walk.files.snapshot());
        let ran = self.node(node, stdin);
        self.walk.files.doubt_since(&files);
        if ran.status == Status::Left {
            self.shell = before
        } else {
            self.shell.merge(&before)
        }
        Ran { status: Status::Unknown, ..ran }
    }

    fn list(&mut self, items: &[(&str, Node)], stdin: &Stream) -> Ran {
        let (mut earlier, mut last) = (Stream::Nothing, Ran::default());
        for (operator, node) in items {
            if last.status == Status::Left {
                break;
            }
            let missed = self.missed_directory.take();
            let output = std::mem::take(&mut last.output);
            if *operator == "|" {
                last = self.node(node, &output);
                continue;
            }
            earlier = self.walk.concatenate(earlier, output, &self.shell);
            // What follows `&&` or `|| exit` runs only if the `cd` worked, so an earlier program made the folder.
            if let Some(directory) = missed.filter(|_| *operator != "&") {
                self.shell.cwd = directory;
            }
            last = if *operator == "||" { self.perhaps(node, stdin) } else { self.node(node, stdin) };
        }
        Ran { output: self.walk.concatenate(earlier, last.output, &self.shell), ..last }
    }

    fn redirected(&mut self, inner: &Node, redirections: &[Redirection], stdin: &Stream) -> Ran {
        let input = redirections.iter().find(|redirection| redirection.operator == "<");
        let input =
            input.map(|redirection| self.file_of(redirection)).map(|path| Stream::File(self.shell.absolute(&path)));
        let mut ran = self.node(inner, input.as_ref().unwrap_or(stdin));
        for redirection in redirections.iter().filter(|redirection| redirection.operator != "<") {
            let output = if redirection.is_of_errors {
                Stream::Text(word::hole("errors"))
            } else {
                std::mem::take(&mut ran.output)
            };
            let content = match &output {
                Stream::Nothing => Content::Unknown,
                Stream::File(source) => Content::CopyOf(source),
                Stream::Text(text) => {
                    self.walk.private_texts.extend(text.lines().map(|line| line.trim().to_owned()));
                    Content::Text(text)
                }
            };
            let path = self.file_of(redirection);
            let write = if redirection.operator == ">>" { files::append } else { files::write };
            write(self.walk, &self.shell, &path, content);
        }
        ran
    }

    fn file_of(&mut self, redirection: &Redirection) -> String {
        let path = self.expand_late(&redirection.path);
        self.path(&path)
    }

    fn path(&self, text: &str) -> String {
        windows::path(self.walk, &self.shell, text)
    }

    /// Whether the condition of an `if` holds, or `None` if it may go either way.
    fn holds(&mut self, condition: &[String]) -> Option<bool> {
        let words: Vec<String> = condition.iter().map(|word| self.expand_late(word).replace('"', "")).collect();
        let has = |modifier: &str| condition.iter().take(2).any(|word| word == modifier);
        let holds = match words.get(usize::from(has("/i")) + usize::from(has("not"))..)? {
            _ if !words.iter().all(|word| word::is_known(word)) => return None,
            [test, path] if test.eq_ignore_ascii_case("exist") && !path.contains(['*', '?']) => {
                let is_there = windows::kind_of(self.walk, &self.shell, &self.path(path))? != Kind::Absent;
                Some(is_there).filter(|is_there| *is_there || !self.walk.ran_opaque_program)?
            }
            [test, name] if test.eq_ignore_ascii_case("defined") => {
                !self.shell.get(&name.to_uppercase()).filter(|value| word::is_known(value))?.is_empty()
            }
            [left, operator, right] if word::among("equ neq", &operator.to_lowercase()) => {
                (left == right || has("/i") && left.eq_ignore_ascii_case(right)) == operator.eq_ignore_ascii_case("equ")
            }
            _ => return None,
        };
        Some(holds != has("not"))
    }
}
