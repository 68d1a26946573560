//! `$name` and the operators of `${…}`.

use super::Bash;
use crate::files::glob;
use crate::word;

/// The longest value that patterns are tried on: trimming and replacing try every cut.
const MAX_PATTERN_SUBJECT: usize = 512;

impl Bash<'_, '_, '_> {
    /// A parameter's values: one, or any number for `$@` and `${array[@]}`.
    pub(super) fn parameter(&mut self, param: &str, operator: Option<&str>, argument: &str) -> Vec<String> {
        // A slice of `$*` is one of its words, and not of their letters.
        if operator == Some(":") && param.contains('*') {
            return vec![self.parameter(&param.replace('*', "@"), operator, argument).join(" ")];
        }
        let made = (operator == Some(":?")).then(|| self.if_made(param)).flatten();
        let values = made.map(|path| vec![path]).or_else(|| self.look_up(param));
        self.walk.flow.note_values(values.iter().flatten());
        self.operate(param, values, operator, argument)
    }

    /// Applies an operator to a parameter's values, which are `None` if the hook cannot see it.
    pub(super) fn operate(
        &mut self,
        param: &str,
        values: Option<Vec<String>>,
        operator: Option<&str>,
        argument: &str,
    ) -> Vec<String> {
        let unknown = || vec![word::hole(param.split('[').next().unwrap_or_default())];
        let Some(operator) = operator else {
            return values.or_else(|| unset_value(param)).unwrap_or_else(unknown);
        };
        let is_set =
            values.as_ref().is_some_and(|values| !operator.starts_with(':') || values.iter().any(|v| !v.is_empty()));
        match operator {
            ":-" | "-" | ":=" | "=" => {
                let (default, _) = self.expand_argument(argument);
                if !is_set && operator.ends_with('=') {
                    match param.parse() {
                        Ok(place) => self.arguments_mut().set(Some(place), default.clone()),
                        Err(_) => self.shell.set(param, default.clone()),
                    }
                }
                // A default that is empty says nothing about a variable that the hook cannot see.
                let unseen = values.is_none() && default.is_empty() && crate::shell::is_name(param);
                // A variable that was unset is kept as an empty one, and these two operators tell them apart.
                if is_set && !default.is_empty() && values.as_deref() == Some(&[String::new()]) {
                    return unknown();
                }
                values.filter(|_| is_set).unwrap_or_else(|| if unseen { unknown() } else { vec![default] })
            }
            ":+" | "+" => {
                let (alternative, _) = self.expand_argument(argument);
                vec![if is_set { alternative } else { String::new() }]
            }
            ":?" | "?" => values.filter(|_| is_set).unwrap_or_else(unknown),
            ":" if is_list(param) => {
                let slice = |(values, (from, length)): (Vec<String>, (usize, usize))| {
                    values.into_iter().skip(from.saturating_sub(usize::from(param == "@"))).take(length).collect()
                };
                // `$0` is not among the values, and would count towards a length.
                let range = range(argument).filter(|(from, length)| param != "@" || *from > 0 || *length == usize::MAX);
                values.zip(range).map_or_else(unknown, slice)
            }
            ":" if !param.contains('*') => {
                values.and_then(|values| substring(values.first()?, argument)).map_or_else(unknown, |it| vec![it])
            }
            _ => {
                let (pattern, replacement) = match operator.starts_with('/') {
                    true => argument.split_once('/').unwrap_or((argument, "")),
                    false => (argument, ""),
                };
                let (pattern, replacement) = (self.expand_argument(pattern).1, self.expand_argument(replacement).0);
                let mut change = |value: &String| {
                    // Every character may be replaced.
                    self.spend(value.len().min(MAX_PATTERN_SUBJECT) * replacement.len());
                    (!self.walk.is_exhausted()).then(|| transform(value, operator, &pattern, &replacement))?
                };
                values.and_then(|values| values.iter().map(&mut change).collect()).unwrap_or_else(unknown)
            }
        }
    }

    /// A parameter's values, or `None` if the hook cannot see it.
    pub(super) fn look_up(&mut self, param: &str) -> Option<Vec<String>> {
        self.values_of(param).inspect(|values| _ = self.walk.spend_on_words(&self.shell, values))
    }

    fn values_of(&mut self, param: &str) -> Option<Vec<String>> {
        let arguments = &self.shell.arguments;
        let (name, index) = param.strip_suffix(']').and_then(|rest| rest.split_once('[')).unwrap_or((param, "0"));
        let one = |value: String| Some(vec![value]);
        match (name, index) {
            ("@", _) => Some(arguments.iter().skip(1).cloned().collect()),
            ("*", _) => one(arguments.get(1..).unwrap_or_default().join(" ")),
            ("#", _) => one(arguments.len().saturating_sub(1).to_string()),
            // Any number will do: it only ever makes a name that nothing else has.
            ("$" | "RANDOM" | "BASHPID", _) => one(std::process::id().to_string()),
            _ if self.shell.may_be_unmade(name) => one(word::hole(name)),
            ("BASH_SOURCE", _) => one(self.shell.get(name).or_else(|| arguments.first().cloned())?),
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => {
                one(arguments.get(name.parse::<usize>().ok()?)?.clone())
            }
            (_, "@") => self.shell.values(name),
            (_, "*") => one(self.shell.values(name)?.join(" ")),
            (_, "0") => one(self.shell.get(name)?),
            _ => {
                let index = self.place(index)?;
                match self.shell.is_array(name) {
                    true => one(self.shell.element(name, index)?.to_owned()),
                    // An unknown value may be any number of them.
                    false => self.look_up(name).filter(|text| index == 0 || text.iter().any(|v| !word::is_known(v))),
                }
            }
        }
    }
}

