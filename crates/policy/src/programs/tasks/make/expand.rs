//! Make's variables and functions.

use super::patterns::{Patterns, stem};
use super::{Makefile, Variable};
use crate::files::{self, Kind, glob};
use crate::programs::tasks::{output_of, parent};
use crate::walk::Walk;
use crate::word;

/// Stands before the name of a variable that nothing sets. Tests read it as empty, and commands as a hole.
const UNSET: &str = "\u{FDD8}";

/// Splits at the first `separator` that is neither escaped nor inside brackets.
pub fn split_outside_brackets(text: &str, separator: u8) -> Option<(&str, &str)> {
    let (mut depth, mut previous) = (0_usize, 0);
    let at = text.bytes().position(|byte| {
        let is_found = byte == separator && depth == 0 && (previous != b'\\' || separator != b':');
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = byte;
        is_found
    })?;
    Some((text.get(..at)?, text.get(at + 1..)?))
}

fn each_word(list: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    list.split_whitespace().filter_map(change).collect::<Vec<_>>().join(" ")
}

fn substitute(pattern: &str, replacement: &str, list: &str) -> String {
    each_word(list, |word| {
        Some(stem(pattern, word).map_or_else(|| word.to_owned(), |stem| replacement.replacen('%', stem, 1)))
    })
}

/// The text with each unset variable replaced by what `replace` makes of its name.
fn resolve_unset(text: &str, replace: impl Fn(&str) -> String) -> String {
    text.split(UNSET)
        .enumerate()
        .map(|(at, piece)| if at % 2 == 0 { piece.to_owned() } else { replace(piece) })
        .collect()
}

