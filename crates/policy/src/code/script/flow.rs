//! Follows statements and assignments.

use std::time::Instant;

use super::Script;
use super::syntax::{self, Expr};
use super::value::{Id, Value};
use crate::rules::Language;
use crate::walk::Jump;
use crate::{findings, word};

/// After this many expressions, or values of this size in all, loops and functions are followed only once.
const TIRING_WORK: usize = 300_000;
const TIRING_BYTES: usize = 96 << 20;
/// Even so, each statement may copy a large value. Past this the rest of the script is unseen.
const MAX_BYTES: usize = 256 << 20;
/// How deep expressions and calls may nest together.
const MAX_DEPTH: usize = 2000;

impl Script<'_, '_, '_> {
    pub(super) fn is_tired(&self) -> bool {
        self.work > TIRING_WORK || self.heap.handled_bytes() > TIRING_BYTES
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Value {
        if self.jump.is_some() || self.walk.is_exhausted() {
            return Value::Nothing;
        }
        if self.depth > MAX_DEPTH || self.heap.handled_bytes() > MAX_BYTES || Instant::now() > self.walk.files.deadline
        {
            self.walk.unseen(&findings::TOO_COMPLEX, &self.shell, "the rest of the script");
            self.jump = Some(Jump::Exit);
            return Value::Nothing;
        }
        self.depth += 1;
        let value = syntax::with_stack(|| self.value_of(expr));
        self.depth -= 1;
        self.heap.note_use(&value);
        self.work += 1;
        value
    }

    fn value_of(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Nothing => Value::Nothing,
            Expr::Truth(truth) => Value::Truth(*truth),
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => Value::Text(text.clone()),
            Expr::Template(parts) => Value::text(parts.iter().fold(String::new(), |text, part| {
                let value = self.evaluate(part);
                word::bounded(text + &self.heap.text(&value))
            })),
            Expr::List(items) => {
                let items = self.evaluate_all(items);
                self.heap.list(items)
            }
            Expr::Table(entries) => {
                let entries = self.evaluate_entries(entries);
                self.heap.table(entries)
            }
            Expr::Spread(inner) => self.evaluate(inner),
            Expr::Name(name) => self.variable(name),
            Expr::Import(names) => self.well_known(Value::foreign(names)),
            Expr::Member(object, name) => {
                let object = self.evaluate(object);
                self.member(&object, name)
            }
            Expr::Index(object, index) => {
                let (object, index) = (self.evaluate(object), self.evaluate(index));
                self.index(&object, &index)
            }
            Expr::Call(call) => self.call(call, ""),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right),
            Expr::Not(inner) => super::methods::truth(self.test(inner).map(|truth| !truth)),
            Expr::Assign(target, value) | Expr::Declare(target, value) => {
                let value = self.evaluate(value);
                self.bind(target, value.clone(), matches!(expr, Expr::Declare(..)));
                value
            }
            Expr::Function(function) => Value::Function(function.clone(), self.scope),
            Expr::Class(body) => {
                let (outer, class) = (self.scope, self.heap.scope(Some(self.scope)));
                self.scope = class;
                self.evaluate(body);
                self.scope = outer;
                Value::Table(class)
            }
            Expr::If(parts) => self.branch(parts),
            Expr::Each(parts) => {
                let [item, items, body] = &**parts;
                let items = self.evaluate(items);
                self.each(&items, |script, value| {
                    script.bind(item, value, true);
                    script.evaluate(body)
                })
            }
            Expr::Try(parts) => self.attempt(parts),
            Expr::Case(body) => {
                self.until(Jump::Break, |script| script.evaluate(body));
                Value::Nothing
            }
            Expr::Return(value) => {
                let value = self.evaluate(value);
                let jump = if matches!(value, Value::Truth(false)) { Jump::Failure } else { Jump::Return };
                self.returned = Some(self.returned.take().map_or(value.clone(), |other| other.or(value, "result")));
                self.jump.get_or_insert(jump);
                Value::Nothing
            }
            Expr::Jump(jump) => {
                self.jump = Some(*jump);
                Value::Nothing
            }
            Expr::Block(parts) => self.block(parts),
            Expr::Other(parts) => {
                parts.iter().for_each(|part| drop(self.evaluate(part)));
                Value::unknown("value")
            }
        }
    }

    fn block(&mut self, parts: &[Expr]) -> Value {
        // A function may be called above its definition.
        for part in
            parts.iter().filter(|part| matches!(part, Expr::Declare(_, value) if matches!(**value, Expr::Function(_))))
        {
            self.evaluate(part);
        }
        parts.iter().fold(Value::Nothing, |_, part| self.evaluate(part))
    }

    pub(super) fn evaluate_all(&mut self, items: &[Expr]) -> Vec<Value> {
        let mut values = Vec::new();
        for item in items {
            match (self.evaluate(item), item) {
                (Value::List(list), Expr::Spread(_)) => values.extend_from_slice(self.heap.items(list)),
                (value, _) => values.push(value),
            }
        }
        values
    }

    pub(super) fn evaluate_entries(&mut self, entries: &[(Expr, Expr)]) -> Vec<(String, Value)> {
        let mut values = Vec::new();
        for (key, value) in entries {
            match (self.evaluate(key), self.evaluate(value)) {
                (Value::Nothing, Value::Table(table)) => values.extend(self.heap.entries(table)),
                (key, value) => values.push((self.heap.text(&key), value)),
            }
        }
        values
    }

    pub(super) fn test(&mut self, condition: &Expr) -> Option<bool> {
        let value = self.evaluate(condition);
        self.heap.truth(&value)
    }

    /// Gives a value to a name, a member, or the names in a pattern.
    pub(super) fn bind(&mut self, target: &Expr, value: Value, declares: bool) {
        match target {
            Expr::Name(name) => {
                self.walk.flow.note_values(value.as_str());
                let holder = self.heap.holder(self.scope, name).filter(|_| !declares).unwrap_or(self.scope);
                // What is unknown is shown under the script's own name for it.
                let is_nameless = ["value", "item"].iter().any(|label| value.as_str() == Some(&word::hole(label)));
                self.store(holder, name, if is_nameless { Value::unknown(name) } else { value });
            }
            Expr::List(targets) => {
                for (target, at) in targets.iter().zip(0..) {
                    let item = match (target, &value) {
                        (Expr::Spread(_), Value::List(list)) => self.slice(*list, at),
                        _ => self.index(&value, &Value::Number(at)),
                    };
                    self.bind(target, item, declares);
                }
            }
            Expr::Table(targets) => {
                for (key, target) in targets {
                    let key = self.evaluate(key);
                    let item = self.index(&value, &key);
                    self.bind(target, item, declares);
                }
            }
            Expr::Spread(target) => self.bind(target, value, declares),
            Expr::Binary(_, target, default) => {
                let value = if self.is_missing(&value) { self.evaluate(default) } else { value };
                self.bind(target, value, declares);
            }
            Expr::Member(object, name) => self.bind_in(object, name, value),
            Expr::Index(object, key) => {
                let key = self.evaluate(key);
                self.bind_in(object, &self.heap.text(&key), value);
            }
            _ => {}
        }
    }

    fn bind_in(&mut self, object: &Expr, key: &str, value: Value) {
        match self.evaluate(object) {
            Value::Table(table) => self.store(table, key, value),
            Value::Environment => drop(self.shell.export_assignment(&format!("{key}={}", self.heap.text(&value)))),
            // As in `message["To"] = …`.
            Value::Foreign(foreign)
                if self.language == Language::Python
                    && matches!(object, Expr::Name(_))
                    && !foreign.settings.is_empty() =>
            {
                let setting = serde_json::json!({ key: self.heap.json(&value) });
                self.bind(object, Value::Foreign(foreign.with(setting).into()), false);
            }
            _ => {}
        }
    }

    fn store(&mut self, table: Id, name: &str, value: Value) {
        if let Some((old, changes)) = self.heap.set(table, name, value).zip(self.changes.as_mut()) {
            changes.push((table, name.to_owned(), old));
        }
    }
}
