//! Splits the text of a query language into words, strings and symbols, and drops its comments.

use std::any::TypeId;

use sqlparser::dialect::{Dialect, SnowflakeDialect};
use sqlparser::tokenizer::{Location, Token as Raw, TokenWithSpan, Tokenizer};

use crate::word;

/// How often reading starts again on the next line after a quote that never closes.
const MAX_RESTARTS: usize = 32;

/// How a language quotes and comments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grammar {
    Sql,
    /// SQL in whose strings a backslash escapes a quote.
    MySql,
    JavaScript,
    GraphQl,
}

impl Dialect for Grammar {
    // The tokenizer reads `//` as a comment for this one dialect. CQL, Cypher and JavaScript need that too.
    fn dialect(&self) -> TypeId {
        TypeId::of::<SnowflakeDialect>()
    }

    fn is_identifier_start(&self, c: char) -> bool {
        c.is_ascii_alphabetic() || c == '_' || !c.is_ascii() && !c.is_whitespace()
    }

    fn is_identifier_part(&self, c: char) -> bool {
        self.is_identifier_start(c) || c.is_ascii_digit() || c == '$'
    }

    fn is_delimited_identifier_start(&self, c: char) -> bool {
        c == '`' || c == '"' && matches!(self, Self::Sql)
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        *self != Self::Sql
    }

    fn supports_string_escape_constant(&self) -> bool {
        true
    }

    fn supports_triple_quoted_string(&self) -> bool {
        *self == Self::GraphQl
    }

    fn supports_copy_from_stdin_data(&self) -> bool {
        *self == Self::Sql
    }

    fn supports_multiline_comment_hints(&self) -> bool {
        matches!(self, Self::Sql | Self::MySql)
    }

    fn supports_hash_comment(&self) -> bool {
        true
    }

    // In SQL Server, `#name` is a temporary table.
    fn requires_hash_comment_space(&self) -> bool {
        *self != Self::GraphQl
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A keyword or a name, which may have holes.
    Word,
    /// A name in quotes.
    Quoted,
    String,
    Number,
    Symbol,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    /// Without quotes.
    pub text: String,
    /// The line that it starts on, from 0.
    pub line: usize,
    /// The byte of the text that it starts at.
    pub start: usize,
    /// Whether white space or a comment stands before it.
    pub spaced: bool,
}

impl Token {
    /// Whether it is one of the keywords or symbols in `list`, which are separated by spaces, in any case.
    pub fn is(&self, list: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol)
            && list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(&self.text))
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> isize {
        match (self.kind, self.text.as_str()) {
            (Kind::Symbol, "(" | "{" | "[") => 1,
            (Kind::Symbol, ")" | "}" | "]") => -1,
            _ => 0,
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.kind == Kind::Word && word::known_prefix(&self.text).is_empty()
    }
}

/// Whether the token at a place is one of `list`.
pub fn is_at(tokens: &[Token], at: usize, list: &str) -> bool {
    tokens.get(at).is_some_and(|token| token.is(list))
}

/// The tokens from a place on.
pub fn from(tokens: &[Token], at: usize) -> &[Token] {
    tokens.get(at..).unwrap_or_default()
}

/// The tokens that are left once any leading ones of `list` are passed over.
pub fn skipping<'t>(tokens: &'t [Token], list: &str) -> &'t [Token] {
    from(tokens, tokens.iter().take_while(|token| token.is(list)).count())
}

/// The tokens outside any brackets, with their places, up to the bracket that closes around them all.
pub fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let depths = tokens.iter().enumerate().scan(0, |depth, (at, token)| {
        let before = *depth;
        *depth += token.nesting();
        (*depth >= 0).then_some((before.min(*depth) == 0).then_some((at, token)))
    });
    depths.flatten()
}

/// The parts between the outermost tokens of `list`.
pub fn split<'t>(tokens: &'t [Token], list: &str) -> Vec<&'t [Token]> {
    let ends = outermost(tokens).filter(|(_, token)| token.is(list)).map(|(at, _)| at).chain([tokens.len()]);
    ends.scan(0, |start, end| tokens.get(std::mem::replace(start, end + 1)..end)).collect()
}

/// The tokens of a text, and whether all of it was well formed. A line with a stray quote is read up to the quote.
pub fn read(text: &str, grammar: Grammar) -> (Vec<Token>, bool) {
    let (mut tokens, mut rest, mut first_line) = (Vec::new(), text, 0);
    for restarts in 0..=MAX_RESTARTS {
        let mut raw = Vec::new();
        let ended = Tokenizer::new(&grammar, rest).tokenize_with_location_into_buf(&mut raw).is_ok();
        let lines_read = raw.last().map_or(1, |last| last.span.end.line.max(1) as usize);
        tokens.extend(convert(raw, rest, first_line, text.len() - rest.len()));
        if ended {
            return (tokens, restarts == 0);
        }
        rest = rest.splitn(lines_read + 1, '\n').nth(lines_read).unwrap_or_default();
        first_line += lines_read;
    }
    (tokens, false)
}

/// The tokens of `part`, which starts on `first_line` and at `first_byte` of the whole text.
fn convert(raw: Vec<TokenWithSpan>, part: &str, first_line: usize, first_byte: usize) -> Vec<Token> {
    let (mut tokens, mut spaced) = (Vec::new(), true);
    let (mut unread, mut reached) = (part.chars(), Location::new(1, 1));
    for TokenWithSpan { token, span } in raw {
        let (kind, text) = match token {
            Raw::Whitespace(_) | Raw::CopyData { .. } => {
                spaced = true;
                continue;
            }
            Raw::Word(word) => (if word.quote_style.is_some() { Kind::Quoted } else { Kind::Word }, word.value),
            Raw::Number(digits, _) => (Kind::Number, digits),
            Raw::DollarQuotedString(body) => (Kind::String, body.value),
            Raw::SingleQuotedString(text)
            | Raw::DoubleQuotedString(text)
            | Raw::TripleDoubleQuotedString(text)
            | Raw::NationalStringLiteral(text)
            | Raw::EscapedStringLiteral(text) => (Kind::String, text),
            other => (Kind::Symbol, other.to_string()),
        };
        let line = first_line + (span.start.line as usize).saturating_sub(1);
        while reached < span.start
            && let Some(c) = unread.next()
        {
            reached = if c == '\n' {
                Location::new(reached.line + 1, 1)
            } else {
                Location::new(reached.line, reached.column + 1)
            };
        }
        let start = first_byte + part.len() - unread.as_str().len();
        tokens.push(Token { kind, text, line, start, spaced: std::mem::take(&mut spaced) });
    }
    tokens
}