impl Makefile<'_> {
    /// Expands a line of a recipe. An unset variable before the program, or for optional flags, is meant to be empty.
    pub(super) fn expand_command(&mut self, walk: &mut Walk, line: &str) -> String {
        let expanded = self.expand(walk, line);
        let mut rest = expanded.trim_start_matches(['@', '-', '+', ' ', '\t']);
        while let Some((_, after)) = rest.strip_prefix(UNSET).and_then(|marked| marked.split_once(UNSET)) {
            rest = after.trim_start_matches(['@', ' ']);
        }
        let is_optional =
            |name: &str| ["FLAGS", "ARGS", "OPTS", "OPTIONS", "EXTRA", "EXE"].iter().any(|part| name.contains(part));
        resolve_unset(rest, |name| if is_optional(name) { String::new() } else { word::hole(name) })
    }

    /// Expands text that is compared or tested, or returns `None` if it cannot be worked out.
    pub(super) fn expand_test(&mut self, walk: &mut Walk, text: &str) -> Option<String> {
        let text = resolve_unset(&self.expand(walk, text), |_| String::new());
        word::is_known(&text).then(|| text.trim().to_owned())
    }

    pub(super) fn expand(&mut self, walk: &mut Walk, text: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            let mut characters = after.chars();
            let (first, inside) = (characters.next(), characters.as_str());
            let reference = match first {
                Some('(') => split_outside_brackets(inside, b')'),
                Some('{') => split_outside_brackets(inside, b'}'),
                Some(first) => after.get(..first.len_utf8()).map(|name| (name, inside)),
                None => None,
            };
            let Some((reference, after)) = reference else { return expanded };
            if first == Some('$') {
                expanded.push('$');
            } else {
                let value = self.deeper(|makefile| makefile.reference(walk, reference)).flatten();
                expanded.push_str(&value.unwrap_or_else(|| word::hole("TOO_DEEP")));
            }
            (expanded, rest) = (word::bounded(expanded), after);
        }
        expanded + rest
    }

    pub(super) fn value(&mut self, walk: &mut Walk, name: &str) -> Option<String> {
        match self.variables.get(name).cloned() {
            // Make itself stops at a variable that refers to itself.
            Some(variable) if variable.is_recursive && self.expanding.iter().any(|open| open == name) => {
                Some(word::hole(name))
            }
            Some(variable) if variable.is_recursive => {
                self.burn(&variable.text);
                self.expanding.push(name.to_owned());
                let value = self.expand(walk, &variable.text);
                self.expanding.pop();
                Some(value)
            }
            Some(variable) => Some(variable.text),
            None => self.shell.get(name).or_else(|| match name {
                "RM" => Some("rm -f".to_owned()),
                "CC" | "CXX" | "AR" => Some(name.to_lowercase()),
                "CURDIR" => Some(self.shell.cwd.clone()),
                "@D" | "<D" => Some(parent(&self.variables.get(name.trim_end_matches('D'))?.text).to_owned()),
                _ => None,
            }),
        }
    }

    /// What `$(text)` stands for, or `None` if the fuel has run out.
    fn reference(&mut self, walk: &mut Walk, text: &str) -> Option<String> {
        self.fuel = self.fuel.checked_sub(1)?;
        self.burn(text);
        let is_function = |(name, _): &(&str, &str)| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        if let Some((function, arguments)) = text.split_once([' ', '\t']).filter(is_function) {
            let result = self.function(walk, function, arguments.trim_start());
            result.iter().for_each(|text| self.burn(text));
            return result.or_else(|| Some(word::hole(function)));
        }
        let text = self.expand(walk, text);
        let (name, change) =
            text.split_once(':').map_or((text.as_str(), None), |(name, rest)| (name, rest.split_once('=')));
        let value = self.value(walk, name);
        value.iter().for_each(|text| self.burn(text));
        Some(match (value, change) {
            (None, _) => format!("{UNSET}{}{UNSET}", name.replace(UNSET, "")),
            (Some(value), None) => value,
            (Some(value), Some((from, to))) if from.contains('%') => substitute(from, to, &value),
            (Some(value), Some((from, to))) => substitute(&format!("%{from}"), &format!("%{to}"), &value),
        })
    }

    fn function(&mut self, walk: &mut Walk, function: &str, text: &str) -> Option<String> {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((part, after)) = split_outside_brackets(rest, b',') {
            parts.push(part);
            rest = after;
        }
        parts.push(rest);
        Some(match (function, parts.as_slice()) {
            ("info" | "warning" | "error", _) => String::new(),
            ("shell", _) => {
                let command = resolve_unset(&self.expand(walk, text), word::hole);
                output_of(walk, self.shell, &command, "shell").replace('\n', " ")
            }
            ("eval", _) => {
                let lines = self.expand(walk, text);
                self.burn(&lines);
                self.read(walk, &lines);
                String::new()
            }
            ("if", [condition, branches @ ..]) => {
                let is_false = self.expand_test(walk, condition).is_some_and(|value| value.is_empty());
                self.expand(walk, branches.get(usize::from(is_false)).unwrap_or(&""))
            }
            ("or", _) => {
                let mut values = parts.iter().map(|part| self.expand_test(walk, part));
                values.find(|value| value.as_deref() != Some("")).unwrap_or(Some(String::new()))?
            }
            ("foreach", [name, list, ..]) => {
                let body = text.get(name.len() + list.len() + 2..)?;
                let list = self.expand(walk, list);
                each_word(&list, |item| {
                    (self.fuel > 0).then(|| self.bound(walk, vec![(name.trim().to_owned(), item.to_owned())], body))
                })
            }
            ("call", [name, arguments @ ..]) => {
                let numbered =
                    arguments.iter().zip(1..).map(|(text, at): (_, usize)| (at.to_string(), self.expand(walk, text)));
                let bindings = numbered.collect();
                // A function may call itself.
                let outer = std::mem::take(&mut self.expanding);
                let result = self.bound(walk, bindings, &format!("$({})", name.trim()));
                self.expanding = outer;
                result
            }
            ("filter" | "filter-out" | "findstring" | "strip", _) => {
                let parts = parts
                    .iter()
                    .map(|part| resolve_unset(&self.expand(walk, part), |_| String::new()))
                    .collect::<Vec<_>>();
                self.text_function(walk, function, &parts)?
            }
            _ => {
                let parts: Vec<String> = parts.iter().map(|part| self.expand(walk, part)).collect();
                self.text_function(walk, function, &parts)?
            }
        })
    }

    /// Expands `body` while some variables have other values.
    fn bound(&mut self, walk: &mut Walk, bindings: Vec<(String, String)>, body: &str) -> String {
        self.fuel = self.fuel.saturating_sub(1);
        self.burn(body);
        let outer: Vec<_> = bindings.iter().map(|(name, _)| (name.clone(), self.variables.remove(name))).collect();
        bindings.into_iter().for_each(|(name, value)| self.set(&name, value));
        let expanded = self.expand(walk, body);
        self.restore(outer);
        expanded
    }

    /// Gives variables back the values that they had, the latest change first.
    pub(super) fn restore(&mut self, earlier: Vec<(String, Option<Variable>)>) {
        for (name, variable) in earlier.into_iter().rev() {
            self.variables.remove(&name);
            self.variables.extend(variable.map(|variable| (name, variable)));
        }
    }

    fn text_function(&self, walk: &Walk, function: &str, parts: &[String]) -> Option<String> {
        /// Functions whose result is as long as two of their arguments multiplied are not followed past this.
        const MAX_PRODUCT: usize = 1 << 26;
        parts
            .iter()
            .try_fold(1_usize, |product, part| product.checked_mul(part.len().max(1)))
            .filter(|product| *product <= MAX_PRODUCT)?;
        Some(match (function, parts) {
            ("subst", [from, to, text]) => text.replace(from, to),
            ("patsubst", [from, to, list]) => substitute(from.trim(), to.trim(), list),
            ("strip" | "sort", [list]) => each_word(list, |word| Some(word.to_owned())),
            ("addprefix", [start, list]) => each_word(list, |word| Some(format!("{start}{word}"))),
            ("addsuffix", [end, list]) => each_word(list, |word| Some(format!("{word}{end}"))),
            ("dir", [list]) => each_word(list, |word| Some(format!("{}/", parent(word)))),
            ("notdir", [list]) => each_word(list, |word| word.rsplit('/').next().map(str::to_owned)),
            ("basename", [list]) => {
                each_word(list, |word| Some(word.rsplit_once('.').map_or(word, |(base, _)| base).to_owned()))
            }
            ("abspath" | "realpath", [list]) => each_word(list, |word| Some(files::tidy(&self.shell.absolute(word)))),
            ("firstword", [list]) => list.split_whitespace().next().unwrap_or_default().to_owned(),
            ("lastword", [list]) => list.split_whitespace().next_back().unwrap_or_default().to_owned(),
            ("word", [number, list]) => list
                .split_whitespace()
                .nth(number.trim().parse::<usize>().ok()?.checked_sub(1)?)
                .unwrap_or_default()
                .to_owned(),
            ("findstring", [part, text]) if word::is_known(text) => {
                if text.contains(part) {
                    part.clone()
                } else {
                    String::new()
                }
            }
            ("filter" | "filter-out", [given, list]) => {
                let mut patterns = Patterns::default();
                given.split_whitespace().for_each(|pattern| patterns.add(pattern));
                each_word(list, |word| {
                    let fits = patterns.fitting(word).next().is_some();
                    (!word::is_known(word) || fits == (function == "filter")).then(|| word.to_owned())
                })
            }
            ("wildcard", [patterns]) => each_word(patterns, |pattern| {
                let is_there =
                    |path: &String| !word::is_known(path) || walk.files.kind_of(path, self.shell) != Some(Kind::Absent);
                let paths = if glob::has_wildcard(pattern) {
                    glob::expand(walk, self.shell, pattern, pattern, false)
                } else {
                    vec![pattern.to_owned()]
                };
                Some(paths.into_iter().filter(is_there).collect::<Vec<_>>().join(" "))
            }),
            _ => return None,
        })
    }

    /// The files that an `include` names. Their rules are needed, so even a quick walk lists the folder.
    pub(super) fn included(&self, walk: &Walk, pattern: &str) -> Vec<String> {
        let (folder, name) = (parent(pattern), pattern.rsplit('/').next().unwrap_or_default());
        if !name.contains('*') {
            return vec![pattern.to_owned()];
        }
        let name = word::shown(name).replace('$', "");
        let children = glob::list(walk, self.shell, folder).unwrap_or_default().into_iter();
        children.filter(|(child, _)| word::fits(&name, child)).map(|(child, _)| format!("{folder}/{child}")).collect()
    }
}
