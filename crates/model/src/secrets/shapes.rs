//! Secrets that nothing names: those that their issuers mark, and those that look made up at random.

use super::commands::{Command, Habit};
use super::names::{Hint, hint};
use super::text::{Text, is_quote, is_word};
use super::{Scan, Word, among_any_case, ends_with};

/// The shortest token that is known by its looks.
const MIN_TOKEN_BYTES: usize = 20;

/// How issuers start their tokens.
const PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- gldt- glrt- glsa_ glc_ npm_ pypi- hf_ \
    dop_v1_ doo_v1_ dckr_pat_ shpat_ shpss_ shpca_ sbp_ sb_secret_ whsec_ sk- sk_ rk_live_ rk_test_ xoxb- xoxp- xoxa- \
    xoxr- xoxs- xoxe xapp- AIza GOCSPX- ya29. SG. hvs. hvb. rubygems_ pul- dapi dp.st. dp.pt. lin_api_ ntn_ secret_ \
    nfp_ tskey- pscale_ sntrys_ sntryu_ sq0atp- sq0csp- xkeysib- key- re_ gsk_ r8_ pplx- xai- fo1_ fm2_ ops_ PMAK- \
    NRAK- ATATT AGE-SECRET-KEY- pat-na1- pat-eu1- figd_ rnd_ napi_ HRKU-";

pub fn find(scan: &mut Scan, word: &Word, command: &Command) {
    let text = scan.text;
    if word.text.ends_with("-----BEGIN") {
        let dashes = text.skip(word.end, |byte| byte.is_ascii_uppercase() || byte == b' ');
        if text.slice(word.end..dashes).contains("PRIVATE KEY") {
            let start = dashes + "-----".len();
            scan.mask(start..text.seek(start, |index| text.has(index, "-----END ")));
        }
    }
    // What a private key's dashes touch is no token.
    if word.text.as_bytes().windows(5).any(|dashes| dashes == b"-----") {
        return;
    }
    if is_issued(word.text) {
        return scan.mask(word.start..word.end);
    }
    // A Telegram bot's number, then its key.
    if text.has(word.end, ":AA") && word.text.len() >= 8 && word.text.bytes().all(|byte| byte.is_ascii_digit()) {
        return scan.mask(word.start..text.skip(word.end + 1, is_word));
    }
    let opener = text.before(word.start);
    if !(opener.is_ascii_whitespace() || is_quote(opener) || matches!(opener, b'=' | b':' | b',' | b'(')) {
        return;
    }
    let end = text.skip(word.start, |byte| is_word(byte) || b"+/~!@#$%^*".contains(&byte));
    let content = text.slice(word.start..end);
    let looks_secret = is_random(content) && !is_identifier(content)
        || is_password(content)
        || command.has(Habit::Script) && is_password_operand(content, follows_account(text, word));
    if looks_secret && word.start >= scan.ids_end && !command.has(Habit::Files) && !names_something(word) {
        let padded = text.skip(end, |byte| byte == b'=');
        if padded == end || !is_word(text.at(padded)) {
            scan.mask(word.start..padded);
        }
    }
}

fn is_issued(word: &str) -> bool {
    if word.len() < MIN_TOKEN_BYTES {
        return false;
    }
    let is_amazons = (word.starts_with("AKIA") || word.starts_with("ASIA")) && word.len() == MIN_TOKEN_BYTES;
    let is_signed = word.starts_with("eyJ") && word.matches('.').count() >= 2;
    let is_key = |tail: &str| tail.split(['-', '_', '.']).any(is_opaque) || is_random(tail);
    is_amazons || is_signed || PREFIXES.split(' ').filter_map(|prefix| word.strip_prefix(prefix)).any(is_key)
}

/// Whether the words before a value say that it picks the thing to act on.
fn names_something(word: &Word) -> bool {
    let [before, earlier, _] = word.after;
    let is_verb = |word| among_any_case("delete rm remove destroy cancel trash purge origin sha256 sha512", word);
    hint(before) == Hint::Identifier || is_verb(before) || is_verb(earlier) && !before.starts_with('-')
}

/// Whether `word` comes after an e-mail address, or a usual name for an administrator.
fn follows_account(text: &Text, word: &Word) -> bool {
    let [before, ..] = word.after;
    among_any_case("admin root postgres sa", before) || text.before(word.start.saturating_sub(before.len() + 1)) == b'@'
}

