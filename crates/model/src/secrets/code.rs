//! Secrets in code: functions' arguments, a variable's default, SQL's clauses and XML's elements.

use std::ops::Range;

use super::commands::{Command, Habit};
use super::names::{Hint, hint};
use super::text::{Text, is_word};
use super::{Scan, Word, among_any_case, ends_with, shapes};

/// How far a function's arguments are read, since a bracket in a pattern or a comment is never closed.
const MAX_ARGUMENT_BYTES: usize = 1 << 14;

/// Which of a function's strings is a secret.
#[derive(Clone, Copy)]
enum Place {
    First,
    /// After a host and a user.
    Third,
    Last,
    /// Alone, or after a user.
    Password,
    /// After its name, as its value or its default.
    Named,
}

/// Functions, by how their names end.
const FUNCTIONS: [(&[&str], Place); 5] = [
    (&["crypt", "hashpw", "hashsync", "password_hash", "btoa", "b64encode"], Place::First),
    (&["connect", "connection", "pdo", "mysqli", "ftp", "ftp_tls", "sequelize"], Place::Third),
    (&[".sign"], Place::Last),
    (&["login", "auth", "authenticate", "credential", "credentials", "password", "token", "apikey"], Place::Password),
    (&["header", "set", "append", "setdefault", "putenv", "getenv", "get", "fetch", "variable"], Place::Named),
];

/// The accounts that databases come with. A client that is given one is given its password next.
const ACCOUNTS: &str = "root admin postgres sa neo4j elastic";

/// Where the arguments open, if `word` is called: by its name, or as a module, as in `require('x')(…)`.
pub fn call_after(text: &Text, word: &Word) -> Option<usize> {
    let is_module = word.after.iter().take(2).any(|earlier| among_any_case("require import", earlier));
    let open = text.skip(word.end, |byte| is_module && b"'\"`\\)".contains(&byte));
    (text.at(open) == b'(').then_some(open)
}

/// Looks through the strings that the function `word` is called with, in the bracket at `open`.
pub fn arguments(scan: &mut Scan, word: &Word, open: usize) {
    if among_any_case("values", word.text) {
        return inserted(scan, word);
    }
    let known = FUNCTIONS.iter().find(|(endings, _)| endings.iter().any(|ending| ends_with(word.text, ending)));
    let place = known.map(|(_, place)| *place).or((word.text == "sign").then_some(Place::Last));
    // A class that is made with a key is a service's client.
    let is_class = word.text.rsplit('.').next().is_some_and(|name| name.starts_with(char::is_uppercase));
    let is_client = (is_class || open > word.end) && !ends_with(word.text, "id");
    if place.is_none() && !is_client {
        return;
    }
    let text = scan.text;
    let is_positional = |string: &Range<usize>| {
        let lead = text.slice(string.start.saturating_sub(6).max(open)..string.start);
        !lead.trim_end_matches(['"', '\'', '\\', ' ']).ends_with(['=', ':'])
    };
    let strings: Vec<_> =
        text.strings_in(text.bracketed(open, MAX_ARGUMENT_BYTES)).into_iter().filter(is_positional).collect();
    let secret = place.and_then(|place| match place {
        Place::First => strings.first(),
        Place::Third => strings.get(2),
        Place::Last => strings.last(),
        Place::Password => strings.get(1).or(strings.first()),
        Place::Named => {
            let name = text.slice(strings.first()?.clone());
            strings.get(1).filter(|_| name.bytes().all(is_word) && hint(name) == Hint::Secret)
        }
    });
    let keys = strings.iter().filter(|string| is_client && shapes::is_opaque(text.slice((*string).clone())));
    let mut after_account =
        strings.iter().skip_while(|string| !among_any_case(ACCOUNTS, text.slice((*string).clone())));
    let password = after_account.nth(1).filter(|_| is_client && strings.len() > 2);
    keys.chain(secret).chain(password).for_each(|string| scan.mask(string.clone()));
}

/// The columns of an `INSERT` say whether its values hold a secret.
fn inserted(scan: &mut Scan, values: &Word) {
    if values.after.iter().any(|column| hint(column) == Hint::Secret) {
        scan.text
            .strings_in(scan.text.bracketed(scan.text.skip_blanks(values.end), usize::MAX))
            .into_iter()
            .for_each(|string| scan.mask(string));
    }
}

/// Looks after a word that is neither given a value nor called.
pub fn keyword(scan: &mut Scan, word: &Word, command: &Command) {
    let text = scan.text;
    let next = text.skip_blanks(word.end);
    if text.before(word.start) == b'<' && text.at(word.end) == b'>' && hint(word.text) == Hint::Secret {
        let end = text.skip(word.end, |byte| byte != b'<' && byte != b'\n');
        return scan.mask(word.end + 1..if text.has(end, "</") { end } else { word.end + 1 });
    }
    if (text.has(next, "|| ") || text.has(next, "?? ")) && word.text.contains('.') && hint(word.text) == Hint::Secret {
        return text
            .argument_after(next + 2)
            .into_iter()
            .filter(|value| value.is_quoted)
            .for_each(|value| scan.mask_value(value));
    }
    if next == word.end {
        return;
    }
    if matches!(word.text, "VALUES" | "values") && text.at(next) == b'(' {
        return inserted(scan, word);
    }
    let [before, earlier, _] = word.after;
    let takes_any_word = match word.text {
        "AUTH" | "requirepass" | "masterauth" => true,
        "by" | "BY" | "as" | "AS" => word.after.iter().any(|word| among_any_case("identified", word)),
        "password" | "pass" | "using" => {
            among_any_case("login user username connect", earlier) && word.depth == 0 || command.has(Habit::Words)
        }
        _ => false,
    };
    let takes_string = matches!(word.text, "password" | "PASSWORD" | "SECRET" | "SECRET_ACCESS_KEY")
        || word.text == "send" && command.has(Habit::Words);
    let is_bearer = word.text == "Bearer";
    if !(takes_any_word || takes_string || is_bearer) || among_any_case("column drop", before) {
        return;
    }
    let mut value = text.value_at(next);
    let content = text.slice(value.inner.clone());
    if among_any_case("for", content) {
        value = text.value_at(text.skip_blanks(text.skip(value.end, |byte| !b"=;\n".contains(&byte)) + 1));
    } else if word.text == "AUTH" {
        let ends = |index| text.at(index) == b'\n' || text.has_escaped_space(index) || text.quote_at(index).is_some();
        value.inner.end = text.seek(value.inner.start, ends);
    } else if among_any_case("password", content) {
        return;
    }
    let is_token = is_bearer
        && (content.len() >= 8 && !content.chars().all(char::is_lowercase) || content.starts_with(['$', '{']));
    if value.is_quoted || content.starts_with("$$") || takes_any_word || is_token {
        scan.mask_value(value);
    }
}
