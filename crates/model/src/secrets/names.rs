//! What the name of a variable, flag, header or field says about its value.

use super::{among_any_case, ends_with, shapes, values};

/// What a name says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    /// Its value is a secret, whatever that looks like.
    Secret,
    /// Its value is a secret if it looks like one: `key` also names a file in a bucket.
    Perhaps,
    /// Its value says which thing is meant, however random it looks.
    Identifier,
    Nothing,
}

/// How a secret's name ends, even when it is written as one word.
const ENDINGS: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "pwd",
    "pass",
    "pw",
    "auth",
];
const WORDS: &str = "otp totp cvc cvv card cardnumber pat pin psk jwt bearer creds mnemonic pword passwords cookies sessionid phpsessid";
/// What makes `key` a secret when it comes before it.
const KINDS_OF_KEY: &str = "api access account private priv secret signing license licence master admin application \
    app auth encryption encrypt decryption shared subscription service role client consumer deploy write routing \
    integration functions unseal session hmac stream preshared";
/// Words that leave a name's meaning as it is when they follow it.
const QUALIFIERS: &str = "prod production live dev staging test string value plain text b64 base64 hex data new old \
    confirm confirmation hash";
const IDENTIFIERS: &str = "id ids name names arn uri url path file dir sha digest commit ref branch tag version \
    revision etag match type stdin env length ttl expiry count fingerprint uid uuid guid sid bucket table project \
    cluster service stack spreadsheet sheet document folder charge customer intent subscription address to from";

pub fn hint(name: &str) -> Hint {
    // Git's setting holds a public key, or its id.
    if name.eq_ignore_ascii_case("user.signingkey") {
        return Hint::Identifier;
    }
    let mut words = words_of(name).rev().skip_while(|word| among_any_case(QUALIFIERS, word));
    let (Some(last), before) = (words.next(), words.next().unwrap_or_default()) else { return Hint::Nothing };
    let is_variable = !name.contains(char::is_lowercase) && !name.starts_with('-');
    let is_secret = |word: &str| {
        let kind = word.get(..word.len().saturating_sub(3)).filter(|_| ends_with(word, "key"));
        ENDINGS.iter().any(|ending| ends_with(word, ending)) && !among_any_case("bypass compass askpass oauth", word)
            || among_any_case(WORDS, word)
            || kind.is_some_and(|kind| among_any_case(KINDS_OF_KEY, kind))
    };
    let is_key = last.eq_ignore_ascii_case("key");
    let is_code =
        last.eq_ignore_ascii_case("code") && among_any_case("token mfa otp auth verification recovery", before);
    let is_variable_key = is_variable && !among_any_case("s3 object cache partition sort primary public issue", before);
    if among_any_case("no ask prompt use skip with require existing page next", before) {
        Hint::Nothing
    } else if is_secret(last) || is_code || is_key && (is_variable_key || among_any_case(KINDS_OF_KEY, before)) {
        Hint::Secret
    } else if among_any_case(IDENTIFIERS, last) || is_key && among_any_case("file object issue idempotency", before) {
        Hint::Identifier
    } else if is_variable && words_of(name).any(|word| among_any_case("password secret token", word)) {
        Hint::Secret
    } else if ends_with(last, "key")
        || among_any_case("keys code sig signature session salt seed sas appid anon k t tokens secrets", last)
        || among_any_case("role", last) && among_any_case("service", before)
        || words_of(name).any(|word| is_secret(word) || word.eq_ignore_ascii_case("key"))
    {
        Hint::Perhaps
    } else {
        Hint::Nothing
    }
}

/// Whether the variable `name` holds a secret, given its value.
pub fn holds_secret(name: &str, value: &str) -> bool {
    let is_secret = match hint(name) {
        Hint::Secret => true,
        Hint::Perhaps => shapes::is_opaque(value),
        Hint::Identifier | Hint::Nothing => false,
    };
    is_secret && !values::is_placeholder(value) && !values::is_path(value)
}

/// The last words of `snake_case`, `kebab-case` or `camelCase`, without numbers.
fn words_of(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    const MAX_NAME_BYTES: usize = 80;
    let name = name.get(name.len().saturating_sub(MAX_NAME_BYTES)..).unwrap_or(name);
    let joined = |a: &u8, b: &u8| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && (a.is_ascii_uppercase() || !b.is_ascii_uppercase())
    };
    let words = name.as_bytes().chunk_by(joined).filter_map(|word| str::from_utf8(word).ok());
    let words = words
        .map(|word| if among_any_case("s3 b64 base64", word) { word } else { word.trim_end_matches(char::is_numeric) });
    words.filter(|word| word.starts_with(char::is_alphanumeric))
}
