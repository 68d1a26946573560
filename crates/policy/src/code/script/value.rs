//! What is known of a script's values.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::foreign::Foreign;
use super::syntax::Function;
use crate::word;

/// How many items one list may hold. More become one unknown item.
pub const MAX_ITEMS: usize = 5000;

/// A place in the heap. Lists and tables refer to each other only by it, so no value nests.
pub type Id = usize;

#[derive(Debug, Clone)]
pub enum Value {
    Nothing,
    Truth(bool),
    Number(i64),
    /// May have holes.
    Text(Rc<str>),
    /// A path object, such as `pathlib`'s.
    Path(Rc<str>),
    /// An open file or a temporary folder, by its path.
    File(Rc<str>),
    List(Id),
    /// A dictionary, an object or a class.
    Table(Id),
    /// A function, and the scope that it was made in.
    Function(Rc<Function>, Id),
    Environment,
    Foreign(Rc<Foreign>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(word::bounded(text.into()).into())
    }

    pub fn unknown(label: &str) -> Self {
        Self::text(word::hole(label))
    }

    pub fn foreign<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        Self::Foreign(Rc::new(Foreign::named(names)))
    }

    /// The text of a string or a path.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Path(text) | Self::File(text) => Some(text),
            _ => None,
        }
    }

    pub fn known(&self) -> Option<&str> {
        self.as_str().filter(|text| word::is_known(text))
    }

    /// Whether two values are equal, if that can be told.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        let is_plain =
            |value: &Self| value.known().is_some() || matches!(value, Self::Nothing | Self::Truth(_) | Self::Number(_));
        match (self, other) {
            (Self::Nothing, Self::Nothing) => Some(true),
            (Self::Truth(a), Self::Truth(b)) => Some(a == b),
            (Self::Number(a), Self::Number(b)) => Some(a == b),
            _ if is_plain(self) && is_plain(other) => Some(self.known().is_some() && self.known() == other.known()),
            _ => None,
        }
    }

    /// One value for two that the script may have. Plain values that differ become unknown.
    pub fn or(self, other: Self, label: &str) -> Self {
        match (&self, &other) {
            (_, Self::Nothing) if !matches!(self, Self::Truth(_)) => self,
            (Self::Nothing, Self::Truth(_)) => Self::unknown(label),
            (Self::Nothing, _) | (_, Self::List(_) | Self::Table(_) | Self::Function(..) | Self::Foreign(_)) => other,
            _ if self.equals(&other) == Some(true) || self.as_str().is_some() && self.as_str() == other.as_str() => {
                self
            }
            _ => Self::unknown(label),
        }
    }
}

#[derive(Debug, Default)]
struct Table {
    entries: BTreeMap<String, Value>,
    /// For a scope, the one around it.
    outer: Option<Id>,
}

#[derive(Debug, Default)]
pub struct Heap {
    lists: Vec<Vec<Value>>,
    tables: Vec<Table>,
    handled_bytes: Cell<usize>,
}

impl Heap {
    /// The size of all the values that have been made or used, each as often as it was.
    pub fn handled_bytes(&self) -> usize {
        self.handled_bytes.get()
    }

    fn note_bytes(&self, bytes: usize) {
        self.handled_bytes.set(self.handled_bytes.get().saturating_add(bytes));
    }

    /// Counts an entry that is copied into a table.
    pub fn note_entry(&self, key: &str) {
        /// About what an entry takes in a tree, beside its key's text.
        const ENTRY_BYTES: usize = 256;
        self.note_bytes(ENTRY_BYTES + key.len());
    }

    pub fn note_use(&self, value: &Value) {
        self.note_bytes(match value {
            Value::List(list) => size_of_val(self.items(*list)),
            other => other.as_str().map_or(0, str::len),
        });
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        self.lists.push(Vec::new());
        self.extend(self.lists.len() - 1, items);
        Value::List(self.lists.len() - 1)
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl Into<String>>) -> Value {
        self.list(texts.into_iter().map(Value::text))
    }

    pub fn extend(&mut self, list: Id, items: impl IntoIterator<Item = Value>) {
        let Some(list) = self.lists.get_mut(list) else { return };
        list.extend(items.into_iter().take(MAX_ITEMS + 1));
        if list.len() > MAX_ITEMS {
            list.truncate(MAX_ITEMS - 1);
            list.push(Value::unknown("more"));
        }
    }

    pub fn items(&self, list: Id) -> &[Value] {
        self.lists.get(list).map_or(&[], Vec::as_slice)
    }

