//! A program's arguments, sorted into flags and operands.

use crate::word;

/// How a program reads its arguments.
#[derive(Debug, Clone, Copy, Default)]
pub struct Syntax<'a> {
    /// The flags that take a value, separated by spaces.
    pub values: &'a str,
    /// If given, these are the only long flags that take no value.
    pub long_switches: Option<&'a str>,
    /// Whether `-abc` is one flag.
    pub single_dash: bool,
    pub ignore_case: bool,
    /// Whether flags end at the first operand, as a wrapper's do.
    pub stop_at_operand: bool,
}

impl Syntax<'_> {
    fn same_flag(&self, a: &str, b: &str) -> bool {
        let (a, b) = if self.single_dash { (a.trim_start_matches('-'), b.trim_start_matches('-')) } else { (a, b) };
        if self.ignore_case { a.eq_ignore_ascii_case(b) } else { a == b }
    }

    fn takes_value(&self, flag: &str) -> bool {
        self.values.split_ascii_whitespace().any(|listed| self.same_flag(listed, flag))
            || self.long_switches.is_some_and(|switches| flag.starts_with("--") && !word::among(switches, flag))
    }
}

#[derive(Debug, Clone)]
pub struct Flag<'a> {
    /// With its dashes.
    pub name: String,
    pub value: Option<&'a str>,
    /// The next word, if it may be this flag's value although the flag is not known to take one.
    pub loose_value: Option<&'a str>,
    /// Whether it is written `--flag=false` or the like.
    switched_off: bool,
    /// Its place among the words.
    pub position: usize,
}

impl<'a> Flag<'a> {
    /// Its value, or else the word that may be.
    pub fn possible_value(&self) -> Option<&'a str> {
        self.value.or(self.loose_value)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    /// Its place among the words.
    pub position: usize,
    /// Whether it follows a flag and so may be that flag's value.
    pub loose: bool,
}

#[derive(Debug, Clone)]
pub struct Args<'a> {
    pub words: &'a [String],
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// The place of `--` among the words.
    pub double_dash: Option<usize>,
    syntax: Syntax<'a>,
}

impl<'a> Args<'a> {
    /// Reads arguments the GNU way, given the flags that take a value.
    pub fn new(words: &'a [String], values: &'a str) -> Self {
        Self::with_syntax(words, Syntax { values, ..Syntax::default() })
    }

    /// Reads the flags that stand before the first operand.
    pub fn leading(words: &'a [String], values: &'a str) -> Self {
        Self::with_syntax(words, Syntax { values, stop_at_operand: true, ..Syntax::default() })
    }

    pub fn with_syntax(words: &'a [String], syntax: Syntax<'a>) -> Self {
        let mut args = Self { words, flags: Vec::new(), operands: Vec::new(), double_dash: None, syntax };
        let mut rest = words.iter().enumerate();
        while let Some((position, text)) = rest.next() {
            let flags_ended = args.double_dash.is_some() || syntax.stop_at_operand && !args.operands.is_empty();
            if flags_ended || !text.starts_with('-') || text == "-" {
                let before = args.flags.last_mut().filter(|flag| flag.position + 1 == position && flag.value.is_none());
                let loose = before.map(|flag| flag.loose_value = Some(text)).is_some();
                args.operands.push(Operand { text, position, loose });
            } else if text == "--" {
                args.double_dash = Some(position);
            } else {
                args.add_flags(text, position, || rest.next().map(|(_, value)| value.as_str()));
            }
        }
        args
    }

    fn add_flags(&mut self, text: &'a str, position: usize, next_word: impl FnOnce() -> Option<&'a str>) {
        let syntax = self.syntax;
        let mut add = |name: String, value: Option<&'a str>, joined: bool| {
            let switched_off = joined && value.is_some_and(|value| word::among("false False $false none 0", value));
            self.flags.push(Flag { name, value, loose_value: None, switched_off, position });
        };
        let joined = text.split_once('=').or_else(|| text.split_once(':').filter(|_| syntax.ignore_case));
        let name = joined.map_or(text, |(name, _)| name);
        if text.starts_with("--") || syntax.single_dash || syntax.takes_value(name) {
            let value = joined.map(|(_, value)| value).or_else(|| syntax.takes_value(name).then(next_word).flatten());
            return add(name.to_owned(), value, joined.is_some());
        }
        for (at, letter) in text.char_indices().skip(1) {
            let (name, attached) = (format!("-{letter}"), text.get(at + letter.len_utf8()..).unwrap_or_default());
            if let Some(value) = attached.strip_prefix('=') {
                return add(name, Some(value), true);
            }
            if syntax.takes_value(&name) {
                return add(name, if attached.is_empty() { next_word() } else { Some(attached) }, false);
            }
            add(name, None, false);
        }
    }

    /// The same without the flags from the word at `end` on.
    pub fn with_flags_before(&self, end: usize) -> Self {
        let flags = self.flags.iter().take_while(|flag| flag.position < end).cloned().collect();
        Self { flags, operands: self.operands.clone(), ..*self }
    }

    /// The flags that have one of `names`, which are separated by spaces.
    pub fn named(&self, names: &str) -> impl Iterator<Item = &Flag<'a>> {
        self.flags.iter().filter(move |flag| {
            !flag.switched_off && names.split_ascii_whitespace().any(|name| self.syntax.same_flag(name, &flag.name))
        })
    }

    pub fn has(&self, names: &str) -> bool {
        self.named(names).next().is_some()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.named(names).filter_map(|flag| flag.value)
    }

    /// The last value given.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    pub fn operand(&self, number: usize) -> Option<&'a str> {
        self.operands.get(number).map(|operand| operand.text)
    }

    pub fn texts(&self) -> Vec<&'a str> {
        self.operands.iter().map(|operand| operand.text).collect()
    }

    /// Every word from an operand on, flags included.
    pub fn words_from(&self, number: usize) -> &'a [String] {
        self.operands.get(number).and_then(|operand| self.words.get(operand.position..)).unwrap_or_default()
    }

    pub fn is_rehearsal(&self) -> bool {
        self.rehearsal_flag().is_some()
    }

    /// The flag, of those that nearly every tool understands, that makes the call a rehearsal.
    pub fn rehearsal_flag(&self) -> Option<&Flag<'a>> {
        const FLAGS: &str = "dry-run dryrun dry_run dry what-if whatif help noop simulate pretend validate-only";
        let rehearses = |flag: &Flag| word::among(FLAGS, &flag.name.trim_start_matches('-').to_ascii_lowercase());
        let undone = |flag: &Flag| flag.switched_off || matches!(flag.possible_value(), Some("false" | "none"));
        // The last one counts: `--dry-run --dry-run=false` and `--dry-run --no-dry-run` are the real thing.
        let last = self.flags.iter().rev().find(|flag| rehearses(flag) || flag.name == "--no-dry-run");
        last.filter(|flag| rehearses(flag) && !undone(flag))
    }
}
