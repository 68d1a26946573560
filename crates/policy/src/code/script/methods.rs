//! The methods of strings, lists and tables.

use regex_lite::{Regex, RegexBuilder};

use super::Script;
use super::calls::Arguments;
use super::syntax::REGEX;
use super::value::{Id, Value};
use crate::word::{self, among};

impl Script<'_, '_, '_> {
    /// The result of a built-in method, or `None` if it is not one.
    pub(super) fn method(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> Option<Value> {
        let name = name.to_ascii_lowercase().replace('_', "");
        let (first, second) = (arguments.listed.first(), arguments.listed.get(1));
        match (receiver, name.as_str()) {
            (Value::Foreign(_), "foreach" | "each" | "findeach" | "map")
            | (Value::List(_), "foreach" | "each" | "map" | "flatmap") => {
                let function = arguments.function()?;
                Some(self.each(receiver, |script, item| script.invoke(function, None, &Arguments::of([item]))))
            }
            (Value::List(_) | Value::Text(_) | Value::Table(_), "includes" | "include" | "has") => {
                Some(truth(self.contains(receiver, first?)))
            }
            (Value::List(list), _) => self.list_method(*list, &name, arguments),
            (Value::Table(_) | Value::Environment, "get" | "fetch") => {
                let value = self.index(receiver, first?);
                Some(second.filter(|_| self.is_missing(&value)).cloned().unwrap_or(value))
            }
            (Value::Table(table), "items" | "entries" | "keys" | "values") => Some(self.entries_as(*table, &name)),
            (Value::Text(text), _) => self.text_method(text, &name, arguments),
            (Value::Path(path), "tos" | "tostring" | "asposix") => Some(Value::Text(path.clone())),
            (Value::Path(_), "parent" | "dirname") => Some(self.member(receiver, &name)),
            _ => None,
        }
    }

    pub(super) fn entries_as(&mut self, table: Id, part: &str) -> Value {
        let entries = self.heap.entries(table);
        let pick = |(key, value): (String, Value)| match part {
            "keys" => Value::text(key),
            "values" => value,
            _ => self.heap.list([Value::text(key), value]),
        };
        let items: Vec<Value> = entries.into_iter().map(pick).collect();
        self.heap.list(items)
    }

    fn list_method(&mut self, list: Id, name: &str, arguments: &Arguments) -> Option<Value> {
        match (name, arguments.listed.first()) {
            ("extend" | "update" | "concat", Some(Value::List(more))) => {
                self.heap.extend(list, self.heap.items(*more).to_vec())
            }
            ("append" | "push" | "add" | "extend" | "update" | "concat" | "unshift", _) => {
                self.heap.extend(list, arguments.listed.clone())
            }
            ("remove" | "discard" | "delete", Some(item)) if self.surely_runs() => {
                self.heap.items_mut(list)?.retain(|one| one.equals(item) != Some(true))
            }
            (
                "sort" | "sorted" | "tosorted" | "reverse" | "copy" | "flat" | "flatten" | "uniq" | "compact" | "toa"
                | "freeze",
                _,
            ) => {}
            ("slice" | "drop", Some(Value::Number(from))) => return Some(self.slice(list, *from)),
            ("keys", None) => {
                let places = self.heap.items(list).iter().zip(0..).map(|(_, at)| Value::Number(at));
                return Some(self.heap.list(places.collect::<Vec<_>>()));
            }
            ("first", None) => return Some(self.index(&Value::List(list), &Value::Number(0))),
            ("join", separator) => {
                let separator = separator.map(|separator| self.heap.text(separator)).unwrap_or_default();
                return Some(Value::text(self.heap.joined(list, &separator, |item| self.heap.text(item))));
            }
            ("filter" | "select" | "reject", _) => {
                let function = arguments.function()?;
                return Some(self.each(&Value::List(list), |script, item| {
                    let verdict = script.invoke(function, None, &Arguments::of([item.clone()]));
                    if script.heap.truth(&verdict) == Some(name == "reject") { Value::Nothing } else { item }
                }));
            }
            _ => return None,
        }
        Some(Value::List(list))
    }

    fn text_method(&mut self, text: &str, name: &str, arguments: &Arguments) -> Option<Value> {
        const KEEPING: &str = "tostring tos encode decode freeze squish";
        let (first, is_known) = (arguments.listed.first(), word::is_known(text));
        Some(match name {
            _ if among(KEEPING, name) || word::is_hole(text) && among("read text", name) => Value::text(text),
            "strip" | "trim" | "chomp" | "rstrip" | "trimend" if first.is_none() => Value::text(text.trim()),
            "lower" | "tolowercase" | "downcase" if is_known => Value::text(text.to_lowercase()),
            "startswith" | "startwith" | "endswith" | "endwith" => {
                let choices =
                    if let Some(Value::List(list)) = first { self.heap.items(*list) } else { &arguments.listed };
                let fits = |choice: &str| {
                    if name.starts_with('s') { text.starts_with(choice) } else { text.ends_with(choice) }
                };
                let choices: Option<Vec<&str>> = choices.iter().map(Value::known).collect();
                truth(choices.map(|choices| choices.into_iter().any(fits)).filter(|fits| *fits || is_known))
            }
            "split" | "splitlines" | "lines" => match first.filter(|_| name == "split") {
                Some(separator) => {
                    self.heap.texts(text.split(separator.known().filter(|separator| !separator.is_empty())?))
                }
                None if name == "split" => self.heap.texts(text.split_whitespace()),
                None => self.heap.texts(text.lines()),
            },
            "replace" | "replaceall" | "gsub" | "sub" => {
                const MAX_REPLACEMENTS: usize = 64;
                let (old, new) = (first?.known()?, self.heap.text(arguments.listed.get(1)?));
                Value::text(match old.strip_prefix(REGEX) {
                    Some(pattern) => replace_only_match(pattern, text, &new).unwrap_or_else(|| text.to_owned()),
                    None => text.replacen(old, &new, MAX_REPLACEMENTS),
                })
            }
            "join" => match first? {
                Value::List(list) => Value::text(self.heap.joined(*list, text, |item| self.heap.text(item))),
                _ => return None,
            },
            "test" => truth(regex_matches(text.strip_prefix(REGEX)?, first?)),
            "match" if regex_matches(first?.known()?.strip_prefix(REGEX)?, &Value::text(text))? => return None,
            "match" => Value::Nothing,
            "format" => self.format_braces(text, arguments),
            _ => return None,
        })
    }

    fn format_braces(&self, template: &str, arguments: &Arguments) -> Value {
        let (mut pieces, mut next) = (template.split('{'), arguments.listed.iter());
        let start = pieces.next().unwrap_or_default().to_owned();
        Value::text(pieces.fold(start, |text, piece| {
            let Some((field, rest)) = piece.split_once('}') else { return text + "{" + piece };
            let value = match field.split([':', '!']).next().unwrap_or_default() {
                "" => next.next(),
                name => {
                    name.parse().ok().and_then(|at: usize| arguments.listed.get(at)).or_else(|| arguments.keyword(name))
                }
            };
            word::bounded(text + &value.map_or_else(|| word::hole(field), |value| self.heap.text(value)) + rest)
        }))
    }
}

