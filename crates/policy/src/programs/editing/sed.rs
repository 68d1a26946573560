//! What a simple `sed` script makes of a text. Any other script gives `None`.

use regex_lite::{Regex, RegexBuilder};

/// The work is the script's length times the text's.
const MAX_SCRIPT_BYTES: usize = 4 << 10;
/// Each substitution can multiply the text.
const MAX_ADDED_BYTES: usize = 64 << 10;

/// Applies `s`, `d`, `a` and `i` commands, each with at most one address. With `is_extended`, as with `sed -E` and in
/// Perl, groups and repeats need no backslash.
pub fn apply(script: &str, is_extended: bool, text: &str) -> Option<String> {
    if script.len() > MAX_SCRIPT_BYTES {
        return None;
    }
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let mut rest = script.trim_start_matches([' ', ';', '\n']);
    while !rest.is_empty() {
        if lines.iter().map(String::len).sum::<usize>() > text.len() + MAX_ADDED_BYTES {
            return None;
        }
        let picked = address(&mut rest, is_extended, &lines)?;
        rest = rest.trim_start();
        let command = rest.chars().next()?;
        rest = rest.get(command.len_utf8()..)?;
        let edit: Box<dyn Fn(String) -> Option<String>> = match command {
            'd' => Box::new(|_| None),
            's' => substitution(&mut rest, is_extended)?,
            'a' | 'i' => {
                let added = std::mem::take(&mut rest)
                    .trim_start_matches([' ', '\\', '\n'])
                    .replace("\\\n", "\n")
                    .replace("\\n", "\n");
                Box::new(move |line| {
                    Some(if command == 'a' { format!("{line}\n{added}") } else { format!("{added}\n{line}") })
                })
            }
            _ => return None,
        };
        let edited = lines.into_iter().zip(picked);
        lines = edited.filter_map(|(line, is_picked)| if is_picked { edit(line) } else { Some(line) }).collect();
        rest = rest.trim_start_matches([' ', ';', '\n']);
    }
    Some(lines.join("\n") + "\n")
}

/// Which lines the address at the start of `rest` picks.
fn address(rest: &mut &str, is_extended: bool, lines: &[String]) -> Option<Vec<bool>> {
    if let Some(after) = rest.strip_prefix('/') {
        *rest = after;
        let regex = compile(&field(rest, '/')?, is_extended, false)?;
        return Some(lines.iter().map(|line| regex.is_match(line)).collect());
    }
    let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '$')?);
    *rest = after;
    let wanted = match number {
        "" => None,
        "$" => Some(lines.len()),
        number => Some(number.parse().ok()?),
    };
    Some((1..=lines.len()).map(|at| wanted.is_none_or(|wanted| wanted == at)).collect())
}

fn substitution(rest: &mut &str, is_extended: bool) -> Option<Box<dyn Fn(String) -> Option<String>>> {
    let delimiter = rest.chars().next()?;
    *rest = rest.get(delimiter.len_utf8()..)?;
    let (pattern, replacement) = (field(rest, delimiter)?, replacement(&field(rest, delimiter)?));
    let (flags, after) = rest.split_at(rest.find([';', '\n', ' ']).unwrap_or(rest.len()));
    *rest = after;
    let regex = compile(&pattern, is_extended, flags.contains(['i', 'I']))?;
    let limit = usize::from(!flags.contains('g'));
    let edit = move |line: String| Some(regex.replacen(&line, limit, replacement.as_str()).into_owned());
    flags.chars().all(|flag| "giI".contains(flag)).then(|| Box::new(edit) as _)
}

/// Takes the text up to a delimiter, which a backslash makes part of it.
fn field(rest: &mut &str, delimiter: char) -> Option<String> {
    let (mut text, mut characters) = (String::new(), rest.chars());
    loop {
        match characters.next()? {
            c if c == delimiter => break,
            '\\' => match characters.next()? {
                c if c == delimiter => text.push(c),
                c => text.extend(['\\', c]),
            },
            c => text.push(c),
        }
    }
    *rest = characters.as_str();
    Some(text)
}

fn compile(pattern: &str, is_extended: bool, ignores_case: bool) -> Option<Regex> {
    let (mut source, mut characters) = (String::new(), pattern.chars());
    // In a basic expression, a backslash is what makes these special.
    let is_swapped = |c: char| !is_extended && "(){}+?|".contains(c);
    while let Some(c) = characters.next() {
        match c {
            '\\' => match characters.next()? {
                c if is_swapped(c) => source.push(c),
                c => source.extend(['\\', c]),
            },
            c if is_swapped(c) => source.extend(['\\', c]),
            c => source.push(c),
        }
    }
    RegexBuilder::new(&source).case_insensitive(ignores_case).build().ok()
}

/// A replacement in the form that the regex library reads. Perl's `$1` already is.
fn replacement(text: &str) -> String {
    let (mut result, mut characters) = (String::new(), text.chars().peekable());
    while let Some(c) = characters.next() {
        match c {
            '&' => result.push_str("${0}"),
            '\\' | '$' if characters.peek().is_some_and(char::is_ascii_digit) => {
                result.extend(['$', '{'].into_iter().chain(characters.next()).chain(['}']));
            }
            '$' => result.push_str("$$"),
            '\\' => result.extend(characters.next().map(|c| match c {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            c => result.push(c),
        }
    }
    result
}
