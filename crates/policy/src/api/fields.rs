//! Picks arguments by what their names commonly mean, whatever their case and separators.

use serde_json::Value;

use crate::word::among;

/// How deep in the arguments a field is looked for.
const MAX_DEPTH: usize = 6;
/// The longest value that may be a name.
const MAX_NAME_BYTES: usize = 200;

/// A field's name in lower case and without separators, so that `dry_run` is `dryRun`. It is written into `buffer`.
fn plain<'b>(key: &str, buffer: &'b mut String) -> &'b str {
    buffer.clear();
    buffer.extend(key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase())));
    buffer
}

/// The values of the fields, at any depth, whose plain name is `wanted`.
fn gather<'v>(arguments: &'v Value, wanted: &dyn Fn(&str) -> bool) -> Vec<&'v Value> {
    let (mut found, mut buffer) = (Vec::new(), String::new());
    gather_within(arguments, &mut |key| wanted(plain(key, &mut buffer)), MAX_DEPTH, &mut found);
    found
}

fn gather_within<'v>(value: &'v Value, wanted: &mut dyn FnMut(&str) -> bool, depth: usize, found: &mut Vec<&'v Value>) {
    match value {
        Value::Object(fields) if depth > 0 => {
            for (key, inner) in fields {
                if wanted(key) { found.push(inner) } else { gather_within(inner, wanted, depth - 1, found) }
            }
        }
        Value::Array(items) if depth > 0 => items.iter().for_each(|item| gather_within(item, wanted, depth - 1, found)),
        _ => {}
    }
}

/// The values of the fields, at any depth, that have one of the plain `names`.
pub fn values<'v>(arguments: &'v Value, names: &str) -> Vec<&'v Value> {
    let names: Vec<&str> = names.split_ascii_whitespace().collect();
    gather(arguments, &|key| names.contains(&key))
}

/// Every string, number and truth value in `value`. Parsing has bounded its depth.
pub fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => Vec::from_iter((!text.is_empty()).then(|| text.clone())),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        other => vec![other.to_string()],
    }
}

pub fn texts(arguments: &Value, names: &str) -> Vec<String> {
    values(arguments, names).into_iter().flat_map(leaves).collect()
}

/// The first of `names` that is a field of `arguments` itself.
pub fn own<'v>(arguments: &'v Value, names: &str) -> Option<&'v Value> {
    let (names, mut buffer) = (Vec::from_iter(names.split_ascii_whitespace()), String::new());
    let named = arguments.as_object()?.iter().filter_map(|(key, value)| {
        let key = plain(key, &mut buffer);
        Some((names.iter().position(|name| *name == key)?, value))
    });
    named.min_by_key(|(place, _)| *place).map(|(_, value)| value)
}

pub fn own_text<'v>(arguments: &'v Value, names: &str) -> Option<&'v str> {
    own(arguments, names)?.as_str()
}

/// Whether one of the fields `names` has one of the `wanted` values, which are in lower case.
pub fn says(arguments: &Value, names: &str, wanted: &str) -> bool {
    texts(arguments, names).iter().any(|text| among(wanted, &text.to_ascii_lowercase()))
}

pub fn is_rehearsal(arguments: &Value) -> bool {
    let switch = own(arguments, "dryrun validateonly whatif simulate checkmode previewonly");
    switch.into_iter().flat_map(leaves).any(|value| among("true True 1 yes All all client server", &value))
}

pub fn is_draft(arguments: &Value) -> bool {
    says(arguments, "draft isdraft asdraft saveasdraft draftonly", "true")
        || says(arguments, "status state publishstatus", "draft")
        || says(arguments, "published publish", "false")
}

/// The word that chooses what a general tool or endpoint does.
pub fn action(arguments: &Value) -> Option<&str> {
    own_text(
        arguments,
        "action operation operationname method op command cmd verb runaction actiontype toolname toolslug mode",
    )
    .filter(|action| action.len() <= MAX_NAME_BYTES && !action.contains(char::is_whitespace))
}

/// Whether a batch holds a request such as `deleteSheet`.
pub fn requests_deletion(arguments: &Value) -> bool {
    gather(arguments, &|key| key.starts_with("delete")).iter().any(|request| request.is_object())
}

pub fn statements(arguments: &Value) -> Vec<String> {
    texts(
        arguments,
        "sql query queries q statement statements stmt sqlstatement sqlstatements sqlquery querystring querytext \
         migrationsql ddl cypher cql ksql command",
    )
}

pub fn recipients(arguments: &Value) -> Vec<String> {
    const NAMES: &str = "to cc bcc recipient recipients torecipients ccrecipients recipientemail toemail tonumber \
        channel channels channelid channelname chatid chat room roomid conversationid phone phonenumber attendees \
        email emails emailaddress subreddit";
    texts(arguments, NAMES)
}

/// A message's subject, then its text.
pub fn message(arguments: &Value) -> Vec<String> {
    const BODIES: &str = "text body message content html htmlbody textbody markdown markdowntext comment caption \
        payload description note tweet msg blocks";
    [texts(arguments, "subject title"), texts(arguments, BODIES)].concat()
}

/// What else may be the text of a message, or the content of a document.
pub fn contents(arguments: &Value) -> Vec<String> {
    let is_content = |key: &str| {
        among("status raw values stringvalue", key)
            || ["text", "body", "message", "content"].iter().any(|ending| key.ends_with(ending)) && key != "context"
    };
    gather(arguments, &is_content).into_iter().flat_map(leaves).collect()
}

/// The arguments that say which thing is meant, each with its field's name.
pub fn names(arguments: &Value) -> Vec<String> {
    const ENDINGS: &str = "id ids name names path paths number url uri arn slug ref range";
    const WHOLE: &str = "owner repo repository branch tag table collection database bucket index project namespace \
        key keys pattern kind resourcetype environment version site service app domain cluster stack amount charge \
        paymentintent subscription customer";
    let is_name = |key: &str| {
        let is_secret = ["secret", "token", "password", "hook", "connection"].iter().any(|part| key.contains(part));
        among(WHOLE, key) || ENDINGS.split(' ').any(|ending| key.ends_with(ending)) && !is_secret
    };
    let fields = own(arguments, "input params parameters arguments variables").filter(|inner| inner.is_object());
    let fields = fields.into_iter().chain([arguments]).filter_map(Value::as_object).flatten();
    let named = fields.filter(|(key, _)| is_name(plain(key, &mut String::new()))).filter_map(|(key, value)| {
        let mut values = leaves(value);
        values.retain(|text| text.len() <= MAX_NAME_BYTES);
        (!values.is_empty()).then(|| format!("{key} {}", crate::word::listed(&values)))
    });
    named.collect()
}
