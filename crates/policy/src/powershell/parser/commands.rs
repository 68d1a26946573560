//! Pipelines, and commands with their arguments.

use super::{Parser, ends_word, is_dash, is_name_part};
use crate::powershell::syntax::{Argument, Node, Redirection, Stage};

impl Parser<'_> {
    /// Pipelines joined by `&&` and `||`.
    pub(super) fn chain(&mut self) -> Option<Node> {
        let mut nodes = vec![self.pipeline()?];
        loop {
            let link = match () {
                () if self.eat("&&") => Node::AfterSuccess,
                () if self.eat("||") => Node::Perhaps,
                () if self.eat("&") || self.at_statement_end() => break,
                () => return None,
            };
            nodes.push(link(self.pipeline()?.into()));
        }
        if nodes.len() == 1 { nodes.pop() } else { Some(Node::Sequence(nodes)) }
    }

    fn pipeline(&mut self) -> Option<Node> {
        self.skip_lines();
        let (start, mut stages) = (self.rest, Vec::new());
        loop {
            let mut redirections = Vec::new();
            let node = if self.at_expression() { self.assignment()? } else { self.command(&mut redirections)? };
            while self.redirection(&mut redirections)? {}
            stages.push(Stage { node, redirections });
            if self.rest.starts_with("||") || !self.eat_ahead("|") {
                return Some(Node::Pipeline(stages, self.since(start).trim_end().to_owned()));
            }
            self.skip_lines();
        }
    }

    fn at_expression(&self) -> bool {
        self.at_string()
            || self.number_length().is_some()
            || self.peek().is_some_and(|c| is_dash(c) || "$(@[{,+!".contains(c))
    }

    fn assignment(&mut self) -> Option<Node> {
        let target = self.expression(true)?;
        let operators = ["=", "+=", "-=", "*=", "/=", "%=", "??="];
        let Some(operator) = operators.into_iter().find(|operator| self.eat(operator)) else { return Some(target) };
        Some(Node::assignment(target, operator.trim_end_matches('='), self.statement()?))
    }

    fn command(&mut self, redirections: &mut Vec<Redirection>) -> Option<Node> {
        let is_sourced =
            self.peek() == Some('.') && self.second().is_some_and(|c| c.is_whitespace() || "$({'\"".contains(c));
        if is_sourced || self.peek() == Some('&') {
            self.next();
            self.skip_spaces();
        }
        let mut arguments = vec![Argument::Value(self.argument_value()?)];
        while !self.at_statement_end() && !self.rest.starts_with(['|', '&']) {
            if self.eat("--%") {
                let line = self.take_while(|c| c != '\n' && c != '|');
                arguments.extend(crate::windows::words(line).into_iter().map(|word| Argument::Value(Node::Text(word))));
            } else if !self.redirection(redirections)? {
                arguments.push(self.argument()?);
            }
        }
        Some(if is_sourced { Node::DotSource(arguments) } else { Node::Command(arguments) })
    }

    /// Reads a redirection, and says whether there was one.
    fn redirection(&mut self, redirections: &mut Vec<Redirection>) -> Option<bool> {
        self.skip_spaces();
        let after_stream = self.rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '*').unwrap_or(self.rest);
        let Some(rest) = after_stream.strip_prefix('>') else { return Some(false) };
        let takes_output = self.rest.starts_with(['>', '1', '*']);
        self.rest = rest;
        let appends = self.eat(">");
        if !self.eat("&1") && !self.eat("&2") {
            self.skip_spaces();
            redirections.push(Redirection { target: self.argument_value()?, appends, takes_output });
        }
        Some(true)
    }

    fn argument(&mut self) -> Option<Argument> {
        let start = self.rest;
        let (first, name) = (self.next()?, self.take_while(is_name_part).to_owned());
        let (is_named, is_whole) = (name.starts_with(char::is_alphabetic), self.peek().is_none_or(ends_word));
        if first == '@' && is_named && is_whole {
            return Some(Argument::Splat(name));
        } else if is_dash(first) && is_named && is_whole {
            return Some(Argument::Named(name, None));
        } else if is_dash(first) && is_named && self.eat(":") {
            return Some(Argument::Named(
                name,
                if self.at_statement_end() { None } else { Some(self.argument_list()?) },
            ));
        }
        self.rest = start;
        self.argument_list().map(Argument::Value)
    }

    fn argument_list(&mut self) -> Option<Node> {
        let mut values = Vec::from_iter((self.peek() == Some(',')).then(|| Node::Text(String::new())));
        if values.is_empty() {
            values.push(self.argument_value()?);
        }
        loop {
            self.skip_spaces();
            if !self.eat(",") {
                return if values.len() == 1 { values.pop() } else { Some(Node::List(values)) };
            }
            self.skip_lines();
            values.push(self.argument_value()?);
        }
    }

    /// One argument: a value, a bare word, or a value that a bare word continues, as in `$root\dist`.
    pub(super) fn argument_value(&mut self) -> Option<Node> {
        let start = self.rest;
        if ["(", "{", "@(", "@{"].iter().any(|opening| start.starts_with(opening)) {
            return self.nested(Self::postfix);
        }
        let value = if self.at_string() || self.at_variable() { Some(self.nested(Self::postfix)?) } else { None };
        if self.peek().is_none_or(ends_word) || value.is_some() && self.peek() == Some('>') {
            return value;
        }
        let mut pieces = Vec::from_iter(value);
        self.bare_word(&mut pieces)?;
        if matches!(pieces.as_slice(), [Node::Text(_)]) {
            pieces.pop()
        } else {
            Some(Node::Joined(pieces, self.since(start).to_owned()))
        }
    }
}
