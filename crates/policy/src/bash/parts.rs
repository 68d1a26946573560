//! The pieces of a word. The parser gives them for a command's words, but leaves here-documents, array elements
//! and the arguments of `${…}` as text, so those are handed back to it piece by piece.

use std::borrow::Cow;

use rable::{Node, NodeKind};

/// How many closing brackets are tried for one substitution in unparsed text.
const MAX_CLOSERS: usize = 64;

/// A word as it was typed.
pub fn typed(node: &Node) -> Cow<'_, str> {
    super::zsh::lift(source(node))
}

/// A word as the parser has it.
pub fn source(node: &Node) -> &str {
    match &node.kind {
        NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } | NodeKind::WordLiteral { value } => value,
        _ => "",
    }
}

/// The words of `text`, or `None` if it is anything but a list of words.
pub fn words(text: &str) -> Option<Vec<Node>> {
    let mut nodes = super::parse(&format!(": {text}")).ok()?;
    match (nodes.pop()?.kind, nodes.is_empty()) {
        (NodeKind::Command { mut words, redirects, .. }, true) if redirects.is_empty() && !words.is_empty() => {
            Some(words.split_off(1))
        }
        _ => None,
    }
}

/// The pieces of `text`, if it is exactly one word.
pub fn of_word(text: &str) -> Option<Vec<Node>> {
    match <[Node; 1]>::try_from(words(text)?) {
        Ok([Node { kind: NodeKind::Word { parts, .. }, .. }]) => Some(parts),
        _ => None,
    }
}

/// The pieces of text that need not be a word.
pub fn of_text(text: &str) -> Vec<Node> {
    let literal = |value: &str| Node::empty(NodeKind::WordLiteral { value: value.to_owned() });
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(byte) = text.as_bytes().get(at) {
        let found = matches!(byte, b'$' | b'`').then(|| expansion_at(text.get(at..)?)).flatten();
        if let Some((length, expansion)) = found {
            parts.push(literal(text.get(start..at).unwrap_or_default()));
            parts.push(expansion);
            at += length;
            start = at;
        } else {
            at += if *byte == b'\\' { 2 } else { 1 };
        }
    }
    parts.push(literal(text.get(start..).unwrap_or_default()));
    parts
}

/// The expansion that `text` starts with, and its length.
fn expansion_at(text: &str) -> Option<(usize, Node)> {
    let closer = match text.as_bytes() {
        [b'`', ..] => '`',
        [b'$', b'(', ..] => ')',
        [b'$', b'{', ..] => '}',
        _ => {
            let rest = text.strip_prefix('$')?;
            let special = rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?$!".contains(c));
            let length =
                if special { 1 } else { rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count() };
            let param = rest.get(..length).filter(|name| !name.is_empty())?.to_owned();
            return Some((length + 1, Node::empty(NodeKind::ParamExpansion { param, op: None, arg: None })));
        }
    };
    text.match_indices(closer).filter(|(at, _)| *at > 0).take(MAX_CLOSERS).find_map(|(at, _)| {
        let [part] = <[Node; 1]>::try_from(of_word(text.get(..=at)?)?).ok()?;
        Some((at + 1, part))
    })
}

/// The alternatives of `{a,b}` or `{1..3}`, as source text. `None` if there are too many, or it is neither.
pub fn alternatives(braces: &str, most: usize) -> Option<Vec<String>> {
    let inner = braces.strip_prefix('{')?.strip_suffix('}')?;
    let (mut depth, mut quote) = (0_i32, None);
    let list: Vec<&str> = inner
        .split(|c: char| {
            match (c, quote) {
                ('"' | '\'', None) => quote = Some(c),
                (_, Some(open)) if c == open => quote = None,
                ('{' | '(', None) => depth += 1,
                ('}' | ')', None) => depth -= 1,
                _ => {}
            }
            c == ',' && depth == 0 && quote.is_none()
        })
        .collect();
    if list.len() > 1 {
        return Some(list.into_iter().map(str::to_owned).collect());
    }
    range(inner, most)
}

/// The numbers or letters of `1..9`, `a..z` or `0..100..10`.
fn range(source: &str, most: usize) -> Option<Vec<String>> {
    let mut ends = source.split("..");
    let (first, last) = (ends.next()?, ends.next()?);
    let step = ends.next().map_or(Some(1), |step| step.trim_start_matches('-').parse::<usize>().ok())?.max(1);
    let letter = |end: &str| end.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| i64::from(c as u8));
    let numeric = first.parse::<i64>().ok().zip(last.parse::<i64>().ok());
    let (from, to) = numeric.or_else(|| letter(first).zip(letter(last)))?;
    let padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if padded { first.len().max(last.len()) } else { 0 };
    let show = |n: i64| match numeric {
        Some(_) => format!("{n:0width$}"),
        None => char::from(u8::try_from(n).unwrap_or(b'a')).to_string(),
    };
    (from.abs_diff(to) < most as u64).then(|| {
        if from <= to {
            (from..=to).step_by(step).map(show).collect()
        } else {
            (to..=from).rev().step_by(step).map(show).collect()
        }
    })
}
