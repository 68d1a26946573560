//! The veiled pieces of a word, worked out.

use super::parameter::Value;
use super::pattern::{self, Pattern, Subject};
use super::veil;
use super::words::arithmetic_length;
use crate::bash::Bash;
use crate::bash::fields::{Field, Fields, Quote};
use crate::walk::{Ran, Stream};
use crate::{programs, word};

impl Bash<'_, '_, '_> {
    pub(in crate::bash) fn push_veiled(&mut self, fields: &mut Fields, mut source: &str) {
        while let Some((before, piece, after)) = veil::split(source) {
            fields.push_literal(before);
            source = after;
            match piece.as_bytes() {
                _ if fields.quote == Quote::Single => fields.push_literal(&piece),
                // An element that `distribute` has put there.
                [b'\'', ..] => fields.current.text.extend(piece.get(1..)),
                [b'='] => {
                    let name = std::mem::take(&mut source);
                    fields.push_literal(&programs::which(self.walk, &self.shell, &veil::lift(name)));
                }
                [b'=' | b'<' | b'>', b'(', ..] => {
                    let ran = self.substitute(piece.get(2..piece.len() - 1).unwrap_or_default());
                    self.push_pipe(fields, ran);
                }
                [b'$', b'(', ..] | [b'`', ..] => {
                    let value = self.expansion(&piece, fields.quote != Quote::None || !fields.splits());
                    fields.push_words(&value.words, false);
                }
                [b'$', ..] => {
                    let Value { mut words, globs, .. } = self.expansion(&piece, fields.quote != Quote::None);
                    for word in words.iter_mut().filter(|word| globs && (*word == "~" || word.starts_with("~/"))) {
                        word.replace_range(..1, &self.shell.value("HOME"));
                    }
                    fields.push_words(&words, globs);
                }
                _ => fields.push_literal(&piece),
            }
        }
        fields.push_literal(source);
    }

    /// The value of something that starts with `$` or a backtick.
    pub(super) fn expansion(&mut self, typed: &str, is_quoted: bool) -> Value {
        let rest = typed.get(1..).unwrap_or_default();
        let inner = rest.get(1..rest.len().saturating_sub(1)).unwrap_or_default();
        let script = match rest.chars().next() {
            _ if typed.starts_with('`') => rest.strip_suffix('`').unwrap_or(rest).replace("\\`", "`"),
            first if first == Some('[') || arithmetic_length(rest) == Some(rest.len()) => {
                self.arithmetic(inner);
                return Value::text(word::hole("n"));
            }
            Some('(') => inner.to_owned(),
            Some('{') => return self.zsh_parameter(inner, is_quoted),
            _ => return self.zsh_parameter(rest, is_quoted),
        };
        let ran = self.substitute(&script);
        let text = self.glance_at(ran.output);
        if is_quoted { Value::text(text.trim_end_matches('\n').to_owned()) } else { self.split(&text) }
    }

    fn substitute(&mut self, script: &str) -> Ran {
        self.subshell(|bash| bash.script(script, &Stream::Nothing))
    }

    /// The words that the first `${^array}` makes of a word, as source text: one for each element.
    pub(in crate::bash) fn distribute(&mut self, source: &str) -> Option<Vec<String>> {
        let mut rest = source;
        loop {
            let (before, piece, after) = veil::split(rest)?;
            if piece.starts_with("${^") || piece.starts_with("$^") {
                let start = source.get(..source.len() - rest.len() + before.len())?;
                let spell = |element: &String| {
                    let mut word = start.to_owned();
                    veil::put_on(&format!("'{element}"), &mut word);
                    word + after
                };
                let elements = self.expansion(&piece, false).words;
                let fits = self.walk.spend(&self.shell, elements.len().saturating_mul(source.len()));
                return fits.then(|| elements.iter().map(spell).collect());
            }
            rest = after;
        }
    }

    pub(in crate::bash) fn is_zsh_pattern(&self, field: &Field) -> bool {
        self.is_zsh && pattern::goes_beyond_bash(&field.letters(), self.options.zsh.extended_glob)
    }

    pub(in crate::bash) fn matches_as_zsh(&self, field: &Field, text: &str) -> Option<bool> {
        Pattern::new(&field.letters(), self.options.zsh.extended_glob)?.matches(text, Subject::Text)
    }
}
