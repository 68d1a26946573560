//! Where a call acts and what it changes, however mild the change: what `target` and `object` are matched against.

use std::collections::HashSet;

use sayso_config::Rule;
use serde_json::Value;

use super::intent::{self, Intent};
use super::subjects::Program;
use super::{Certainty, mention};
use crate::api::fields;
use crate::args::Args;
use crate::code::Source;
use crate::programs::http::Request;
use crate::programs::{self, Call};
use crate::rules::{self, Language};
use crate::shell::Shell;
use crate::walk::{Stream, Walk};
use crate::word::{self, among};

/// Flags by which any program is pointed at something.
const AIMING_FLAGS: &str = "--context --kube-context --cluster --host --server --project --profile --env --environment";
/// The same for the names of variables that the call sets.
const AIMING_ENDINGS: &str = "HOST CONTEXT PROFILE KUBECONFIG DATABASE_URL";
/// Flags whose value is text to send.
pub const CONTENT_FLAGS: &str = "--values --json-values --body --data --text --message --title --subject --description";
/// Programs whose operands name machines or contexts.
const AIMING_PROGRAMS: &str = "ssh scp sftp rsync mosh kubectx";
/// Subcommands that act on this computer, wherever their tool is pointed.
const LOCAL_SUBCOMMANDS: &str = "config configure context help version completion auth login logout repo template lint";
/// The fields that hold a copy's destination.
const DESTINATIONS: &str = "destinationspreadsheetid dstspreadsheet destination destinationid dest dst to target";
const MAX_SUBCOMMANDS: usize = 5;

#[derive(Debug, Default)]
pub struct Deed {
    /// Texts that name where it acts.
    targets: Vec<String>,
    /// Texts that name what it changes.
    changed: Vec<String>,
    /// The same with spaces, which count only as a whole: prose may speak of anything.
    titles: Vec<String>,
    /// Texts that name what it may change.
    perhaps_changed: Vec<String>,
}

impl Deed {
    pub fn fits(&self, rule: &Rule) -> Option<Certainty> {
        let target = match &self.targets {
            targets if rule.target.is_empty() || mention::any(&rule.target, targets) => Certainty::Sure,
            // Without `run`, every tool with an unknown target would ask.
            targets if rule.names_call() && targets.iter().any(|target| !word::is_known(target)) => Certainty::Unsure,
            _ => return None,
        };
        let has_title = || {
            self.titles.iter().any(|title| rule.object.iter().any(|name| name.contains(' ') && word::fits(name, title)))
        };
        if rule.object.is_empty() || mention::any(&rule.object, &self.changed) || has_title() {
            Some(target)
        } else {
            mention::any(&rule.object, &self.perhaps_changed).then_some(Certainty::Unsure)
        }
    }

    fn on(shell: &Shell, targets: impl IntoIterator<Item = String>) -> Self {
        let host = shell.host.as_ref().map(|host| host.name.clone());
        Self { targets: targets.into_iter().chain(host).collect(), ..Self::default() }
    }

    /// Adds the names in a call's data. What a call merely sends as text, it does not change.
    fn with(mut self, intent: Intent, data: &[Value], destination: Option<&str>) -> Self {
        let names = data.iter().flat_map(|data| {
            let sent = [fields::message(data), fields::contents(data), fields::texts(data, "data rows")];
            let sent: HashSet<String> = sent.into_iter().flatten().collect();
            fields::leaves(data).into_iter().filter(move |text| !sent.contains(text))
        });
        match intent {
            Intent::Reads => {}
            Intent::Changes => (self.titles, self.changed) = names.partition(|text| text.contains(char::is_whitespace)),
            Intent::Unknown => self.perhaps_changed.extend(names.filter(|text| !text.contains(char::is_whitespace))),
            Intent::Copies => {
                self.changed.extend(data.iter().flat_map(|data| fields::texts(data, DESTINATIONS)));
                self.changed.extend(destination.map(str::to_owned));
            }
        }
        self
    }

    pub fn of_program(walk: &Walk, program @ Program { call, is_script, .. }: &Program) -> Self {
        let (service, args) = (rules::service(walk, call), program.args());
        let mut deed = Self::on(call.shell, targets(call, args, service.as_ref().map(|service| &service.target)));
        let left = walk.choices.iter().filter(|choice| deed.targets.iter().any(|target| target.contains(&choice.now)));
        deed.targets.extend(left.map(|choice| choice.before.clone()).collect::<Vec<_>>());
        if service.is_none() && !is_script && programs::is_known(call.name) {
            return deed;
        }
        let name = call.program.split('.').next().filter(|_| service.is_none());
        let subcommands =
            args.operands.iter().map(|operand| operand.text).filter(|text| !text.contains([' ', '/', '{']));
        let names: Vec<&str> = name.into_iter().chain(subcommands.take(MAX_SUBCOMMANDS)).collect();
        let intent = match (intent::of_names(&names), &service) {
            (_, Some(service)) if service.only_carries_code => return deed,
            _ if call.program == "git" && !names.contains(&"push") => return deed,
            (Intent::Reads, _) => return deed,
            (Intent::Unknown, Some(_)) => Intent::Changes,
            (intent, _) => intent,
        };
        let sent: HashSet<&str> =
            args.named(CONTENT_FLAGS).filter_map(|flag| flag.value.or(flag.loose_value)).collect();
        let piped = if let Stream::Text(text) = call.stdin { Some(text) } else { None };
        let words = call.args.iter().map(|word| walk.files.note_unknown(word)).chain(piped.map(String::as_str));
        let is_sent =
            |word: &str| sent.contains(word) || word.split_once('=').is_some_and(|(_, text)| sent.contains(text));
        let data: Vec<Value> = words.filter(|word| !is_sent(word)).map(data_in).collect();
        deed.with(intent, &data, args.operands.last().map(|last| last.text))
    }

