//! YAML as JSON values, within limits of depth and size.

use std::collections::HashMap;

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

/// As deep as `serde_json` reads JSON.
const MAX_NESTING: usize = 128;
/// The memory that a text's values may take.
const MAX_BYTES: usize = 64 << 20;

/// The first document in a text. Entries whose key is no string are left out.
pub fn parse(text: &str) -> Option<Value> {
    check_limits(text)?;
    Some(as_json(YamlLoader::load_from_str(text).ok()?.into_iter().next()?))
}

/// The loader recurses for each level, and copies a value for each alias of it, so aliases of aliases multiply.
fn check_limits(text: &str) -> Option<()> {
    let mut parser = Parser::new_from_str(text);
    let (mut bytes, mut open, mut anchored) = (0, Vec::new(), HashMap::new());
    while bytes <= MAX_BYTES && open.len() <= MAX_NESTING {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(()),
            Event::Alias(anchor) => bytes += anchored.get(&anchor).copied().unwrap_or(0),
            Event::Scalar(text, _, anchor, _) => {
                anchored.insert(anchor, size_of::<Yaml>() + text.len());
                bytes += size_of::<Yaml>() + text.len();
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, bytes));
                bytes += size_of::<Yaml>();
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, bytes_before) = open.pop()?;
                anchored.insert(anchor, bytes - bytes_before);
            }
            _ => {}
        }
    }
    None
}

fn as_json(yaml: Yaml) -> Value {
    match yaml {
        Yaml::String(text) => text.into(),
        // A version such as `1.10` is no number.
        Yaml::Real(text) => match text.parse::<f64>() {
            Ok(number) if format!("{number:?}") == text => number.into(),
            _ => text.into(),
        },
        Yaml::Integer(number) => number.into(),
        Yaml::Boolean(truth) => truth.into(),
        Yaml::Array(items) => items.into_iter().map(as_json).collect(),
        Yaml::Hash(table) => {
            table.into_iter().filter_map(|(key, value)| Some((key.into_string()?, as_json(value)))).collect()
        }
        _ => Value::Null,
    }
}
