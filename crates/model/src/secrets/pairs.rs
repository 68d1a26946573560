//! Secrets that have a name: variables, long flags, headers and fields.

use super::commands::{Command, Habit};
use super::names::{Hint, hint};
use super::text::{Text, is_quote, is_word};
use super::{Scan, Word, among_any_case, code, ends_with, shapes, values};

/// What may stand between `Authorization:` and the secret.
const SCHEMES: &str = "bearer basic token bot digest oauth ssws splunk negotiate ntlm key apikey api-key";

/// How a name is joined to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Joint {
    /// `name=value`
    Equals,
    /// `name = value`, `name := value` or `name => value`
    Spaced,
    /// `name: value`
    Colon,
    /// `--name value` or `set name value`
    Argument,
}

pub fn find<'t>(scan: &mut Scan<'t>, word: &Word<'t>, command: &Command) {
    let text = scan.text;
    if let Some((joint, start)) = assigned(text, word) {
        scan.assignments.push((word.text, start));
        if joint == Joint::Spaced {
            unpacked(scan, word, start);
        }
        named(scan, word, command, joint, start);
    } else if let Some(open) = code::call_after(text, word) {
        code::arguments(scan, word, open);
    } else if word.text == "in" && word.after[1] == "for" {
        let values = std::iter::successors(text.next_argument(word.end), |start| {
            let end = text.value_at(*start).end;
            text.next_argument(end).filter(|_| end > *start)
        });
        scan.assignments.extend(values.map(|start| (word.after[0], start)));
    } else if takes_argument(text, word) {
        if let Some(start) = text.next_argument(word.end).filter(|start| text.at(*start) != b'-') {
            named(scan, word, command, Joint::Argument, start);
        }
    } else {
        code::keyword(scan, word, command);
    }
}

/// How `word` is given a value, and where that starts.
fn assigned(text: &Text, word: &Word) -> Option<(Joint, usize)> {
    let mut end = word.end + text.quote_at(word.end).map_or(0, str::len);
    end += usize::from(text.at(end) == b']');
    let at = text.skip_blanks(end);
    if !matches!(text.at(at), b':' | b'=') {
        return None;
    }
    let operator =
        [":=", "=>", "==", "::", ":/", ":-", "=", ":"].into_iter().find(|operator| text.has(at, operator))?;
    let after = at + operator.len();
    let start = text.skip_blanks(after);
    match operator {
        "==" | "::" | ":/" => None,
        "=" if at == word.end && (start == after || text.quote_at(start).is_none()) => Some((Joint::Equals, after)),
        ":-" => (text.before(word.start) == b'{').then_some((Joint::Equals, after)),
        ":" => {
            // `token:42` and `secret:prod/db` are names.
            let is_header =
                word.text.contains('-') || among_any_case("authorization apikey cookie pass password", word.text);
            let is_pair = start > after || end > word.end || text.quote_at(start).is_some();
            (is_pair || is_header && text.before(word.start) != b':').then_some((Joint::Colon, start))
        }
        _ => Some((Joint::Spaced, start)),
    }
}

/// Masks the strings in `user, password = 'ann', 'hunter2'`.
fn unpacked(scan: &mut Scan, word: &Word, start: usize) {
    let text = scan.text;
    let is_listed = text.before(word.start) == b',' || text.has(word.start.wrapping_sub(2), ", ");
    if is_listed && [word.text, word.after[0]].into_iter().any(|name| hint(name) == Hint::Secret) {
        let first = text.value_at(start);
        let mut others = text.arguments_after(first.end).take_while(|value| value.is_quoted).peekable();
        if others.peek().is_some() {
            others.chain([first]).for_each(|value| scan.mask_value(value));
        }
    }
}

fn takes_argument(text: &Text, word: &Word) -> bool {
    let [before, earlier, _] = word.after;
    let is_setting = among_any_case("set setx setenv config env", before)
        && !among_any_case("secret secrets password", word.text)
        || among_any_case("set config", earlier) && before.starts_with('-')
        || text.before(word.start) == b':' && word.text.starts_with('_');
    word.text.starts_with('-') && word.text.len() > 2 || is_setting
}

