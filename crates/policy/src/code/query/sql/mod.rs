//! SQL of any dialect, and its relatives CQL and Cypher: a script's statements, in their order and transactions.

mod client;
mod condition;
mod statement;

use std::borrow::Cow;

use super::Harm;
use crate::code::tokens::{self, Grammar, Kind, Token, from, is_at};
use crate::code::{self, Source};
use crate::findings;
use crate::walk::Walk;
use crate::word::{self, among};
use statement::Schema;

const FIRST_WORDS: &str = "select insert update delete drop truncate alter create with begin start do use set match \
    merge exec execute if declare restore replace pragma lock explain vacuum remove";
/// Code that is stored now and runs later.
const ROUTINES: &str = "function procedure proc trigger event rule task package macro";

/// Whether text that might as well be prose starts as a statement does.
pub fn reads_as_sql(text: &str) -> bool {
    let text = text.trim_start();
    let first = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    text.starts_with("--") || text.starts_with("/*") || among(FIRST_WORDS, &first.to_ascii_lowercase())
}

pub(super) fn harms(walk: &mut Walk, source: &Source) -> Vec<Harm> {
    let text = with_plain_delimiters(source.text);
    let tokens = tokenize(&text);
    let mut script = Script { rolls_back_schema: rolls_back_schema_changes(walk, source), ..Script::default() };
    let mut rest = tokens.as_slice();
    while let Some(first) = rest.first() {
        let length = match client::command_in(rest, &text) {
            Some((command, length)) => {
                script.done.extend(client::judge(walk, source, command));
                length
            }
            // A variable or a command's output before a statement is most likely more statements.
            None if first.is(";") || first.is_unknown() => 1,
            None => {
                let (statement, after) = rest.split_at(statement_length(rest));
                script.run(walk, source, statement, is_at(after, 0, "\\") && is_at(after, 1, "gexec"));
                statement.len()
            }
        };
        rest = from(rest, length.max(1));
    }
    script.commit();
    script.done
}

/// What a query such as `SELECT 'DROP TABLE ' || name FROM …` prints, which matters if it is piped to a client.
pub(super) fn printed_statement(text: &str) -> Option<String> {
    word::fits("select *", text.trim_start()).then(|| built_text(&tokenize(text), true)).flatten()
}

/// Undoes what would hide a statement's end: MySQL's `DELIMITER`, and Cypher's `--`, which is no comment.
fn with_plain_delimiters(text: &str) -> Cow<'_, str> {
    fn declared(line: &str) -> Option<&str> {
        line.trim().split_once(' ').filter(|(first, _)| word::fits("delimiter", first)).map(|(_, mark)| mark.trim())
    }
    if text.trim_start().get(..5).is_some_and(|first| word::fits("match", first)) {
        return text.replace("--", "-").into();
    }
    if !text.lines().any(|line| declared(line).is_some()) {
        return text.into();
    }
    let lines = text.lines().scan(";", |mark, line| {
        *mark = declared(line).unwrap_or(mark);
        Some(match line.trim_end().strip_suffix(*mark) {
            _ if declared(line).is_some() => "\n".to_owned(),
            Some(statement) => format!("{statement};\n"),
            None => format!("{line}\n"),
        })
    });
    lines.collect::<String>().into()
}

/// Dialects disagree on whether `\'` ends a string, so the likelier reading is tried first.
fn tokenize(text: &str) -> Vec<Token> {
    let escapes = || text.split("\\'").skip(1).map(|after| after.starts_with(char::is_alphabetic));
    if escapes().next().is_none() {
        return tokens::read(text, Grammar::Sql).0;
    }
    let is_mysql = text.contains('`') || escapes().any(|in_word| in_word);
    let (likely, other) = if is_mysql { (Grammar::MySql, Grammar::Sql) } else { (Grammar::Sql, Grammar::MySql) };
    match tokens::read(text, likely) {
        (tokens, true) => tokens,
        (tokens, false) => Some(tokens::read(text, other)).filter(|(_, whole)| *whole).map_or(tokens, |read| read.0),
    }
}

fn defines_routine(statement: &[Token]) -> bool {
    let head = statement.iter().take(16).take_while(|token| !token.is("table view index database schema ( ; as"));
    is_at(statement, 0, "create alter") && head.into_iter().any(|token| token.is(ROUTINES))
}

