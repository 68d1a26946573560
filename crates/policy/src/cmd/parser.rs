//! Parses one command line of `cmd`, after its `%variables%` have been filled in.
//!
//! No grammar for batch files fits: `cmd` expands a line before it parses it, and tree-sitter-batch rejects every
//! `for %f` of the command line and reads `set A=1&& del x` as one assignment.

use crate::walk::{MAX_NESTING, Unreadable};
use crate::word;

#[derive(Debug)]
pub enum Node {
    /// A command's text, with its quotes and without its carets.
    Simple(String),
    /// Commands, each with the operator before it: `&`, `&&`, `||` or `|`.
    List(Vec<(&'static str, Node)>),
    Redirected(Box<Node>, Vec<Redirection>),
    If {
        condition: Vec<String>,
        then: Box<Node>,
        otherwise: Option<Box<Node>>,
    },
    For {
        options: Vec<String>,
        variable: char,
        set: String,
        body: Box<Node>,
    },
}

#[derive(Debug)]
pub struct Redirection {
    /// `<`, `>` or `>>`.
    pub operator: &'static str,
    pub is_of_errors: bool,
    pub path: String,
}

struct Parser<'l> {
    line: String,
    /// How much of the line has been read.
    at: usize,
    /// An open parenthesis, or a caret at the end of a line, takes in the next of these.
    following: &'l mut dyn Iterator<Item = String>,
    depth: usize,
    is_too_deep: bool,
    /// How many parentheses are open. Outside them, `)` is an ordinary character.
    groups: usize,
}

/// Parses a line, and as many of the following ones as belong to it.
pub fn parse(line: String, following: &mut dyn Iterator<Item = String>) -> Result<Node, Unreadable> {
    let mut parser = Parser { line, at: 0, following, depth: 0, is_too_deep: false, groups: 0 };
    let node = parser.list(true).filter(|_| parser.rest().trim().is_empty());
    node.ok_or(if parser.is_too_deep { Unreadable::TooDeep } else { Unreadable::Syntax })
}

impl Parser<'_> {
    fn rest(&self) -> &str {
        self.line.get(self.at..).unwrap_or_default()
    }

    fn skip(&mut self, fits: impl Fn(char) -> bool) {
        self.at = self.line.len() - self.rest().trim_start_matches(fits).len();
    }

    fn skip_spaces(&mut self) {
        self.skip(|c| " \t\r".contains(c));
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_spaces();
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn next_line(&mut self) -> bool {
        self.following.next().map(|line| (self.line, self.at) = (line, 0)).is_some()
    }

    /// Reads a line break that a variable has brought in, or one inside parentheses.
    fn line_break(&mut self) -> bool {
        self.eat("\n") || self.groups > 0 && self.rest().is_empty() && self.next_line()
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.skip_spaces();
        let found = self.rest().split_at_checked(keyword.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(keyword) && rest.chars().next().is_none_or(|c| c.is_whitespace() || c == '(')
        });
        self.at += if found { keyword.len() } else { 0 };
        found
    }

    /// Text up to an operator, or to a character that `ends` it, outside quotes.
    fn text(&mut self, ends: impl Fn(char) -> bool) -> String {
        let (mut text, mut is_quoted, mut is_escaped) = (String::new(), false, false);
        while let Some(c) = self.rest().chars().next() {
            let is_operator = "&|<>".contains(c) || c == ')' && self.groups > 0;
            if !is_escaped && (c == '\n' || !is_quoted && (is_operator || ends(c))) {
                break;
            }
            self.at += c.len_utf8();
            is_quoted ^= c == '"' && !is_escaped;
            is_escaped = c == '^' && !is_quoted && !is_escaped;
            if !is_escaped {
                text.push(c);
            } else if self.rest().is_empty() {
                is_escaped = !self.next_line();
            }
        }
        text
    }

