//! What a mistaken line probably meant.

use toml_spanner::ErrorKind;

/// Words that people try, each with the one that Sayso has.
const SYNONYMS: &str = "command=run commands=run cmd=run program=run match=matches path=write paths=write \
    file=write files=write action=effect decision=effect verdict=effect message=remedy description=reason \
    in=folder dir=folder directory=folder cwd=folder unless=except exclude=except check=require script=require \
    allow=pass allowed=pass approve=pass ignore=pass block=deny forbid=deny refuse=deny reject=deny prompt=ask \
    confirm=ask warn=record log=record audit=record timeout=wait max=longest deny=never forbid=never";

/// The known word that `typed` probably stands for, or else all of them.
pub fn suggestion(typed: &str, known: &[&str]) -> String {
    let typed = typed.chars().take(64).collect::<String>().to_lowercase();
    let synonyms = SYNONYMS.split_whitespace().filter_map(|pair| pair.split_once('='));
    let synonym = synonyms.filter(|(tried, _)| *tried == typed).map(|(_, word)| word).find(|word| known.contains(word));
    let distances = known.iter().map(|word| (strsim::damerau_levenshtein(&typed, word), *word));
    let nearest = distances.filter(|(distance, word)| *distance <= word.len().div_ceil(4)).min().map(|(_, word)| word);
    match synonym.or(nearest) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.len() > 24 => "check its spelling".to_owned(),
        None => format!("use one of `{}`", known.join("`, `")),
    }
}

/// What to do about a line that is not TOML.
pub fn on_syntax(line: &str, mistake: ErrorKind) -> &'static str {
    let value = line.split_once('=').map(|(_, value)| value.trim());
    if line.contains(['“', '”', '‘', '’', '„']) {
        "replace the curly quotes with straight ones"
    } else if line.chars().any(|c| c.is_whitespace() && !c.is_ascii() || "\u{200B}\u{FEFF}＝＂".contains(c)) {
        "retype the line: it has a non-breaking, invisible or full-width character"
    } else if line.starts_with("```") {
        "remove the Markdown fence"
    } else if line.contains('\r') {
        "save the file with LF or CRLF line endings"
    } else if line.contains('\\') {
        BACKSLASH
    } else if matches!(mistake, ErrorKind::DuplicateKey { .. } | ErrorKind::DuplicateTable { .. }) {
        "start each rule with `[[rule]]`, and give a key several values as a list"
    } else if value.is_some_and(|value| !value.starts_with(['"', '\'', '[', '{'])) {
        "put text in quotes, as in `effect = \"deny\"`"
    } else {
        "the file must be TOML, with lines such as `run = \"sudo\"`"
    }
}

pub const BACKSLASH: &str = "in double quotes a backslash starts an escape, so use single quotes or forward slashes";
