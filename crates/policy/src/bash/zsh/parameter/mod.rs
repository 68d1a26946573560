//! `$name` and `${…}` in zsh, where a value is neither split nor globbed, and an array's name is all of it.

mod flags;
mod subscript;

use self::flags::Flags;
pub use self::flags::closer_of;
pub use self::subscript::slice;
use super::{modifiers, veil, veil_expansions};
use crate::bash::Bash;
use crate::files::glob;
use crate::shell::is_name;
use crate::word;

/// The signs that may stand before a name.
const SIGNS: [char; 5] = ['=', '~', '^', '#', '+'];
/// How many elements an array is followed for.
const MAX_ELEMENTS: usize = 200_000;

#[derive(Debug, Clone, Default)]
pub struct Value {
    pub words: Vec<String>,
    pub is_list: bool,
    /// Whether its wildcards count.
    pub globs: bool,
}

impl Value {
    pub fn text(text: String) -> Self {
        Self { words: vec![word::bounded(text)], ..Self::default() }
    }

    pub fn list(words: Vec<String>) -> Self {
        let words = if words.len() > MAX_ELEMENTS { vec![word::hole("TOO_MANY")] } else { words };
        Self { words, is_list: true, globs: false }
    }

    fn is_known(&self) -> bool {
        self.words.iter().all(|word| word::is_known(word))
    }

    fn has_wildcard(&self) -> bool {
        self.words.iter().any(|word| glob::has_wildcard(word))
    }

    fn joined(&self, separator: &str) -> String {
        let is_short = self.words.len().saturating_mul(separator.len()) < word::MAX_TEXT_BYTES;
        if is_short { self.words.join(separator) } else { word::hole("TOO_LONG") }
    }
}

/// The name that `text` starts with.
fn name_at(text: &str) -> &str {
    let length = match text.bytes().next() {
        Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => 1,
        Some(b'0'..=b'9') => text.bytes().take_while(u8::is_ascii_digit).count(),
        _ => text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count(),
    };
    text.get(..length).unwrap_or_default()
}

/// The signs and the name after a `$` with no braces.
pub fn bare_name(text: &str) -> &str {
    let unsigned = text.strip_prefix(SIGNS).filter(|rest| is_name(name_at(rest)) || rest.starts_with(['@', '*']));
    unsigned.and_then(|rest| text.get(..=name_at(rest).len())).unwrap_or_else(|| name_at(text))
}

