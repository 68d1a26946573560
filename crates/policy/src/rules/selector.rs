//! Selectors, conditions and templates: the small language in which rules pick values from a call.

use heck::ToSnakeCase;
use serde_json::Value;

use super::address::{host_and_path, is_loopback};
use super::facts;
use super::payloads::is_file_name;
use crate::args::Args;
use crate::programs::Call;
use crate::walk::{Stream, Walk};
use crate::word;

/// A call, with the operands that a rule's `run` matched set aside.
#[derive(Debug)]
pub struct Scope<'m> {
    pub call: &'m Call<'m>,
    pub args: Args<'m>,
    pub skipped: usize,
}

impl Scope<'_> {
    pub fn select(&self, walk: &Walk, selector: &str) -> Vec<String> {
        selector
            .split('|')
            .filter(|choice| !choice.is_empty())
            .flat_map(|choice| self.select_one(walk, choice.trim()))
            .collect()
    }

    fn select_one(&self, walk: &Walk, selector: &str) -> Vec<String> {
        match selector.rsplit_once('@').filter(|(inner, _)| !inner.is_empty()) {
            Some((inner, step)) => {
                self.select_one(walk, inner).into_iter().filter_map(|value| self.refine(walk, step, value)).collect()
            }
            None => self.pick(walk, selector),
        }
    }

    /// What a step such as the `@remote` in `--host@remote` leaves of a value.
    fn refine(&self, walk: &Walk, step: &str, value: String) -> Option<String> {
        let shell = self.call.shell;
        match step {
            "foreign" => (!walk.files.repository_of(shell).is_some_and(|own| own.owns(&value))).then_some(value),
            "text" => walk.files.read(&value, shell),
            "file" => is_file_name(&value).then_some(value),
            "remote" => (!is_loopback(&value)).then(|| host_and_path(&value)),
            "context" => {
                let mut shell = shell.clone();
                shell.set("KUBECONFIG", value);
                facts::look_up(walk, &shell, "kubernetes-context")
            }
            _ => None,
        }
    }

    fn pick(&self, walk: &Walk, selector: &str) -> Vec<String> {
        let operands = || self.args.operands.iter().map(|operand| operand.text.to_owned());
        let from = |number: &str| Some(operands().skip(self.skipped + number.parse::<usize>().ok()?.checked_sub(1)?));
        match selector {
            "args" => operands().skip(self.skipped).collect(),
            "last" => operands().skip(self.skipped).next_back().into_iter().collect(),
            "command" => vec![operands().take(self.skipped).collect::<Vec<_>>().join(" ")],
            "." => vec![".".to_owned()],
            "words" => self.args.words.to_vec(),
            "first" => self.args.words.first().cloned().into_iter().collect(),
            "stdin" if *self.call.stdin == Stream::Nothing => Vec::new(),
            "stdin" => vec![walk.text_of(self.call.stdin, self.call.shell)],
            _ if selector.ends_with('=') => {
                self.args.words.iter().filter_map(|word| word.strip_prefix(selector)).flat_map(items).collect()
            }
            _ if selector.starts_with('-') => self.flag_values(selector),
            _ => match (selector.strip_prefix('$'), selector.strip_prefix('@'), selector.strip_suffix("..")) {
                (Some(name), ..) => self.call.shell.get(name).filter(|value| !value.is_empty()).into_iter().collect(),
                (_, Some(fact), _) => facts::look_up(walk, self.call.shell, fact).into_iter().collect(),
                (.., Some(number)) => from(number).into_iter().flatten().collect(),
                _ => from(selector).into_iter().flatten().take(1).collect(),
            },
        }
    }

    fn flag_values(&self, selector: &str) -> Vec<String> {
        let (name, fields) = match selector.split_once('.') {
            Some((name, fields)) if !self.args.has(selector) => (name, fields),
            _ => (selector, ""),
        };
        let values = self.args.named(name).map(|flag| flag.possible_value().unwrap_or_default());
        if fields.is_empty() {
            return values.map(str::to_owned).collect();
        }
        let mut found: Vec<Value> = values.filter_map(|json| serde_json::from_str(json).ok()).collect();
        for field in fields.split('.') {
            found = found.iter().flat_map(|value| fields_named(value, field)).cloned().collect();
        }
        found.iter().flat_map(texts).collect()
    }

    /// Whether a condition holds. With `if_unknown`, a value that is all unknown fits any pattern.
    pub fn holds(&self, walk: &Walk, condition: &str, if_unknown: bool) -> bool {
        let Some((selector, patterns)) = condition.split_once(" = ") else {
            return !self.select(walk, condition).is_empty();
        };
        self.select(walk, selector).iter().any(|value| {
            // Among all of a call's words, one that is unknown is far more likely a name than the flag in question.
            let is_open = word::is_hole(walk.files.note_unknown(value)) && selector != "words";
            patterns.split('|').any(|pattern| match pattern {
                "%production" => names_production(value),
                "%staging" => names_staging(value),
                _ => is_open && if_unknown || word::fits(pattern, value),
            })
        })
    }

    /// Whether one of a condition's settings goes against it and names production, as `--env` does in
    /// `NODE_ENV=test knex --env production`. Among all the words or operands, such a name may mean anything.
    pub fn production_overrules(&self, walk: &Walk, condition: &str) -> bool {
        let Some((selector, patterns)) = condition.split_once(" = ") else { return false };
        selector.split('|').filter(|setting| !word::among("words args", setting)).any(|setting| {
            self.select(walk, setting).iter().any(|value| names_production(value))
                && !self.holds(walk, &format!("{setting} = {patterns}"), false)
        })
    }

    /// The first template whose selectors all pick something.
    pub fn fill(&self, walk: &Walk, templates: &[String]) -> Option<String> {
        templates.iter().find_map(|template| self.fill_one(walk, template))
    }

    fn fill_one(&self, walk: &Walk, template: &str) -> Option<String> {
        let mut pieces = template.split('{');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (selector, after) = piece.split_once('}')?;
            let mut values = self.select(walk, selector);
            values.retain(|value| !value.is_empty() && value != "-");
            values.dedup();
            if values.is_empty() {
                return None;
            }
            // Words that go on from a subcommand are a command line, not a list.
            let is_line = selector == "words" || selector == "args" && template.contains("{command} {args}");
            let list = word::listed(&values);
            text.extend([if is_line { list.replace(", ", " ") } else { list }.as_str(), after]);
        }
        Some(text)
    }
}

fn has_part(name: &str, list: &str) -> bool {
    word::known_prefix(name)
        .to_snake_case()
        .split('_')
        .any(|part| word::among(list, part.trim_end_matches(|c: char| c.is_ascii_digit())))
}

/// Whether a name such as `shop-prod` or `k8s/production/` is that of something in real use.
pub fn names_production(name: &str) -> bool {
    has_part(name, "prod production prd live") && !has_part(name, "non pre")
}

fn names_staging(name: &str) -> bool {
    const STAGING: &str = "staging stage stg preview sandbox dev develop development test testing qa uat pr demo local";
    has_part(name, STAGING) && !names_production(name)
}

fn fields_named<'v>(value: &'v Value, name: &str) -> Vec<&'v Value> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, value)| if key == name { vec![value] } else { fields_named(value, name) })
            .collect(),
        Value::Array(items) => items.iter().flat_map(|item| fields_named(item, name)).collect(),
        _ => Vec::new(),
    }
}

/// A value, or its items if it is a JSON list.
fn items(value: &str) -> Vec<String> {
    serde_json::from_str::<Value>(value)
        .ok()
        .filter(Value::is_array)
        .map_or_else(|| vec![value.to_owned()], |list| texts(&list))
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}
