//! zsh's commands, written out in the forms that Bash has.

use super::reader::Reader;
use super::words::arithmetic_length;
use super::{pattern, veil};
use crate::shell::is_name;
use crate::walk::Unreadable;
use crate::word::among;

/// `{ a } always { b }` becomes a `case` of this word, with one clause for each block.
pub const ALWAYS: &str = "\u{FDD6}";

/// Each redirection with Bash's spelling, before any that it starts with.
#[rustfmt::skip]
const REDIRECTIONS: &[(&str, &str)] = &[
    ("<<<", "<<<"), ("<<-", "<<-"), ("<<", "<<"), ("<>", "<>"), ("<&", "<&"), ("<", "<"),
    (">>&|", "&>>"), (">>&!", "&>>"), (">>&", "&>>"), (">>|", ">>"), (">>!", ">>"), (">>", ">>"),
    (">&|", "&>"), (">&!", "&>"), (">&", ">&"), (">|", ">|"), (">!", ">|"), (">", ">"),
    ("&>>|", "&>>"), ("&>>!", "&>>"), ("&>>", "&>>"), ("&>|", "&>"), ("&>!", "&>"), ("&>", "&>"),
];

/// A zsh script for the Bash parser.
pub fn respell(text: &str) -> Result<String, Unreadable> {
    let mut reader = Reader::new(text);
    match reader.list() {
        Some(()) if reader.rest.is_empty() => Ok(reader.out),
        _ if reader.is_too_deep() => Err(Unreadable::TooDeep),
        _ => Err(Unreadable::Syntax),
    }
}

