//! What one statement does to stored data.
//!
//! A statement is searched for clauses, since one may stand inside a `WITH`, after an `IF` or, in SQL Server, after
//! another with no semicolon between them.

use std::collections::HashSet;

use super::condition::covers_every_row;
use crate::code::query::Harm;
use crate::code::tokens::{Kind, Token, from, is_at, outermost, skipping, split};
use crate::findings;

/// No server takes a longer name, even with its schema and database.
const MAX_NAME_BYTES: usize = 512;
/// What holds data or an account. Indexes, views, functions, triggers and policies can be made again.
const STORES: &str = "table tables database schema keyspace tablespace catalog namespace stage volume measurement \
    series shard graph collection owned user role login all";
/// With `CASCADE`, dropping one of these drops the columns that use it.
const TYPES: &str = "type domain extension";
const DROPPING_FUNCTIONS: &str = "drop_chunks drop_partition_time drop_partition_id drop_graph drop_queue purge_queue";
const TEMPORARY: &str = "temp temporary volatile";
const TABLE_KINDS: &str = "or replace global local unlogged transient external virtual iceberg pluggable";
const BEFORE_NAME: &str = "if not exists only table from into low_priority quick ignore by";
/// What `ALTER TABLE … DROP` may name without losing data.
const NOT_COLUMNS: &str = "constraint index key primary foreign check default not null identity expression unique \
    trigger policy projection statistics row period system clustering masking tag search feature";
/// After one of these, `DELETE` and its kind name an event, a right or a part of another statement.
const NOT_BEFORE_CLAUSE: &str = "on for key or before after of , . grant revoke";

/// What the script itself has made, and so holds nothing that was there before.
#[derive(Default)]
pub struct Schema {
    made: HashSet<String>,
    /// As `table.column`.
    added_columns: HashSet<String>,
}

impl Schema {
    pub fn harms(&mut self, statement: &[Token]) -> Vec<Harm> {
        if is_at(statement, 0, "match optional") {
            return graph_harm(statement).into_iter().collect();
        }
        if is_at(statement, 0, "alter") && is_at(statement, 1, "publication extension default") {
            return Vec::new();
        }
        if let Some(harm) = erased_history(statement).or_else(|| dropping_function(statement)) {
            return vec![harm];
        }
        let starts: Vec<usize> = (0..statement.len()).filter(|at| starts_clause(statement, *at)).collect();
        let ends = starts.iter().skip(1).copied().chain([statement.len()]);
        let clauses = starts.iter().zip(ends).filter_map(|(start, end)| statement.get(*start..end));
        clauses.flat_map(|clause| self.clause(clause)).collect()
    }

    fn is_own(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.made.contains(&name) || ["#", "@", "temp.", "pg_temp."].iter().any(|start| name.starts_with(start))
    }

    fn clause(&mut self, clause: &[Token]) -> Vec<Harm> {
        let Some((verb, rest)) = clause.split_first() else { return Vec::new() };
        let on_table = |finding, summary: &str, tokens: &[Token]| {
            let table = name(tokens).0;
            (!self.is_own(&table)).then(|| Harm::new(finding, summary, "table", &table))
        };
        let harm = match verb.text.to_ascii_lowercase().as_str() {
            "drop" | "remove" => return self.drop(rest),
            "alter" => return self.alter(from(rest, 1)),
            "create" => self.create(rest),
            "truncate" => {
                let empty = |table| on_table(findings::SQL_TRUNCATE, "empty a table", table);
                return split(rest, ",").into_iter().filter_map(empty).collect();
            }
            "delete" if covers_every_row(clause) => {
                let table = from(rest, outermost(rest).find(|(_, token)| token.is("from")).map_or(0, |(at, _)| at));
                on_table(findings::SQL_EVERY_ROW, "delete every row of a table", table)
            }
            "update" if covers_every_row(clause) && !self.fills_new_columns(rest) => {
                on_table(findings::SQL_EVERY_ROW, "change every row of a table", rest)
            }
            "overwrite" => on_table(findings::SQL_REPLACE, "replace a table's rows", rest),
            "restore" | "flashback" => Some(Harm::new(
                findings::SQL_REPLACE,
                "put an earlier state over a database",
                "",
                &name(from(rest, 1)).0,
            )),
            _ => None,
        };
        harm.into_iter().collect()
    }

