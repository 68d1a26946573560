//! `export`, `local` and their kind, whose assignments are not split.

use rable::Node;

use super::{Bash, parts, shifting};
use crate::shell::{Attribute, is_name};
use crate::walk::{Ran, Status};
use crate::{tamper, word};

impl Bash<'_, '_, '_> {
    pub(super) fn declares(&self, builtin: &str) -> bool {
        matches!(builtin, "export" | "local" | "declare" | "typeset" | "readonly")
            || self.is_zsh && matches!(builtin, "integer" | "float")
    }

    pub(super) fn declare(&mut self, builtin: &str, words: &[Node]) -> Ran {
        // A number is a flag's value: a width, or a base.
        let is_flag = |word: &&Node| parts::source(word).starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let (flags, operands): (Vec<&Node>, Vec<_>) = words.iter().skip(1).partition(is_flag);
        let flags: String = flags.into_iter().map(parts::source).collect();
        let has = |letters: &str| flags.contains(|flag| letters.contains(flag));
        let (exports, makes_array) = (builtin == "export" || has("x"), has("a"));
        let is_global = matches!(builtin, "export" | "readonly") || has("g");
        // In zsh only `local` keeps an exported variable to its function.
        let is_local = !(is_global || self.is_zsh && exports && builtin != "local");
        let refers = has("n") && builtin != "export";
        let attribute = match builtin {
            _ if has("f") => None,
            _ if builtin == "float" || has(if self.is_zsh { "luEFLRZT0123456789" } else { "luc" }) => {
                Some(Attribute::Converted)
            }
            _ if builtin == "integer" || has("i") => Some(Attribute::Integer),
            _ => has("A").then_some(Attribute::Keyed),
        };
        for node in &operands {
            let source = parts::source(node);
            let Some(name) = source.split(['=', '+', '[']).next().filter(|name| is_name(name)) else {
                for assignment in self.expand_words(std::slice::from_ref(*node)) {
                    let name = assignment.split('=').next().unwrap_or_default();
                    attribute.into_iter().for_each(|attribute| self.shell.give(name, attribute));
                    self.shell.export_assignment(&assignment);
                }
                continue;
            };
            attribute.into_iter().for_each(|attribute| self.shell.give(name, attribute));
            if name == shifting::INDEX && is_local {
                self.start_own_options();
            }
            if source.contains('=') {
                self.assign(node);
            } else if self.is_zsh && makes_array && !self.shell.is_array(name) && name != "path" {
                self.shell.set_array(name, Vec::new());
            }
            if refers {
                // Either name may change the other's value.
                let other = self.shell.value(name);
                [name, &other].into_iter().for_each(|name| self.shell.give(name, Attribute::Converted));
            }
            if exports {
                self.shell.export(name);
                tamper::exported(self.walk, &self.shell, name);
            }
            if let Some(frame) = self.frames.last_mut().filter(|_| is_local) {
                frame.locals.push(name.to_owned());
            }
        }
        let lists = operands.is_empty() || has("p") || builtin != "export" && has("fF");
        if lists { Ran::printing(word::output_of([builtin])) } else { Ran::status(Status::Success) }
    }
}
