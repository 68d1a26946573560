//! Tells a program from a builtin, and walks the builtins that steer `cmd` itself.

use super::items::operands;
use super::{Cmd, Node};
use crate::files::{self, Kind};
use crate::walk::{Ran, Status, Stream, WORD_BYTES};
use crate::{windows, word};

impl Cmd<'_, '_, '_> {
    pub(super) fn simple(&mut self, text: &str, stdin: &Stream) -> Ran {
        let text = text.trim_start();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let name = text.strip_suffix(rest).unwrap_or_default().to_ascii_lowercase();
        // A builtin's name needs no space after it: `cd..`, `del/q`, `echo.`.
        let ends_name = |c: char| {
            c.is_whitespace() || "/,;".contains(c) || word::among("cd echo goto call", &name) && ".\\:(".contains(c)
        };
        self.walk.steps.push(text.trim_end().to_owned());
        let builtin = rest.chars().next().is_none_or(ends_name).then(|| self.builtin(&name, rest, stdin)).flatten();
        let builtin = builtin.inspect(|_| crate::custom::builtin(self.walk, &windows::words(text), &self.shell));
        let ran = builtin.unwrap_or_else(|| self.program(windows::words(text), stdin));
        self.walk.steps.pop();
        ran
    }

    /// `cmd` looks for a program in the working directory first.
    fn program(&mut self, mut words: Vec<String>, stdin: &Stream) -> Ran {
        if let Some(name) = words.first_mut() {
            if sayso_paths::text::has_drive(name) && name.len() == 2 {
                self.shell.cwd = files::tidy(&self.shell.absolute(&self.path(name)));
                return Ran::default();
            }
            let scripts = ["", ".bat", ".cmd"].map(|ending| format!("{}{ending}", name.replace('\\', "/")));
            let is_script = |path: &String| {
                (word::fits("*.bat", path) || word::fits("*.cmd", path))
                    && windows::kind_of(self.walk, &self.shell, path) == Some(Kind::File)
            };
            if let Some(script) = scripts.into_iter().find(is_script) {
                *name = self.shell.absolute(&script);
            }
        }
        windows::run(self.walk, &words, stdin, &self.shell)
    }

    fn builtin(&mut self, name: &str, rest: &str, stdin: &Stream) -> Option<Ran> {
        match name {
            _ if rest.trim() == "/?" => {}
            "" | "setlocal" | "endlocal" | "title" | "cls" | "pause" | "color" | "chcp" | "ver" | "prompt" | "find"
            | "timeout" => {}
            "break" => return Some(Ran::printing(String::new())),
            "echo" => {
                let text = rest.get(1..).filter(|text| !word::among("on off", text.trim()));
                return Some(Ran::printing(format!("{}\n", text.unwrap_or_default())));
            }
            "exit" => {
                // Whoever calls a subroutine expects it not to fail.
                if !windows::words(rest).iter().any(|code| code.parse::<i32>().is_ok_and(|code| code != 0)) {
                    self.jump(None);
                }
                return Some(Ran::status(Status::Left));
            }
            "goto" => {
                match self.labelled(rest).as_slice() {
                    [] => self.jump(None),
                    lines => lines.iter().for_each(|line| self.jump(Some(*line))),
                }
                return Some(Ran::status(Status::Left));
            }
            "call" => return Some(self.call(rest.trim_start(), stdin)),
            "start" => self.start(rest),
            "set" => self.set(rest.trim_start()),
            "shift" => _ = self.walk.arguments_mut(&mut self.shell).shift(1),
            "cd" | "chdir" => _ = self.change_directory(rest),
            "pushd" => {
                if let Some(previous) = self.change_directory(rest) {
                    self.shell.push_directory(previous);
                }
            }
            "popd" => self.shell.pop_directory()?,
            _ => return self.file_builtin(name, rest),
        }
        Some(Ran::default())
    }

    fn call(&mut self, text: &str, stdin: &Stream) -> Ran {
        if !text.starts_with(':') {
            let command = Node::Simple(self.expand_line(text));
            return self.node(&command, stdin);
        }
        let mut lines = self.labelled(text);
        // One that may be running, since its label was not known, is still followed.
        lines.retain(|line| self.calls.iter().filter(|open| *open == line).count() < 2);
        let (arguments, depth) = (self.shell.arguments.clone(), self.calls.len());
        self.shell.set_operands(operands(text).get(1..).unwrap_or_default());
        self.calls.extend(&lines);
        let ran = self.routine(&lines, stdin);
        self.calls.truncate(depth);
        self.shell.arguments = arguments;
        ran
    }

    /// The lines that a label may lead to. One that is not known is compared with all.
    fn labelled(&mut self, label: &str) -> Vec<usize> {
        if !word::is_known(label) {
            self.walk.spend(&self.shell, self.labels.count() * WORD_BYTES);
        }
        self.labels.lines_of(label)
    }

    /// `start ["title"] [switches] command`
    fn start(&mut self, text: &str) {
        let (before, mut rest, mut has_title) = (self.shell.clone(), text.trim_start(), false);
        loop {
            let (word, after) = split_word(rest);
            rest = match word.chars().next() {
                _ if word.eq_ignore_ascii_case("/d") => {
                    self.change_directory(split_word(after).0);
                    split_word(after).1
                }
                Some('"') if !std::mem::replace(&mut has_title, true) => after,
                Some('/') => after,
                _ => break,
            };
        }
        self.node(&Node::Simple(rest.to_owned()), &Stream::Nothing);
        self.shell = before;
    }

    fn set(&mut self, text: &str) {
        let (is_computed, text) =
            if text.starts_with('/') { (true, text.get(2..).unwrap_or_default().trim_start()) } else { (false, text) };
        let text =
            text.strip_prefix('"').map_or(text, |inside| inside.rsplit_once('"').map_or(inside, |(inside, _)| inside));
        if let Some((name, value)) = text.split_once('=') {
            let name = if is_computed { name.trim_end_matches([' ', '+', '-', '*', '/']) } else { name };
            self.walk.flow.note_assigned(name, value);
            windows::set_variable(&mut self.shell, name, if is_computed { word::hole(name) } else { value.to_owned() });
            crate::tamper::exported(self.walk, &self.shell, &name.to_uppercase());
        }
    }

    /// Returns the directory that was left, unless the new one is not there.
    fn change_directory(&mut self, text: &str) -> Option<String> {
        let text = if word::fits("/d *", text.trim()) { split_word(text.trim()).1 } else { text };
        let directory = files::tidy(&self.shell.absolute(&self.path(text.replace('"', "").trim())));
        if matches!(windows::kind_of(self.walk, &self.shell, &directory), Some(Kind::Absent | Kind::File)) {
            self.missed_directory = Some(directory);
            return None;
        }
        Some(std::mem::replace(&mut self.shell.cwd, directory))
    }
}

/// The first word, with its quotes, and what follows the spaces after it.
fn split_word(text: &str) -> (&str, &str) {
    let mut quoted = false;
    let ends = |c: char| {
        quoted ^= c == '"';
        !quoted && c == ' '
    };
    text.split_once(ends).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
