//! Tools that stand for something that Sayso already reads: a command line, a script, an HTTP request or git.

use serde_json::Value;

use super::{DATABASES, Tool};
use crate::api::fields;
use crate::code::{self, Source};
use crate::programs::{self, http};
use crate::rules::Language;
use crate::shell::{Host, Shell};
use crate::tools::tool_path;
use crate::walk::{Limit, MAX_COMMAND_BYTES, Stream, Walk};
use crate::word;

const RUNNING: &str = "run exec execute shell bash powershell terminal process command cmd cli call eval ssh";
/// Programs whose own servers take a command line without the program's name.
const CLIENTS: &str = "kubectl helm aws az gcloud gh git docker terraform";

/// Judges what the tool would run, and returns whether it runs anything.
pub(super) fn judge(walk: &mut Walk, shell: &Shell, tool: &Tool) -> bool {
    let shell = place(shell, tool);
    if let Some((language, text)) = code_in(tool) {
        let source = Source { target: tool.operation.target, ..Source::new(language, &text, &shell) };
        if text.len() > MAX_COMMAND_BYTES {
            walk.reach(Limit::Size, &shell);
        } else {
            code::judge(walk, &source);
        }
    } else if let Some(request) = request_in(tool) {
        http::judge(walk, &shell, &request);
    } else if let Some(words) = git_command(tool) {
        programs::run_as_step(walk, &words, &Stream::Nothing, &shell);
    } else {
        return false;
    }
    true
}

/// The machine and the directory that the tool works in.
fn place<'s>(shell: &Shell<'s>, tool: &Tool) -> Shell<'s> {
    let machine = tool.text("host hostname hostalias server container containerid pod podname connectionid");
    let shell = match machine {
        _ if tool.is_on("sandbox e2b daytona") => {
            shell.on(Host { name: tool.operation.service.to_owned(), mounts: Vec::new(), throwaway: true })
        }
        Some(machine) => shell.on_machine(machine),
        None if tool.concerns("ssh remote pod pods container") => shell.on_machine(tool.operation.target),
        None => shell.clone(),
    };
    let directory = tool.text("cwd workdir workingdir workingdirectory directory repopath");
    directory.map_or_else(|| shell.clone(), |directory| shell.within(&tool_path(directory, &shell)))
}

fn code_in(tool: &Tool) -> Option<(Language, String)> {
    let client = tool.name.iter().chain(&tool.server).find(|part| word::among(CLIENTS, part));
    if !tool.has(RUNNING) && !tool.is_on("shell terminal") && !tool.name.iter().all(|part| Some(part) == client) {
        return None;
    }
    let line = |value: &Value| value.as_str().map_or_else(|| word::command_line(&fields::leaves(value)), str::to_owned);
    let pieces =
        [tool.argument("command cmd clicommand commandline cmdstring script code"), tool.argument("args argv")];
    let text =
        Some(pieces.into_iter().flatten().map(line).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())?;
    let named = tool.text("language lang shell").unwrap_or_default().to_ascii_lowercase();
    let is_in = |names: &str| tool.concerns(names) || word::among(names, &named);
    Some(match () {
        () if is_in("redis valkey") => (Language::Redis, text),
        () if is_in("mongo mongodb mongosh") => (Language::Mongo, text),
        () if is_in(DATABASES) => (Language::Sql, text),
        () if is_in("powershell pwsh") => (Language::PowerShell, text),
        () if is_in("javascript js typescript node") && tool.argument("code script").is_some() => {
            (Language::JavaScript, text)
        }
        () if tool.argument("code").is_some() && !is_in("bash sh shell") => (Language::Python, text),
        () if tool.argument("script").is_some() && !is_in("bash sh shell terminal ssh") => return None,
        () => {
            let names_program = text.split_whitespace().next().is_some_and(programs::is_known);
            let is_for_client = |client: &&String| !(text.starts_with(*client) || names_program && tool.has("exec"));
            (Language::Bash, client.filter(is_for_client).map_or(text.clone(), |client| format!("{client} {text}")))
        }
    })
}

fn request_in(tool: &Tool) -> Option<http::Request> {
    let is_method = |text: &&str| word::among("get post put patch delete", &text.to_ascii_lowercase());
    let by_name = || tool.name.iter().map(String::as_str).find(is_method).filter(|_| tool.concerns("http request"));
    let method = tool.text("method httpmethod").filter(is_method).or_else(by_name)?;
    let address = tool.text("url endpoint uri path")?;
    let url =
        if address.starts_with('/') { format!("{}{address}", tool.operation.service) } else { address.to_owned() };
    let body = tool.argument("body data json payload");
    let body = body.map(|body| body.as_str().map_or_else(|| body.to_string(), str::to_owned));
    Some(http::Request { body: body.unwrap_or_default(), ..http::Request::new(method, &url) })
}

/// The command that a tool such as `git_push` stands for, so that its loss is measured.
fn git_command(tool: &Tool) -> Option<Vec<String>> {
    let [git, subcommand] = tool.name.as_slice() else { return None };
    if git != "git" || !word::among("push reset clean", subcommand) {
        return None;
    }
    let switches = [("force", "--force"), ("forcewithlease", "--force-with-lease"), ("hard", "--hard")];
    let switches = switches.into_iter().chain([("delete", "--delete"), ("directories", "-d"), ("ignored", "-x")]);
    let flags = switches.filter(|(name, _)| tool.argument(name) == Some(&Value::Bool(true))).map(|(_, flag)| flag);
    let mode = tool.text("mode").filter(|mode| *mode == "hard").map(|_| "--hard");
    let remote = tool.text("remote").or((subcommand == "push").then_some("origin"));
    let operands = remote.into_iter().chain(tool.text("branch target commit ref"));
    Some(["git", subcommand].into_iter().chain(flags).chain(mode).chain(operands).map(str::to_owned).collect())
}
