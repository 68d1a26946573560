//! Where zsh's words and expansions end, and which of their pieces are veiled.

use super::reader::{DELIMITERS, Reader};
use super::{modifiers, parameter, pattern, veil};
use crate::shell::is_name;

/// Text that need not be a word, with its expansions veiled.
pub fn veil_expansions(text: &str) -> Option<String> {
    let mut reader = Reader::new(text);
    while !reader.rest.is_empty() {
        reader.piece(true)?;
    }
    Some(reader.out)
}

/// The length of the `((…))` that `text` starts with.
pub fn arithmetic_length(text: &str) -> Option<usize> {
    let mut depth = 1_usize;
    let inner = text.strip_prefix("((")?.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        depth == 0
    })?;
    (text.as_bytes().get(inner + 3) == Some(&b')')).then_some(inner + 4)
}

impl Reader<'_> {
    /// Whether a word comes next, and not an operator or the `}` that ends a group.
    pub fn is_at_word(&self) -> bool {
        let Some(first) = self.peek() else { return false };
        match first {
            '(' => !self.rest.starts_with("()"),
            '<' | '>' => self.is_at_process() || pattern::range(self.rest).is_some(),
            '}' => self.braces == 0 || !self.is_at_closing_brace(),
            _ => !DELIMITERS.contains(first),
        }
    }

    fn is_at_process(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    pub fn word(&mut self) -> Option<()> {
        self.word_keeping(" \t")
    }

    /// A pattern of `case`, in whose brackets blanks mean nothing.
    pub fn case_pattern(&mut self) -> Option<()> {
        self.word_keeping("")
    }

    fn word_keeping(&mut self, blanks: &str) -> Option<()> {
        let (start, mut groups, mut braces) = (self.rest, 0_usize, 0_usize);
        if self.rest.starts_with("=(") {
            self.veiled(Self::substitution)?;
        } else if self.next_word().strip_prefix('=').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            self.veil_next(1)?;
        }
        let after_name = start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let starts_with_name = is_name(start.get(..start.len() - after_name.len())?);
        while let Some(c) = self.peek() {
            match c {
                '(' if starts_with_name && assigns(after_name.get(..after_name.len() - self.rest.len())?) => {
                    return self.nested(Self::array);
                }
                '<' | '>' if self.is_at_process() => self.veiled(Self::substitution)?,
                '}' if braces > 0 => {
                    braces -= 1;
                    self.copy(1)?;
                }
                _ if groups == 0 && !self.is_at_word() => break,
                '{' => {
                    braces += 1;
                    self.copy(1)?;
                }
                '<' if groups == 0 => self.veil_next(pattern::range(self.rest)?.len())?,
                '(' | ')' => {
                    groups = if c == '(' { groups + 1 } else { groups - 1 };
                    self.veil_next(1)?;
                }
                '\n' | ';' | '&' => return None,
                ' ' | '\t' if !blanks.contains(c) => _ = self.take(1)?,
                ' ' | '\t' | '|' | '<' | '>' => self.veil_next(1)?,
                _ => self.piece(false)?,
            }
        }
        (groups == 0 && self.rest.len() < start.len()).then_some(())
    }

    fn array(&mut self) -> Option<()> {
        self.copy(1)?;
        self.words_in_brackets()?;
        self.write(")");
        Some(())
    }

    /// The words up to a `)`, on one line.
    pub fn words_in_brackets(&mut self) -> Option<()> {
        loop {
            self.blanks();
            if self.swap(")", "") {
                return Some(());
            }
            if !self.swap("\n", " ") {
                self.word()?;
            }
        }
    }

    /// One character, quotation or expansion. Where `is_quoted`, quotation marks are ordinary characters.
    fn piece(&mut self, is_quoted: bool) -> Option<()> {
        match self.rest.as_bytes() {
            [b'\'', rest @ ..] if !is_quoted => self.copy(rest.iter().position(|byte| *byte == b'\'')? + 2),
            [b'"', ..] if !is_quoted => self.quotation(1, "\"", |reader| reader.piece(true)),
            [b'$', b'\'', ..] if !is_quoted => self.quotation(2, "'", Self::copy_character),
            [b'`', ..] => self.veiled(|reader| reader.quotation(1, "`", Self::copy_character)),
            [b'$', b'(', ..] => match arithmetic_length(self.rest.get(1..)?) {
                Some(length) => self.veil_next(length + 1),
                None => self.veiled(Self::substitution),
            },
            [b'$', b'{', ..] => self.veiled(|reader| reader.copy(1).and_then(|()| reader.pair('{', '}', is_quoted))),
            [b'$', b'[', ..] => self.veiled(|reader| reader.copy(1).and_then(|()| reader.pair('[', ']', is_quoted))),
            [b'$', ..] => match parameter::bare_name(self.rest.get(1..)?).len() {
                0 => self.copy(1),
                length => self.veiled(|reader| reader.bare_parameter(length + 1, is_quoted)),
            },
            _ => self.copy_character(),
        }
    }

    fn quotation(&mut self, opener: usize, closer: &str, piece: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        self.copy(opener)?;
        while !self.swap(closer, closer) {
            piece(self)?;
        }
        Some(())
    }

    fn pair(&mut self, opener: char, closer: char, is_quoted: bool) -> Option<()> {
        let mut depth = 0_usize;
        loop {
            let c = self.peek()?;
            depth = (depth + usize::from(c == opener)).checked_sub(usize::from(c == closer))?;
            self.piece(is_quoted && c != '"')?;
            if depth == 0 {
                return Some(());
            }
        }
    }

    /// Subscripts and modifiers need no braces: `$files[1]:t`.
    fn bare_parameter(&mut self, length: usize, is_quoted: bool) -> Option<()> {
        self.take(length)?;
        if self.peek() == Some('[') {
            self.pair('[', ']', is_quoted)?;
        }
        self.take(modifiers::bare_length(self.rest)).map(drop)
    }

    /// `$(…)` and its kind.
    fn substitution(&mut self) -> Option<()> {
        self.take(2)?;
        self.list()?;
        self.swap(")", "").then_some(())
    }

    fn veiled(&mut self, inner: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let piece = self.as_typed(inner)?;
        if !self.is_aside {
            veil::put_on(piece, &mut self.out);
        }
        Some(())
    }

    fn veil_next(&mut self, length: usize) -> Option<()> {
        self.take(length).map(|piece| veil::put_on(piece, &mut self.out))
    }
}

/// Whether what has come after a name is `=`, `+=` or `[index]=`.
fn assigns(text: &str) -> bool {
    matches!(text, "=" | "+=") || text.starts_with('[') && text.ends_with('=')
}
