//! Escapes every text on its way to the page, so that no new field can be forgotten.

use sayso_model::{is_hidden, visible};
use serde_json::Value;

/// The fields that the page sets as several lines. In any other, a line break is an escape too, as in the dialog.
const MANY_LINES: [&str; 3] = ["command", "steps", "toml"];

/// An answer with its control, direction and invisible characters written as escapes.
pub(crate) fn texts(mut answer: Value) -> Value {
    within(&mut answer, false);
    answer
}

/// The text that the page was given as `shown`.
pub(crate) fn undo(shown: &str) -> String {
    let mut pieces = shown.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (character, rest) = escaped(piece).unwrap_or(('\\', piece));
        text.push(character);
        text.push_str(rest);
    }
    text
}

/// The hidden character that what follows a backslash stands for, and the rest.
fn escaped(piece: &str) -> Option<(char, &str)> {
    let named = [('n', '\n'), ('r', '\r'), ('t', '\t')];
    named.into_iter().find_map(|(name, character)| Some((character, piece.strip_prefix(name)?))).or_else(|| {
        let (number, rest) = piece.strip_prefix("u{")?.split_once('}')?;
        Some((char::from_u32(u32::from_str_radix(number, 16).ok()?).filter(|found| is_hidden(*found))?, rest))
    })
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