/// Whether a random text has the form of a Google document's id, or of an object's id such as `cus_…`.
fn is_identifier(text: &str) -> bool {
    let is_typed = |(kind, id): (&str, &str)| kind.len() <= 5 && !kind.contains(char::is_uppercase) && id.len() <= 28;
    text.starts_with('1') && matches!(text.len(), 33 | 44) || text.split_once('_').is_some_and(is_typed)
}

/// The runs of capitals, of small letters, of digits and of anything else.
fn runs(text: &str) -> impl Iterator<Item = &[u8]> {
    let kind = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit());
    text.as_bytes().chunk_by(move |a, b| kind(a) == kind(b))
}

/// Whether `text` changes between capitals, small letters and digits more often than words do.
fn changes_often(text: &str) -> bool {
    runs(text).count() * 9 >= text.len() * 4
}

/// Whether `text` is long, and looks drawn from letters of both cases.
pub fn is_random(text: &str) -> bool {
    let count = |fits: fn(&u8) -> bool| text.bytes().filter(fits).count();
    let is_word = |run: &&[u8]| run.len() >= 3 && run.iter().all(u8::is_ascii_lowercase);
    let is_folder = |name: &str| name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    text.len() >= MIN_TOKEN_BYTES
        && count(u8::is_ascii_uppercase) * 6 >= text.len()
        && count(u8::is_ascii_lowercase) * 6 >= text.len()
        && count(u8::is_ascii_punctuation) * 6 <= text.len()
        && changes_often(text)
        && runs(text).filter(is_word).map(<[u8]>::len).sum::<usize>() * 5 < text.len() * 2
        && !text.contains(['@', '$'])
        && text.rsplit_once('.').is_none_or(|(_, ending)| ending.len() > 4)
        && !text.split_once('/').is_some_and(|(first, _)| is_folder(first))
}

/// Whether `text` could be a key that is too short to be known for [random](is_random).
pub fn is_scrambled(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let is_numbered =
        !text.contains(['-', '_']) && text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    is_plain && text.len() >= 8 && (is_numbered || is_mixed(text) || changes_often(text))
}

/// Whether `text` could be a key: random, or a long run of letters and digits such as a hash or a UUID.
pub fn is_opaque(text: &str) -> bool {
    let is_dense = |part: &str| {
        let runs = part.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count();
        part.len() >= 16 && runs >= 4
    };
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+=%".contains(&byte));
    let is_hexadecimal = text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_random(text) || is_plain && (text.split(['-', '_']).any(is_dense) || is_hexadecimal && is_dense(text))
}

/// Whether `text` has capitals, small letters and digits, as rules for passwords demand.
pub fn is_mixed(text: &str) -> bool {
    let kinds = [char::is_ascii_uppercase, char::is_ascii_lowercase, char::is_ascii_digit];
    text.len() >= 8 && kinds.iter().all(|kind| text.contains(|c| kind(&c))) && !text.contains(['/', '.', ' '])
}

/// Whether a script's operand is made as people make passwords: a stock word and a number, digits in the place of
/// letters, or capitals and digits right after an account's name.
fn is_password_operand(text: &str, follows_account: bool) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '!');
    let is_stock = stem.len() < text.len() && ["password", "pass", "secret"].iter().any(|word| ends_with(stem, word));
    let is_respelled = |three: &[u8]| matches!(three, [b'a'..=b'z', b'0' | b'1', b'a'..=b'z']);
    is_stock && !text.contains('/')
        || is_mixed(text) && (follows_account || text.as_bytes().windows(3).any(is_respelled))
}

/// Whether `text` has a symbol besides, and is no variable, version or range of cells.
fn is_password(text: &str) -> bool {
    let is_cell = |(_, cell): (&str, &str)| {
        cell.len() <= 4 && cell.starts_with(char::is_uppercase) && !cell.contains(char::is_lowercase)
    };
    is_mixed(text)
        && text.contains(['!', '@', '#', '^'])
        && !text.ends_with("@tcp")
        && !text.ends_with("@unix")
        && !text.rsplit_once('!').is_some_and(is_cell)
}
