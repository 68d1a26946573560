//! What a script makes of a file that it loads, changes and writes back.
//!
//! Paths are compared and never resolved, so the script must read one file and write only that one. A part of the
//! file that it changes in a way that is not followed becomes a hole.

mod calls;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Map, Value as Json};

use super::syntax::{self, Expr, Function};
use crate::rules::Language;
use crate::word::{self, among};

const MAX_STEPS: usize = 20_000;
const MAX_BYTES: usize = 1 << 20;
/// A value of this size counts as one more step.
const BYTES_PER_STEP: usize = 4 << 10;

#[derive(Debug, Clone)]
enum Value {
    /// The script's own, which may have holes.
    Data(Json),
    /// What the loaded file has under these keys.
    At(Vec<String>),
    /// Anything below them.
    Below(Vec<String>),
    /// An open file, by the identity of its path.
    File(u64),
    Function(Rc<Function>),
    /// Known only by an identity, which is the same if it was made in the same way.
    Unknown(u64),
}

struct Rewrite<'t> {
    before: &'t str,
    loaded: Json,
    variables: HashMap<String, Value>,
    read: Vec<u64>,
    /// Each path's new text, where that is known.
    written: HashMap<u64, Option<String>>,
    steps: usize,
    deadline: Instant,
}

/// The text that a script leaves in a file that held `before`, if it writes back the one file that it has read.
pub fn rewritten(language: Language, script: &str, before: &str, deadline: Instant) -> Option<String> {
    let tree = syntax::parse(language, &format!("{script}\n"), deadline)?;
    let (variables, written) = Default::default();
    let mut run = Rewrite { before, loaded: Json::Null, variables, read: Vec::new(), written, steps: 0, deadline };
    run.evaluate(&tree);
    let [(path, text)] = Vec::from_iter(run.written).try_into().ok()?;
    run.read.dedup();
    text.filter(|text| run.read == [path] && run.steps < MAX_STEPS && !word::is_hole(text.trim().trim_matches('"')))
}

fn identity(parts: impl std::fmt::Debug) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{parts:?}").hash(&mut hasher);
    hasher.finish()
}

fn unknown(parts: impl std::fmt::Debug) -> Value {
    Value::Unknown(identity(parts))
}

fn hole() -> Json {
    word::hole("value").into()
}

fn path_of(value: &Value) -> u64 {
    if let Value::File(path) | Value::Unknown(path) = value { *path } else { identity(value) }
}

