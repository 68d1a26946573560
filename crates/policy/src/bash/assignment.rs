//! `name=value` in all its forms.

use std::borrow::Cow;
use std::rc::Rc;

use rable::Node;

use super::fields::Quote;
use super::{Bash, parts, zsh};
use crate::shell::{Attribute, is_name};
use crate::walk::{Ran, Status, Stream};
use crate::word;

/// What stands before the `=`.
pub struct Target<'n> {
    pub name: &'n str,
    pub subscript: Option<&'n str>,
    pub appends: bool,
}

impl<'n> Target<'n> {
    pub fn of(left: &'n str) -> Self {
        let place = left.strip_suffix('+').unwrap_or(left);
        let (name, subscript) = place.strip_suffix(']').and_then(|rest| rest.split_once('[')).unzip();
        Self { name: name.unwrap_or(place), subscript, appends: place != left }
    }
}

/// What stands after the `=`, expanded.
pub enum Given {
    Text(String),
    List(Vec<String>),
}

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
        // zsh keeps `1=…` after a builtin or a function, but not after a program.
        if self.is_zsh && names.iter().any(|name| *name == "argv" || !is_name(name)) {
            self.shell.arguments = Rc::new(self.shell.arguments.agreed(&before.arguments));
        }
        ran
    }

    /// Carries out `name=value`, `name+=value`, `name[index]=value` or `name=(…)`, and returns the name.
    pub(super) fn assign<'n>(&mut self, node: &'n Node) -> &'n str {
        let (left, right) = parts::source(node).split_once('=').unwrap_or_default();
        let mut target = Target::of(left);
        let name = target.name;
        let given = match right.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(source) => {
                let added = self.added_elements(left, source);
                target.appends |= added.is_some();
                Given::List(self.elements(name, added.unwrap_or(source)))
            }
            None => {
                let added = self.added_text(left, right);
                target.appends |= added.is_some();
                Given::Text(added.unwrap_or_else(|| {
                    self.expand_to_text(node).split_once('=').map_or_else(|| word::hole(name), |(_, text)| text.into())
                }))
            }
        };
        if self.is_zsh {
            self.assign_special(&target, &given);
        }
        self.store(&target, given);
        if self.options.export_all {
            self.shell.export(name);
        }
        name
    }

    fn store(&mut self, &Target { name, subscript, appends }: &Target, given: Given) {
        match (given, subscript) {
            (Given::Text(text), None) if !appends => self.shell.set(name, text),
            (Given::Text(text), None) if self.is_zsh && self.shell.is_array(name) => {
                self.shell.extend_array(name, vec![text]);
            }
            (Given::Text(text), None) => {
                // Each piece is typed apart from the others, so each must be known to stay out of the record.
                self.walk.flow.note_values(self.shell.sole_piece(name).into_iter().chain([&text]));
                self.spend(text.len());
                self.shell.append(name, text);
            }
            (Given::Text(text), Some(subscript)) => {
                let index = self.place(subscript).and_then(|place| place.checked_sub(self.first_index()));
                self.shell.set_element(name, index, if appends { word::hole(name) } else { text });
            }
            (Given::List(elements), None) if !appends => self.shell.set_array(name, elements),
            (Given::List(elements), None) => self.shell.extend_array(name, elements),
            // In zsh they take the place of some elements, which moves the others.
            (Given::List(elements), Some(_)) => {
                self.shell.extend_array(name, [elements, vec![word::hole(name)]].concat())
            }
        }
    }

    /// A subscript that is a plain number.
    pub(super) fn place(&mut self, subscript: &str) -> Option<usize> {
        self.expand_argument(subscript).0.parse().ok()
    }

    pub(super) fn first_index(&self) -> usize {
        usize::from(self.is_zsh && !self.options.zsh.ksh_arrays)
    }

    /// What `name="$name…"` adds. Read as `+=`, it takes no longer as the text grows.
    fn added_text(&mut self, name: &str, source: &str) -> Option<String> {
        let quoted = source.strip_prefix('"');
        let (parameter, rest) = leading_parameter(quoted.unwrap_or(source))?;
        if parameter != name || !self.shell.is_text(name) || self.shell.attribute(name) != Attribute::Plain {
            return None;
        }
        let parts = parts::of_word(&[if quoted.is_some() { "\"" } else { "\"\"" }, rest].concat())?;
        Some(word::bounded(self.expand_unsplit(&parts, Quote::None).text))
    }

    /// The same for `name=("${name[@]}" …)`, as source text.
    fn added_elements<'t>(&self, name: &str, source: &'t str) -> Option<&'t str> {
        let (parameter, rest) = leading_parameter(source.trim_start().strip_prefix('"')?)?;
        let is_own = parameter.strip_suffix("[@]") == Some(name) && self.shell.is_array(name);
        rest.strip_prefix("\" ").filter(|_| is_own)
    }

    /// The values between the brackets of `name=(…)`.
    fn elements(&mut self, name: &str, source: &str) -> Vec<String> {
        let expand =
            |line| parts::words(line).map_or_else(|| vec![word::hole(name)], |words| self.expand_words(&words));
        source.lines().flat_map(expand).map(|element| without_key(element, name)).collect()
    }
}

/// The `$name` or `${…}` that source text starts with, without those marks, and what follows it.
fn leading_parameter(source: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some(rest) = source.strip_prefix('$') {
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (parameter, rest) =
            rest.strip_prefix('{').map_or(rest.split_at_checked(end), |rest| rest.split_once('}'))?;
        return Some((parameter.into(), rest));
    }
    let (_, piece, rest) = zsh::split_at_veil(source).filter(|(before, ..)| before.is_empty())?;
    let (parameter, _) = leading_parameter(&piece).filter(|(_, more)| more.is_empty())?;
    Some((parameter.into_owned().into(), rest))
}

/// The value of an array's element that is written `[key]=value`. A number as its key moves the others too.
fn without_key(element: String, array: &str) -> String {
    match element.strip_prefix('[').and_then(|rest| rest.split_once("]=")) {
        Some((key, _)) if key.parse::<isize>().is_ok() => word::hole(array),
        Some((_, value)) => value.to_owned(),
        None => element,
    }
}
