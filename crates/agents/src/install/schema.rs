//! The mistakes in the user's own hooks that make an agent drop the whole file, and Sayso's hooks with it.

use serde_json::Value;

use super::document::HOOKS;

/// What an agent insists on.
#[derive(Debug)]
pub(crate) struct Schema {
    /// The events whose every hook must be sound.
    pub(crate) events: &'static [&'static str],
    /// Whether a hook under an event is sound.
    pub(crate) is_sound: fn(&str, &Value) -> bool,
    /// The only keys that the file may have.
    pub(crate) keys: Option<&'static [&'static str]>,
}

impl Schema {
    /// The first thing in the settings that breaks it.
    pub(super) fn breach(&self, settings: &Value) -> Option<String> {
        let mut keys = settings.as_object()?.keys();
        if let Some(key) = self.keys.and_then(|known| keys.find(|key| !known.contains(&key.as_str()))) {
            return Some(format!("the key `{key}`"));
        }
        let is_malformed = |event: &&&str| !all(&settings[HOOKS][**event], |group| self.is_group(event, group));
        self.events.iter().find(is_malformed).map(|event| format!("a malformed hook under `{event}`"))
    }

    fn is_group(&self, event: &str, group: &Value) -> bool {
        is_text_if_any(&group["matcher"]) && all(&group[HOOKS], |hook| (self.is_sound)(event, hook))
    }
}

/// Whether a hook is of one of these types, and has what its type needs.
pub(crate) fn is_typed_hook(hook: &Value, types: &[&str]) -> bool {
    types.iter().any(|name| hook["type"] == *name)
        && (hook["type"] != "command" || hook["command"].is_string())
        && (hook["timeout"].is_null() || hook["timeout"].is_number())
}

pub(crate) fn is_text_if_any(value: &Value) -> bool {
    value.is_null() || value.is_string()
}

/// Whether a list is absent, or is all sound.
fn all(list: &Value, is_sound: impl Fn(&Value) -> bool) -> bool {
    list.is_null() || list.as_array().is_some_and(|list| list.iter().all(is_sound))
}
