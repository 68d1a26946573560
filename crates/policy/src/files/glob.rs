//! Shell patterns, matched against the files as the call would find them.

use std::borrow::Cow;
use std::time::Instant;

use glob::Pattern;

use super::{Kind, Place};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

/// How many paths one pattern may yield before it counts as unknown.
const MAX_MATCHES: usize = 200_000;

/// Builds a pattern from characters, each with whether it is unquoted. An extended glob such as `!(keep)`, or a zsh
/// qualifier, is read as `*`, which matches at least as much.
pub fn pattern(characters: impl Iterator<Item = (char, bool)>) -> String {
    let (mut pattern, mut depth) = (String::new(), 0_usize);
    for (c, unquoted) in characters {
        match (c, unquoted) {
            ('(', true) if depth > 0 || pattern.ends_with(['!', '@', '+', '*', '?']) => {
                if depth == 0 {
                    pattern.pop();
                    pattern.push('*');
                }
                depth += 1;
            }
            (')', true) if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            ('^', _) if pattern.ends_with('[') => pattern.push('!'),
            ('*' | '?' | '[' | ']', false) => pattern.extend(['[', c, ']']),
            _ => pattern.push(c),
        }
    }
    pattern
}

pub fn has_wildcard(pattern: &str) -> bool {
    let bare = ["[[]", "[]]", "[*]", "[?]"].iter().fold(pattern.to_owned(), |text, escaped| text.replace(escaped, ""));
    bare.contains(['*', '?']) || bare.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
}

/// All that stands before a pattern's first wildcard or hole.
pub(super) fn before_wildcards(pattern: &str) -> &str {
    word::known_prefix(pattern).split(['*', '?', '[']).next().unwrap_or_default()
}

/// A pattern with ranges in place of classes such as `[:alpha:]`. Any character beyond ASCII may be a letter.
fn with_ranges(pattern: &str) -> Cow<'_, str> {
    const CLASSES: [(&str, &str); 10] = [
        ("[:alpha:]", "a-zA-Z\u{80}-\u{10FFFF}"),
        ("[:alnum:]", "0-9a-zA-Z\u{80}-\u{10FFFF}"),
        ("[:lower:]", "a-z\u{80}-\u{10FFFF}"),
        ("[:upper:]", "A-Z\u{80}-\u{10FFFF}"),
        ("[:digit:]", "0-9"),
        ("[:xdigit:]", "0-9a-fA-F"),
        ("[:space:]", " \t-\r"),
        ("[:blank:]", " \t"),
        ("[:punct:]", ":-@!-/[-`{-~"),
        ("[:print:]", " -\u{10FFFF}"),
    ];
    let replace = |text: String, (class, ranges): &(&str, &str)| text.replace(class, ranges);
    if pattern.contains("[:") { CLASSES.iter().fold(pattern.to_owned(), replace).into() } else { pattern.into() }
}

pub fn compile(pattern: &str) -> Option<Pattern> {
    let mut characters: Vec<char> = with_ranges(pattern).chars().collect();
    characters.dedup_by(|a, b| *a == '*' && *b == '*');
    Pattern::new(&String::from_iter(characters)).or_else(|_| Pattern::new(&Pattern::escape(pattern))).ok()
}

/// Whether text fits a pattern, in which `*` also matches `/`.
pub fn matches(pattern: &str, text: &str) -> bool {
    compile(pattern).is_some_and(|pattern| pattern.matches(text))
}

/// The same for an option with holes, if what stands before them decides it.
pub fn matches_by_start(pattern: &str, text: &str) -> Option<bool> {
    let (start, known) = (before_wildcards(pattern), word::option_start(text)?);
    if !start.starts_with(known) && !known.starts_with(start) || start == pattern && known.len() > start.len() {
        return Some(false);
    }
    (pattern.ends_with('*') && matches(pattern, known)).then_some(true)
}

/// The paths that a pattern names, or `literal` if there are none, as in Bash.
pub fn expand(walk: &Walk, shell: &Shell, pattern: &str, literal: &str, hidden_too: bool) -> Vec<String> {
    let pattern = &*shell.plain(pattern);
    if shell.host.as_ref().is_some_and(|host| host.mounts.is_empty())
        || !word::is_known(pattern)
        || pattern.contains("://")
    {
        return vec![literal.to_owned()];
    }
    match walk.may_look_closer().then(|| find(walk, shell, pattern, hidden_too)).flatten() {
        Some(found) if found.is_empty() => vec![literal.to_owned()],
        Some(found) => found,
        None if shell.host.is_some() => vec![literal.to_owned()],
        None => vec![literal.replacen(['*', '?', '[', '('], &(word::hole("") + "*"), 1)],
    }
}

fn find(walk: &Walk, shell: &Shell, pattern: &str, hidden_too: bool) -> Option<Vec<String>> {
    let names: Vec<&str> = pattern.split('/').collect();
    let mut found = vec![String::new()];
    for (position, name) in names.iter().enumerate() {
        let is_last = position + 1 == names.len();
        let slash = if is_last { "" } else { "/" };
        if !has_wildcard(name) {
            let name =
                ["[", "]", "*", "?"].iter().fold((*name).to_owned(), |text, c| text.replace(&format!("[{c}]"), c));
            found.iter_mut().for_each(|path| path.extend([&name, slash]));
            continue;
        }
        // zsh, and Bash with `globstar`, read `**/` as any number of folders.
        let is_deep = *name == "**" && !is_last;
        let system = walk.files.system();
        let (matcher, mut folders) = (compile(&system.for_wildcards(&with_ranges(name)))?, std::mem::take(&mut found));
        while let Some(folder) = folders.pop() {
            for (child, is_folder) in list_in_time(walk, shell, &folder)? {
                let is_visible = hidden_too || name.starts_with('.') || !child.starts_with('.');
                if is_deep && is_visible && is_folder {
                    folders.push(format!("{folder}{child}/"));
                } else if !is_deep && is_visible && matcher.matches(&system.for_wildcards(&child)) {
                    found.push(format!("{folder}{child}{slash}"));
                }
            }
            let stand_ins = walk.files.stand_ins(&folder, shell, |name| is_last && matcher.matches(name));
            found.extend(stand_ins.iter().map(|name| format!("{folder}{name}")));
            found.extend(is_deep.then_some(folder));
            if found.len() > MAX_MATCHES {
                return None;
            }
        }
    }
    if names.last().is_some_and(|last| !has_wildcard(last)) {
        let fits = |kind: Kind| kind == Kind::Folder || kind == Kind::File && !pattern.ends_with('/');
        found.retain(|path| walk.files.kind_of(path, shell).is_none_or(fits));
    }
    found.sort();
    Some(found)
}

/// The same as [`list`], until the judgement's time is up. One command may have thousands of patterns.
pub fn list_in_time(walk: &Walk, shell: &Shell, folder: &str) -> Option<Vec<(String, bool)>> {
    (Instant::now() < walk.files.deadline).then(|| list(walk, shell, folder))?
}

/// The names in a folder: none if it is not one, and `None` if it cannot be read.
pub fn list(walk: &Walk, shell: &Shell, folder: &str) -> Option<Vec<(String, bool)>> {
    let Place::Local(located) = walk.files.locate(&shell.absolute(folder), shell) else {
        return None;
    };
    if walk.files.kind(&located)? == Kind::Folder { walk.files.list(&located) } else { Some(Vec::new()) }
}
