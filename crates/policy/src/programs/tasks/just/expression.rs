//! The expressions of a `justfile`.

use std::collections::HashMap;
use std::iter::Peekable;
use std::slice::Iter;

use super::read::Justfile;
use crate::programs::tasks::{MAX_DEPTH, output_of};
use crate::shell::Shell;
use crate::walk::{Walk, size_of_words};
use crate::word;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Splits text into names, strings with their quotes, and signs.
pub fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let length = match first {
            '#' => rest.find('\n'),
            _ if QUOTES.contains(&first) => rest
                .match_indices(first)
                .skip(1)
                .map(|(at, _)| at + 1)
                .find(|end| first != '"' || !rest.get(..*end).is_some_and(|string| string.ends_with("\\\""))),
            _ if is_in_name(first) => rest.find(|c| !is_in_name(c)),
            _ if [":=", "==", "!=", "&&"].iter().any(|sign| rest.starts_with(sign)) => Some(2),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.extend((first != '#').then(|| token.to_owned()));
        rest = after.trim_start();
    }
    tokens
}

pub fn unquoted(token: &str) -> &str {
    QUOTES.iter().find_map(|quote| token.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(token)
}

type Tokens<'t> = Peekable<Iter<'t, String>>;

fn skip(tokens: &mut Tokens, sign: &str) -> bool {
    tokens.next_if(|token| *token == sign).is_some()
}

/// The values that one recipe sees.
pub struct Scope<'s> {
    file: &'s Justfile,
    shell: &'s Shell<'s>,
    /// Parameters, and the variables that are already worked out.
    pub values: HashMap<String, String>,
    depth: usize,
}

impl<'s> Scope<'s> {
    pub fn new(file: &'s Justfile, shell: &'s Shell<'s>, values: HashMap<String, String>) -> Self {
        Self { file, shell, values, depth: 0 }
    }

    pub fn variable(&mut self, walk: &mut Walk, name: &str) -> String {
        if let Some(value) = self.values.get(name) {
            return if walk.spend(self.shell, value.len()) { value.clone() } else { word::hole(name) };
        }
        // A variable that refers to itself finds this hole.
        self.values.insert(name.to_owned(), word::hole(name));
        let value =
            self.file.variables.get(name).map_or_else(|| word::hole(name), |tokens| self.evaluate(walk, tokens));
        self.values.insert(name.to_owned(), value.clone());
        value
    }

    pub fn evaluate(&mut self, walk: &mut Walk, tokens: &[String]) -> String {
        // Each recipe works its variables out again.
        walk.charge(size_of_words(tokens));
        self.expression(walk, &mut tokens.iter().peekable())
    }

    /// The values of expressions that stand side by side.
    pub fn evaluate_all(&mut self, walk: &mut Walk, tokens: &[String]) -> Vec<String> {
        self.list(walk, &mut tokens.iter().peekable())
    }

    fn list(&mut self, walk: &mut Walk, tokens: &mut Tokens) -> Vec<String> {
        let mut values = Vec::new();
        while tokens.peek().is_some() && !skip(tokens, ")") {
            values.push(self.expression(walk, tokens));
            skip(tokens, ",");
        }
        values
    }

    fn expression(&mut self, walk: &mut Walk, tokens: &mut Tokens) -> String {
        if self.depth > MAX_DEPTH {
            tokens.for_each(drop);
            return word::hole("TOO_DEEP");
        }
        self.depth += 1;
        let mut value =
            if tokens.peek().is_some_and(|token| *token == "/") { String::new() } else { self.term(walk, tokens) };
        while let Some(sign) = tokens.next_if(|token| *token == "+" || *token == "/") {
            value.extend([sign.trim_start_matches('+'), &self.term(walk, tokens)]);
            value = word::bounded(value);
        }
        self.depth -= 1;
        value
    }

    fn term(&mut self, walk: &mut Walk, tokens: &mut Tokens) -> String {
        match tokens.next().map(String::as_str) {
            None => String::new(),
            Some("(") => self.list(walk, tokens).concat(),
            Some("if") => self.conditional(walk, tokens),
            Some(command) if command.starts_with('`') => {
                output_of(walk, &self.shell.within(&self.file.folder), unquoted(command), "output")
            }
            Some(string) if string.starts_with(QUOTES) => unquoted(string).replace("\\\"", "\""),
            Some(function) if skip(tokens, "(") => {
                let arguments = self.list(walk, tokens);
                self.function(function, &arguments).unwrap_or_else(|| word::hole(function))
            }
            Some(name) => self.variable(walk, name),
        }
    }

    /// If the condition cannot be worked out, the first branch is taken.
    fn conditional(&mut self, walk: &mut Walk, tokens: &mut Tokens) -> String {
        let left = self.expression(walk, tokens);
        let sign = tokens.next().cloned().unwrap_or_default();
        let right = self.expression(walk, tokens);
        let mut branch = |tokens: &mut Tokens| {
            let is_braced = skip(tokens, "{");
            let value = self.expression(walk, tokens);
            let _ = is_braced && skip(tokens, "}");
            value
        };
        let first = branch(tokens);
        skip(tokens, "else");
        let second = branch(tokens);
        if !word::is_known(&left) || !word::is_known(&right) || (left == right) == (sign == "==") {
            first
        } else {
            second
        }
    }

    fn function(&self, name: &str, arguments: &[String]) -> Option<String> {
        match (name.trim_end_matches("ectory"), arguments) {
            ("env" | "env_var" | "env_var_or_default", [variable, default @ ..]) => Some(
                self.shell.get(variable).or_else(|| default.first().cloned()).unwrap_or_else(|| word::hole(variable)),
            ),
            ("justfile_dir" | "source_dir", []) => Some(self.file.folder.clone()),
            ("invocation_dir", []) => Some(self.shell.cwd.clone()),
            ("home_dir", []) => self.shell.get("HOME"),
            ("just_executable", []) => Some("just".to_owned()),
            ("justfile", []) => Some(self.file.path.clone()),
            ("os", []) => Some(std::env::consts::OS.to_owned()),
            ("os_family", []) => Some(std::env::consts::FAMILY.to_owned()),
            ("quote", _) => Some(word::command_line(arguments)),
            ("join" | "clean" | "absolute_path" | "trim", _) => Some(arguments.join("/")),
            _ => None,
        }
    }
}
