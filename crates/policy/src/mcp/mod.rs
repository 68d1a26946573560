//! Calls of an MCP server's tools, judged by the tool's verb and its arguments.

mod commands;
mod filesystem;

use serde_json::Value;

use crate::api::{self, Operation, fields};
use crate::findings;
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word::among;

const BROWSERS: &str = "browser playwright puppeteer chrome devtools selenium browserbase";
const DATABASES: &str = "sql postgres postgresql pg mysql mariadb sqlite mssql mongo mongodb redis valkey duckdb \
    clickhouse snowflake bigquery supabase neon database db dbhub";

/// One call, with its names split into words.
struct Tool<'t> {
    operation: Operation<'t>,
    server: Vec<String>,
    name: Vec<String>,
}

impl Tool<'_> {
    fn has(&self, list: &str) -> bool {
        self.name.iter().any(|part| among(list, part))
    }

    fn is_on(&self, list: &str) -> bool {
        self.server.iter().any(|part| among(list, part))
    }

    fn concerns(&self, list: &str) -> bool {
        self.has(list) || self.is_on(list)
    }

    fn argument(&self, names: &str) -> Option<&Value> {
        fields::own(self.operation.arguments, names)
    }

    fn text(&self, names: &str) -> Option<&str> {
        fields::own_text(self.operation.arguments, names)
    }
}

pub fn judge(walk: &mut Walk, shell: &Shell, server: &str, name: &str, arguments: &Value) {
    let target = target(server, arguments);
    let operation = Operation { name, service: server, arguments, target: &target, object: name };
    let tool = Tool { operation, server: api::words_of(server), name: api::words_of(name) };
    let drives_browser = tool.is_on(BROWSERS) || tool.name.first().is_some_and(|first| among(BROWSERS, first));
    if drives_browser || fields::is_rehearsal(arguments) {
        return;
    }
    let is_judged = filesystem::judge(walk, shell, &tool)
        || commands::judge(walk, shell, &tool)
        || judge_stored_data(walk, shell, &tool)
        || is_commit(&tool)
        || operation.judge(walk);
    if let Some(repository) = repository(arguments).filter(|_| !is_judged && posts(&tool)) {
        operation.judge_post_in(walk, shell, &repository);
    }
}

/// The call is recorded with its arguments as JSON, where a private text's quotes and line breaks are escaped.
pub fn keep_escaped_forms(walk: &mut Walk) {
    let as_json = |text: &String| {
        let json = Value::from(text.trim()).to_string();
        Some(json.strip_prefix('"')?.strip_suffix('"')?.to_owned())
    };
    let escaped: Vec<String> = walk.private_texts.iter().filter_map(as_json).collect();
    walk.private_texts.extend(escaped);
}

/// The server, and the repository, project or channel on it.
pub fn target(server: &str, arguments: &Value) -> String {
    const PLACES: &str = "channel channelid channelname chatid database databasename projectid project projectref \
        context cluster bucket spreadsheetid account workspace";
    let server = server.trim_start_matches("claude_ai_");
    let place = repository(arguments).or_else(|| fields::own_text(arguments, PLACES).map(str::to_owned));
    place.map_or_else(|| server.to_owned(), |place| format!("{server} {place}"))
}

/// As `owner/name`.
fn repository(arguments: &Value) -> Option<String> {
    let name = fields::own_text(arguments, "repo repository reponame repofullname repositoryfullname projectid")?;
    match fields::own_text(arguments, "owner") {
        Some(owner) if !name.contains('/') => Some(format!("{owner}/{name}")),
        _ => name.contains('/').then(|| name.to_owned()),
    }
}

fn posts(tool: &Tool) -> bool {
    tool.has("issue comment pull pr merge review discussion note")
        && tool.has("create add write update submit reply post")
        && !tool.has("get list search read reaction")
}

/// A forge changes a repository's file by a commit, which keeps the old one.
fn is_commit(tool: &Tool) -> bool {
    tool.has("file files") && tool.argument("branch").is_some() && repository(tool.operation.arguments).is_some()
}

/// Judges a database's tools as their statements would be, and returns whether that settles the call.
fn judge_stored_data(walk: &mut Walk, shell: &Shell, tool: &Tool) -> bool {
    let has_sql = tool.operation.judge_sql(walk, shell);
    if has_sql || !tool.concerns(DATABASES) {
        return has_sql && !tool.has("delete send");
    }
    let filter = tool.argument("filter filters where condition conditions query key id ids");
    let is_narrowed = filter.is_some_and(|filter| {
        fields::leaves(filter).iter().any(|value| !among("{} 1=1 *", &value.replace(' ', "")) && !value.ends_with('*'))
    });
    let on_rows = tool.has("many one row rows record records document documents data key") || tool.name.len() == 1;
    if on_rows && tool.has("update") && tool.has("many") && !is_narrowed {
        tool.operation.report(walk, &findings::MONGO_EVERY_DOCUMENT, "change every document of a collection");
    }
    on_rows && is_narrowed && tool.has("delete") || tool.has("drop") && tool.has("index view function trigger")
}
