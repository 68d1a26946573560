//! Statements that start with a keyword, and blocks of them.

use crate::walk::Jump;
use std::rc::Rc;

use super::{Parser, ends_word, is_dash, is_name_part};
use crate::powershell::syntax::{Block, Node, Parameter};
use crate::word;

impl Parser<'_> {
    /// A script or the inside of a script block, with its `param(…)`.
    pub(super) fn block_body(&mut self) -> Option<Block> {
        self.skip_separators();
        while self.keyword("using").is_some() {
            self.take_while(|c| c != '\n' && c != ';');
            self.skip_separators();
        }
        self.skip_attributes()?;
        let parameters = if self.keyword("param").is_some() { self.parameters()? } else { Vec::new() };
        Some(Block { parameters, body: self.statements()? })
    }

    /// Skips the likes of `[CmdletBinding()]`.
    fn skip_attributes(&mut self) -> Option<()> {
        let is_attribute = |rest: &str| rest.trim_start_matches(|c| is_name_part(c) || c == '.').starts_with('(');
        while self.rest.strip_prefix('[').is_some_and(is_attribute) {
            self.skip_brackets()?;
            self.skip_lines();
        }
        Some(())
    }

    fn parameters(&mut self) -> Option<Vec<Parameter>> {
        self.expect("(")?;
        self.listed(|parser| {
            let start = parser.rest;
            while parser.peek() == Some('[') {
                parser.skip_brackets()?;
                parser.skip_lines();
            }
            let is_switch = word::fits("*[switch]*", parser.since(start));
            parser.expect("$")?;
            let name = parser.variable_name()?.to_lowercase();
            let default = if parser.eat_ahead("=") { Some(parser.expression(false)?) } else { None };
            Some(Parameter { name, is_switch, default })
        })
    }

    /// Items between commas, up to and with the closing parenthesis.
    pub(super) fn listed<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_ahead(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            self.skip_lines();
            items.push(item(self)?);
        }
        Some(items)
    }

    /// Statements up to a closing bracket or the end.
    pub(super) fn statements(&mut self) -> Option<Node> {
        let mut nodes = Vec::new();
        loop {
            self.skip_separators();
            if self.peek().is_none_or(|c| c == ')' || c == '}') {
                return Some(Node::Sequence(nodes));
            }
            nodes.push(self.statement()?);
        }
    }

    /// Reads one of the keywords in `list` if it comes next, on this line or a later one.
    fn keyword(&mut self, list: &str) -> Option<String> {
        let start = self.rest;
        self.skip_lines();
        let name = self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
        let found = word::among(list, &name) && self.peek().is_none_or(|c| ends_word(c) || "$'\"[@".contains(c));
        self.rest = if found { self.rest } else { start };
        found.then_some(name)
    }

    pub(super) fn statement(&mut self) -> Option<Node> {
        const KEYWORDS: &str = "if foreach for while do switch try trap function filter class enum begin process end \
            clean dynamicparam return exit throw break continue";
        self.nested(|parser| {
            parser.skip_lines();
            if parser.eat(":") {
                parser.take_while(is_name_part);
                // Jumps to a label are not followed, so a `break` may not be what ends this loop.
                return Some(match parser.statement()? {
                    Node::ForEach(name, items, body) => Node::ForEach(name, Node::Array(items).into(), body),
                    other => other,
                });
            }
            let start = parser.rest;
            match parser.keyword(KEYWORDS) {
                Some(name)
                    if word::among("begin process end clean", &name) && !parser.rest.trim_start().starts_with('{') =>
                {
                    parser.rest = start;
                    parser.chain()
                }
                Some(name) => parser.after_keyword(&name),
                None => parser.chain(),
            }
        })
    }

    fn after_keyword(&mut self, keyword: &str) -> Option<Node> {
        Some(match keyword {
            "if" => self.branches()?,
            "foreach" => {
                self.expect("(")?;
                self.expect("$")?;
                let name = self.variable_name()?;
                self.keyword("in")?;
                let items = self.statement()?;
                self.expect(")")?;
                Node::ForEach(name, items.into(), self.body()?.into())
            }
            "for" | "while" => {
                let Node::Sequence(mut head) = self.in_parentheses()? else { return None };
                let mut round = head.split_off(head.len().min(usize::from(keyword == "for")));
                round.iter_mut().for_each(|node| *node = silent(std::mem::replace(node, Node::NOTHING)));
                round.insert(round.len().min(1), self.body()?);
                head.push(Node::Loop(Node::Sequence(round).into()));
                Node::Sequence(head)
            }
            "do" => {
                let body = self.body()?;
                self.keyword("while until")?;
                Node::Loop(Node::Sequence(vec![body, silent(self.condition()?)]).into())
            }
            "switch" => self.switch()?,
            "try" => {
                let (body, mut parts, mut recovers) = (self.body()?, Vec::new(), false);
                while let Some(clause) = self.keyword("catch finally") {
                    let part = if clause == "catch" { self.handler()? } else { self.body()? };
                    recovers |= matches!(&part, Node::Perhaps(handler) if !leaves(handler));
                    parts.push(part);
                }
                parts.insert(0, Node::Guarded(body.into(), recovers));
                Node::Sequence(parts)
            }
            "trap" => self.handler()?,
            "function" | "filter" => self.function(keyword == "filter")?,
            "class" | "enum" => {
                self.take_while(|c| c != '{');
                self.skip_brackets()?;
                Node::NOTHING
            }
            "process" => Node::Process(self.body()?.into()),
            "begin" | "end" | "clean" | "dynamicparam" => self.body()?,
            "break" | "continue" => {
                if !self.at_statement_end() {
                    self.take_while(|c| !ends_word(c));
                }
                Node::Leave(if keyword == "break" { Jump::Break } else { Jump::Continue }, Node::NOTHING.into())
            }
            "return" => Node::Leave(Jump::Return, self.result()?.into()),
            "exit" => Node::Leave(Jump::Failure, silent(self.result()?).into()),
            _ => Node::Leave(Jump::Exit, silent(self.result()?).into()),
        })
    }

    /// What may follow `return`, `exit` or `throw`.
    fn result(&mut self) -> Option<Node> {
        if self.at_statement_end() { Some(Node::NOTHING) } else { self.statement() }
    }

    fn body(&mut self) -> Option<Node> {
        self.expect("{")?;
        self.statements().filter(|_| self.eat("}"))
    }

    /// What stands in parentheses, as a value.
    pub(super) fn condition(&mut self) -> Option<Node> {
        let mut node = self.in_parentheses()?;
        node.use_as_value();
        Some(node)
    }

    pub(super) fn in_parentheses(&mut self) -> Option<Node> {
        self.expect("(")?;
        self.statements().filter(|_| self.eat(")"))
    }

    fn branches(&mut self) -> Option<Node> {
        let mut branches = vec![(self.condition()?, self.body()?)];
        while let Some(keyword) = self.keyword("elseif else") {
            branches.push((if keyword == "else" { Node::Number(1) } else { self.condition()? }, self.body()?));
        }
        Some(Node::If(branches))
    }

    /// What follows `catch` or `trap`.
    fn handler(&mut self) -> Option<Node> {
        self.take_while(|c| c != '{');
        Some(Node::Perhaps(self.body()?.into()))
    }

    fn switch(&mut self) -> Option<Node> {
        let (mut subject, mut is_plain) = (Node::NOTHING, true);
        self.skip_lines();
        while self.peek()? != '{' {
            is_plain &= !self.peek().is_some_and(is_dash);
            subject = self.argument_value()?;
            self.skip_lines();
        }
        self.next();
        let mut clauses = Vec::new();
        loop {
            self.skip_separators();
            if self.eat("}") {
                break;
            }
            let (pattern, body) = (self.argument_value()?, self.body()?);
            // With `-Regex` or `-Wildcard`, any clause may run.
            clauses.push((if is_plain { pattern } else { Node::NOTHING }, body));
        }
        Some(Node::Switch(subject.into(), clauses))
    }

    fn function(&mut self, is_filter: bool) -> Option<Node> {
        self.skip_lines();
        let name = self.take_while(|c| !ends_word(c)).rsplit(':').next()?.to_lowercase();
        self.skip_lines();
        let mut parameters = if self.peek() == Some('(') { self.parameters()? } else { Vec::new() };
        self.expect("{")?;
        let block = self.block_body().filter(|_| self.eat("}"))?;
        parameters.extend(block.parameters);
        let body = if is_filter { Node::Process(block.body.into()) } else { block.body };
        Some(Node::Function(name, Rc::new(Block { parameters, body })))
    }
}

/// The same statement with its value thrown away.
fn silent(node: Node) -> Node {
    Node::Unary("void".to_owned(), node.into())
}

/// Whether some statements end in `exit`, `throw` or the like.
fn leaves(body: &Node) -> bool {
    matches!(body, Node::Sequence(nodes) if matches!(nodes.last(), Some(Node::Leave(..))))
}
