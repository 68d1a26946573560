//! Operators and their operands.

use std::rc::Rc;

use super::{Parser, ends_word, is_dash, is_name_part};
use crate::powershell::syntax::{Access, Node};
use crate::word;

/// The precedence of `,`, which binds tighter than any other binary operator.
const COMMA: u8 = 6;

fn precedence(operator: &str) -> u8 {
    match operator {
        "-and" | "-or" | "-xor" => 0,
        "+" | "-" => 2,
        "*" | "/" | "%" => 3,
        "-f" => 4,
        ".." => 5,
        "," => COMMA,
        _ => 1,
    }
}

impl Parser<'_> {
    /// Without `commas`, a comma ends the expression, as among a method's arguments.
    pub(super) fn expression(&mut self, commas: bool) -> Option<Node> {
        let first = self.binary(0, commas)?;
        if self.rest.starts_with("??") || !self.eat("?") {
            return Some(first);
        }
        self.nested(|parser| {
            let then = parser.expression(false)?;
            parser.expect(":")?;
            Some(Node::If(vec![(first, then), (Node::Number(1), parser.expression(false)?)]))
        })
    }

    fn binary(&mut self, lowest: u8, commas: bool) -> Option<Node> {
        let mut left = self.unary()?;
        for level in (lowest..=COMMA - u8::from(!commas)).rev() {
            let mut rest = Vec::new();
            while let Some(operator) = self.operator(level) {
                rest.push((operator, self.binary(level + 1, commas)?));
            }
            left = match level {
                _ if rest.is_empty() => left,
                COMMA => Node::List([left].into_iter().chain(rest.into_iter().map(|(_, node)| node)).collect()),
                _ => Node::Binary(left.into(), rest),
            };
        }
        Some(left)
    }

    /// Reads a binary operator if one of this precedence comes next.
    fn operator(&mut self, level: u8) -> Option<String> {
        self.skip_spaces();
        let start = self.rest;
        let operator = match self.next() {
            Some(c) if is_dash(c) => format!("-{}", self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase()),
            Some(c @ ('.' | '?')) if self.next() == Some(c) => format!("{c}{c}"),
            Some(c @ ('+' | '*' | '/' | '%' | ',')) => c.to_string(),
            _ => String::new(),
        };
        let is_other = self.peek() == Some('=') || start.starts_with("*>");
        let found = !operator.is_empty() && !is_other && precedence(&operator) == level;
        self.rest = if found { self.rest } else { start };
        found.then_some(operator)
    }

    fn unary(&mut self) -> Option<Node> {
        self.nested(|parser| {
            parser.skip_lines();
            let operator = match parser.peek()? {
                _ if parser.eat("++") || parser.eat("--") => return Some(stepped(parser.unary()?)),
                c if is_dash(c) => {
                    parser.next();
                    format!("-{}", parser.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase())
                }
                '!' | '+' | ',' => parser.next()?.to_string(),
                '[' => {
                    let name = parser.type_name()?;
                    let ahead = parser.rest.trim_start_matches(' ');
                    let is_cast = ahead.starts_with(|c: char| c.is_ascii_digit() || "$(@[{'\"“‘!".contains(c));
                    if !is_cast {
                        return parser.accesses(Node::Type(name));
                    }
                    name
                }
                _ => {
                    let node = parser.postfix()?;
                    return Some(if parser.eat("++") || parser.eat("--") { stepped(node) } else { node });
                }
            };
            Some(Node::Unary(operator, parser.unary()?.into()))
        })
    }

    fn type_name(&mut self) -> Option<String> {
        let start = self.rest;
        self.skip_brackets()?;
        let name = self.since(start).strip_prefix('[')?.strip_suffix(']')?.trim().to_ascii_lowercase();
        Some(name.trim_start_matches("system.").to_owned())
    }

    pub(super) fn postfix(&mut self) -> Option<Node> {
        let node = self.primary()?;
        self.accesses(node)
    }

    fn accesses(&mut self, node: Node) -> Option<Node> {
        let mut accesses = Vec::new();
        loop {
            let start = self.rest;
            if self.eat("[") || self.eat("?[") {
                accesses.push(Access::Index(self.expression(true)?));
                self.expect("]")?;
                continue;
            }
            let has_dot = self.eat("::") || self.eat("?.") || self.eat(".");
            // A chain of methods may go on after a dot at the end of a line.
            if has_dot && matches!(accesses.last(), Some(Access::Method(..))) && self.rest.starts_with(['\r', '\n']) {
                self.skip_lines();
            }
            let name = match self.peek().filter(|_| has_dot) {
                Some(c) if is_name_part(c) => Node::Text(self.take_while(is_name_part).to_owned()),
                Some(c) if c == '(' || self.at_string() || self.at_variable() => self.primary()?,
                _ => {
                    self.rest = start;
                    return Some(if accesses.is_empty() { node } else { Node::Access(node.into(), accesses) });
                }
            };
            let takes_block = matches!(&name, Node::Text(name) if word::among("where foreach", &name.to_lowercase()));
            accesses.push(match self.peek() {
                Some('{') if takes_block => Access::Method(name, vec![self.primary()?]),
                _ if self.eat("(") => Access::Method(name, self.listed(|parser| parser.expression(false))?),
                _ => Access::Property(name),
            });
        }
    }

    pub(super) fn primary(&mut self) -> Option<Node> {
        if self.at_string() {
            return self.string();
        } else if let Some(length) = self.number_length() {
            let (text, rest) = self.rest.split_at_checked(length)?;
            self.rest = rest;
            return Some(text.parse().map_or_else(|_| Node::Text(word::hole("NUMBER")), Node::Number));
        }
        match (self.peek()?, self.second()) {
            ('(', _) => self.condition(),
            ('$' | '@', Some('(')) => {
                let is_array = self.next() == Some('@');
                self.in_parentheses().map(|node| if is_array { Node::Array(node.into()) } else { node })
            }
            _ if self.eat("$") => self.variable_name().map(Node::Variable),
            _ if self.eat("@{") => self.table(),
            _ if self.eat("{") => self.block_body().filter(|_| self.eat("}")).map(|block| Node::Block(Rc::new(block))),
            _ => None,
        }
    }

    /// The length of the number that comes next. `7z` is none.
    pub(super) fn number_length(&self) -> Option<usize> {
        let digits = |c: char| c.is_ascii_digit();
        let after = match self.rest.strip_prefix("0x") {
            Some(hexadecimal) => hexadecimal.trim_start_matches(|c: char| c.is_ascii_hexdigit()),
            None => self.rest.trim_start_matches(digits),
        };
        let fraction = after.strip_prefix('.').filter(|rest| rest.starts_with(digits));
        let after = fraction.map_or(after, |rest| rest.trim_start_matches(digits));
        let end = after.trim_start_matches(is_name_part);
        let suffix = after.get(..after.len() - end.len())?.trim_end_matches(digits).to_ascii_lowercase();
        let is_number =
            after.len() < self.rest.len() && (suffix.is_empty() || word::among("kb mb gb tb pb e d l u", &suffix));
        is_number.then_some(self.rest.len() - end.len())
    }

    fn table(&mut self) -> Option<Node> {
        let mut entries = Vec::new();
        loop {
            self.skip_separators();
            if self.eat("}") {
                return Some(Node::Table(entries));
            }
            let key = match self.peek()? {
                c if is_name_part(c) => Node::Text(self.take_while(|c| !ends_word(c) && c != '=').to_owned()),
                _ => self.unary()?,
            };
            self.expect("=")?;
            entries.push((key, self.statement()?));
        }
    }
}

/// `++` or `--`, after which a counter is unknown.
fn stepped(target: Node) -> Node {
    Node::assignment(target, "", Node::Text(word::hole("COUNT")))
}
