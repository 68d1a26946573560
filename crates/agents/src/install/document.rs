//! Sayso's hooks in a JSON settings file, put in and taken out without disturbing the rest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::command::{ARGS, Wanted};
use super::json::Step::{Index, Key};
use super::json::{Json, Step};
use super::runner::{EXEC, EXIT, EXIT_OR_TRAP, Runner, TRAP};
use super::settings::{Shape, Trust, Unit};
use crate::{Agent, EventKind};

pub(super) const HOOKS: &str = "hooks";
const VERSION: &str = "version";

pub(super) struct Document {
    agent: &'static Agent,
    shape: &'static Shape,
    json: Json,
}

/// One of Sayso's hooks, as the file has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Placed {
    pub(super) event: String,
    /// Its group's place in the event's list, and its own in the group. With no groups, its own and 0.
    pub(super) position: (usize, usize),
    pub(super) hook: Value,
    /// Its group's other keys, such as a matcher.
    pub(super) conditions: Map<String, Value>,
}

/// What was the user's before Sayso was installed, and so stays when it goes. It holds none of their settings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Found {
    pub(super) file: bool,
    /// The keys that Sayso would otherwise have added, each with the white space in it if it was empty.
    keys: BTreeMap<String, Option<String>>,
}

impl Document {
    /// An error says what is wrong with the text, and on which line.
    pub(super) fn parse(agent: &'static Agent, shape: &'static Shape, text: &str) -> Result<Self, String> {
        let json = Json::new(text);
        match json.value()? {
            Some(value) if !value.is_object() => {
                Err(format!("it does not hold a JSON object on line {}", json.line(&[])))
            }
            _ => Ok(Self { agent, shape, json }),
        }
    }

    /// What the file has that the agent does not accept.
    pub(super) fn unaccepted(&self) -> Option<String> {
        let (has, accepts) = (self.json.extras(), self.shape.accepts);
        let mark = (has.mark && !accepts.mark).then_some("a byte order mark");
        let extra = mark.or((has.comments && !accepts.comments).then_some("comments"));
        let lacks_version = !self.shape.grouped && self.at(&[Key(VERSION)]).is_none_or(|version| version != 1);
        let extra = extra.or(lacks_version.then_some("no `\"version\": 1`"));
        extra.map(str::to_owned).or_else(|| self.shape.schema.as_ref()?.breach(&self.at(&[])?))
    }

    /// The hooks that run Sayso, whatever else they do. Those of one event are in the file's order.
    pub(super) fn ours(&self) -> Vec<Placed> {
        let events = self.at(&[Key(HOOKS)]).unwrap_or_default();
        let mut ours = Vec::new();
        for (event, list) in events.as_object().into_iter().flatten() {
            for (outer, item) in list.as_array().into_iter().flatten().enumerate() {
                let (hooks, conditions) = if self.shape.grouped {
                    let mut group = item.as_object().cloned().unwrap_or_default();
                    (
                        group.remove(HOOKS).and_then(|hooks| serde_json::from_value(hooks).ok()).unwrap_or_default(),
                        group,
                    )
                } else {
                    (vec![item.clone()], Map::new())
                };
                for (inner, hook) in hooks.into_iter().enumerate() {
                    if self.shape.runs_sayso(&hook) {
                        let (event, conditions) = (event.clone(), conditions.clone());
                        ours.push(Placed { event, position: (outer, inner), hook, conditions });
                    }
                }
            }
        }
        ours
    }

    /// Those of them that hold nothing of the user's, and so may be replaced or removed.
    pub(super) fn own(&self) -> Vec<Placed> {
        self.ours().into_iter().filter(|placed| self.shape.runs_only_sayso(&placed.hook)).collect()
    }

