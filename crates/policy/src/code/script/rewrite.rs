//! What a script makes of a file that it loads, changes and writes back.
//!
//! Paths are compared and never resolved, so the script must read one file and write only that one. A part of the
//! file that it changes in a way that is not followed becomes a hole.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Map, Value as Json};

use super::syntax::{self, Call, Expr, Function};
use crate::files::document;
use crate::rules::Language;
use crate::word::{self, among};

const MAX_STEPS: usize = 20_000;
const MAX_BYTES: usize = 1 << 20;

const READING: &str = "read read_text readFileSync readFile readTextFile readTextFileSync file_get_contents";
const WRITING: &str =
    "write write_text writeFileSync writeFile writeTextFile writeTextFileSync file_put_contents fwrite";
const LOADING: &str = "load loads safe_load parse json_decode require load_file";
const DUMPING: &str = "dump dumps safe_dump stringify generate pretty_generate to_json json_encode";
const TESTING: &str = "exists existsSync exist? isfile is_file file_exists";
/// Functions that leave the value they are given as it is.
const LOOKING: &str = "print pprint log puts len isinstance isArray keys any all sorted";
/// Methods that do.
const ASKING: &str = "keys values items includes some every find filter map forEach each count index indexOf copy \
                      hasOwnProperty key? include?";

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
            Value::Data(json) if json.to_string().len() > MAX_BYTES => unknown(self.steps),
            value => value,
        }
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
            Value::At(keys) if value.to_string().len() < MAX_BYTES => (keys, value),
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

    fn call(&mut self, call: &Call) -> Value {
        let (receiver, name) = match &call.callee {
            Expr::Member(object, name) => (Some(self.evaluate(object)), name.as_str()),
            Expr::Name(name) => (None, name.as_str()),
            other => (Some(self.evaluate(other)), ""),
        };
        let mut arguments: Vec<Value> = call.arguments.iter().map(|argument| self.evaluate(argument)).collect();
        if name == "update" && !call.keywords.is_empty() {
            arguments.push(Value::Data(self.table(&call.keywords)));
        }
        if let Some(Value::Function(function)) = receiver.as_ref().or(self.variables.get(name)).cloned() {
            return self.invoke(&function, &arguments);
        }
        let result = self.on_files(receiver.as_ref(), name, &arguments);
        let result = result.or_else(|| self.method(receiver.as_ref()?, name, &arguments));
        if let Expr::Member(holder, _) = &call.callee
            && !among(ASKING, name)
            && !among(DUMPING, name)
        {
            self.forget(holder);
        }
        result.unwrap_or_else(|| self.unlisted(receiver, name, arguments))
    }

    fn invoke(&mut self, function: &Function, arguments: &[Value]) -> Value {
        for (at, (target, _)) in function.parameters.iter().enumerate() {
            self.bind(target, arguments.get(at).cloned().unwrap_or(unknown(self.steps)));
        }
        self.evaluate(&function.body)
    }

    fn on_files(&mut self, receiver: Option<&Value>, name: &str, arguments: &[Value]) -> Option<Value> {
        // A method of a file or a path is about its receiver, and a module's function about its first argument.
        let is_method = matches!(receiver, Some(Value::File(_)))
            || name.ends_with("_text")
            || arguments.is_empty()
            || name == "open"
                && receiver.is_some()
                && matches!(arguments, [Value::Data(Json::String(mode))] if mode.len() < 3);
        let all: Vec<&Value> = receiver.filter(|_| is_method).into_iter().chain(arguments).collect();
        let (first, second) = (*all.first()?, all.get(1).copied());
        Some(match name {
            "Path" | "str" | "String" | "toString" | "strip" | "trim" if second.is_none() => first.clone(),
            "open" | "fopen" => {
                let mode = second.map(|mode| self.data(mode)).unwrap_or_default();
                if mode.as_str().is_some_and(|mode| mode.starts_with('w')) {
                    self.written.insert(path_of(first), Some(String::new()));
                }
                Value::File(path_of(first))
            }
            "replace" | "rename" | "renameSync" | "move" if self.written.contains_key(&path_of(first)) => {
                let text = self.written.remove(&path_of(first))?;
                self.written.insert(path_of(second?), text);
                unknown(())
            }
            _ if among(TESTING, name) => Value::Data(true.into()),
            _ if among(READING, name) => Value::Data(self.read(first).into()),
            _ if among(WRITING, name) => {
                self.write(first, self.data(second?).as_str());
                unknown(())
            }
            _ if among(LOADING, name) => {
                let is_path = matches!(first, Value::File(_)) || among("require load_file", name);
                let text = if is_path { self.read(first).into() } else { self.data(first) };
                match text.as_str().and_then(document::parse) {
                    Some(json) if text == self.before && (self.loaded.is_null() || self.loaded == json) => {
                        self.loaded = json;
                        Value::At(Vec::new())
                    }
                    json => Value::Data(json.unwrap_or_else(hole)),
                }
            }
            _ if among(DUMPING, name) => {
                let text = document::print(&self.data(first), self.before);
                if let Some(file @ Value::File(_)) = second {
                    self.write(file, text.as_deref());
                }
                Value::Data(text.map_or_else(hole, Json::from))
            }
            _ => return None,
        })
    }

    /// A file that is open for writing is already empty.
    fn read(&mut self, file: &Value) -> String {
        self.read.push(path_of(file));
        let written = self.written.get(&path_of(file));
        written.map_or(self.before.to_owned(), |text| text.clone().unwrap_or_else(|| word::hole("text")))
    }

    fn write(&mut self, file: &Value, text: Option<&str>) {
        let earlier = self.written.remove(&path_of(file)).filter(|_| matches!(file, Value::File(_)));
        let earlier = if matches!(file, Value::File(_)) { earlier.flatten() } else { Some(String::new()) };
        self.written.insert(path_of(file), earlier.zip(text).map(|(earlier, text)| earlier + text));
    }

    fn method(&mut self, receiver: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
        if let ("assign", [target, rest @ ..]) = (name, arguments) {
            return self.method(target, "update", rest);
        }
        let given: Vec<Json> = arguments.iter().map(|argument| self.data(argument)).collect();
        let changed = match (name, self.data(receiver), given.as_slice()) {
            ("replace" | "replaceAll", Json::String(text), [Json::String(old), Json::String(new)]) => {
                let is_plain = word::is_known(&format!("{text}{old}")) && !old.starts_with(syntax::REGEX);
                let is_small = text.matches(old.as_str()).count() * new.len() < MAX_BYTES;
                return (is_plain && is_small).then(|| Value::Data(text.replace(old, new).into()));
            }
            _ if !matches!(receiver, Value::At(_) | Value::Below(_)) => return None,
            ("get" | "fetch" | "setdefault", _, [key, default @ ..]) => {
                let member = self.member(receiver, key);
                match default.first().filter(|_| self.data(&member).is_null()) {
                    Some(default) if name == "setdefault" => self.put(&member, default.clone()),
                    Some(default) => return Some(Value::Data(default.clone())),
                    None => {}
                }
                return Some(member);
            }
            ("pop" | "delete", Json::Object(mut table), [Json::String(key), ..]) if word::is_known(key) => {
                table.remove(key);
                table.into()
            }
            ("update" | "merge!", Json::Object(mut table), [Json::Object(more)]) => {
                table.extend(more.clone());
                table.into()
            }
            ("append" | "push", Json::Array(items), more) => [items.as_slice(), more].concat().into(),
            ("extend", Json::Array(items), [Json::Array(more)]) => [items.as_slice(), more].concat().into(),
            _ => return None,
        };
        self.put(receiver, changed);
        Some(unknown(self.steps))
    }

    /// Any other call may change the parts of the file that it is handed, and run the functions.
    fn unlisted(&mut self, receiver: Option<Value>, name: &str, arguments: Vec<Value>) -> Value {
        let item = receiver.as_ref().map_or(unknown(name), |receiver| self.member(receiver, &hole()));
        for argument in &arguments {
            match argument {
                Value::Function(function) => _ = self.invoke(function, std::slice::from_ref(&item)),
                Value::File(_) if name != "close" => self.write(argument, None),
                _ if !among(LOOKING, name) => self.put(argument, hole()),
                _ => {}
            }
        }
        receiver.iter().filter(|_| !among(ASKING, name)).for_each(|receiver| self.put(receiver, hole()));
        if matches!(item, Value::Below(_)) { item } else { unknown((receiver, name, arguments)) }
    }
}
