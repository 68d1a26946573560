//! The commands that a database's client carries out itself, such as psql's `\i` and sqlite's `.shell`.

use std::path::Path;

use crate::code::query::Harm;
use crate::code::tokens::Token;
use crate::code::{self, Source};
use crate::files::{self, Content};
use crate::findings;
use crate::rules::Language;
use crate::walk::Walk;
use crate::word::among;

/// The client's command that the `tokens` of `text` start with, and how many tokens it takes.
pub fn command_in<'t>(tokens: &[Token], text: &'t str) -> Option<(&'t str, usize)> {
    let first = tokens.first()?;
    // MySQL's commands end at a semicolon too.
    let is_statement = first.is("source use");
    if !is_statement && !first.is("\\ . : ! !! @ @@ / system host go prompt spool") {
        return None;
    }
    // ClickHouse has statements such as `SYSTEM DROP DNS CACHE`.
    if first.is("system") && tokens.get(1).is_some_and(|next| next.is("drop flush reload stop start restart sync")) {
        return None;
    }
    let own = tokens.iter().take_while(|token| token.line == first.line && !(is_statement && token.is(";")));
    if first.is("use") {
        return Some(("", own.take(2).count()));
    }
    let command = text.get(first.start..)?.split(|c| c == '\n' || is_statement && c == ';').next()?;
    Some((command, own.count()))
}

pub fn judge(walk: &mut Walk, source: &Source, command: &str) -> Option<Harm> {
    let (name, rest) = match command.strip_prefix('@') {
        Some(path) => ("@", path.trim_start_matches('@')),
        None => command.split_once(char::is_whitespace).unwrap_or((command, "")),
    };
    let (name, rest) = (name.to_ascii_lowercase(), rest.trim());
    let path = rest.trim_end_matches(';').trim_matches(['\'', '"']);
    if among(r"\i \include \. .read :r source !source !load @", &name) {
        code::judge_file(walk, path, source);
    } else if among(r"\ir \include_relative", &name) {
        let script = source.shell.arguments.first().map_or("", String::as_str);
        code::judge_file(walk, &Path::new(script).with_file_name(path).to_string_lossy(), source);
    } else if among(r"\! .shell .system system host ! !! :!!", &name) {
        code::judge(walk, &Source::new(Language::Bash, rest, source.shell));
    } else if among(r"\o \out .output .once .backup .save", &name) && !among("stdout stderr", path) {
        files::write(walk, source.shell, path.rsplit(' ').next().unwrap_or_default(), Content::Unknown);
    } else if name == ".restore" {
        return Some(Harm::new(findings::SQL_REPLACE, "restore a backup over a database", "", "every table"));
    }
    None
}
