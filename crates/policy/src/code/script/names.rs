//! What names, members and indices stand for.

use std::path::Path;

use super::Script;
use super::paths::{ending_of, folder_of, name_of};
use super::value::{Id, Value};
use crate::rules::Language;
use crate::{files, word};

impl Script<'_, '_, '_> {
    pub(super) fn variable(&mut self, name: &str) -> Value {
        let found = self.heap.holder(self.scope, name).and_then(|scope| self.heap.get(scope, name)).cloned();
        match found {
            // Ruby calls a method that is only named.
            Some(function @ Value::Function(..)) if self.language == Language::Ruby => {
                self.invoke(&function, None, &Default::default())
            }
            Some(value) => value,
            None => self.well_known(Value::foreign([name])),
        }
    }

    /// The value of a name that the language itself provides, or else `value`.
    pub(super) fn well_known(&mut self, value: Value) -> Value {
        let Value::Foreign(foreign) = &value else { return value };
        let arguments = self.shell.arguments.clone();
        let path = || match arguments.first().filter(|path| !path.starts_with('-')) {
            Some(path) => files::tidy(&self.shell.absolute(path)),
            None => self.shell.absolute("[eval]"),
        };
        let given = || arguments.iter().skip(1).cloned();
        match foreign.names.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["__name__"] => Value::text("__main__"),
            ["__file__" | "__filename" | "__FILE__" | "$0" | "$PROGRAM_NAME"]
            | ["import", "meta", "url" | "filename" | "path"] => Value::text(path()),
            ["__dirname" | "__dir__" | "__DIR__"] | ["import", "meta", "dirname" | "dir"] => {
                Value::text(folder_of(&path()))
            }
            ["os" | "path", "sep"] | ["os", "path", "sep"] | ["DIRECTORY_SEPARATOR"] => Value::text("/"),
            ["os", "devnull"] => Value::text("/dev/null"),
            ["os", "pardir"] => Value::text(".."),
            ["sys", "executable"] => Value::text("python"),
            ["process", "execPath"] => Value::text("node"),
            ["os", "environ"] | ["process" | "Bun" | "Deno", "env"] | ["ENV" | "$_ENV"] => Value::Environment,
            ["sys", "stdin"] | ["STDIN" | "$stdin"] => Value::File("/dev/stdin".into()),
            ["sys", "argv"] | ["$argv"] => self.heap.texts([path()].into_iter().chain(given())),
            ["process" | "Bun", "argv"] => {
                let script = arguments.first().filter(|first| *first != "-e").map(|_| path());
                self.heap.texts(["node".to_owned()].into_iter().chain(script).chain(given()))
            }
            ["ARGV"] | ["Deno", "args"] => self.heap.texts(given()),
            _ => value,
        }
    }

    pub(super) fn member(&mut self, object: &Value, name: &str) -> Value {
        match (object, name) {
            (Value::Table(table), _) => self
                .heap
                .get(*table, name)
                .cloned()
                .unwrap_or_else(|| Value::foreign([format!("<{name}>").as_str(), name])),
            (Value::Environment, _) => Value::text(self.shell.value(name)),
            (Value::Foreign(_), "default") => object.clone(),
            (Value::Foreign(foreign), _) => self.well_known(Value::Foreign(foreign.member(name).into())),
            (Value::List(list), "length") => self.length(*list),
            (Value::Path(path), "parent" | "dirname") => Value::Path(folder_of(path).into()),
            (Value::Path(path), "parents") => {
                let folders =
                    Path::new(&**path).ancestors().skip(1).map(|folder| Value::Path(folder.to_string_lossy().into()));
                self.heap.list(folders)
            }
            (Value::Path(path), "name") => Value::text(name_of(path)),
            (Value::Path(path), "suffix") => Value::text(ending_of(path)),
            (Value::Path(path), "stem") => Value::text(name_of(path).trim_end_matches(&ending_of(path))),
            (Value::Path(path) | Value::File(path), "path" | "pathname" | "name") => Value::Text(path.clone()),
            (Value::Text(text), "text" | "content" | "data" | "body" | "stdout") if word::is_hole(text) => {
                object.clone()
            }
            _ => Value::unknown(name),
        }
    }

    /// A list's length. An unknown item may stand for any number.
    pub(super) fn length(&self, list: Id) -> Value {
        let items = self.heap.items(list);
        let is_sure = !items.is_empty() && items.iter().all(|item| item.known().is_some());
        i64::try_from(items.len()).ok().filter(|_| is_sure).map_or_else(|| Value::unknown("length"), Value::Number)
    }

    pub(super) fn index(&mut self, object: &Value, index: &Value) -> Value {
        match (object, index) {
            (Value::List(list), Value::Number(at)) => {
                let items = self.heap.items(*list);
                let at = usize::try_from(*at)
                    .ok()
                    .or_else(|| items.len().checked_sub(usize::try_from(at.unsigned_abs()).ok()?));
                let is_open = items.last().is_some_and(|last| last.known().is_none());
                at.and_then(|at| items.get(at))
                    .cloned()
                    .unwrap_or_else(|| if is_open { Value::unknown("item") } else { Value::Nothing })
            }
            (Value::Table(_) | Value::Environment | Value::Foreign(_), _) => match index.known() {
                Some(key) => self.member(object, key),
                None if matches!(object, Value::Foreign(_)) => self.member(object, "<item>"),
                None => Value::unknown("value"),
            },
            _ => Value::unknown("value"),
        }
    }

    pub(super) fn slice(&mut self, list: Id, from: i64) -> Value {
        let items = self.heap.items(list).get(usize::try_from(from).unwrap_or(0)..).unwrap_or_default().to_vec();
        self.heap.list(items)
    }

    /// Whether a default takes a value's place: it is nothing, a missing member, or a variable that the hook cannot see.
    pub(super) fn is_missing(&self, value: &Value) -> bool {
        match value {
            Value::Nothing => true,
            Value::Text(text) => word::is_hole(text) && !text.contains(char::is_lowercase) && !self.loads_variables,
            Value::Foreign(foreign) => matches!(foreign.names.as_slice(), [first, _] if first.starts_with('<')),
            _ => false,
        }
    }
}