    pub fn of_request(shell: &Shell, request: &Request) -> Self {
        let address = rules::host_and_path(&request.url);
        let method = address.rsplit(['/', ':']).next().unwrap_or_default();
        let intent = match (request.method.to_ascii_uppercase().as_str(), intent::of_names(&[method])) {
            ("GET" | "HEAD" | "OPTIONS", _) => Intent::Reads,
            // Some services take a read as a `POST` to a method, as in `values:batchGetByDataFilter`.
            ("POST", intent @ (Intent::Reads | Intent::Copies)) if method != "values" => intent,
            _ => Intent::Changes,
        };
        Self::on(shell, [address]).with(intent, &[request.url.as_str().into(), data_in(&request.body)], None)
    }

    pub fn of_mcp(target: String, tool: &str, arguments: &Value) -> Self {
        let names: Vec<&str> = fields::action(arguments).into_iter().chain([tool]).collect();
        // Its SQL is judged as code.
        let has_sql = fields::statements(arguments).iter().any(|text| crate::code::reads_as_sql(text));
        let intent = if has_sql { Intent::Reads } else { intent::of_names(&names) };
        Self { targets: vec![target], ..Self::default() }.with(intent, std::slice::from_ref(arguments), None)
    }

    pub fn of_code(Source { language, text, shell, target, .. }: &Source) -> Self {
        let mut deed = Self::on(shell, [(*target).to_owned()]);
        match language {
            Language::Bash | Language::Zsh | Language::PowerShell | Language::Cmd => {}
            Language::Sql => deed.changed = intent::written_in_sql(text),
            Language::Redis => {
                let changes =
                    |line: &&str| intent::of_names(&[line.split(' ').next().unwrap_or(line)]) != Intent::Reads;
                deed.changed = text.lines().filter(changes).map(str::to_owned).collect();
            }
            _ if intent::has_changing_method(text) => {
                let given = shell.arguments.iter().cloned().chain(shell.assigned().map(|(_, value)| value));
                deed.perhaps_changed = given.chain([*text, *target].map(str::to_owned)).collect();
            }
            _ => {}
        }
        if !deed.changed.is_empty() {
            deed.changed.push((*target).to_owned());
        }
        deed
    }
}

fn targets(call: &Call, args: &Args, own: Option<&String>) -> Vec<String> {
    if own.is_none() && intent::only_reads(call) || args.has("--help") {
        return Vec::new();
    }
    let is_local = own.is_some() && args.operand(0).is_some_and(|first| among(LOCAL_SUBCOMMANDS, first));
    // Choosing a context is the first step of acting on it.
    let chooses = is_local && args.operand(1).is_some_and(|verb| among("use use-context set", verb));
    let manages =
        own.is_some() && args.operands.iter().take(2).any(|operand| among("cluster clusters eks aks", operand.text));
    let operands = args.texts().into_iter().filter(|_| chooses || manages || among(AIMING_PROGRAMS, call.program));
    let flags = args.named(AIMING_FLAGS).chain(args.named("--name -n --cluster-name").filter(|_| manages));
    let named =
        operands.chain(flags.filter_map(|flag| flag.value.or(flag.loose_value))).filter(|text| !text.contains(' '));
    let is_aiming = |name: &str| AIMING_ENDINGS.split(' ').any(|ending| name.ends_with(ending));
    let set = call.shell.assigned().filter(|(name, _)| is_aiming(name)).map(|(_, value)| value);
    named.map(str::to_owned).chain(set.chain(own.cloned()).filter(|_| !is_local)).collect()
}

/// The JSON in a word such as `--params={…}`, or else the word.
fn data_in(word: &str) -> Value {
    let json = word.find(['{', '[']).and_then(|start| word.get(start..)).filter(|json| json.ends_with(['}', ']']));
    match json.map(serde_json::from_str::<Value>) {
        Some(Ok(data)) => data,
        Some(Err(_)) => word.split_whitespace().collect(),
        None => word.into(),
    }
}