    pub fn items_mut(&mut self, list: Id) -> Option<&mut Vec<Value>> {
        self.lists.get_mut(list)
    }

    pub fn table(&mut self, entries: impl IntoIterator<Item = (String, Value)>) -> Value {
        self.tables.push(Table { entries: entries.into_iter().collect(), outer: None });
        Value::Table(self.tables.len() - 1)
    }

    pub fn scope(&mut self, outer: Option<Id>) -> Id {
        self.tables.push(Table { entries: BTreeMap::new(), outer });
        self.tables.len() - 1
    }

    pub fn entries(&self, table: Id) -> Vec<(String, Value)> {
        let entries = self.tables.get(table).into_iter().flat_map(|table| &table.entries);
        let copy = |(key, value): (&String, &Value)| {
            self.note_entry(key);
            (key.clone(), value.clone())
        };
        entries.map(copy).collect()
    }

    pub fn get(&self, table: Id, key: &str) -> Option<&Value> {
        self.tables.get(table)?.entries.get(key)
    }

    /// Sets an entry, and returns what it held.
    pub fn set(&mut self, table: Id, key: &str, value: Value) -> Option<Value> {
        self.tables.get_mut(table)?.entries.insert(key.to_owned(), value)
    }

    /// The nearest scope that has a variable.
    pub fn holder(&self, scope: Id, name: &str) -> Option<Id> {
        std::iter::successors(Some(scope), |scope| self.tables.get(*scope)?.outer)
            .find(|scope| self.get(*scope, name).is_some())
    }

    /// A value as it stands in a string. A list's items are separated by spaces.
    pub fn text(&self, value: &Value) -> String {
        let plain = |value: &Value| match value {
            Value::Text(text) | Value::Path(text) | Value::File(text) => text.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Truth(truth) => truth.to_string(),
            Value::Foreign(foreign) => word::hole(foreign.names.last().map_or("", String::as_str)),
            _ => word::hole("value"),
        };
        match value {
            Value::List(list) => self.joined(*list, " ", plain),
            other => plain(other),
        }
    }

    pub fn joined(&self, list: Id, separator: &str, text: impl Fn(&Value) -> String) -> String {
        let items = self.items(list).iter().enumerate();
        items.fold(String::new(), |all, (at, item)| {
            word::bounded(all + if at > 0 { separator } else { "" } + &text(item))
        })
    }

    /// Whether a value counts as true, if that can be told.
    pub fn truth(&self, value: &Value) -> Option<bool> {
        match value {
            Value::Nothing => Some(false),
            Value::Truth(truth) => Some(*truth),
            Value::Number(number) => Some(*number != 0),
            Value::Text(text) => {
                (word::is_known(text) || !word::known_prefix(text).is_empty()).then(|| !text.is_empty())
            }
            Value::Path(_) | Value::File(_) | Value::Function(..) => Some(true),
            Value::List(list) => self.items(*list).iter().any(|item| item.known().is_some()).then_some(true),
            _ => None,
        }
    }

    /// A value as JSON, as far as it is of a size that arguments have.
    pub fn json(&self, value: &Value) -> Json {
        const MAX_DEPTH: usize = 8;
        const MAX_VALUES: usize = 400;
        self.json_within(value, MAX_DEPTH, &mut { MAX_VALUES })
    }

    fn json_within(&self, value: &Value, depth: usize, room: &mut usize) -> Json {
        const MAX_TEXT_BYTES: usize = 16 << 10;
        *room = room.saturating_sub(1);
        self.note_bytes(size_of::<Json>());
        let count = *room;
        match value {
            _ if depth == 0 || count == 0 => Json::Null,
            Value::Nothing | Value::Function(..) => Json::Null,
            Value::Truth(truth) => (*truth).into(),
            Value::Number(number) => (*number).into(),
            Value::List(list) => {
                self.items(*list).iter().take(count).map(|item| self.json_within(item, depth - 1, room)).collect()
            }
            Value::Table(table) => {
                let entries = self.tables.get(*table).into_iter().flat_map(|table| &table.entries).take(count);
                entries.map(|(key, value)| (key.clone(), self.json_within(value, depth - 1, room))).collect()
            }
            _ if value.as_str().is_some_and(|text| text.len() > MAX_TEXT_BYTES) => word::hole("TOO_LONG").into(),
            _ => {
                self.note_use(value);
                self.text(value).into()
            }
        }
    }
}
