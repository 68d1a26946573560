//! Whether a call only reads the things that it names, by its verbs.

use crate::api::words_of;
use crate::args::Args;
use crate::programs::Call;
use crate::word::among;

const READING: &str = "get list ls show describe search find read fetch download export view cat head count lookup \
    retrieve mget hget hgetall lrange smembers scan exists";
/// These are nouns too, as in `logs delete`, so they count only where there is no other verb.
const PERHAPS_READING: &str = "query status log logs info inspect diff plan preview validate verify check lint test \
    history top stat stats events explain help version schema template wait open print dump clone pull watch \
    metadata values size du tree lsf lsl lsd";
const CHANGING: &str = "update set edit modify change patch put post write append insert add create make new delete del \
    remove rm clear drop purge truncate destroy erase trash untrash move mv rename replace upload import push apply \
    share grant revoke merge upsert sort format resize scale restart restore reset send publish deploy install upgrade \
    uninstall archive protect fill hset lpush rpush sadd incr";
const COPYING: &str = "copy cp sync duplicate";

/// Programs that change nothing, but for the files and the commands that the walk sees them name.
const READING_PROGRAMS: &str = "ls cat head tail grep egrep fgrep rg find fd wc pwd echo printf which type stat file du \
    df diff cmp sort uniq tr cut jq sed nl tree date basename dirname realpath readlink whoami uname less \
    xargs sleep";
const READING_GIT: &str = "status log diff show blame ls-files rev-parse grep";
const READING_SAYSO: &str = "rules explain log doctor grants";

/// What a call does to what it names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Intent {
    Reads,
    Changes,
    /// It reads one thing and changes another.
    Copies,
    Unknown,
}

/// The intent of the first verb among subcommands, or in a tool's name.
pub fn of_names<S: AsRef<str>>(names: &[S]) -> Intent {
    let parts: Vec<String> = names.iter().flat_map(|name| words_of(name.as_ref())).collect();
    // As in `find_replace` and `findOneAndUpdate`.
    let goes_on = |pair: &[String]| matches!(pair, [before, verb] if among("and or find search", before) && among("replace update delete modify create", verb));
    if parts.windows(2).any(goes_on) {
        return Intent::Changes;
    }
    let verbs = [(READING, Intent::Reads), (CHANGING, Intent::Changes), (COPYING, Intent::Copies)];
    let first = parts.iter().find_map(|part| verbs.iter().find(|(list, _)| among(list, part)));
    let perhaps =
        || if parts.iter().any(|part| among(PERHAPS_READING, part)) { Intent::Reads } else { Intent::Unknown };
    first.map_or_else(perhaps, |(_, intent)| *intent)
}

/// Whether a program changes nothing, and reaches no other machine.
pub fn only_reads(call: &Call) -> bool {
    let subcommand = |list: &str| Args::leading(call.args, "-C").operand(0).is_some_and(|word| among(list, word));
    match call.program {
        _ if call.name.contains('/') && !call.name.contains("/bin/") => false,
        "git" => subcommand(READING_GIT),
        "sayso" => subcommand(READING_SAYSO),
        program => among(READING_PROGRAMS, program),
    }
}

/// The start of each SQL statement that writes, up to where it would name what it only reads.
pub fn written_in_sql(text: &str) -> Vec<String> {
    const WRITING: &str = "insert update delete merge replace upsert alter drop truncate create grant revoke rename";
    let text = text.to_ascii_lowercase();
    let text: String = text
        .split("/*")
        .enumerate()
        .map(|(at, piece)| piece.split_once("*/").filter(|_| at > 0).map_or(piece, |(_, rest)| rest))
        .collect();
    let written = text.split([';', '(', ')']).filter_map(|statement| {
        let lines = statement.lines().map(|line| line.split("--").next().unwrap_or_default());
        let mut words = lines.flat_map(str::split_whitespace).peekable();
        words.next_if(|first| among(WRITING, first) || *first == "copy" && !statement.contains(" to "))?;
        Some(words.take_while(|word| !among("select where values set using as", word)).collect::<Vec<_>>().join(" "))
    });
    written.map(|names| names.replace(['"', '`', '[', ']'], "")).collect()
}

/// Whether a script calls a method that is named like a change to something of a service's.
pub fn has_changing_method(text: &str) -> bool {
    /// Lists, texts and files have these too.
    const COMMON: &str = "append add set insert remove replace write push sort format fill make new";
    text.match_indices('(').any(|(at, _)| {
        let (before, after) = text.split_at(at);
        let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = before.get(start.len()..).unwrap_or_default();
        let names_id = || {
            let arguments: String = after.chars().take(200).take_while(|c| *c != ')').collect();
            arguments.contains("Id") || arguments.contains("_id")
        };
        start.ends_with(['.', '>']) && (!among(COMMON, name) || names_id()) && of_names(&[name]) == Intent::Changes
    })
}
