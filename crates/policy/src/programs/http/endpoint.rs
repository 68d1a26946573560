//! What a URL says, and how it may be shown. It may have holes or lack a scheme, so no URL parser would take it.

use crate::word::{self, among};
use crate::{api, rules};

/// The ports on which search engines, vector stores, brokers and other databases serve their own APIs.
const DATABASE_PORTS: &str = "9200 9243 8123 5984 8086 6333 7700 8108 8983 7474 8529 9090 19530 15672 8428 4001";

/// A URL without its scheme, user, password and secrets.
#[derive(Debug)]
pub struct Endpoint {
    /// With its port, unless that is the usual one.
    pub host: String,
    /// Without the leading slash.
    pub path: String,
    pub query: String,
}

impl Endpoint {
    pub fn new(url: &str) -> Self {
        let url = word::without_login(url).split('#').next().unwrap_or_default();
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        let (authority, path) = address.split_once('/').unwrap_or((address, ""));
        let host = authority.trim_end_matches(":443").trim_end_matches(":80");
        let mut is_hook = host.contains("hook");
        let segments = path.split('/').map(|segment| {
            let is_plain = segment.len() < 10 || segment.bytes().all(|b| b.is_ascii_lowercase() || b"-_".contains(&b));
            let shown = match segment {
                _ if segment.starts_with("bot") && segment.contains(':') => "bot…",
                _ if is_hook && !is_plain && word::is_known(segment) => "…",
                _ => segment,
            };
            is_hook |= segment.contains("hook") || among("deploy key token", segment);
            shown
        });
        Self { path: segments.collect::<Vec<_>>().join("/"), host: host.to_owned(), query: query.to_owned() }
    }

    /// As `host/path`.
    pub fn address(&self) -> String {
        if self.path.is_empty() { self.host.clone() } else { format!("{}/{}", self.host, self.path) }
    }

    pub fn is_loopback(&self) -> bool {
        let name = self.host.split(':').next().unwrap_or_default();
        rules::is_loopback(&self.host) || name == "host.docker.internal" || name.ends_with(".test")
    }

    pub fn is_database(&self) -> bool {
        self.host.rsplit_once(':').is_some_and(|(_, port)| among(DATABASE_PORTS, port))
            || self.path.ends_with("_by_query")
            || self.path.starts_with("v1/schema/")
    }

    /// The last two segments that are words and not identifiers, the last one first.
    pub fn last_names(&self) -> Vec<&str> {
        let segments = self.path.split(['/', ':']).rev().map(|segment| segment.trim_end_matches(".json"));
        let is_word = |segment: &&str| {
            !segment.is_empty() && segment.bytes().all(|b| b.is_ascii_alphabetic() || b"-_.".contains(&b))
        };
        segments.filter(is_word).take(2).collect()
    }

    /// Whether the path ends in the name of a file or a branch, whose words are no verbs.
    pub fn names_a_file(&self) -> bool {
        self.path.split('/').rev().skip(1).any(|segment| among("contents refs branches blob", segment))
    }

    /// Whether it is a webhook whose host, path or variable has one of the words of `list`. An empty list fits any.
    pub fn is_hook_for(&self, list: &str) -> bool {
        let words = api::words_of(&self.address());
        let has = |list: &str| words.iter().any(|part| among(list, part));
        let is_variable = word::is_hole(&self.host) && self.path.is_empty();
        let is_hook = has("hook hooks webhook webhooks") || is_variable && has("slack discord teams ntfy");
        let manages_hooks = self.path.trim_end_matches('/').ends_with("hooks");
        is_hook && !manages_hooks && (list.is_empty() || has(list))
    }

    /// The repository, as `owner/name`, whose issues, reviews or comments the path leads to.
    pub fn discussed_repository(&self) -> Option<String> {
        let segments: Vec<&str> = self.path.split('/').collect();
        let start = segments.iter().position(|segment| among("repos repositories projects", segment))?;
        let (repository, rest) = match segments.get(start..)? {
            ["projects", project, rest @ ..] => (project.replace("%2F", "/").replace("%2f", "/"), rest),
            [_, owner, name, rest @ ..] => (format!("{owner}/{name}"), rest),
            _ => return None,
        };
        let discusses = rest.iter().any(|part| among("issues pulls pullrequests merge_requests comments", part));
        let acts = rest.last().is_some_and(|last| among("merge reactions", last));
        (discusses && !acts && repository.contains('/')).then_some(repository)
    }
}
