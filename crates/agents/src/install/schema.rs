//! The mistakes in the user's own hooks that make an agent drop the whole file, and Sayso's hooks with it.

use serde_json::Value;

use super::document::HOOKS;

/// What an agent insists on.
#[derive(Debug)]
pub(super) struct Schema {
    /// The events whose every hook must be sound.
    pub(super) events: &'static [&'static str],
    pub(super) types: &'static [&'static str],
    /// The only keys that the file may have.
    pub(super) keys: Option<&'static [&'static str]>,
}

impl Schema {
    /// The first thing in the settings that breaks it.
    pub(super) fn breach(&self, settings: &Value) -> Option<String> {
        let mut keys = settings.as_object()?.keys();
        if let Some(key) = self.keys.and_then(|known| keys.find(|key| !known.contains(&key.as_str()))) {
            return Some(format!("the key `{key}`"));
        }
        let is_malformed = |event: &&&str| !all(&settings[HOOKS][**event], |group| self.is_group(group));
        self.events.iter().find(is_malformed).map(|event| format!("a malformed hook under `{event}`"))
    }

    fn is_group(&self, group: &Value) -> bool {
        (group["matcher"].is_null() || group["matcher"].is_string()) && all(&group[HOOKS], |hook| self.is_hook(hook))
    }

    fn is_hook(&self, hook: &Value) -> bool {
        self.types.iter().any(|name| hook["type"] == *name)
            && (hook["type"] != "command" || hook["command"].is_string())
            && (hook["timeout"].is_null() || hook["timeout"].is_number())
    }
}

/// Whether a list is absent, or is all sound.
fn all(list: &Value, is_sound: impl Fn(&Value) -> bool) -> bool {
    list.is_null() || list.as_array().is_some_and(|list| list.iter().all(is_sound))
}
