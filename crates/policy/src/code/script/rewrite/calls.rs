//! What calls do to the file that a script rewrites, and to the values that were loaded from it.

use serde_json::Value as Json;

use super::super::syntax::{self, Call, Expr, Function};
use super::{MAX_BYTES, Rewrite, Value, hole, path_of, unknown};
use crate::files::document;
use crate::word::{self, among};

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

impl Rewrite<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Value {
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

    pub(super) fn method(&mut self, receiver: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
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