/// What an unset parameter is known to be.
fn unset_value(param: &str) -> Option<Vec<String>> {
    match param {
        "TMPDIR" => Some(vec!["/tmp".to_owned()]),
        _ => (param != "0" && param.parse::<usize>().is_ok()).then(|| vec![String::new()]),
    }
}

fn is_list(param: &str) -> bool {
    param == "@" || param.ends_with("[@]")
}

/// The start and the length in `${name:from}` and `${name:from:length}`, if they are plain numbers.
fn range(text: &str) -> Option<(usize, usize)> {
    let is_plain = |text: &&str| *text == "0" || !text.starts_with('0');
    let number = |text: &str| Some(text.trim()).filter(is_plain)?.parse::<usize>().ok();
    let (from, length) = text.split_once(':').map_or((text, Some(usize::MAX)), |(from, rest)| (from, number(rest)));
    number(from).zip(length)
}

fn substring(value: &str, argument: &str) -> Option<String> {
    let ((from, length), known) = (range(argument)?, word::known_prefix(value));
    let end = from.saturating_add(length);
    // Beyond ASCII, the locale says what a character is.
    let is_told = known.is_ascii() && (known == value || end <= known.len());
    Some(known.get(from.min(known.len())..end.min(known.len())).filter(|_| is_told)?.to_owned())
}

fn transform(value: &str, operator: &str, pattern: &str, replacement: &str) -> Option<String> {
    if !word::is_known(value) || !word::is_known(pattern) || value.len() > MAX_PATTERN_SUBJECT {
        return None;
    }
    let matcher = glob::compile(pattern)?;
    let mut cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let (head_matches, tail_matches) =
        (|cut: &(&str, &str)| matcher.matches(cut.0), |cut: &(&str, &str)| matcher.matches(cut.1));
    let kept = match operator {
        "#" => cuts.find(head_matches).map(|(_, tail)| tail.to_owned()),
        "##" | "/#" => cuts.rfind(head_matches).map(|(_, tail)| format!("{replacement}{tail}")),
        "%" => cuts.rfind(tail_matches).map(|(head, _)| head.to_owned()),
        "%%" | "/%" => cuts.find(tail_matches).map(|(head, _)| format!("{head}{replacement}")),
        "/" | "//" if !glob::has_wildcard(pattern) && !pattern.is_empty() => {
            Some(value.replacen(pattern, replacement, if operator == "/" { 1 } else { usize::MAX }))
        }
        "^^" => Some(value.to_uppercase()),
        ",," => Some(value.to_lowercase()),
        _ => return None,
    };
    Some(kept.unwrap_or_else(|| value.to_owned()))
}