    fn word(&mut self) -> Option<String> {
        self.skip_spaces();
        Some(self.text(char::is_whitespace)).filter(|word| !word.is_empty())
    }

    /// The body of `if` or `for` runs to the end of its line, across `&`.
    fn list(&mut self, spans_lines: bool) -> Option<Node> {
        let mut items = vec![("&", self.command()?)];
        loop {
            let operator = ["&&", "&", "||", "|"].into_iter().find(|operator| self.eat(operator));
            match operator.or_else(|| (spans_lines && self.line_break()).then_some("&")) {
                Some(operator) => items.push((operator, self.command()?)),
                None => return Some(Node::List(items)),
            }
        }
    }

    fn command(&mut self) -> Option<Node> {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_NESTING + 1;
        self.skip(|c| " \t@,;".contains(c));
        let node = match () {
            () if self.is_too_deep => None,
            () if self.keyword("rem") || self.eat(":") => {
                self.skip(|c| c != '\n');
                Some(Node::List(Vec::new()))
            }
            () if self.keyword("if") => self.branch(),
            () if self.keyword("for") => self.repeat(),
            () if self.eat("(") => self.group(),
            () => self.simple(),
        };
        self.depth -= 1;
        node
    }

    fn group(&mut self) -> Option<Node> {
        self.groups += 1;
        let inner = self.list(true).filter(|_| self.eat(")"))?;
        self.groups -= 1;
        let mut redirections = Vec::new();
        loop {
            let is_of_errors = self.eat("2");
            if !self.redirection(is_of_errors, &mut redirections) && !self.eat("1") {
                return Some(Node::Redirected(inner.into(), redirections));
            }
        }
    }

    fn simple(&mut self) -> Option<Node> {
        let (mut text, mut redirections) = (String::new(), Vec::new());
        loop {
            text += &self.text(|_| false);
            let has_handle = self.rest().starts_with('>')
                && text.strip_suffix(['1', '2']).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '));
            let is_of_errors = has_handle && text.pop() == Some('2');
            if !self.redirection(is_of_errors, &mut redirections) {
                return Some(Node::Redirected(Node::Simple(text).into(), redirections));
            }
        }
    }

    fn redirection(&mut self, is_of_errors: bool, redirections: &mut Vec<Redirection>) -> bool {
        let Some(operator) = [">>", ">", "<"].into_iter().find(|operator| self.eat(operator)) else { return false };
        if !self.eat("&1") && !self.eat("&2") {
            let path = self.word().map(|path| path.replace('"', ""));
            redirections.extend(path.map(|path| Redirection { operator, is_of_errors, path }));
        }
        true
    }

    fn branch(&mut self) -> Option<Node> {
        let mut condition = Vec::new();
        for modifier in ["/i", "not"] {
            condition.extend(self.keyword(modifier).then(|| modifier.to_owned()));
        }
        self.skip_spaces();
        let first = self.text(|c| c.is_whitespace() || c == '=');
        let is_unary = word::among("exist defined errorlevel cmdextversion", &first.to_lowercase());
        condition.push(first);
        if !is_unary {
            condition.push(if self.eat("==") { "equ".to_owned() } else { self.word()? });
        }
        condition.push(self.word()?);
        let then = self.list(false)?.into();
        let otherwise = if self.keyword("else") { Some(self.list(false)?.into()) } else { None };
        Some(Node::If { condition, then, otherwise })
    }

    fn repeat(&mut self) -> Option<Node> {
        let mut options = Vec::new();
        while !self.keyword("in") {
            options.push(self.word()?.replace('"', ""));
        }
        let variable = options.pop()?.chars().last().filter(|_| self.eat("("))?;
        self.groups += 1;
        let mut set = self.text(|_| false);
        while self.line_break() {
            set = set + " " + &self.text(|_| false);
        }
        self.groups -= 1;
        (self.eat(")") && self.keyword("do")).then_some(())?;
        Some(Node::For { options, variable, set, body: self.list(false)?.into() })
    }
}