fn named<'t>(scan: &mut Scan<'t>, word: &Word<'t>, command: &Command, joint: Joint, start: usize) {
    let text = scan.text;
    let is_hook = ends_with(word.text, "hook") || ends_with(word.text, "hook_url") || ends_with(word.text, "hookurl");
    let is_header = joint == Joint::Colon && among_any_case("-H --header", word.after[0]);
    let hint = match hint(name(word)) {
        _ if is_secret_by_place(text, word, command, joint) => Hint::Secret,
        // To a store of secrets, and to a build, this is a secret's name.
        Hint::Secret if word.text == "--secret" && (command.has(Habit::Secrets) || text.starts_pair(start)) => return,
        Hint::Perhaps if is_header && ends_with(word.text, "key") => Hint::Secret,
        Hint::Nothing if is_header => Hint::Perhaps,
        hint => hint,
    };
    if hint == Hint::Identifier && text.at(start) == b'[' && text.quote_at(start + 1).is_some() {
        scan.ids_end = text.skip(start, |byte| byte != b']' && byte != b'\n');
    }
    if !matches!(hint, Hint::Secret | Hint::Perhaps) && !is_hook {
        return;
    }
    if hint == Hint::Secret && joint != Joint::Argument && opens_group(text, start) {
        return group(scan, start);
    }
    let mut value = text.value_at(start);
    let content = text.slice(value.inner.clone());
    if hint != Hint::Secret {
        let is_in_query = joint == Joint::Equals && matches!(text.before(word.start), b'?' | b'&');
        if shapes::is_opaque(content)
            || is_in_query
                && (shapes::is_scrambled(content)
                    || among_any_case("key sig signature", word.text)
                        && content.len() >= 8
                        && content.bytes().all(|byte| byte.is_ascii_alphanumeric())
                        && content.contains(|c: char| c.is_ascii_digit()))
            || is_hook && content.contains("://")
        {
            scan.mask_value(value);
        }
        return;
    }
    // A commit's subject may start with `auth:`, and a test's output with `PASS:`.
    let is_label = joint == Joint::Colon && matches!(word.text, "auth" | "PASS") && is_quote(text.before(word.start));
    if !value.is_quoted && (is_label || among_any_case("await new", content)) {
        return;
    }
    if among_any_case(SCHEMES, content) || !value.is_quoted && joint == Joint::Colon && is_scheme(word, content) {
        value = text.argument_after(value.end).unwrap_or(value);
    } else if let Some((scheme, _)) = content.split_once(' ').filter(|(scheme, _)| among_any_case(SCHEMES, scheme)) {
        value.inner.start += scheme.len() + 1;
    }
    if values::is_path(text.slice(value.inner.clone())) {
        return;
    }
    if !value.is_quoted && values::variable_in(text.slice(value.inner.clone())).is_none() {
        // In code, a bare word is a variable or a function.
        scan.variables.insert(content);
        if text.at(value.end) == b'(' && content.bytes().all(is_word) {
            return group(scan, value.end);
        }
        value.inner.end = value.inner.end.max(unquoted_end(text, word, joint, value.end));
    }
    scan.mask_value(value);
}

/// The name that `word` gives a value to. In a form, `user[password]` is spelled `user%5Bpassword%5D`.
fn name<'t>(word: &Word<'t>) -> &'t str {
    if word.text == "5D" { word.after[0] } else { word.text }
}

fn is_scheme(name: &Word, word: &str) -> bool {
    ends_with(name.text, "authorization") && (ends_with(word, "key") || ends_with(word, "token"))
}

/// Whether the words around a name make its value a secret, as in `name=DB_PASSWORD,value=…`.
fn is_secret_by_place(text: &Text, word: &Word, command: &Command, joint: Joint) -> bool {
    let [before, earlier, _] = word.after;
    if ends_with(word.text, "value") || among_any_case("--data --body --plaintext stringData", word.text) {
        let is_named = |name: &str| hint(name) == Hint::Secret && !name.starts_with('-');
        return command.has(Habit::Settings) || command.has(Habit::Secrets) || is_named(before) || is_named(earlier);
    }
    let is_setting = joint == Joint::Equals && !word.text.starts_with('-');
    among_any_case("pragma", before) && among_any_case("key rekey", word.text)
        || is_setting && (before == "--from-literal" || command.has(Habit::Settings) && text.before(word.start) != b'=')
}

fn opens_group(text: &Text, start: usize) -> bool {
    let is_spaced = |index: usize| text.at(index).is_ascii_whitespace() || text.quote_at(index).is_some();
    text.at(start) == b'(' || matches!(text.at(start), b'{' | b'[') && is_spaced(start + 1)
}

/// Masks the strings in brackets, but for the names of fields and variables, and the user in `(user, password)`.
fn group(scan: &mut Scan, start: usize) {
    let text = scan.text;
    let strings = text.strings_in(text.bracketed(start, usize::MAX));
    let users = usize::from(text.at(start) == b'(' && strings.len() == 2);
    for string in strings.into_iter().skip(users) {
        let after = text.skip_blanks(string.end + text.quote_at(string.end).map_or(0, str::len));
        let is_variable = text.slice(string.clone()).bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        if text.at(after) != b':' && !is_variable {
            scan.mask(string);
        }
    }
}

/// Where a value ends that may hold spaces, since it is in quotes together with its name or in a list with `;`.
fn unquoted_end(text: &Text, word: &Word, joint: Joint, end: usize) -> usize {
    let (opener, [before, ..]) = (text.before(word.start), word.after);
    let is_argument = before.eq_ignore_ascii_case("set") || before.starts_with('-') && !before.ends_with('c');
    let stops = |index: usize| text.at(index) == b'\n' || text.quote_at(index).is_some();
    let starts_pair = |index: usize| b" &,;".contains(&text.at(index)) && text.starts_pair(index + 1);
    match joint {
        Joint::Colon if ends_with(word.text, "cookie") || is_quote(opener) => text.seek(end, stops),
        Joint::Colon if word.depth == 0 && text.at(end) == b' ' && word.ended.is_some() => text.seek(end, stops),
        Joint::Equals if is_quote(opener) && is_argument => text.seek(end, |index| stops(index) || starts_pair(index)),
        Joint::Equals if opener == b';' && word.depth > 0 => {
            // Braces let it hold a `;` too.
            let is_braced = text.at(word.end + 1) == b'{' && text.before(end) != b'}';
            let ends = |index| text.at(index) == b';' && (!is_braced || text.before(index) == b'}');
            text.seek(end, |index| stops(index) || ends(index))
        }
        _ => end,
    }
}