impl Rewrite<'_> {
    fn evaluate(&mut self, expr: &Expr) -> Value {
        self.steps = if Instant::now() < self.deadline { self.steps + 1 } else { MAX_STEPS };
        if self.steps >= MAX_STEPS {
            return unknown(());
        }
        match syntax::with_stack(|| self.value_of(expr)) {
            Value::Data(json) if !self.can_hold(&json) => unknown(self.steps),
            value => value,
        }
    }

    /// Whether a value is small enough to be followed. Its size counts as work either way.
    fn can_hold(&mut self, json: &Json) -> bool {
        let bytes = json.to_string().len();
        self.steps += bytes / BYTES_PER_STEP;
        bytes <= MAX_BYTES
    }

    fn value_of(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Nothing | Expr::Jump(_) => Value::Data(Json::Null),
            Expr::Truth(truth) => Value::Data((*truth).into()),
            Expr::Number(number) => Value::Data((*number).into()),
            Expr::Text(text) => Value::Data((**text).into()),
            Expr::Template(parts) => parts.iter().fold(Value::Data("".into()), |text, part| {
                let part = self.evaluate(part);
                self.sum(&text, &part)
            }),
            Expr::List(items) => {
                let mut list = Vec::new();
                for item in items {
                    match (self.data_of(item), item) {
                        (Json::Array(items), Expr::Spread(_)) => list.extend(items),
                        (value, _) => list.push(value),
                    }
                }
                Value::Data(list.into())
            }
            Expr::Table(entries) => Value::Data(self.table(entries)),
            Expr::Name(name) => self.variables.get(name).cloned().unwrap_or_else(|| unknown(name)),
            Expr::Import(names) => unknown(names),
            Expr::Member(..) | Expr::Index(..) => {
                let (object, key) = self.object_and_key(expr);
                self.member(&object, &key)
            }
            Expr::Call(call) => self.call(call),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right),
            Expr::Not(inner) => self.test(inner).map_or(unknown(self.steps), |truth| Value::Data((!truth).into())),
            Expr::Assign(target, value) | Expr::Declare(target, value) => {
                let value = self.evaluate(value);
                self.bind(target, value.clone());
                value
            }
            Expr::Function(function) => Value::Function(function.clone()),
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                match self.test(condition) {
                    Some(truth) => self.evaluate(if truth { then } else { otherwise }),
                    None => unknown([self.evaluate(otherwise), self.evaluate(then)]),
                }
            }
            Expr::Each(parts) => {
                let [item, items, body] = &**parts;
                let items = self.evaluate(items);
                self.bind(item, self.member(&items, &hole()));
                unknown(self.evaluate(body))
            }
            // The file is there and can be read, so no handler runs.
            Expr::Try(parts) => {
                let [body, _, last] = &**parts;
                let value = self.evaluate(body);
                self.evaluate(last);
                value
            }
            Expr::Spread(inner) | Expr::Return(inner) | Expr::Class(inner) => self.evaluate(inner),
            Expr::Case(body) => self.evaluate(body),
            Expr::Block(parts) => parts.iter().fold(Value::Data(Json::Null), |_, part| self.evaluate(part)),
            // `del`, `delete` and `unset` are among these.
            Expr::Other(parts) => {
                let values: Vec<Value> = parts.iter().map(|part| self.evaluate(part)).collect();
                values.iter().for_each(|value| self.put(value, hole()));
                unknown(values)
            }
        }
    }

    fn data(&self, value: &Value) -> Json {
        match value {
            Value::Data(json) => json.clone(),
            Value::At(keys) => keys.iter().try_fold(&self.loaded, |json, key| json.get(key)).cloned().into(),
            _ => hole(),
        }
    }

    fn data_of(&mut self, expr: &Expr) -> Json {
        let value = self.evaluate(expr);
        self.data(&value)
    }

    fn table(&mut self, entries: &[(Expr, Expr)]) -> Json {
        let mut table = Map::new();
        for (key, value) in entries {
            match (self.data_of(key), self.data_of(value)) {
                (Json::Null, Json::Object(spread)) => table.extend(spread),
                (Json::Null, Json::Null) => {}
                (Json::String(key), value) if word::is_known(&key) => _ = table.insert(key, value),
                _ => return hole(),
            }
        }
        table.into()
    }

    fn test(&mut self, condition: &Expr) -> Option<bool> {
        let value = self.evaluate(condition);
        self.truth(&value)
    }

    fn truth(&self, value: &Value) -> Option<bool> {
        match self.data(value) {
            Json::Null => Some(false),
            Json::Bool(truth) => Some(truth),
            Json::String(text) => word::is_known(&text).then_some(!text.is_empty()),
            _ => Some(true),
        }
    }

    fn binary(&mut self, operator: &str, left: &Expr, right: &Expr) -> Value {
        let (left, operator) = (self.evaluate(left), operator.trim_end_matches('='));
        if among("|| ?? or", operator) && self.truth(&left) == Some(true) {
            return left;
        }
        let right = self.evaluate(right);
        match (operator, self.data(&left), self.data(&right)) {
            ("||" | "??" | "or", ..) if self.truth(&left) == Some(false) => right,
            ("in" | "not in", Json::String(key), Json::Object(table)) if word::is_known(&key) => {
                Value::Data((table.contains_key(&key) == (operator == "in")).into())
            }
            ("+" | ".", ..) => self.sum(&left, &right),
            ("<<", ..) => self.method(&left, "push", &[right]).unwrap_or(left),
            _ => unknown((operator, left, right)),
        }
    }

    fn sum(&self, left: &Value, right: &Value) -> Value {
        match (self.data(left), self.data(right)) {
            (Json::String(a), Json::String(b)) if matches!((left, right), (Value::Data(_), Value::Data(_))) => {
                Value::Data((a + &b).into())
            }
            (Json::Array(a), Json::Array(b)) => Value::Data([a, b].concat().into()),
            _ => unknown((left, right)),
        }
    }

    fn object_and_key(&mut self, expr: &Expr) -> (Value, Json) {
        match expr {
            Expr::Member(object, name) => (self.evaluate(object), name.as_str().into()),
            Expr::Index(object, key) => (self.evaluate(object), self.data_of(key)),
            _ => (unknown(()), hole()),
        }
    }

    fn member(&self, object: &Value, key: &Json) -> Value {
        match (object, key.as_str().filter(|key| word::is_known(key))) {
            (Value::At(keys), Some(key)) if !self.data(object).is_array() => {
                Value::At([keys.as_slice(), &[key.to_owned()]].concat())
            }
            (Value::At(keys) | Value::Below(keys), _) => Value::Below(keys.clone()),
            (Value::Data(Json::Object(table)), Some(key)) => Value::Data(table.get(key).cloned().into()),
            _ => unknown((object, key)),
        }
    }

    fn bind(&mut self, target: &Expr, value: Value) {
        match target {
            Expr::Name(name) => _ = self.variables.insert(name.clone(), value),
            Expr::List(targets) => targets.iter().for_each(|target| self.bind(target, self.member(&value, &hole()))),
            Expr::Member(holder, _) | Expr::Index(holder, _) => {
                let (object, key) = self.object_and_key(target);
                self.put(&self.member(&object, &key), self.data(&value));
                self.forget(holder);
            }
            _ => {}
        }
    }

    /// A change to one of the script's own values is not followed.
    fn forget(&mut self, changed: &Expr) {
        match changed {
            Expr::Name(name)
                if matches!(self.variables.get(name), Some(Value::Data(Json::Object(_) | Json::Array(_)))) =>
            {
                self.variables.insert(name.clone(), unknown(self.steps));
            }
            Expr::Member(holder, _) | Expr::Index(holder, _) => self.forget(holder),
            _ => {}
        }
    }

    /// Changes the loaded file at a place, if it is one.
    fn put(&mut self, place: &Value, value: Json) {
        let (keys, value) = match place {
            Value::At(keys) if self.can_hold(&value) => (keys, value),
            Value::At(keys) | Value::Below(keys) => (keys, hole()),
            _ => return,
        };
        let slot = keys.iter().try_fold(&mut self.loaded, |json, key| {
            if json.is_null() {
                *json = Map::new().into();
            }
            Some(json.as_object_mut()?.entry(key).or_insert(Json::Null))
        });
        slot.into_iter().for_each(|slot| *slot = value.clone());
    }
}
