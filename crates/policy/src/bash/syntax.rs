//! Calls the parser, and keeps it within bounds.

use rable::{Node, RableError};

use crate::walk::MAX_NESTING;

/// Extended globs change how `!(` is read, so they are tried only when plain Bash fails.
pub fn parse(text: &str) -> rable::Result<Vec<Node>> {
    rable::parse(text, false).or_else(|_| rable::parse(text, true))
}

pub fn parses(text: &str) -> bool {
    !nests_too_deep(text) && with_room_for(text, || parse(text).is_ok())
}

/// Whether the parser stopped at its own limit, which is far past Sayso's.
pub fn is_about_depth(error: &RableError) -> bool {
    error.message() == "maximum parsing depth exceeded"
}

/// Whether text has too many levels of what the parser reads again at each level: substitutions, a run of `(`, or
/// braces within a word. Quotes are ignored: prose closes its substitutions too.
pub fn nests_too_deep(text: &str) -> bool {
    let (mut substitutions, mut parentheses, mut braces, mut previous) = (0_usize, 0_usize, 0_usize, 0);
    text.bytes().any(|byte| {
        substitutions = match (std::mem::replace(&mut previous, byte), byte) {
            (b'$', b'(' | b'{') | (b'=', b'(') => substitutions + 1,
            (_, b')' | b'}') => substitutions.saturating_sub(1),
            _ => substitutions,
        };
        (parentheses, braces) = match byte {
            b'(' => (parentheses + 1, braces),
            b'{' => (0, braces + 1),
            b'}' => (0, braces.saturating_sub(1)),
            b' ' => (parentheses, 0),
            b'\n' | b'\t' => (0, 0),
            _ => (0, braces),
        };
        substitutions.max(parentheses).max(braces) > MAX_NESTING
    })
}

/// Runs `read` on a stack that is deep enough for the tree of `text`, which may go a level down at each line and
/// each punctuation mark. Only the part that is used is ever touched, but all of it counts against a cap on memory.
pub fn with_room_for<T>(text: &str, read: impl FnOnce() -> T) -> T {
    const SHORT_BYTES: usize = 2048;
    const LEVEL_BYTES: usize = 1024;
    const MOST_BYTES: usize = 256 << 20;
    /// For the walk itself, and so that the scripts in a text need no stacks of their own.
    const SPARE_BYTES: usize = 8 << 20;
    if text.len() <= SHORT_BYTES {
        return read();
    }
    let levels = text.bytes().filter(|byte| byte.is_ascii_punctuation() || *byte == b'\n').count();
    let room = (levels * LEVEL_BYTES).min(MOST_BYTES);
    if stacker::remaining_stack().is_some_and(|left| left >= room + SPARE_BYTES / 2) {
        return read();
    }
    // Asked for here first, memory that cannot be had fails as it does anywhere else, and not as a bug would.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(room + SPARE_BYTES)));
    stacker::grow(room + SPARE_BYTES, read)
}
