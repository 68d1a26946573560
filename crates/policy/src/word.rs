//! Text in which some parts cannot be worked out.
//!
//! Such a part is a *hole*: a noncharacter, then a label. Being plain text, a hole survives joining, splitting and
//! being parsed again by an inner shell, so what was built from something unknown is never mistaken for known.

pub use sayso_model::among;

const HOLE: char = '\u{FDD0}';
// A label must stay one unquoted word in any shell, so its brackets and spaces have stand-ins.
const OPEN: char = '\u{FDD1}';
const CLOSE: char = '\u{FDD2}';
const SPACE: char = '\u{FDD3}';

/// The longest text that an expansion, an edit or a pipe is followed for.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// `text`, or a hole if it has grown past what is worth following.
pub fn bounded(text: String) -> String {
    if text.len() > MAX_TEXT_BYTES { hole("TOO_LONG") } else { text }
}

/// The unknown value of a variable.
pub fn hole(name: &str) -> String {
    std::iter::once(HOLE).chain(name.chars().filter(|c| c.is_alphanumeric() || *c == '_')).collect()
}

/// The unknown output of a command.
pub fn output_of<S: AsRef<str>>(command: impl IntoIterator<Item = S>) -> String {
    let mut text = String::from_iter([HOLE, OPEN]);
    for (position, word) in command.into_iter().take(4).enumerate() {
        text.extend((position > 0).then_some(SPACE));
        let name = word.as_ref().rsplit('/').next().unwrap_or_default();
        text.extend(name.chars().take_while(|c| c.is_alphanumeric() || "-_.".contains(*c)).take(24));
    }
    text.push(CLOSE);
    text
}

/// The first words of each command whose unknown output is part of `text`.
pub fn producers(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.split(OPEN).skip(1).filter_map(|rest| Some(rest.split_once(CLOSE)?.0.split(SPACE).collect()))
}

pub fn is_known(text: &str) -> bool {
    !text.contains(HOLE)
}

/// Whether `text` is one unknown part and nothing else.
pub fn is_hole(text: &str) -> bool {
    text.strip_prefix(HOLE).is_some_and(|label| {
        label.starts_with(OPEN) && label.ends_with(CLOSE) || label.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// All that stands before the first hole.
pub fn known_prefix(text: &str) -> &str {
    text.split(HOLE).next().unwrap_or_default()
}

/// What an option such as `--tag=$TAG` starts with. Other text before a hole may be a guess at a command's output.
pub fn option_start(text: &str) -> Option<&str> {
    Some(known_prefix(text)).filter(|start| start.starts_with('-'))
}

/// The known stretches of `text`, between its holes.
pub fn known_parts(text: &str) -> impl Iterator<Item = &str> {
    let after_holes = text.split(HOLE).skip(1).map(|rest| match rest.strip_prefix(OPEN) {
        Some(command) => command.split_once(CLOSE).map_or("", |(_, rest)| rest),
        None => rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'),
    });
    std::iter::once(known_prefix(text)).chain(after_holes)
}

/// The text for a human, with holes written as `$NAME` and `$(command)`.
pub fn shown(text: &str) -> String {
    let restore = |c: char| match c {
        HOLE => '$',
        OPEN => '(',
        CLOSE => ')',
        SPACE => ' ',
        other => other,
    };
    // A glob that was not expanded is a hole with no label before its star.
    let text = text.replace(&format!("{HOLE}*"), "*").replace(&format!("{SPACE}{CLOSE}"), &CLOSE.to_string());
    text.chars().map(restore).collect()
}

/// Whether `text` fits a pattern in which `*` stands for any characters, ignoring ASCII case.
pub fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    let (pattern, text) = (pattern.to_ascii_lowercase(), text.to_ascii_lowercase());
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// A URL from its host on, without the scheme, user and password.
pub fn without_login(url: &str) -> &str {
    sayso_model::split_login(url).1
}

/// The first few names, and how many more there are.
pub fn listed<S: AsRef<str>>(names: &[S]) -> String {
    const SHOWN: usize = 12;
    let text = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => text,
        more => format!("{text} and {more} more"),
    }
}

/// Words as a command line that a shell would split into the same words.
pub fn command_line<S: AsRef<str>>(words: &[S]) -> String {
    let quoted = words.iter().map(AsRef::as_ref).map(|word| {
        let plain = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_./:=@%+,".contains(c);
        if !word.is_empty() && word.chars().all(plain) {
            word.into()
        } else {
            shlex::try_quote(word).unwrap_or_default()
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}