pub fn truth(answer: Option<bool>) -> Value {
    answer.map_or_else(|| Value::unknown("test"), Value::Truth)
}

/// A regular expression to try on `text`, if that is known and as short as a path, and the syntax is common.
fn regex_for(pattern: &str, text: &str) -> Option<Regex> {
    const MAX_BYTES: usize = 512;
    let is_worth_it = text.len().max(pattern.len()) <= MAX_BYTES && word::is_known(text);
    is_worth_it.then(|| RegexBuilder::new(pattern).size_limit(1 << 16).build().ok())?
}

pub fn regex_matches(pattern: &str, text: &Value) -> Option<bool> {
    let text = text.as_str()?;
    Some(regex_for(pattern, text)?.is_match(text))
}

/// Whether a replacement is global is not kept, so it is followed only where that makes no difference.
fn replace_only_match(pattern: &str, text: &str, new: &str) -> Option<String> {
    let regex = regex_for(pattern, text).filter(|regex| regex.find_iter(text).count() == 1)?;
    // JavaScript's `$1_a` is the first group and then `_a`.
    let braced = |template: String, group: u8| template.replace(&format!("${group}"), &format!("${{{group}}}"));
    let template = (1..=9).fold(new.replace("$&", "${0}"), braced);
    let is_understood = template.split('$').skip(1).all(|rest| rest.starts_with('{'));
    is_understood.then(|| regex.replace(text, template).into_owned())
}
