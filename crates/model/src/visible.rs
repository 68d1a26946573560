//! Makes an agent's text safe to put in front of a human.

use std::path::{Path, PathBuf};

use unicode_general_category::{GeneralCategory, get_general_category};

/// Shows control, direction and invisible characters as escapes, such as `\n` and `\u{202e}`.
///
/// The result is one line. To keep line breaks, split at them first.
pub fn visible(text: &str) -> String {
    escaped(text, |shown, character| shown.extend(character.escape_default()))
}

/// The same for JSON, which keeps its meaning.
///
/// JSON requires escapes only for the first 32 characters, but a terminal obeys others too.
pub fn visible_json(json: &str) -> String {
    escaped(json, |shown, character| {
        shown.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
    })
}

fn escaped(text: &str, escape: impl Fn(&mut String, char)) -> String {
    // Most text is plain. With no early exit, this looks at many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) { escape(&mut shown, character) } else { shown.push(character) }
    }
    shown
}

/// The first `characters` of a text, with `…` if there were more.
pub fn clip(text: &str, characters: usize) -> String {
    let first_dropped = (text.len() > characters).then(|| text.char_indices().nth(characters)).flatten();
    match first_dropped.and_then(|(end, _)| text.get(..end)) {
        Some(kept) => format!("{kept}…"),
        None => text.to_owned(),
    }
}

/// A path with `home` written as `~`.
pub fn with_tilde(path: &Path, home: Option<&Path>) -> String {
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(inside) => Path::new("~").iter().chain(inside).collect::<PathBuf>().display().to_string(),
        None => path.display().to_string(),
    }
}

/// Whether a character would move, hide or pass for other text, instead of being drawn as itself.
pub fn is_hidden(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator, PrivateUse, SpaceSeparator, Unassigned};
    match character {
        // The ideographic space is ordinary in Japanese names, and too wide to be taken for a plain one.
        ' '..='~' | '\u{3000}' => false,
        // Letters, marks and symbols that are drawn as nothing: fillers, variation selectors and blank Braille.
        '\u{34f}'
        | '\u{115f}'..='\u{1160}'
        | '\u{17b4}'..='\u{17b5}'
        | '\u{180b}'..='\u{180f}'
        | '\u{2800}'
        | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{ffa0}'
        | '\u{e0100}'..='\u{e01ef}' => true,
        _ => matches!(
            get_general_category(character),
            Control | Format | LineSeparator | ParagraphSeparator | PrivateUse | SpaceSeparator | Unassigned
        ),
    }
}
