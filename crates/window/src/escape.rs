//! Escapes every text on its way to the page, so that no new field can be forgotten.

use sayso_model::visible;
use serde_json::Value;

/// The fields that the page sets as several lines. In any other, a line break is an escape too, as in the dialog.
const MANY_LINES: [&str; 4] = ["command", "steps", "preview", "toml"];

/// An answer with its control, direction and invisible characters written as escapes.
pub(crate) fn texts(mut answer: Value) -> Value {
    within(&mut answer, false);
    answer
}

fn within(value: &mut Value, keeps_lines: bool) {
    match value {
        Value::String(text) if keeps_lines => *text = text.split('\n').map(visible).collect::<Vec<_>>().join("\n"),
        Value::String(text) => *text = visible(text),
        Value::Array(items) => items.iter_mut().for_each(|item| within(item, keeps_lines)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, field)| within(field, MANY_LINES.contains(&name.as_str())));
        }
        _ => {}
    }
}
