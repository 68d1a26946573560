//! Whether a file's text holds Sayso's hooks, whole and unaltered.

use std::time::Duration;

use serde_json::Value;

use super::command::Command;
use super::document::{Document, Placed};
use super::plugin::Plugin;
use super::runner::{EXIT, EXIT_OR_TRAP, Runner, TRAP};
use super::settings::{Form, Shape, Unit};
use crate::agent::Hooked;
use crate::{Agent, EventKind};

/// Keys that only label a hook.
const LABELS: &[&str] = &["description", "statusMessage"];

/// Sayso's hook for one event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hook {
    /// The event.
    pub kind: EventKind,
    /// The agent's name for the event.
    pub event: &'static str,
    /// What it runs.
    pub command: Command,
    /// The line that the agent gives to a shell, if it uses one. It holds nothing but `command`.
    pub shell_line: Option<String>,
    /// How long the agent waits for it, if not for ever.
    pub timeout: Option<Duration>,
    /// Whether the agent refuses when it fails, if the agent has such a setting.
    pub fails_closed: Option<bool>,
}

/// What is wrong with Sayso's entry. Each reads as said of the file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The agent cannot read the file, and so runs no hook from it.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// Sayso is not in it.
    #[error("has no hook of Sayso's")]
    Missing,
    /// Sayso is in it, but not as `sayso install` writes it.
    #[error("{0}")]
    Altered(String),
}

impl Agent {
    /// Sayso's hook for each event, from the text of this agent's hooks file.
    pub fn entry(&'static self, text: &str) -> Result<Vec<Hook>, Flaw> {
        let Form::Json(shape) = &self.settings.form else { return self.plugin_entry(text) };
        let ours = self.placed(shape, text)?;
        if ours.is_empty() {
            return Err(Flaw::Missing);
        }
        let hook = |event: &Hooked| {
            let mut tried = ours.iter().filter(|it| it.event == event.name).map(|it| self.hook(shape, event, it));
            let first = tried.next().ok_or_else(|| format!("lacks Sayso's hook for `{}`", event.name))?;
            first.or_else(|how| tried.find(Result::is_ok).unwrap_or(Err(how)))
        };
        self.events.iter().map(hook).collect::<Result<_, String>>().map_err(Flaw::Altered)
    }

    /// Sayso's hooks in a JSON file, however altered.
    pub(super) fn placed(&'static self, shape: &'static Shape, text: &str) -> Result<Vec<Placed>, Flaw> {
        let document = Document::parse(self, shape, text).map_err(Flaw::Unreadable)?;
        let ours = document.ours();
        match document.unaccepted().filter(|_| !ours.is_empty()) {
            Some(extra) => Err(Flaw::Unreadable(format!("it has {extra}, which {} does not accept", self.name))),
            None => Ok(ours),
        }
    }

    fn hook(&self, shape: &Shape, event: &Hooked, placed: &Placed) -> Result<Hook, String> {
        let name = event.name;
        let is_usual = |key: &str, value: &Value| match key {
            "type" => value == "command",
            "async" => value == false,
            "matcher" => value == "" || value == ".*",
            _ if key == shape.timeout_key => value.as_f64().is_some_and(|timeout| timeout > 0.0),
            "shell" => shape.shell.is_some_and(|shell| value == shell),
            _ => {
                shape.holds_command_in(key) || LABELS.contains(&key) || shape.fail_closed.is_some_and(|it| it.0 == key)
            }
        };
        let mut keys = placed.hook.as_object().into_iter().flatten().chain(&placed.conditions);
        let unusual = keys.find(|(key, value)| !is_usual(key, value)).map(|(key, _)| key.as_str());
        let needed = [("type", shape.typed), ("shell", shape.shell.is_some())];
        let lost = needed.into_iter().find(|(key, is_needed)| *is_needed && placed.hook.get(key).is_none());
        if let Some(key) = unusual.or(lost.map(|(key, _)| key)) {
            return Err(format!("has an altered `{key}` on Sayso's hook for `{name}`"));
        }
        let line = placed.hook[shape.command_key].as_str().unwrap_or_default();
        let command = (shape.command(self, &placed.hook))
            .filter(|_| shape.runner != Runner::PowerShell || line.ends_with(EXIT) || line.ends_with(EXIT_OR_TRAP))
            .ok_or_else(|| format!("has an altered command in Sayso's hook for `{name}`"))?;
        let timeout = placed.hook[shape.timeout_key].as_f64().map_or(event.default_limit, |number| {
            let in_seconds = shape.unit == Unit::Seconds || (shape.unit == Unit::BySize && number < 1000.0);
            Duration::try_from_secs_f64(if in_seconds { number } else { number / 1000.0 }).unwrap_or(Duration::MAX)
        });
        let fails_closed =
            shape.fail_closed.map(|(key, on)| placed.hook.get(key).map(Value::to_string).as_deref() == Some(on));
        let fails_closed = match shape.runner {
            Runner::PowerShell => Some(fails_closed != Some(false) && line.ends_with(EXIT_OR_TRAP)),
            _ => fails_closed.or(shape.needs_trap.then(|| line.starts_with(TRAP))),
        };
        let (kind, shell_line) = (event.kind, (shape.runner != Runner::Direct).then(|| line.to_owned()));
        Ok(Hook { kind, event: name, command, shell_line, timeout: Some(timeout), fails_closed })
    }

    fn plugin_entry(&self, text: &str) -> Result<Vec<Hook>, Flaw> {
        let plugin = Plugin::read(text).ok_or(Flaw::Missing)?;
        let command = Command::from_words(self, &plugin.words).filter(|_| plugin.text().lines().eq(text.lines()));
        let command = command.ok_or_else(|| Flaw::Altered("is not the plugin that this Sayso writes".to_owned()))?;
        let hook = |event: &Hooked| Hook {
            kind: event.kind,
            event: event.name,
            command: command.clone(),
            shell_line: None,
            timeout: None,
            fails_closed: Some(plugin.fail_closed),
        };
        Ok(self.events.iter().map(hook).collect())
    }
}
