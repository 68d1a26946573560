//! HTTP requests, from whichever program or script, judged by method, endpoint and body.

mod body;
mod building;
pub mod clients;
pub mod curl;
mod download;
mod endpoint;
mod graphql;
pub mod services;

use serde_json::{Value, json};

use super::Call;
use crate::api::{self, Operation, fields};
use crate::shell::Shell;
use crate::walk::{Details, Stream, Walk};
use crate::word::{self, among};
use crate::{custom, files, findings, rules};
use endpoint::Endpoint;

/// The tool under which rules list endpoints. The name of its call is the host.
pub const HTTP: &str = "@http";
/// A `GET` is looked at only if its URL holds one of these, as those of the few services that act on one do.
const ACTING: &str = "send chat. delete deploy message archive kick remove unload hook";

/// One request. Any part may have holes.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// In any case. One that cannot be worked out counts as `POST`.
    pub method: String,
    pub url: String,
    /// JSON, a URL-encoded form or any other text.
    pub body: String,
    /// Local files that are sent along.
    pub uploads: Vec<String>,
}

impl Request {
    pub fn new(method: &str, url: &str) -> Self {
        Self { method: method.to_owned(), url: url.to_owned(), ..Self::default() }
    }
}

pub fn judge(walk: &mut Walk, shell: &Shell, request: &Request) {
    walk.nested(shell, |walk| custom::request(walk, shell, request, |walk| judge_request(walk, shell, request)));
}

fn judge_request(walk: &mut Walk, shell: &Shell, request: &Request) {
    let method = if word::is_known(&request.method) { request.method.to_ascii_uppercase() } else { "POST".to_owned() };
    let reads = among("GET HEAD OPTIONS PROPFIND", &method);
    if reads && request.body.is_empty() && request.uploads.is_empty() && word::producers(&request.url).next().is_none()
    {
        let url = request.url.to_ascii_lowercase();
        if !ACTING.split(' ').any(|part| url.contains(part)) {
            return;
        }
    }
    let endpoint = Endpoint::new(&request.url);
    // On another machine, loopback is that machine.
    let is_here = endpoint.is_loopback() && shell.host.as_ref().is_none_or(|host| host.throwaway);
    if is_here && !endpoint.is_database() {
        return;
    }
    let actions_before = walk.action_count();
    if !is_here {
        files::upload(walk, shell, &request.uploads, &endpoint.host);
        [&request.url, &request.body].iter().for_each(|text| leak(walk, shell, text, &endpoint.host));
    }
    if !reads {
        walk.files.note_unknown(&request.url);
        walk.files.note_unknown(&request.body);
    }
    let (body, query) = (body::parse(&request.body), body::form(&endpoint.query));
    if fields::is_rehearsal(&body) || fields::is_rehearsal(&query) {
        return;
    }
    let overriding = [&body, &query].into_iter().find_map(|fields| fields.get("_method")?.as_str());
    let method = overriding.filter(|_| !reads).map_or(method, str::to_ascii_uppercase);
    let mut words = vec![method.clone(), endpoint.address()];
    words.extend((!request.body.is_empty()).then(|| match &body {
        Value::String(text) => format!("--body={text}"),
        fields => format!("--body={fields}"),
    }));
    words.extend((!endpoint.query.is_empty()).then(|| format!("--query={query}")));
    let call = Call { name: &endpoint.host, program: HTTP, args: &words, stdin: &Stream::Nothing, shell };
    let texts_before = walk.private_texts.len();
    if rules::judge_by_rule(walk, &call).is_none() && !reads {
        let arguments = match body {
            Value::String(text) => json!({ "query": text, "url query": query }),
            Value::Null => query,
            fields => fields,
        };
        judge_generally(walk, shell, &method, &endpoint, &arguments, !request.uploads.is_empty());
    }
    // A body is kept only where it says what is destroyed or published.
    if walk.private_texts.len() > texts_before || walk.only_sends_since(actions_before) {
        walk.private_texts.push(request.body.clone());
    }
}

/// Reports the credentials whose whole content a command has put into `text`, as `$(cat .env)` does.
fn leak(walk: &mut Walk, shell: &Shell, text: &str, host: &str) {
    for words in word::producers(text) {
        match words.split_first() {
            Some((program, paths)) if among("cat base64 gzip tar zip xxd", program) => {
                files::upload(walk, shell, paths, host);
            }
            Some((&"env" | &"printenv", [])) => {
                let (summary, object) = ("upload a credential".to_owned(), "every environment variable".to_owned());
                let details = Details { summary, target: host.to_owned(), object, ..Details::default() };
                walk.report(&findings::UPLOAD_CREDENTIAL, details);
            }
            _ => {}
        }
    }
}

/// The rule for endpoints that no rule lists.
fn judge_generally(
    walk: &mut Walk,
    shell: &Shell,
    method: &str,
    endpoint: &Endpoint,
    arguments: &Value,
    uploads: bool,
) {
    let (names, host) = (endpoint.last_names(), endpoint.host.as_str());
    let object = if endpoint.path.is_empty() { host.to_owned() } else { format!("/{}", endpoint.path) };
    let name = names.join(" ");
    let operation = Operation { name: &name, service: host, arguments, target: host, object: &object };
    // The path says what is meant better than any field does.
    let by_path = Operation { arguments: &Value::Null, ..operation };
    if method == "DELETE" {
        if endpoint.is_database() {
            by_path.report(walk, &findings::HTTP_DELETE_DATA, "delete stored data");
        } else if !names.iter().any(|name| api::words_of(name).last().is_some_and(|noun| api::is_mild(noun))) {
            by_path.report(walk, &findings::HTTP_DELETE, "delete something through an API");
        }
        return;
    }
    if graphql::judge(walk, shell, &operation) || operation.judge_sql(walk, shell) {
        return;
    }
    if let Some(repository) = endpoint.discussed_repository() {
        operation.judge_post_in(walk, shell, &repository);
    } else if endpoint.is_hook_for("deploy build") {
        by_path.report(walk, &findings::VERB_PUBLISH, "start a deploy");
    } else if endpoint.is_hook_for("slack discord teams mattermost ntfy")
        || endpoint.is_hook_for("") && (word::is_hole(host) || !fields::message(arguments).is_empty())
    {
        operation.report(walk, &findings::HTTP_WEBHOOK, "post to a webhook");
    } else if !(method == "PUT" && uploads || endpoint.names_a_file() || operation.judge(walk)) {
        // A `POST` to a collection creates one of its kind, and the other methods change one.
        let name = format!("{} {}", if method == "POST" { "create" } else { "update" }, names.first().unwrap_or(&""));
        if !name.contains("release") {
            Operation { name: &name, ..operation }.judge(walk);
        }
    }
}
