//! The settings that switch an agent's hooks off.

use std::path::Path;

use jsonc_parser::ParseOptions;
use sayso_model::yaml;
use serde_json::Value;

use super::command::runs_sayso;
use super::json::BYTE_ORDER_MARK;
use super::user::Place;

const PLUGIN: &str = "sayso";

#[derive(Debug)]
pub(crate) struct Switch {
    pub(super) places: &'static [Place],
    /// Its keys, with dots between them.
    key: &'static str,
    pub(super) off: Off,
    /// Whether it is known to stop Sayso's hooks.
    pub(super) certain: bool,
}

/// The values that mean off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Off {
    True,
    False,
    Present,
    /// A list that has Sayso's name or command.
    ListsSayso,
    /// A list of hooks by a hash that only the agent can work out, so any of them may be Sayso's.
    ListsHashes,
    /// A table of plugins by their folder, in which Sayso's has `enabled: false`.
    SaysoNotEnabled,
    /// Any: the file makes a project's plugin of Sayso's name, which takes the place of the user's.
    Shadows,
}

impl Switch {
    pub(crate) const fn new(places: &'static [Place], key: &'static str, off: Off) -> Self {
        Self { places, key, off, certain: true }
    }

    pub(crate) const fn doubtful(places: &'static [Place], key: &'static str, off: Off) -> Self {
        Self { places, key, off, certain: false }
    }

    /// How a file's values switch Sayso off, if they do, each as a phrase that the file is the subject of.
    pub(super) fn thrown(&self, values: &Value) -> Vec<String> {
        let key = self.key;
        let value = key.split('.').fold(values, |value, key| value.get(key).unwrap_or(&Value::Null));
        let listed = || value.as_array().into_iter().flatten().filter_map(Value::as_str);
        let phrase = match self.off {
            Off::True => {
                (value == true || value == 1 || value.as_str().is_some_and(is_on)).then(|| format!("sets `{key}`"))
            }
            Off::False => (value == false).then(|| format!("sets `{key}` to false")),
            Off::Present => (!value.is_null()).then(|| format!("sets `{key}`")),
            Off::ListsSayso => {
                listed().any(|name| name == PLUGIN || runs_sayso(name)).then(|| format!("lists Sayso in `{key}`"))
            }
            Off::ListsHashes => return listed().map(|hash| format!("lists the hook `{hash}` in `{key}`")).collect(),
            Off::SaysoNotEnabled => (value.as_object().into_iter().flatten())
                .any(|(folder, plugin)| Path::new(folder).ends_with(PLUGIN) && plugin["enabled"] == false)
                .then(|| format!("disables Sayso under `{key}`")),
            Off::Shadows => Some("makes a second plugin named `sayso`".to_owned()),
        };
        phrase.into_iter().collect()
    }
}

/// Whether a variable's value means yes.
pub(super) fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].iter().any(|yes| value.trim().eq_ignore_ascii_case(yes))
}

/// Whether the text of a `.env` file switches a variable on.
pub(super) fn sets_on(text: &str, variable: &str) -> bool {
    let value = |line| str::trim(line).trim_start_matches("export ").strip_prefix(variable)?.trim().strip_prefix('=');
    let last = text.trim_start_matches(BYTE_ORDER_MARK).lines().rev().find_map(value);
    last.and_then(|value| shlex::Shlex::new(value).next()).is_some_and(|value| is_on(&value))
}

/// What a settings file holds, read as loosely as any agent might. One that cannot be read holds nothing.
pub(super) fn values(path: &Path, text: &str) -> Value {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let values = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => toml::from_str(text).ok(),
        Some("yaml") => yaml::parse(text),
        _ => jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok(),
    };
    values.unwrap_or_default()
}
