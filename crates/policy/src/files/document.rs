//! A settings file's text as values, whether it is JSON, TOML or YAML.

use jsonc_parser::ParseOptions;
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

/// What a text holds, if that is a table.
pub fn parse(text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    let json =
        jsonc_parser::parse_to_serde_value::<Value>(text, &ParseOptions::default()).ok().filter(Value::is_object);
    let yaml = || from_yaml(YamlLoader::load_from_str(text).ok()?.first()?);
    json.or_else(|| toml::from_str(text).ok()).or_else(yaml).filter(Value::is_object)
}

/// A text that reads as `value` in the format of `like`. JSON is YAML too.
pub fn print(value: &Value, like: &str) -> Option<String> {
    if toml::from_str::<Value>(like).is_ok() { toml::to_string(value).ok() } else { Some(value.to_string()) }
}

fn from_yaml(yaml: &Yaml) -> Option<Value> {
    Some(match yaml {
        Yaml::Hash(table) => {
            table.iter().map(|(key, value)| Some((key.as_str()?, from_yaml(value)?))).collect::<Option<_>>()?
        }
        Yaml::Array(items) => items.iter().map(from_yaml).collect::<Option<_>>()?,
        Yaml::String(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Real(_) => yaml.as_f64().into(),
        _ => yaml.as_bool().into(),
    })
}
