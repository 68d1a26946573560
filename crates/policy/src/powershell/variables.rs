//! Reading and assigning variables.

use std::rc::Rc;

use super::syntax::{Access, Assignment, Node};
use super::value::Value;
use super::{PowerShell, operators};
use crate::shell::conceal;
use crate::{windows, word};

/// Assigning to one of these fails, and the script goes on with the old value.
const READ_ONLY: &str = "home null true false pid host pshome psversiontable";
/// The largest table that is still followed when an entry is set, which copies it.
const MAX_CHANGED_ENTRIES: usize = 1024;

/// A name's scope or drive, and the rest.
fn split(name: &str) -> (String, &str) {
    name.split_once(':').map_or((String::new(), name), |(scope, name)| (scope.to_lowercase(), name))
}

impl PowerShell<'_, '_, '_> {
    pub(super) fn variable(&self, name: &str) -> Value {
        let (shell, (scope, name)) = (&self.state.shell, split(name));
        if scope == "env" {
            return Value::Text(windows::variable(shell, name));
        }
        let lower = name.to_lowercase();
        match lower.as_str() {
            "null" => Value::Null,
            "true" | "false" => Value::Bool(lower == "true"),
            "pwd" => Value::Item(shell.cwd.clone()),
            "home" if shell.host.is_none() => {
                Value::Text(windows::text(self.walk.surroundings, &self.walk.surroundings.home))
            }
            "psitem" => self.variable("_"),
            _ => self.state.variables.get(&lower).cloned().unwrap_or_else(|| Value::unknown(name)),
        }
    }

    pub(super) fn set(&mut self, name: &str, value: Value) {
        if let Value::Text(text) = &value {
            self.walk.flow.note_values([text]);
        }
        let (scope, name) = split(name);
        if scope == "env" {
            windows::set_variable(&mut self.state.shell, name, value.text());
            crate::tamper::exported(self.walk, &self.state.shell, &name.to_uppercase());
        } else if !word::among(READ_ONLY, &name.to_lowercase()) {
            let value = match value {
                Value::Text(text) => Value::Text(conceal(&name.to_uppercase(), text)),
                other => other,
            };
            self.state.variables.insert(&name.to_lowercase(), value);
        }
    }

    /// Sets the variables that tell a script where it is.
    pub(super) fn enter_script(&mut self, path: &str) {
        let path = crate::files::tidy(&self.state.shell.absolute(path));
        self.set("psscriptroot", Value::Text(windows::split(&path).0.to_owned()));
        self.set("pscommandpath", Value::Text(path.clone()));
        let command =
            Value::table(["path", "definition"].map(|key| (key.to_owned(), Value::Text(path.clone()))).into());
        self.set("myinvocation", Value::table(vec![("mycommand".to_owned(), command)]));
    }

    pub(super) fn assignment(&mut self, Assignment { target, operator, value, yields }: &Assignment) -> Value {
        let value = self.node(value);
        match (target, *operator) {
            (_, "") => self.assign(target, value),
            (Node::Variable(name), "+") if self.append(name, &value) => {}
            _ => {
                let value = operators::binary(&self.node(target), operator, &value);
                self.assign(target, value);
            }
        }
        if *yields { self.node(target) } else { Value::Null }
    }

    /// Adds to a variable's list or text where it is, since a loop would copy it in each round. Returns whether the
    /// variable holds either.
    pub(super) fn append(&mut self, name: &str, more: &Value) -> bool {
        let (scope, name) = split(name);
        match self.state.variables.get_mut(&name.to_lowercase()).filter(|_| scope != "env") {
            Some(Value::List(items)) => Rc::make_mut(items).extend_from_slice(more.items()),
            Some(Value::Text(text)) => {
                self.walk.flow.note_values([more.text()]);
                text.push_str(&conceal(&name.to_uppercase(), more.text()));
            }
            _ => return false,
        }
        true
    }

    fn assign(&mut self, target: &Node, value: Value) {
        match target {
            Node::Variable(name) => self.set(name, value),
            Node::Unary(_, inner) => self.assign(inner, value),
            Node::List(targets) => {
                let unknown = (!value.is_known()).then(|| value.derived("PART"));
                for (at, target) in targets.iter().enumerate() {
                    let end = if at + 1 == targets.len() { usize::MAX } else { 1 };
                    let share = Value::gathered(value.items().iter().skip(at).take(end).cloned());
                    self.assign(target, unknown.clone().unwrap_or(share));
                }
            }
            Node::Access(holder, accesses) => {
                let Node::Variable(name) = &**holder else { return };
                let changed = match (self.variable(name), accesses.as_slice()) {
                    (Value::Table(entries), [Access::Property(key) | Access::Index(key)])
                        if entries.len() < MAX_CHANGED_ENTRIES =>
                    {
                        let key = self.node(key).text();
                        let others = entries.iter().filter(|(name, _)| !name.eq_ignore_ascii_case(&key)).cloned();
                        Value::table(others.chain([(key.clone(), value)]).collect())
                    }
                    (old @ Value::List(_), _) => Value::gathered([old, value]),
                    (old @ Value::Item(_), _) => old,
                    (old, _) => old.derived(name),
                };
                self.set(name, changed);
            }
            _ => {}
        }
    }
}