impl Reader<'_> {
    /// Commands up to whatever ends them. What is written is never empty, and ends with a separator.
    pub fn list(&mut self) -> Option<()> {
        let mut is_empty = true;
        loop {
            self.separators();
            if self.is_at_end_of_list() {
                break;
            }
            is_empty = false;
            self.sublist()?;
            let is_background = self.swap("&!", "&") || self.swap("&|", "&") || self.swap("&", "&");
            self.write(if is_background { " " } else { "; " });
            if !is_background && !self.rest.starts_with([';', '\n']) {
                break;
            }
        }
        self.write(if is_empty { ":; " } else { "" });
        Some(())
    }

    fn separators(&mut self) {
        self.lines();
        while !self.is_at_end_of_list() && self.swap(";", "") {
            self.lines();
        }
    }

    fn is_at_end_of_list(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&", ";|"].iter().any(|closer| self.rest.starts_with(closer))
            || among("then elif else fi do done esac end }", self.next_word())
    }

    /// Commands joined by pipes, `&&` and `||`.
    fn sublist(&mut self) -> Option<()> {
        loop {
            let before = self.rest.len();
            self.nested(Self::command).filter(|()| self.rest.len() < before)?;
            if !["&&", "||", "|&", "|"].iter().any(|joint| self.swap(joint, joint)) {
                return Some(());
            }
            self.lines();
        }
    }

    fn command(&mut self) -> Option<()> {
        self.blanks();
        match self.next_word() {
            prefix @ ("!" | "time" | "coproc") => {
                return self.copy(prefix.len()).and_then(|()| self.nested(Self::command));
            }
            "if" => self.conditional()?,
            word @ ("while" | "until") => {
                self.copy(word.len()).and_then(|()| self.list()).and_then(|()| self.body())?
            }
            word @ ("for" | "foreach" | "select") => self.each(word)?,
            "repeat" => self.repeat()?,
            "case" => self.case()?,
            "function" => self.function()?,
            "[[" => self.test()?,
            word if word.starts_with('{') && !word.ends_with('}') || word == "{}" => self.group()?,
            "" if self.swap("()", "") => self.anonymous_function()?,
            "" if self.rest.starts_with('(') => match arithmetic_length(self.rest) {
                Some(length) => self.copy(length)?,
                None => self.swap("(", "( ").then(|| self.list())?.filter(|()| self.swap(")", ")"))?,
            },
            _ => return self.simple(),
        }
        while self.redirection()? {}
        Some(())
    }

    fn simple(&mut self) -> Option<()> {
        loop {
            if self.redirection()? {
                continue;
            }
            if self.swap("()", "()") {
                return self.function_body();
            }
            if !self.is_at_word() {
                return Some(());
            }
            self.word()?;
        }
    }

    /// Reads a redirection, and says whether there was one.
    fn redirection(&mut self) -> Option<bool> {
        self.blanks();
        let operator = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_word = operator.starts_with("<(") || operator.starts_with(">(") || pattern::range(operator).is_some();
        let known = REDIRECTIONS.iter().find(|(zsh, _)| !is_word && operator.starts_with(zsh));
        let Some((zsh, bash)) = known else { return Some(false) };
        self.copy(self.rest.len() - operator.len())?;
        self.swap(zsh, bash);
        self.blanks();
        if matches!(*zsh, "<<" | "<<-") {
            let delimiter = self.as_typed(Self::word)?;
            self.write(delimiter);
            self.documents.push((delimiter.replace(['\'', '"', '\\'], ""), *zsh == "<<-"));
        } else {
            self.word()?;
        }
        Some(true)
    }

    /// The commands between `{` and `}`.
    fn block(&mut self) -> Option<()> {
        self.swap("{", " ").then(|| self.braces += 1)?;
        self.list()?;
        self.braces -= 1;
        self.swap("}", " ").then(|| self.blanks())
    }

    fn group(&mut self) -> Option<()> {
        let start = self.out.len();
        self.block()?;
        if self.swap_word("always", ";; always)") {
            self.blanks();
            self.block()?;
            self.out.insert_str(start, &format!(" case {ALWAYS} in try)"));
            self.write(";; esac ");
        } else {
            self.out.insert_str(start, " {");
            self.write("} ");
        }
        Some(())
    }

    /// A block, or the one command that a short form has in its place.
    fn short_body(&mut self) -> Option<()> {
        if self.rest.starts_with('{') { self.block() } else { self.sublist().map(|()| self.write("; ")) }
    }

    fn body(&mut self) -> Option<()> {
        self.separators();
        self.write(" do ");
        if self.swap_word("do", "") {
            self.list().filter(|()| self.swap_word("done", ""))?;
        } else if self.is_at_end_of_list() {
            self.write(":; ");
        } else {
            self.short_body()?;
        }
        self.write(" done ");
        Some(())
    }

    fn conditional(&mut self) -> Option<()> {
        let mut is_long = false;
        while self.swap_word("if", "if ") || self.swap_word("elif", " elif ") {
            self.list()?;
            self.write(" then ");
            is_long = self.swap_word("then", "");
            if is_long {
                self.list()?
            } else {
                self.short_body()?
            }
            if self.next_word() != "elif" {
                break;
            }
        }
        if self.swap_word("else", " else ") {
            self.blanks();
            is_long |= !self.rest.starts_with('{');
            if is_long { self.list()? } else { self.block()? }
        }
        self.write(" fi ");
        (!is_long || self.swap_word("fi", "")).then_some(())
    }

    fn each(&mut self, keyword: &str) -> Option<()> {
        self.swap(keyword, if keyword == "select" { "select " } else { "for " });
        self.blanks();
        if let Some(length) = arithmetic_length(self.rest) {
            self.copy(length)?;
        } else {
            self.loop_names()?;
            if self.swap("(", " in ") {
                self.words_in_brackets()?;
            } else if self.swap_word("in", " in ") {
                self.simple()?;
            }
        }
        self.write("; ");
        if keyword != "foreach" {
            return self.body();
        }
        self.write("do ");
        self.list().filter(|()| self.swap_word("end", " done "))
    }

    /// A loop may take several words at a time. Its names are then veiled together.
    fn loop_names(&mut self) -> Option<()> {
        let mut names = Vec::new();
        while is_name(self.next_word()) && (names.is_empty() || !among("in do", self.next_word())) {
            names.push(self.take(self.next_word().len())?);
            self.rest = self.rest.trim_start_matches([' ', '\t']);
        }
        match names.as_slice() {
            [] => return None,
            [name] => self.write(name),
            _ => veil::put_on(&names.join(" "), &mut self.out),
        }
        Some(())
    }

    fn repeat(&mut self) -> Option<()> {
        self.swap("repeat", "for _ in $(seq");
        self.blanks();
        self.word()?;
        self.write("); ");
        self.body()
    }

    fn case(&mut self) -> Option<()> {
        self.swap("case", "case");
        self.blanks();
        self.word()?;
        self.separators();
        let closer = if self.swap("{", " in ") { "}" } else { self.swap_word("in", " in ").then_some("esac")? };
        self.braces += usize::from(closer == "}");
        loop {
            self.lines();
            if self.swap_word(closer, " esac ") {
                self.braces -= usize::from(closer == "}");
                return Some(());
            }
            // The brackets of `(a|b) command` read as a group of the pattern, which matches the same.
            self.case_pattern()?;
            self.blanks();
            while self.swap("|", "|") {
                self.blanks();
                self.case_pattern()?;
                self.blanks();
            }
            self.swap(")", "");
            self.write(") ");
            self.list()?;
            if !(self.swap(";;", ";;") || self.swap(";&", ";&") || self.swap(";|", ";;&")) {
                self.write(";;");
            }
        }
    }

    fn function(&mut self) -> Option<()> {
        self.swap("function", "");
        self.blanks();
        if self.rest.starts_with('{') || self.swap("()", "") {
            return self.anonymous_function();
        }
        let mut name = self.as_typed(Self::word)?;
        self.blanks();
        // Of several names for one body, each calls the next.
        while self.is_at_word() && !self.rest.starts_with(['{', '(']) {
            let next = self.as_typed(Self::word)?;
            self.write(&format!("{name}() {{ {next} \"$@\"; }}; "));
            name = next;
            self.blanks();
        }
        self.swap("()", "");
        self.write(name);
        self.write("()");
        self.function_body()
    }

    fn function_body(&mut self) -> Option<()> {
        self.separators();
        self.write(" { ");
        self.nested(Self::command)?;
        self.write("; } ");
        Some(())
    }

    /// Defines a function under a name of its own, and calls it with the words that follow.
    fn anonymous_function(&mut self) -> Option<()> {
        let name = format!("anonymous_{}", self.rest.len());
        self.write(&format!(" {{ {name}() {{ "));
        self.separators();
        self.short_body()?;
        self.write(&format!("}}; {name} "));
        self.simple()?;
        self.write("; } ");
        Some(())
    }

    /// `[[ … ]]`, in which a bracket belongs to a word only after an operator that takes a pattern.
    fn test(&mut self) -> Option<()> {
        let mut takes_pattern = false;
        loop {
            self.blanks();
            if self.swap("\n", " ") {
                continue;
            }
            if self.swap_word("]]", " ]] ") {
                return Some(());
            }
            let follows_comparison = std::mem::replace(&mut takes_pattern, among("= == != =~", self.next_word()));
            match ["&&", "||", "(", ")", "<", ">"].iter().find(|operator| self.rest.starts_with(**operator)) {
                Some(operator) if !follows_comparison => _ = self.swap(operator, &format!(" {operator} ")),
                _ => self.word()?,
            }
        }
    }
}
