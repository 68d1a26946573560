//! Parses PowerShell, by recursive descent and without going back.
//!
//! The tree-sitter grammars reject everyday calls (`git checkout -- x`, `--flag="a b"`, `param(…) body`), and
//! misread others without an error: `>file` as an argument, `1..3` as a command, typographic quotes as letters.

mod commands;
mod expressions;
mod statements;
mod strings;

use super::syntax::Block;
use crate::walk::{MAX_NESTING, Unreadable};

/// A level of nesting in the source takes up to three here: a statement, an operand and a piece of a string.
const MAX_DEPTH: usize = (MAX_NESTING + 1) * 3;

struct Parser<'t> {
    rest: &'t str,
    depth: usize,
    is_too_deep: bool,
}

/// A script, or why it cannot be read and from which line on.
pub fn parse(text: &str) -> Result<Block, (Unreadable, usize)> {
    let mut parser = Parser { rest: text, depth: 0, is_too_deep: false };
    let block = parser.block_body().filter(|_| parser.rest.is_empty());
    let fault = if parser.is_too_deep { Unreadable::TooDeep } else { Unreadable::Syntax };
    block.ok_or_else(|| (fault, parser.since(text).matches('\n').count() + 1))
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '–' | '—' | '―')
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a character ends an unquoted argument.
fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";|&(){},".contains(c)
}

impl<'t> Parser<'t> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn second(&self) -> Option<char> {
        self.rest.chars().nth(1)
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'t str {
        let start = self.rest;
        self.rest = start.trim_start_matches(fits);
        self.since(start)
    }

    /// What has been read since `start` was the rest.
    fn since(&self, start: &'t str) -> &'t str {
        start.get(..start.len() - self.rest.len()).unwrap_or_default()
    }

    /// Skips spaces and comments, up to the end of the line.
    fn skip_spaces(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && c != '\n');
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>").map_or("", |(_, rest)| rest);
            } else if self.eat("#") {
                self.take_while(|c| c != '\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.eat("\n") {
            self.skip_spaces();
        }
    }

    fn skip_separators(&mut self) {
        self.skip_lines();
        while self.eat(";") {
            self.skip_lines();
        }
    }

    /// Reads `token` if it comes next, on this line or a later one.
    fn eat_ahead(&mut self, token: &str) -> bool {
        let start = self.rest;
        self.skip_lines();
        let found = self.eat(token);
        self.rest = if found { self.rest } else { start };
        found
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat_ahead(token).then_some(())
    }

    fn at_statement_end(&mut self) -> bool {
        self.skip_spaces();
        self.peek().is_none_or(|c| "\n;)}".contains(c))
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_DEPTH;
        let result = if self.is_too_deep { None } else { inner(self) };
        self.depth -= 1;
        result
    }

    /// Skips from an opening bracket to the one that closes it.
    fn skip_brackets(&mut self) -> Option<()> {
        let mut open = 0_usize;
        loop {
            self.skip_lines();
            if self.at_string() {
                self.string()?;
                continue;
            }
            match self.next()? {
                '[' | '(' | '{' => open += 1,
                ']' | ')' | '}' if open <= 1 => return Some(()),
                ']' | ')' | '}' => open -= 1,
                _ => {}
            }
        }
    }
}
