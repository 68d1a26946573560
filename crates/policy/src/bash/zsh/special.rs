//! The variables by which zsh sets something else: its arguments, its search paths, its functions and its aliases.

use rable::Node;

use crate::bash::assignment::{Given, Target};
use crate::bash::{Bash, parts};
use crate::shell::is_name;
use crate::walk::Stream;
use crate::word;

/// How many of a command's words are assignments. The parser takes all from the first `1=…` on for operands.
pub fn count_assignments(words: &[Node]) -> usize {
    let assigns = |word: &&Node| {
        let name = parts::source(word).split_once('=').map(|(left, _)| Target::of(left).name);
        name.is_some_and(|name| is_name(name) || name.parse::<usize>().is_ok())
    };
    words.iter().take_while(assigns).count()
}

impl Bash<'_, '_, '_> {
    /// Does what an assignment does besides setting a variable.
    pub(in crate::bash) fn assign_special(&mut self, target: &Target, given: &Given) {
        let words = match given {
            Given::Text(text) => std::slice::from_ref(text),
            Given::List(elements) => elements,
        };
        match (target.name, target.subscript) {
            ("path" | "cdpath", _) => self.tie_path(target, words),
            ("functions" | "aliases", Some(key)) => {
                let name = self.expand_argument(key).0;
                self.define(target.name, &name, &words.concat());
            }
            ("functions" | "aliases", None) => {
                words.as_chunks().0.iter().for_each(|[name, text]| self.define(target.name, name, text));
            }
            ("argv", None) if target.appends => self.arguments_mut().extend(words.to_vec()),
            ("argv", None) => self.shell.set_operands(words),
            ("argv", Some(subscript)) => {
                let place = self.place(subscript).and_then(|place| place.checked_add(1 - self.first_index()));
                self.set_argument(place, target.appends, given);
            }
            (name, _) if !is_name(name) => self.set_argument(name.parse().ok(), target.appends, given),
            _ => {}
        }
    }

    /// The array `path` is the folders of `PATH`, and `cdpath` those of `CDPATH`.
    fn tie_path(&mut self, target: &Target, folders: &[String]) {
        let name = target.name.to_ascii_uppercase();
        match target {
            Target { subscript: Some(_), .. } => self.shell.forget(&name),
            Target { appends: false, .. } => self.shell.set(&name, folders.join(":")),
            Target { appends: true, .. } => self.shell.append(&name, format!(":{}", folders.join(":"))),
        }
    }

    fn define(&mut self, table: &str, name: &str, text: &str) {
        if table == "aliases" {
            return self.define_alias(name, text);
        }
        // Through `eval`, a body that cannot be read counts only when it is called.
        self.script(&format!("{name}() {{ {}\n}}", word::command_line(&["eval", text])), &Stream::Nothing);
    }

    fn set_argument(&mut self, place: Option<usize>, appends: bool, given: &Given) {
        match given {
            // In brackets it is a list, which moves the others.
            Given::Text(text) if !text.starts_with('(') => {
                self.arguments_mut().set(place, if appends { word::hole("argv") } else { text.clone() });
            }
            _ => self.arguments_mut().set(None, String::new()),
        }
    }
}