impl Bash<'_, '_, '_> {
    /// The value of what follows a `$`, without its braces.
    pub(super) fn zsh_parameter(&mut self, body: &str, is_quoted: bool) -> Value {
        if !self.walk.spend(&self.shell, body.len()) || !self.walk.enter(&self.shell) {
            return Value::text(word::hole("TOO_DEEP"));
        }
        let value = self.work_out(body, is_quoted).unwrap_or_else(|| {
            // Its substitutions run all the same.
            if body.contains("$(") || body.contains('`') {
                self.expand_here_document(body);
            }
            let name = body.rsplit(')').next().unwrap_or(body).trim_start_matches(SIGNS);
            Value::text(word::hole(name_at(name)))
        });
        self.walk.leave();
        self.walk.spend_on_words(&self.shell, &value.words);
        value
    }

    /// Takes the steps in the order that zsh does.
    fn work_out(&mut self, body: &str, is_quoted: bool) -> Option<Value> {
        let (flags, rest) = Flags::read(body).filter(|(flags, _)| flags.are_all_followed())?;
        let unsigned = if rest == "#" { rest } else { rest.trim_start_matches(SIGNS) };
        let signs = rest.strip_suffix(unsigned).filter(|signs| !signs.contains('+'))?;
        let array = unsigned.strip_suffix("[@]").unwrap_or(unsigned);
        if body.strip_prefix('#') == Some(unsigned) && !self.options.zsh.ksh_arrays && self.is_followed_array(array) {
            return Some(Value::text(self.shell.count(array)?.to_string()));
        }
        let text = veil_expansions(unsigned)?;
        let (name, mut value, rest) = self.subject(&text, is_quoted, flags.has('P'))?;
        let (rest, is_spread) = self.subscripts(&mut value, rest)?;
        let stays_apart = !is_quoted || is_spread || flags.has('@') || name == "@" || signs.contains('#');
        if let Some(list) = value.as_mut().filter(|value| value.is_list && !stays_apart) {
            *list = Value::text(list.joined(flags.join_with.as_deref().unwrap_or(" ")));
        }
        let mut value = self.operate_as_zsh(&name, value, rest, &flags, is_quoted)?;
        if signs.contains('#') {
            let count = if value.is_list { value.words.len() } else { value.words.concat().chars().count() };
            return Some(Value::text(if value.is_known() { count.to_string() } else { word::hole("n") }));
        }
        if self.options.zsh.is_unsure && !is_quoted && (self.may_split(&value) || value.has_wildcard()) {
            return None;
        }
        let globs = value.globs || signs.contains('~') || self.options.zsh.globs_values;
        if let Some(separator) = &flags.join_with {
            value = Value::text(value.joined(separator));
        }
        if let Some(separator) = &flags.split_at {
            let text = value.joined(" ");
            let kept =
                text.split(separator).filter(|piece| !piece.is_empty() || flags.has('@') && !separator.is_empty());
            value = Value::list(kept.map(str::to_owned).collect());
        } else if flags.has('z') {
            value = Value::list(shlex::split(&value.joined(" "))?);
        } else if signs.contains('=') || !is_quoted && self.may_split(&value) && self.splits_values() {
            value = self.split(&value.joined(" "));
        }
        let words = value.words.iter().map(|word| self.evaluated(word, &flags)).collect::<Option<_>>()?;
        Some(Value { words: flags.finish(words)?, globs, ..value })
    }

    /// The parameter or nested expansion that `text` starts with: its name, its value if the hook can see one, and
    /// the text after it.
    fn subject<'t>(
        &mut self,
        text: &'t str,
        is_quoted: bool,
        is_indirect: bool,
    ) -> Option<(String, Option<Value>, &'t str)> {
        let (name, value, rest) = match veil::split(text) {
            Some(("", piece, rest)) => ("", Some(self.expansion(&piece, is_quoted)), rest),
            Some(("\"", piece, rest)) => ("", Some(self.expansion(&piece, true)), rest.strip_prefix('"')?),
            _ => {
                let (name, rest) = text.split_at_checked(name_at(text).len())?;
                let (value, rest) = self.one_element(name, rest).unwrap_or_else(|| (self.variable(name), rest));
                (name, value, rest)
            }
        };
        if !is_indirect {
            return Some((name.to_owned(), value, rest));
        }
        let name = value?.words.pop().filter(|name| is_name(name))?;
        let value = self.variable(&name);
        Some((name, value, rest))
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        let value = match name {
            "" => Value::text(String::new()),
            "@" | "*" | "argv" => Value::list(self.look_up("@")?),
            "path" if self.shell.get(name).is_none() => {
                Value::list(self.shell.get("PATH")?.split(':').map(str::to_owned).collect())
            }
            _ if self.is_followed_array(name) => Value::list(self.look_up(&format!("{name}[@]"))?),
            _ if self.shell.is_array(name) => return None,
            _ => Value::text(self.look_up(name)?.concat()),
        };
        self.walk.flow.note_values(&value.words);
        Some(value)
    }

    /// Whether it is an array, and the options let its elements be told. `argv` is kept as the arguments.
    fn is_followed_array(&self, name: &str) -> bool {
        self.shell.is_array(name) && name != "argv" && !self.options.zsh.distributes && !self.options.zsh.is_unsure
    }

    fn operate_as_zsh(
        &mut self,
        name: &str,
        value: Option<Value>,
        text: &str,
        flags: &Flags,
        is_quoted: bool,
    ) -> Option<Value> {
        const OPERATORS: &str = "::= :- := :+ :? :# - = + ? ## # %% % // /# /% / :";
        let is_list = value.as_ref().is_some_and(|value| value.is_list);
        let words = value.map(|value| value.words);
        if text.is_empty() || modifiers::starts(text) {
            let words = self.operate(name, words, None, "").into_iter().map(|word| self.modified(word, text));
            return Some(Value { words: words.collect(), is_list, globs: false });
        }
        let (operator, argument) =
            OPERATORS.split(' ').find_map(|operator| Some((operator, text.strip_prefix(operator)?)))?;
        let is_set =
            words.as_ref().is_some_and(|words| words.iter().any(|word| !word.is_empty() || !operator.starts_with(':')));
        let uses_argument = matches!((operator, is_set), (":-" | "-", false) | (":+" | "+", true));
        let words = match (operator, veil::split(argument)) {
            (_, Some(("", piece, ""))) if uses_argument => return Some(self.expansion(&piece, is_quoted)),
            // It assigns whatever the value was, as `=` does when there is none.
            ("::=", _) => self.operate(name, None, Some("="), argument),
            (":#", _) => {
                let (pattern, mut words) = (self.argument_field(argument), words?);
                words.retain(|word| self.matches(&pattern, word).is_none_or(|matches| matches == flags.has('M')));
                words
            }
            _ if flags.has('M') => return None,
            (":", _) if is_list && name != "@" => self.operate(&format!("{name}[@]"), words, Some(operator), argument),
            _ => self.operate(name, words, Some(operator), argument),
        };
        Some(Value { words, is_list, globs: uses_argument && !argument.contains(['\'', '"', '\\']) })
    }

    /// A word after the flags `e`, which expands it again, and `%`, by which a script learns its own path.
    fn evaluated(&mut self, word: &str, flags: &Flags) -> Option<String> {
        match word {
            "%x" | "%N" if flags.has('%') => self.look_up("BASH_SOURCE")?.pop(),
            _ if flags.has('%') && word.contains('%') => None,
            _ if flags.has('e') => Some(self.expand_here_document(word)),
            _ => Some(word.to_owned()),
        }
    }

    fn may_split(&self, value: &Value) -> bool {
        let separators = self.separators();
        !value.is_list && value.words.iter().any(|word| word.contains(|c| separators.contains(c)))
    }

    pub(super) fn split(&self, text: &str) -> Value {
        let separators = self.separators();
        Value::list(
            text.split(|c| separators.contains(c)).filter(|piece| !piece.is_empty()).map(str::to_owned).collect(),
        )
    }
}
