//! What a branch may change, and how branches are joined again.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use super::value::Value;
use crate::shell::{Changes, Shell};

#[derive(Clone, PartialEq)]
pub struct State<'s> {
    /// Its variables are the environment's.
    pub shell: Shell<'s>,
    pub variables: Variables,
}

/// Values by name in lower case. A copy shares all that it has not changed.
#[derive(Clone, Default)]
pub struct Variables {
    values: RedBlackTreeMap<String, Value>,
    changes: Changes,
}

impl State<'_> {
    /// Joins two ways that the script may have gone: what they disagree on becomes unknown.
    pub fn merge(&mut self, other: &Self) {
        self.shell.merge(&other.shell);
        self.variables.merge(&other.variables);
    }
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.changes.note(name);
        self.values.get_mut(name)
    }

    pub fn insert(&mut self, name: &str, value: Value) {
        self.changes.note(name);
        self.values.insert_mut(name.to_owned(), value);
    }

    /// Gives a variable the state that it has in `earlier`.
    pub fn restore(&mut self, name: &str, earlier: &Self) {
        match earlier.get(name) {
            Some(value) => self.insert(name, value.clone()),
            None if self.values.remove_mut(name) => self.changes.note(name),
            None => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for name in self.changes.apart(&other.changes) {
            // A variable that only one way sets is otherwise null, which harms nothing.
            if let Some(theirs) = other.get(&name).filter(|theirs| self.get(&name) != Some(theirs)) {
                self.insert(&name, either(self.get(&name).unwrap_or(theirs), theirs, &name));
            }
        }
    }
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        self.changes.apart(&other.changes).iter().all(|name| self.get(name) == other.get(name))
    }
}

/// A value that stands for both.
pub fn either(a: &Value, b: &Value, label: &str) -> Value {
    match (a, b) {
        _ if a == b => a.clone(),
        // A list that one way has added to.
        (Value::List(long), Value::List(short)) | (Value::List(short), Value::List(long))
            if long.starts_with(short) =>
        {
            Value::List(Rc::clone(long))
        }
        _ => Value::unknown(label),
    }
}
