//! Selectors, conditions and templates: the small language in which rules pick values from a call.

use std::net::IpAddr;

use heck::ToSnakeCase;
use serde_json::Value;

use super::facts;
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
        if let Some(inner) = selector.strip_suffix("@foreign") {
            let mut values = self.select_one(walk, inner);
            values.retain(|value| !walk.files.repository_of(self.call.shell).is_some_and(|own| own.owns(value)));
            return values;
        }
        if let Some(inner) = selector.strip_suffix("@text") {
            return self
                .select_one(walk, inner)
                .iter()
                .filter_map(|path| walk.files.read(path, self.call.shell))
                .collect();
        }
        if let Some(inner) = selector.strip_suffix("@file") {
            return self
                .select_one(walk, inner)
                .into_iter()
                .filter(|value| super::payloads::is_file_name(value))
                .collect();
        }
        if let Some(inner) = selector.strip_suffix("@context") {
            let context = |path: String| {
                let mut shell = self.call.shell.clone();
                shell.set("KUBECONFIG", path);
                facts::look_up(walk, &shell, "kubernetes-context")
            };
            return self.select_one(walk, inner).into_iter().filter_map(context).collect();
        }
        if let Some(inner) = selector.strip_suffix("@remote") {
            return self
                .select_one(walk, inner)
                .iter()
                .filter(|value| !is_loopback(value))
                .map(|url| host_and_path(url))
                .collect();
        }
        let operands = || self.args.operands.iter().map(|operand| operand.text.to_owned());
        let from = |number: &str| Some(operands().skip(self.skipped + number.parse::<usize>().ok()?.checked_sub(1)?));
        match selector {
            "args" => operands().skip(self.skipped).collect(),
            "last" => operands().skip(self.skipped).next_back().into_iter().collect(),
            "command" => vec![operands().take(self.skipped).collect::<Vec<_>>().join(" ")],
            "." => vec![".".to_owned()],
            "words" => self.args.words.to_vec(),
            "stdin" if *self.call.stdin == Stream::Nothing => Vec::new(),
            "stdin" => vec![walk.text_of(self.call.stdin, self.call.shell)],
            _ if selector.starts_with('-') => self.flag_values(selector),
            _ if selector.ends_with('=') => {
                self.args.words.iter().filter_map(|word| word.strip_prefix(selector)).flat_map(items).collect()
            }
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
        let values = self.args.named(name).map(|flag| flag.value.or(flag.loose_value).unwrap_or_default());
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

    /// The first template whose selectors all pick something.
    pub fn fill(&self, walk: &Walk, templates: &[String]) -> Option<String> {
        templates.iter().find_map(|template| {
            let mut pieces = template.split('{');
            pieces.next().map(str::to_owned).and_then(|start| {
                pieces.try_fold(start, |text, piece| {
                    let (selector, after) = piece.split_once('}')?;
                    let mut values = self.select(walk, selector);
                    values.retain(|value| !value.is_empty() && value != "-");
                    values.dedup();
                    // Words that go on from a subcommand are a command line, not a list.
                    let is_line = selector == "words" || selector == "args" && template.contains("{command} {args}");
                    let mut picked = word::listed(&values);
                    if is_line {
                        picked = picked.replace(", ", " ");
                    }
                    (!values.is_empty()).then(|| format!("{text}{picked}{after}"))
                })
            })
        })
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

/// A URL without its scheme, user, password and query.
pub fn host_and_path(url: &str) -> String {
    word::without_login(url).split('?').next().unwrap_or_default().to_owned()
}

/// Whether a host, with or without a port, or a URL, is this computer.
pub fn is_loopback(address: &str) -> bool {
    let authority = word::without_login(address).split(['/', '?']).next().unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None if authority == "::1" => Some(authority),
        None => authority.split(':').next(),
    };
    host.is_some_and(|host| {
        word::fits("localhost", host)
            || word::fits("*.localhost", host)
            || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
    })
}