    fn drop(&mut self, rest: &[Token]) -> Vec<Harm> {
        let Some((kind, names)) = skipping(rest, TABLE_KINDS).split_first() else { return Vec::new() };
        if kind.is(TYPES) && !names.iter().any(|token| token.is("cascade")) {
            return Vec::new();
        }
        let noun = match kind.text.to_ascii_lowercase() {
            _ if kind.is("owned") => "everything owned by".to_owned(),
            _ if kind.is("tables") => "table".to_owned(),
            noun => noun,
        };
        let summary = if kind.is("owned all") { "drop tables".to_owned() } else { format!("drop a {noun}") };
        let mut names: Vec<String> = split(names, ",").into_iter().map(|tokens| name(tokens).0).collect();
        names.retain(|name| !self.made.remove(&name.to_lowercase()) && !self.is_own(name));
        names.iter().map(|name| Harm::new(findings::SQL_DROP, &summary, &noun, name)).collect()
    }

    fn create(&mut self, rest: &[Token]) -> Option<Harm> {
        let is_temporary = rest.iter().take(4).take_while(|token| !token.is(STORES)).any(|token| token.is(TEMPORARY));
        let (kind, after) = skipping(skipping(rest, TABLE_KINDS), TEMPORARY).split_first()?;
        let made = Some(name(after).0).filter(|_| kind.is("table database schema keyspace"))?;
        let replaces = is_at(rest, 1, "replace") && is_at(rest, 0, "or") && !is_temporary && !self.is_own(&made);
        if is_temporary || !is_at(after, 0, "if") {
            self.made.insert(made.to_lowercase());
        }
        let noun = kind.text.to_ascii_lowercase();
        replaces.then(|| Harm::new(findings::SQL_REPLACE, &format!("replace a {noun}"), &noun, &made))
    }

    fn alter(&mut self, rest: &[Token]) -> Vec<Harm> {
        let (table, changes) = name(rest);
        let mut harms = Vec::new();
        if self.is_own(&table) {
            return harms;
        }
        for change in split(changes, ",") {
            // ClickHouse names its cluster first.
            let change = from(change, if is_at(change, 0, "on") { 3 } else { 0 });
            let Some((verb, what)) = change.split_first() else { continue };
            let column = format!("{table}.{}", name(skipping(what, "column columns (")).0);
            if verb.is("add") && !what.iter().take(2).any(|token| token.is("if")) {
                self.added_columns.insert(column.to_lowercase());
            } else if verb.is("drop truncate") && is_at(skipping(what, "if exists detached"), 0, "partition part") {
                harms.push(Harm::new(findings::SQL_DROP, "drop a partition", "", &format!("a partition of {table}")));
            } else if verb.is("drop clear") && !is_at(what, 0, NOT_COLUMNS) {
                let harm = Harm::new(findings::SQL_DROP, "drop a column", "column", &column);
                harms.extend((!self.added_columns.contains(&column.to_lowercase())).then_some(harm));
            } else if verb.is("delete update") && covers_every_row(change) {
                harms.push(Harm::new(findings::SQL_EVERY_ROW, "change every row of a table", "table", &table));
            }
        }
        harms
    }

    /// Whether an `UPDATE` sets only columns that the script has just added.
    fn fills_new_columns(&self, rest: &[Token]) -> bool {
        let (table, after) = name(rest);
        let is_new = |assignment: &&[Token]| {
            self.added_columns.contains(&format!("{table}.{}", name(assignment).0).to_lowercase())
        };
        split(after, "set").get(1).is_some_and(|assignments| split(assignments, ",").iter().all(is_new))
    }
}

/// Delta Lake's `VACUUM … RETAIN 0 HOURS` erases every earlier version.
fn erased_history(statement: &[Token]) -> Option<Harm> {
    let retained = || statement.iter().skip_while(|token| !token.is("retain")).nth(1);
    let erases = is_at(statement, 0, "vacuum") && retained()?.text == "0" && !statement.iter().any(|it| it.is("dry"));
    erases.then(|| Harm::new(findings::SQL_DROP, "erase a table's history", "table", &name(from(statement, 1)).0))
}

