//! Carries out what the catalog says about a call.

mod databases;
mod files;
mod listings;
mod processes;
mod services;
mod values;

pub use files::Pending;

use super::Script;
use super::calls::Arguments;
use super::catalog::Entry;
use super::foreign::Foreign;
use super::value::Value;
use crate::api::fields;
use crate::rules::CallEffect as Effect;

/// One call of something foreign.
pub struct Site<'c> {
    pub callee: &'c Foreign,
    pub receiver: Option<&'c Value>,
    pub arguments: &'c Arguments,
    /// The call as it is written.
    pub source: &'c str,
    /// The method that is called on its result, if any.
    pub next: &'c str,
}

impl Site<'_> {
    pub fn name(&self) -> &str {
        self.callee.names.last().map_or("", String::as_str)
    }

    /// The call as a step in the dialog. Arguments that hold a message or a file's text are left out.
    fn step(&self, effect: Effect) -> String {
        const MAX_STEP_BYTES: usize = 200;
        let is_plain = matches!(
            effect,
            Effect::DeleteFile
                | Effect::DeleteFolder
                | Effect::Move
                | Effect::Copy
                | Effect::Open
                | Effect::Wipe
                | Effect::WipeUnfiltered
                | Effect::Sql
        );
        if is_plain && self.source.len() <= MAX_STEP_BYTES {
            return self.source.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        let written = self.source.split(['(', ' ', '`', '\n']).next().filter(|start| start.ends_with(self.name()));
        format!("{}(…)", written.unwrap_or(self.name()))
    }
}

impl Script<'_, '_, '_> {
    /// Returns the call's result, or `None` if the entry turns out not to apply.
    pub(super) fn perform(&mut self, entry: &Entry, site: &Site) -> Option<Value> {
        if let Some((option, wanted)) = entry.when.split_once(" = ") {
            let arguments = self.json_of(site.arguments);
            let arguments = if option == "1" { serde_json::json!({ "1": arguments.get(0) }) } else { arguments };
            fields::says(&arguments, option, wanted).then_some(())?;
        }
        if !entry.effect.acts() {
            return self.provide(entry, site);
        }
        self.walk.steps.push(site.step(entry.effect));
        let result = self.act(entry, site);
        self.walk.steps.pop();
        result
    }

    fn act(&mut self, entry: &Entry, site: &Site) -> Option<Value> {
        match entry.effect {
            Effect::DeleteFile | Effect::DeleteFolder => self.delete(entry, site)?,
            Effect::Move | Effect::Copy => self.transfer(entry, site)?,
            Effect::Write | Effect::Append => self.write(entry, site)?,
            Effect::Touch => self.touch(entry, site)?,
            Effect::Open => return self.open(entry, site),
            Effect::Run => return self.run(entry, site),
            Effect::Evaluate => self.run_code(entry, site)?,
            Effect::Sql => self.query(entry, site)?,
            Effect::Wipe | Effect::WipeUnfiltered | Effect::WipeListed => self.wipe(entry, site)?,
            Effect::Request => return self.request(entry, site),
            _ => self.use_service(entry, site)?,
        }
        Some(self.result_of(site))
    }

    /// The argument that an entry's `takes` describes in that place.
    fn taken(&self, entry: &Entry, site: &Site, place: usize) -> Option<Value> {
        let choices = entry.takes.split_ascii_whitespace().nth(place);
        let Some(choices) = choices else {
            return site.arguments.listed.get(place).filter(|_| entry.takes.is_empty()).cloned();
        };
        choices.split('|').find_map(|choice| match choice.parse::<usize>() {
            Ok(number) => site.arguments.listed.get(number.checked_sub(1)?).cloned(),
            Err(_) if choice == "self" => site.receiver.cloned(),
            Err(_) => self.option(site, choice),
        })
    }

    fn taken_text(&self, entry: &Entry, site: &Site, place: usize) -> Option<String> {
        self.taken(entry, site, place)
            .filter(|value| !matches!(value, Value::Nothing | Value::Function(..) | Value::Table(_)))
            .map(|value| self.heap.text(&value))
    }

    /// A keyword argument, or that field of a table of options.
    fn option(&self, site: &Site, name: &str) -> Option<Value> {
        let field =
            |value: &Value| if let Value::Table(table) = value { self.heap.get(*table, name).cloned() } else { None };
        site.arguments.keyword(name).cloned().or_else(|| site.arguments.listed.iter().find_map(field))
    }

    /// A list's items as texts, or the text of any other value.
    fn texts(&self, value: &Value) -> Vec<String> {
        match value {
            Value::List(list) => self.heap.items(*list).iter().map(|item| self.heap.text(item)).collect(),
            Value::Nothing | Value::Function(..) | Value::Table(_) => Vec::new(),
            other => vec![self.heap.text(other)],
        }
    }
}
