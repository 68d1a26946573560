//! `name=value` in all its forms, and the builtins that declare variables.

use rable::Node;
use rpds::Vector;

use super::{Bash, parts};
use crate::shell::is_name;
use crate::walk::{Ran, Status, Stream};
use crate::{tamper, word};

/// The most unset elements in a row that are followed in an array.
const LONGEST_GAP: usize = 16;

impl Bash<'_, '_, '_> {
    /// Walks a command with the assignments before it, which outlast it only if it has no words.
    pub(super) fn with_assignments(&mut self, assignments: &[Node], words: &[String], stdin: &Stream) -> Ran {
        if assignments.is_empty() {
            return self.execute(words, stdin);
        }
        if words.is_empty() {
            assignments.iter().for_each(|assignment| _ = self.assign(assignment));
            let substitutes = assignments.iter().any(|assignment| parts::typed(assignment).contains(['(', '`']));
            return Ran::status(if substitutes { Status::Probably } else { Status::Success });
        }
        let before = self.shell.clone();
        let names: Vec<&str> = assignments.iter().map(|assignment| self.assign(assignment)).collect();
        names.iter().for_each(|name| self.shell.export(name));
        let ran = self.execute(words, stdin);
        names.iter().for_each(|name| self.shell.restore(name, &before));
        ran
    }

    /// Carries out `name=value`, `name+=value`, `name[index]=value` or `name=(…)`, and returns the name.
    fn assign<'n>(&mut self, node: &'n Node) -> &'n str {
        let (left, right) = parts::source(node).split_once('=').unwrap_or_default();
        let name = left.split(['[', '+']).next().unwrap_or_default();
        let is_plain = left == name;
        if let Some(source) = right.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            let elements = self.elements(name, source);
            if self.is_zsh && name == "path" {
                let earlier = if is_plain { None } else { self.shell.values(name) };
                self.tie_path(&[&earlier.unwrap_or_default(), elements.as_slice()].concat(), !is_plain);
            }
            if self.is_zsh && left == "argv" {
                self.shell.set_operands(&elements);
            } else if is_plain {
                self.shell.set_array(name, elements);
            } else if left.contains('[') {
                // In zsh they take the place of some elements, which moves the others.
                self.shell.change_array(name, |values| values.extend(elements.into_iter().chain([word::hole(name)])));
            } else {
                self.shell.change_array(name, |values| values.extend(elements));
            }
            return name;
        }
        let value =
            self.expand_to_text(node).split_once('=').map_or_else(|| word::hole(name), |(_, value)| value.to_owned());
        if is_plain {
            self.shell.set(name, value);
        } else if left.contains('[') || self.is_zsh && self.shell.is_array(name) {
            let index = self.index_in(left).filter(|_| !left.ends_with('+'));
            self.shell.change_array(name, |values| put_element(values, index, value, name));
        } else {
            self.shell.append(name, &value);
        }
        if self.options.export_all {
            self.shell.export(name);
        }
        name
    }

    /// The values between the brackets of `name=(…)`.
    fn elements(&mut self, name: &str, source: &str) -> Vec<String> {
        let expand =
            |line| parts::words(line).map_or_else(|| vec![word::hole(name)], |words| self.expand_words(&words));
        source.lines().flat_map(expand).map(|element| without_key(element, name)).collect()
    }

    /// The index in `name[index]`, counted from 0.
    fn index_in(&mut self, element: &str) -> Option<usize> {
        let index = self.expand_argument(element.split(['[', ']']).nth(1)?).0.parse::<usize>().ok()?;
        index.checked_sub(usize::from(self.is_zsh))
    }

    /// `export`, `local` and their kind, whose assignments are not split.
    pub(super) fn declare(&mut self, builtin: &str, words: &[Node]) -> Ran {
        let (flags, operands): (Vec<&Node>, Vec<_>) =
            words.iter().skip(1).partition(|word| parts::source(word).starts_with('-'));
        let has = |letters: &[char]| flags.iter().any(|flag| parts::source(flag).contains(letters));
        let (exports, makes_array) = (builtin == "export" || has(&['x']), has(&['a']));
        let is_global = matches!(builtin, "export" | "readonly") || has(&['g']);
        // In zsh only `local` keeps an exported variable to its function.
        let is_local = !(is_global || self.is_zsh && exports && builtin != "local");
        for node in &operands {
            let source = parts::source(node);
            let Some(name) = source.split(['=', '+', '[']).next().filter(|name| is_name(name)) else {
                let assignments = self.expand_words(std::slice::from_ref(*node));
                assignments.iter().for_each(|assignment| _ = self.shell.export_assignment(assignment));
                continue;
            };
            if source.contains('=') {
                self.assign(node);
            } else if self.is_zsh && makes_array && !self.shell.is_array(name) && name != "path" {
                self.shell.set_array(name, Vec::new());
            }
            if exports {
                self.shell.export(name);
                tamper::exported(self.walk, &self.shell, name);
            }
            if let Some(frame) = self.frames.last_mut().filter(|_| is_local) {
                frame.locals.push(name.to_owned());
            }
        }
        let lists = operands.is_empty() || has(&['p']) || builtin != "export" && has(&['f', 'F']);
        if lists { Ran::printing(word::output_of([builtin])) } else { Ran::status(Status::Success) }
    }
}

/// Replaces an array's element, or adds one. A gap before it is filled with empty ones, or if it is long with a hole.
fn put_element(values: &mut Vector<String>, index: Option<usize>, value: String, array: &str) {
    if let Some(element) = index.and_then(|index| values.get_mut(index)) {
        *element = value;
    } else {
        let gap = index.map_or(0, |index| index - values.len());
        let filling = if gap <= LONGEST_GAP { vec![String::new(); gap] } else { vec![word::hole(array)] };
        values.extend(filling.into_iter().chain([value]));
    }
}

/// The value of an array's element that is written `[key]=value`. A number as its key moves the others too.
fn without_key(element: String, array: &str) -> String {
    match element.strip_prefix('[').and_then(|rest| rest.split_once("]=")) {
        Some((key, _)) if key.parse::<isize>().is_ok() => word::hole(array),
        Some((_, value)) => value.to_owned(),
        None => element,
    }
}