/// A statement ends at a semicolon outside a routine's body, at a line that says `GO`, or at a client's command.
fn statement_length(tokens: &[Token]) -> usize {
    let (is_routine, mut blocks) = (defines_routine(tokens), 0);
    for (at, (before, token)) in tokens.iter().zip(from(tokens, 1)).enumerate() {
        let is_last_on_line = tokens.get(at + 2).is_none_or(|next| next.line > token.line);
        if is_routine && token.is("begin case") && !before.is("end") && !is_at(tokens, at + 2, "tran transaction") {
            blocks += 1;
        } else if is_routine && token.is("end") && !is_at(tokens, at + 2, "if loop while repeat for") {
            blocks -= 1;
        } else if token.is(";") && blocks <= 0
            || token.is("\\")
            || token.is("go /") && token.line > before.line && is_last_on_line
        {
            return at + 1;
        }
    }
    tokens.len()
}

#[derive(Default)]
struct Script {
    schema: Schema,
    done: Vec<Harm>,
    /// What the open transaction has done, which a rollback would undo.
    uncommitted: Option<Vec<Harm>>,
    /// Whether a rollback undoes changes to the schema too.
    rolls_back_schema: bool,
}

impl Script {
    fn commit(&mut self) {
        self.done.extend(self.uncommitted.take().into_iter().flatten());
    }

    /// `runs_result` is for psql's `\gexec`, which runs the text that a query yields.
    fn run(&mut self, walk: &mut Walk, source: &Source, statement: &[Token], runs_result: bool) {
        let is_rehearsal = is_at(statement, 0, "explain")
            && !statement
                .iter()
                .zip(from(statement, 1))
                .take(12)
                .any(|(option, value)| option.is("analyze analyse") && !value.is("false off"));
        if is_rehearsal || defines_routine(statement) || is_at(statement, 0, "grant revoke deny show comment audit") {
            return;
        }
        let opens = is_at(statement, 0, "begin start")
            && (statement.len() == 1 || is_at(statement, 1, "transaction tran work immediate exclusive isolation"));
        if opens {
            self.uncommitted.get_or_insert_default();
        } else if is_at(statement, 0, "rollback abort") && !statement.iter().any(|token| token.is("to")) {
            self.uncommitted = None;
        }
        if let Some(text) = built_text(statement, runs_result) {
            code::judge(walk, &Source { text: &text, ..*source });
        }
        for harm in self.schema.harms(statement) {
            if harm.finding.id != findings::SQL_EVERY_ROW.id && !self.rolls_back_schema {
                self.commit();
            }
            self.uncommitted.as_mut().unwrap_or(&mut self.done).push(harm);
        }
        if statement.iter().any(|token| token.is("commit")) || statement.len() <= 2 && is_at(statement, 0, "end") {
            self.commit();
        }
    }
}

/// MySQL, Oracle and most warehouses commit when the schema changes. These servers are known not to.
fn rolls_back_schema_changes(walk: &Walk, source: &Source) -> bool {
    let command = walk.steps.last().map_or("", String::as_str);
    let names = command.split_whitespace().take(16).chain(source.target.split(|c: char| !c.is_alphanumeric()));
    names.into_iter().any(|name| among("psql sqlite3 duckdb sqlcmd postgres postgresql supabase neon", name))
}

/// The SQL that a statement holds in strings and runs, with a hole for each part that it computes.
fn built_text(statement: &[Token], runs_result: bool) -> Option<String> {
    let is_string = |token: &Token| token.kind == Kind::String;
    let runs = |(at, token): &(usize, &Token)| {
        token.is("sp_executesql sp_msforeachtable dblink_exec")
            || *at == 0 && (runs_result || token.is("do prepare"))
            || token.is("execute exec")
                && statement.get(at + 1).is_some_and(|next| is_string(next) || next.is("immediate format ("))
    };
    let (start, _) = statement.iter().enumerate().find(runs)?;
    if is_at(statement, 0, "prepare") && !is_at(statement, 2, "from") {
        return None;
    }
    let pieces = from(statement, start).chunk_by(|a, b| is_string(a) == is_string(b));
    let pieces = pieces.skip(1).map(|run| match run {
        [first, ..] if is_string(first) => run.iter().map(|token| token.text.as_str()).collect(),
        _ if run.iter().all(|token| token.is("|| + ) , language plpgsql")) => " ".to_owned(),
        _ => format!("{} ", word::hole("name")),
    });
    Some(pieces.collect()).filter(|text: &String| !text.is_empty())
}