/// Extensions drop data through functions, as in `SELECT drop_chunks(…)`.
fn dropping_function(statement: &[Token]) -> Option<Harm> {
    is_at(statement, 0, "select call").then_some(())?;
    let mut pairs = statement.iter().zip(from(statement, 1));
    let (function, _) = pairs.find(|(name, next)| next.is("(") && name.is(DROPPING_FUNCTIONS))?;
    Some(Harm::new(findings::SQL_DROP, "drop stored data", "", &format!("what {} is given", function.text)))
}

fn starts_clause(statement: &[Token], at: usize) -> bool {
    let Some((token, rest)) = from(statement, at).split_first().filter(|(token, _)| token.kind == Kind::Word) else {
        return false;
    };
    let follows = |list: &str| at.checked_sub(1).is_some_and(|before| is_at(statement, before, list));
    let near = rest.get(..24).unwrap_or(rest);
    let names_something = || near.first().is_some_and(|next| next.kind != Kind::Symbol || next.is("[ # @ % ? {"));
    let starts = match token.text.to_ascii_lowercase().as_str() {
        "drop" => is_at(skipping(near, TABLE_KINDS), 0, STORES) || is_at(near, 0, TYPES),
        "remove" => at == 0 && is_at(near, 0, "table database namespace"),
        "truncate" => names_something() && !is_at(near, 0, "partition from as") && !follows("select ("),
        "delete" => is_at(near, 0, "from") && !follows("select") || names_something() && (at == 0 || follows("begin")),
        "update" => {
            names_something() && !is_at(near, 0, "set statistics") && outermost(near).any(|(_, next)| next.is("set"))
        }
        "alter" => is_at(near, 0, "table"),
        "create" => true,
        "overwrite" => follows("insert data") && !is_at(near, 0, "directory local"),
        "restore" | "flashback" => at == 0 && is_at(near, 0, "database table"),
        _ => false,
    };
    // In `ALTER TABLE t DROP role`, the word after the verb is a column.
    let is_alteration = || {
        let changes = name(statement.get(2..at.min(16)).unwrap_or_default()).1;
        is_at(statement, 0, "alter") && is_at(statement, 1, "table") && (2..=16).contains(&at) && changes.is_empty()
    };
    starts && !follows(NOT_BEFORE_CLAUSE) && !is_alteration()
}

/// The possibly qualified name that `tokens` start with, and what follows it.
fn name(tokens: &[Token]) -> (String, &[Token]) {
    let tokens = skipping(tokens, BEFORE_NAME);
    let (mut text, mut length, mut in_brackets) = (String::new(), 0, false);
    for token in tokens {
        if token.is("( ) , ; =") || token.spaced && length > 0 && !in_brackets {
            break;
        }
        length += 1;
        if token.is("[ ]") {
            in_brackets = token.is("[");
        } else {
            text.extend((token.spaced && !text.is_empty()).then_some(' '));
            text.push_str(&token.text);
        }
    }
    text.truncate(text.floor_char_boundary(MAX_NAME_BYTES));
    (text, from(tokens, length))
}

/// Cypher deletes all that its pattern matches, unless properties or a condition narrow it.
fn graph_harm(statement: &[Token]) -> Option<Harm> {
    let (pattern, _) = statement.split_at(statement.iter().position(|token| token.is("delete"))?);
    let pairs = || pattern.iter().zip(from(pattern, 1));
    let has_properties = pairs().any(|(before, token)| token.is("{") && !before.is("call )"));
    let labels: Vec<&str> = pairs().filter(|(colon, _)| colon.is(":")).map(|(_, label)| label.text.as_str()).collect();
    let nodes = if labels.is_empty() { "every node".to_owned() } else { format!("every {}", labels.join(", ")) };
    (!has_properties && covers_every_row(pattern))
        .then(|| Harm::new(findings::SQL_EVERY_ROW, "delete all that a pattern matches in a graph", "", &nodes))
}
