//! A settings file's text as values, whether it is JSON, TOML or YAML.

use jsonc_parser::ParseOptions;
use sayso_model::yaml;
use serde_json::Value;

/// What a text holds, if that is a table.
pub fn parse(text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    let json =
        jsonc_parser::parse_to_serde_value::<Value>(text, &ParseOptions::default()).ok().filter(Value::is_object);
    json.or_else(|| toml::from_str(text).ok()).or_else(|| yaml::parse(text)).filter(Value::is_object)
}

/// A text that reads as `value` in the format of `like`. JSON is YAML too.
pub fn print(value: &Value, like: &str) -> Option<String> {
    if toml::from_str::<Value>(like).is_ok() { toml::to_string(value).ok() } else { Some(value.to_string()) }
}