    /// The text with Sayso's hooks as wanted. One that is there keeps its place, and a new one goes after the user's.
    pub(super) fn install(mut self, wanted: &Wanted, found: &mut Found) -> Result<String, String> {
        self.check_containers()?;
        self.note(found);
        let ours = self.own();
        let kept: Vec<_> = (self.agent.events.iter())
            .map(|event| ours.iter().find(|it| it.event == event.name && it.conditions.is_empty()))
            .collect();

        if self.at(&[]).is_none() {
            self.json.add_root();
        }
        if !self.shape.grouped {
            self.add_key(&[], VERSION, "1");
        }
        self.add_key(&[], HOOKS, "{}");
        for (event, kept) in self.agent.events.iter().zip(&kept) {
            let hook = self.hook(wanted, event.kind);
            if let Some(kept) = kept {
                if !serde_json::from_str::<Value>(&hook).is_ok_and(|hook| hook == kept.hook) {
                    self.json.replace(&self.path_of(kept), &hook);
                }
            } else {
                let item = if self.shape.grouped { format!("{{ \"{HOOKS}\": [{hook}] }}") } else { hook };
                self.add_key(&[Key(HOOKS)], event.name, "[]");
                self.json.append(&[Key(HOOKS), Key(event.name)], &item);
            }
        }
        for stray in ours.iter().rev().filter(|it| !kept.contains(&Some(it))) {
            self.remove(stray, found);
        }
        Ok(self.json.into_text())
    }

    /// The text without Sayso's hooks and whatever was added to hold them, or `None` if that was the whole file.
    pub(super) fn uninstall(mut self, found: &Found) -> Option<String> {
        let ours = self.own();
        if ours.is_empty() {
            return Some(self.json.into_text());
        }
        for hook in ours.iter().rev() {
            self.remove(hook, found);
        }
        self.tidy(&[Key(HOOKS)], found);
        // A file that has gained its first hooks since needs the version.
        let has_hooks = self.at(&[Key(HOOKS)]).is_some_and(|events| events != Value::Object(Map::new()));
        let had_hooks = found.keys.get(HOOKS) == Some(&None);
        if !self.shape.grouped && !found.keys.contains_key(VERSION) && (had_hooks || !has_hooks) {
            self.json.remove(&[Key(VERSION)]);
        }
        let is_bare = self.json.blank(&[]).is_some();
        if is_bare && !found.keys.contains_key(&name(&[])) {
            return (!self.json.remove_root() || found.file).then(|| self.json.into_text());
        }
        self.tidy(&[], found);
        Some(self.json.into_text())
    }

    /// Sayso's hook for an event. It has no matcher, so it covers every tool.
    fn hook(&self, wanted: &Wanted, kind: EventKind) -> String {
        let Shape { typed, command_key, timeout_key, unit, fail_closed, runner, shell, .. } = *self.shape;
        // Only for tool calls: a fault must never block the human's own prompt.
        let closed = wanted.fail_closed && kind == EventKind::ToolCall;
        let arguments = wanted.arguments(self.agent, kind);
        let (before, after) = match runner {
            Runner::PowerShell => ("", if closed { EXIT_OR_TRAP } else { EXIT }),
            _ if closed && self.shape.needs_trap => (TRAP, ""),
            _ => (if self.shape.needs_exec { EXEC } else { "" }, ""),
        };
        let command = match runner {
            Runner::Direct => format!("{}, \"{ARGS}\": {}", Value::from(wanted.program), Value::from(arguments)),
            _ => Value::from(format!("{before}{}{after}", runner.line(wanted.program, &arguments))).to_string(),
        };
        let shell = shell.map(|shell| format!(", \"shell\": \"{shell}\"")).unwrap_or_default();
        let timeout = wanted.limit(kind) * if unit == Unit::Seconds { 1 } else { 1000 };
        let start = if typed { "\"type\": \"command\", " } else { "" };
        let fail_closed = fail_closed.filter(|_| closed);
        let end = fail_closed.map(|(key, value)| format!(", \"{key}\": {value}")).unwrap_or_default();
        format!("{{ {start}\"{command_key}\": {command}{shell}, \"{timeout_key}\": {timeout}{end} }}")
    }

