//! Calls that reach other machines: by HTTP, or through a service's library.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Effect, Entry, Script, Site, Value};
use crate::api::{Operation, fields};
use crate::programs::http::{self, Request};
use crate::word::{self, among};
use crate::{findings, rules};

/// Libraries that only pretend to be a service or a database.
const STAND_INS: &str =
    "unittest mock moto mongomock fakeredis pg-mem ioredis-mock mongodb-memory-server testcontainers";
/// Libraries whose `delete` takes single rows or keys.
const DRIVERS: &str =
    "@prisma prisma PrismaClient pymongo motor mongodb redis ioredis pymemcache @tanstack @apollo django";
/// The settings that say where a client connects.
const ADDRESSES: &str = "host hostname endpoint endpointurl baseurl url server address apiendpoint";

impl Script<'_, '_, '_> {
    pub(super) fn is_stand_in(&self, site: &Site) -> bool {
        let is_in_memory = |arguments: &Rc<Json>| fields::leaves(arguments).iter().any(|text| text == ":memory:");
        site.callee.names.first().is_some_and(|module| among(STAND_INS, module))
            || site.callee.names.iter().any(|name| name.starts_with("Ephemeral") || name.starts_with("InMemory"))
            || site.callee.settings.iter().any(is_in_memory)
    }

    /// `takes` gives the URL, the body and the method.
    pub(super) fn request(&mut self, entry: &Entry, site: &Site) -> Option<Value> {
        let settings = settings_of(site);
        let url =
            self.taken_text(entry, site, 0).or_else(|| self.option(site, "url").map(|url| self.heap.text(&url)))?;
        let base = fields::texts(&settings, "baseurl prefixurl")
            .pop()
            .or_else(|| Some(settings.pointer("/0/0")?.as_str()?.to_owned()))
            .filter(|_| !url.contains("://"))
            .unwrap_or_default();
        let body = self.taken(entry, site, 1).filter(|body| !matches!(body, Value::Nothing | Value::Function(..)));
        let named = Some(site.name()).filter(|name| among("get head post put patch delete", name)).map(str::to_owned);
        let method = named
            .or_else(|| self.taken_text(entry, site, 2))
            .unwrap_or_else(|| if body.is_some() { "POST" } else { "GET" }.to_owned());
        let mut request = Request::new(&method, &format!("{base}{url}"));
        if let Some(Json::Object(query)) = self.option(site, "params").map(|query| self.heap.json(&query)) {
            let pairs = query.iter().map(|(name, value)| (name, fields::leaves(value).join(",")));
            request.url +=
                &format!("?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish());
        }
        match body {
            Some(Value::File(path)) => request.uploads.push(path.to_string()),
            Some(body @ (Value::Table(_) | Value::List(_))) => request.body = self.heap.json(&body).to_string(),
            Some(body) => request.body = self.heap.text(&body),
            None => {}
        }
        request
            .uploads
            .extend(self.option(site, "files").iter().flat_map(|files| fields::leaves(&self.heap.json(files))));
        if word::is_hole(&request.url) && method.eq_ignore_ascii_case("get") {
            return Some(Value::text(word::output_of(["fetch"])));
        }
        http::judge(self.walk, &self.shell, &request);
        Some(Value::text(word::output_of(["fetch"])))
    }

    pub(super) fn use_service(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let settings = settings_of(site);
        if entry.effect == Effect::Client && !is_client(site, &settings) {
            return None;
        }
        let first = settings.as_array().into_iter().flatten().find_map(|arguments| arguments.get(0)?.as_str());
        let address = fields::texts(&settings, ADDRESSES).into_iter().next();
        let is_here = address.as_deref().or(first).is_some_and(rules::is_loopback) && self.shell.host.is_none();
        let arguments = self.named_arguments(entry, site);
        let is_trial =
            fields::is_rehearsal(&arguments) || fields::says(&settings, "jsontransport streamtransport", "true");
        if is_here || is_trial || self.is_stand_in(site) || self.mocks_aws {
            return Some(());
        }
        let library = site.callee.names.first().map_or("", |name| name.trim_matches(['@', '<', '>']));
        let service = if entry.service.is_empty() { library } else { entry.service };
        // A first argument is often a key, so only a short plain word or a host is shown.
        let is_plain = |text: &&str| {
            text.len() <= 40
                && !text.contains("://")
                && (text.contains('.') || text.len() <= 14)
                && text.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b"-.".contains(&b))
        };
        let place = address.as_deref().map(rules::host_and_path).or(first.filter(is_plain).map(str::to_owned));
        let target = place.map_or(service.to_owned(), |place| format!("{service} ({place})"));
        let name = site.callee.names.iter().rev().take(2).rev().map(String::as_str).collect::<Vec<_>>().join(".");
        let given = site.arguments.listed.first().or(site.arguments.keywords.first().map(|(_, value)| value));
        let earlier = || {
            site.callee.settings.last().filter(|_| site.callee.settings.len() > 1)?.get(0)?.as_str().map(str::to_owned)
        };
        let object =
            given.and_then(Value::known).map(str::to_owned).or_else(earlier).filter(|_| entry.effect != Effect::Send);
        let object = object
            .filter(|text| !text.contains(char::is_whitespace))
            .unwrap_or_else(|| format!("what {name} is given"));
        let operation =
            Operation { name: site.name(), service, arguments: &arguments, target: &target, object: &object };
        match entry.effect {
            Effect::Destroy => operation.report(self.walk, &findings::SCRIPT_DESTROY, entry.does),
            Effect::Send => operation.report(self.walk, &findings::SCRIPT_SEND, entry.does),
            Effect::Publish => operation.report(self.walk, &findings::SCRIPT_PUBLISH, entry.does),
            // In `messages.create`, the noun stands before the verb.
            _ if site.name().bytes().all(|b| b.is_ascii_lowercase()) => {
                let noun = site
                    .callee
                    .names
                    .iter()
                    .rev()
                    .nth(1)
                    .filter(|_| site.callee.names.len() > 2)
                    .map_or("", String::as_str);
                Operation { name: &format!("{} {noun}", site.name()), ..operation }.judge(self.walk);
            }
            _ => drop(operation.judge(self.walk)),
        }
        Some(())
    }

    /// A call's keywords and options as one table. For a message, `takes` gives its recipients and its text.
    fn named_arguments(&self, entry: &Entry, site: &Site) -> Json {
        let mut given = vec![self.json_of(site.arguments)];
        if entry.effect == Effect::Send {
            // A message may have been put together beforehand.
            let built = site
                .arguments
                .all()
                .chain(site.receiver)
                .filter_map(|value| if let Value::Foreign(made) = value { Some(made) } else { None });
            given.extend(built.flat_map(|made| &made.settings).map(|setting| (**setting).clone()));
            let taken = |place| {
                Some(
                    self.heap.json(
                        &self
                            .taken(entry, site, place)
                            .filter(|value| !entry.takes.is_empty() && !matches!(value, Value::Foreign(_)))?,
                    ),
                )
            };
            given.push(
                ["to", "text"].iter().zip(0..).filter_map(|(name, place)| Some((*name, taken(place)?))).collect(),
            );
        }
        let tables = given.iter().flat_map(|one| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice));
        tables.filter_map(Json::as_object).flatten().map(|(key, value)| (key.clone(), value.clone())).collect()
    }
}

fn settings_of(site: &Site) -> Json {
    site.callee.settings.iter().map(|arguments| (**arguments).clone()).collect()
}

/// Whether a call's receiver was made like a service's client: by such a name, or with a key.
fn is_client(site: &Site, settings: &Json) -> bool {
    let is_named = site.callee.names.iter().rev().skip(1).any(|name| {
        word::fits("*client", name) && !word::fits("*test*", name)
            || word::fits("*api", name) && !word::fits("fastapi", name)
    });
    let has_key =
        !fields::values(settings, "apikey token accesstoken apitoken auth credentials credential secretkey").is_empty();
    let is_database =
        site.callee.database.is_some() || site.callee.names.first().is_some_and(|module| among(DRIVERS, module));
    !site.callee.settings.is_empty() && !is_database && (is_named || has_key)
}
