//! The commands that change the shell itself.

use super::{Bash, conditions};
use crate::args::Args;
use crate::walk::{Ran, Status, Stream};
use crate::{code, custom, findings, programs, word};

impl Bash<'_, '_, '_> {
    /// Walks a builtin, or returns `None` if the words are not one.
    pub(super) fn builtin(&mut self, words: &[String], stdin: &Stream) -> Option<Ran> {
        let (name, rest) = words.split_first()?;
        let args = |values: &'static str| Args::leading(rest, values);
        let status = match name.as_str() {
            ":" | "true" => Status::Success,
            "false" => Status::Failure,
            "exit" | "return" | "break" | "continue" => self.jump(name, rest.first().map(String::as_str)),
            "test" | "[" => {
                let words: Vec<&str> = rest.iter().map(String::as_str).take_while(|word| *word != "]").collect();
                conditions::test(self.walk, &self.shell, &words)
            }
            "cd" | "chdir" => self.change_directory(args("").operand(0)),
            "pushd" => {
                self.shell.push_directory(self.shell.cwd.clone());
                self.change_directory(args("").operand(0))
            }
            "popd" => {
                self.shell.pop_directory()?;
                Status::Success
            }
            "command" if args("").has("-v -V") => {
                let path = programs::which(self.walk, &self.shell, args("").operand(0)?);
                return Some(Ran { status: Status::Unknown, ..Ran::printing(path) });
            }
            "exec" if rest.is_empty() => Status::Success,
            "command" | "builtin" | "exec" | "noglob" | "nocorrect" => {
                return Some(self.nested(|bash| bash.execute_unshadowed(args("-a").words_from(0), stdin)));
            }
            "eval" => return Some(self.evaluate(&rest.join(" "), stdin)),
            "source" | "." => {
                custom::builtin(self.walk, rest, &self.shell);
                return Some(self.source(rest, stdin));
            }
            "trap" => {
                self.traps.extend(args("").operand(0).filter(|action| *action != "-").map(str::to_owned));
                Status::Success
            }
            "read" => self.read(&args("-p -d -n -N -t -u -a"), stdin),
            "mapfile" | "readarray" => {
                let lines: Vec<_> =
                    self.glance_at(stdin.clone()).split_terminator(['\n', '\0']).map(str::to_owned).collect();
                self.walk.spend_on_words(&self.shell, &lines);
                self.shell.set_array(args("-d -n -O -s -u").operand(0).unwrap_or("MAPFILE"), lines);
                Status::Success
            }
            "printf" if rest.first().is_some_and(|flag| flag == "-v") => self.forget(rest.get(1..2)?),
            "getopts" => self.get_option(rest)?,
            "let" => {
                self.arithmetic(&rest.join(";"));
                Status::Unknown
            }
            "unset" | "unfunction" => self.unset(&args(""), name == "unfunction" || args("").has("-f")),
            "shift" => self.shift(rest),
            "alias" => {
                for (name, text) in rest.iter().filter_map(|definition| definition.split_once('=')) {
                    self.define_alias(name, text);
                }
                Status::Success
            }
            "set" | "shopt" => self.set_options(rest),
            _ => return None,
        };
        Some(Ran::status(status))
    }

    pub(super) fn forget(&mut self, names: &[String]) -> Status {
        names.iter().for_each(|name| self.shell.forget(name));
        Status::Unknown
    }

    fn unset(&mut self, args: &Args, are_functions: bool) -> Status {
        for name in args.texts() {
            // Bash takes a name for a function's if no variable has it, which the hook cannot be sure of.
            if are_functions || !self.is_zsh && !args.has("-v") && self.shell.get(name).is_none() {
                self.functions.remove(name, !are_functions || self.exits.may_skip_this());
            }
            if !are_functions {
                self.shell.set(name, String::new());
            }
        }
        Status::Success
    }

    /// An alias is walked as a function. A script's shell may not expand it, so a program that it hides runs too.
    pub(super) fn define_alias(&mut self, name: &str, text: &str) {
        let hidden = if programs::is_known(name) { format!("(command {name} \"$@\");") } else { String::new() };
        self.script(&format!("{name}() {{ {hidden} {text} \"$@\"\n}}"), &Stream::Nothing);
    }

    pub(super) fn evaluate(&mut self, text: &str, stdin: &Stream) -> Ran {
        if word::is_hole(text.trim()) && !code::is_shell_setup(text) {
            self.walk.unseen(&findings::UNSEEN_CODE, &self.shell, text.trim());
            return Ran::default();
        }
        self.script(text, stdin)
    }

    fn source(&mut self, words: &[String], stdin: &Stream) -> Ran {
        let Some(path) = words.first() else { return Ran::default() };
        let key = self.shell.absolute(path);
        let text = match path.as_str() {
            "/dev/stdin" => Some(self.walk.text_of(stdin, &self.shell)),
            // Start-up files and version managers run in every terminal anyway, and are long.
            _ if self.walk.open_scripts.contains(&key) || self.walk.files.is_shell_profile(&key) => None,
            _ => self.walk.files.read_script(path, &self.shell),
        };
        let Some(text) = text else { return Ran::default() };
        let before = self.shell.clone();
        self.shell.set("BASH_SOURCE", path.clone());
        if words.len() > 1 {
            self.shell.set_arguments(words.to_vec());
        } else if self.is_zsh {
            self.shell.set_arguments([words, before.arguments.get(1..).unwrap_or_default()].concat());
        }
        self.walk.open_scripts.push(key);
        let (exits, ran) = (self.exits.count(), self.evaluate(&text, stdin));
        // An early `return` mostly keeps a file from being loaded twice, and what it sets is set either way.
        self.exits.end(exits);
        self.walk.open_scripts.pop();
        self.shell.restore("BASH_SOURCE", &before);
        self.shell.arguments = before.arguments;
        Ran { status: Status::Probably, ..ran }
    }

    pub(super) fn read(&mut self, args: &Args, stdin: &Stream) -> Status {
        let names = if args.operands.is_empty() { vec![args.value("-a").unwrap_or("REPLY")] } else { args.texts() };
        let text = self.glance_at(stdin.clone());
        let separators = self.shell.get("IFS").unwrap_or_else(|| " \t".to_owned());
        let line = if args.has("-d") { text.as_str() } else { text.lines().next().unwrap_or_default() };
        let is_cut_elsewhere =
            args.value("-d").and_then(|end| end.chars().next()).is_some_and(|end| line.contains(end));
        let readable = *stdin != Stream::Nothing && !word::is_hole(line) && !args.has("-a -u") && !is_cut_elsewhere;
        let is_separator = |c: char| separators.contains(c);
        let mut rest = line.trim_matches(|c: char| c.is_whitespace() && is_separator(c));
        for (position, name) in names.iter().enumerate() {
            let (value, after) =
                rest.split_once(is_separator).filter(|_| position + 1 < names.len()).unwrap_or((rest, ""));
            self.shell.set(name, if readable { value.to_owned() } else { word::hole(name) });
            rest = after.trim_start();
        }
        Status::Unknown
    }

    fn set_options(&mut self, words: &[String]) -> Status {
        for (position, word) in words.iter().enumerate() {
            let enables = !word.starts_with('+');
            let flag = position.checked_sub(1).and_then(|at| words.get(at)).filter(|flag| flag.ends_with('o'));
            match word.as_str() {
                name if self.is_zsh && flag.is_some() => {
                    self.set_zsh_option(name, flag.is_some_and(|flag| flag.starts_with('-')))
                }
                "--" => {
                    self.shell.set_operands(words.get(position + 1..).unwrap_or_default());
                    break;
                }
                "errexit" => self.options.exit_on_error = words.first().is_some_and(|flag| !flag.starts_with('+')),
                "dotglob" => self.options.glob_hidden = true,
                "nocasematch" => self.options.may_ignore_case = true,
                flags if flags.starts_with(['-', '+']) => {
                    self.options.exit_on_error = if flags.contains('e') { enables } else { self.options.exit_on_error };
                    self.options.export_all = if flags.contains('a') { enables } else { self.options.export_all };
                }
                _ => {}
            }
        }
        Status::Success
    }
}