    fn check_containers(&self) -> Result<(), String> {
        let line = self.json.line(&[Key(HOOKS)]);
        if self.json.count(&[], HOOKS) > 1 {
            return Err(format!("it has `{HOOKS}` twice, the last on line {line}"));
        }
        if self.at(&[Key(HOOKS)]).is_some_and(|events| !events.is_object()) {
            return Err(format!("`{HOOKS}` is not an object on line {line}"));
        }
        let is_other = |event: &&str| self.at(&[Key(HOOKS), Key(event)]).is_some_and(|list| !list.is_array());
        let other = self.agent.events.iter().map(|event| event.name).find(is_other);
        other.map_or(Ok(()), |event| {
            Err(format!("`{HOOKS}.{event}` is not a list on line {}", self.json.line(&[Key(HOOKS), Key(event)])))
        })
    }

    /// Notes what is the user's. Of whatever holds a hook of Sayso's, the earlier note stands.
    fn note(&self, found: &mut Found) {
        let ours = self.own();
        let outer = [vec![], vec![Key(VERSION)], vec![Key(HOOKS)]].into_iter().filter(|_| ours.is_empty());
        let events = self.agent.events.iter().filter(|event| ours.iter().all(|it| it.event != event.name));
        for path in outer.chain(events.map(|event| vec![Key(HOOKS), Key(event.name)])) {
            if self.at(&path).is_some() {
                found.keys.insert(name(&path), self.json.blank(&path).map(str::to_owned));
            } else {
                found.keys.remove(&name(&path));
            }
        }
    }

    fn remove(&mut self, hook: &Placed, found: &Found) {
        let list = [Key(HOOKS), Key(&hook.event)];
        self.json.remove(&self.path_of(hook));
        let group = |index| [Key(HOOKS), Key(&hook.event), Index(index)];
        let emptied = self.json.blank(&[group(hook.position.0).as_slice(), &[Key(HOOKS)]].concat()).is_some();
        // The user's later hooks would move up, and the agent would silently stop trusting them.
        let holds_a_place =
            self.agent.settings.trust == Some(Trust::Hooks) && self.at(&group(hook.position.0 + 1)).is_some();
        if self.shape.grouped && emptied && !holds_a_place {
            self.json.remove(&group(hook.position.0));
        }
        self.tidy(&list, found);
    }

    /// Gives a container that is empty again its old look, or removes it if Sayso added it.
    fn tidy(&mut self, path: &[Step], found: &Found) {
        match found.keys.get(&name(path)) {
            Some(Some(blank)) => self.json.set_blank(path, blank),
            None if self.json.blank(path).is_some() => self.json.remove(path),
            _ => {}
        }
    }

    fn add_key(&mut self, object: &[Step], key: &str, value: &str) {
        if self.json.count(object, key) == 0 {
            self.json.append(object, &format!("\"{key}\": {value}"));
        }
    }

    fn path_of<'a>(&self, hook: &'a Placed) -> Vec<Step<'a>> {
        let inside = [Key(HOOKS), Index(hook.position.1)].into_iter().filter(|_| self.shape.grouped);
        [Key(HOOKS), Key(&hook.event), Index(hook.position.0)].into_iter().chain(inside).collect()
    }

    fn at(&self, path: &[Step]) -> Option<Value> {
        path.iter().try_fold(self.json.value().ok()??, |mut value, step| match *step {
            Key(key) => value.get_mut(key).map(Value::take),
            Index(index) => value.get_mut(index).map(Value::take),
        })
    }
}

/// A path's keys, with dots between them.
fn name(path: &[Step]) -> String {
    path.iter().filter_map(|step| if let Key(key) = step { Some(*key) } else { None }).collect::<Vec<_>>().join(".")
}
