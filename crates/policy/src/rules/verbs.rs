//! The general rule for tools that no rule covers: a service client is judged by its verb.

use std::collections::HashSet;

use heck::ToSnakeCase;

use super::schema::Tool;
use super::selector::{Scope, names_production};
use crate::args::{Args, Flag, Operand};
use crate::findings::{self, Finding};
use crate::programs::Call;
use crate::walk::{Details, Walk};
use crate::word::{self, among};

/// How many leading operands may be subcommands.
const MAX_SUBCOMMANDS: usize = 5;
/// How many parts of one subcommand are read.
const MAX_PARTS: usize = 16;

const DESTROYING: &str = "delete del destroy drop purge terminate truncate wipe erase flush flushall flushdb nuke \
    teardown rm remove rmdb dropdb deleteall decommission deprovision undeploy obliterate expunge reimage shred";
/// These destroy only beside a word for stored data.
const EMPTYING: &str = "reset clear fresh refresh prune empty recreate rollback clean";
const DATA: &str = "db database databases schema schemas table tables data migrate migration migrations collection \
    collections index indexes indices queue queues topic topics stream bucket buckets volume volumes snapshot \
    snapshots backup backups records rows trash namespace dataset datasets keyspace store storage values recycle \
    mailbox objects documents";
const PUBLISHING: &str = "publish unpublish yank";
const DEPLOYING: &str = "deploy release promote ship";
const SENDING: &str = "send tweet toot broadcast";
/// These send only beside a word for a message.
const POSTING: &str = "post reply forward";
const MESSAGES: &str = "message messages msg mail email emails sms chat status newsletter campaign dm";
/// After one of these, the rest of the command only says what to read or make.
const READING: &str = "get list ls show describe search find query read view status help test tests check lint validate \
    verify plan preview diff inspect explain log logs grep print cat count docs doc man info generate gen new make \
    scaffold enable add create init install build watch is can has should spec bench completion completions draft \
    trace tail history";
/// These are nouns when a verb follows, as in `list delete`.
const ALSO_NOUNS: &str = "log logs build view list doc docs check history";
/// Things that live on this computer or are easily set again.
const MILD: &str = "cache caches plugin plugins extension extensions alias aliases config configs context contexts \
    profile profiles hook hooks completion dependency dependencies dep deps toolchain component target label labels \
    tag reaction assignee reviewer local tmp temp session sessions lock locks draft drafts unused duplicates \
    background bg module";
const ACCEPTING: &str = "--allow-unsafe --accept-data-loss --allow-data-loss --allow-destructive --force-reset";
/// Flags after which a word is a subcommand, not a value.
const SWITCHES: &str = "-y --yes -f --force -q --quiet -v --verbose --debug --json --no-input --non-interactive \
    --action --command --op --operation";

/// What a verb says about a call.
pub struct Verb {
    pub finding: Finding<'static>,
    /// The position of the word that holds it.
    pub position: usize,
}

/// Finds a Tier-0 verb in subcommands, task names or a tool's name. `for_production` is what the flags say.
pub fn classify(words: &[&str], for_production: bool) -> Option<Verb> {
    let split: Vec<String> = words.iter().map(|word| word.to_snake_case()).collect();
    let parts: Vec<(usize, &str)> = split
        .iter()
        .enumerate()
        .flat_map(|(at, word)| word.split('_').take(MAX_PARTS).map(move |part| (at, part)))
        .collect();
    let mentions = |list: &str| parts.iter().any(|(_, part)| among(list, part));
    let is_rehearsal = mentions("dry dryrun");
    for (index, (position, part)) in parts.iter().copied().enumerate() {
        // A noun beside the verb is its object. One further on is just a name: `app delete cache-server`.
        let is_mild = parts.iter().take(index + 2).any(|(at, part)| {
            let is_whole_word = split.get(*at).is_some_and(|word| word == part);
            among(MILD, part) && (*at <= position || is_whole_word)
        });
        let finding = match part {
            _ if among(ALSO_NOUNS, part)
                && words.get(position + 1).is_some_and(|next| among("delete destroy purge", next)) =>
            {
                continue;
            }
            _ if is_rehearsal || among(READING, part) => return None,
            "down" | "downgrade" | "undo" | "revert" if mentions("migrate migration migrations") => {
                findings::VERB_DATABASE
            }
            _ if among(DESTROYING, part) || among(EMPTYING, part) && mentions(DATA) => {
                if is_mild {
                    return None;
                }
                let in_database =
                    mentions("db database databases schema table tables migrate collection keyspace rows records");
                if in_database || among("drop truncate flush flushall flushdb dropdb", part) {
                    findings::VERB_DATABASE
                } else {
                    findings::VERB_DESTROY
                }
            }
            _ if among(PUBLISHING, part) && !is_mild => findings::VERB_PUBLISH,
            _ if among(DEPLOYING, part) && (for_production || mentions("prod production live")) => {
                findings::VERB_PUBLISH
            }
            _ if (among(SENDING, part) || among(POSTING, part) && mentions(MESSAGES)) && !is_mild => {
                findings::VERB_SEND
            }
            _ => continue,
        };
        return Some(Verb { finding, position });
    }
    None
}

/// Judges a call by its verb alone.
pub fn judge_by_verb(walk: &mut Walk, call: &Call) {
    judge(walk, call, &Tool::default());
}

pub(super) fn judge(walk: &mut Walk, call: &Call, tool: &Tool) {
    let args = tool.read(call.args);
    let name = call.name.rsplit(['/', '\\']).next().unwrap_or_default().split('.').next().unwrap_or_default();
    // The verb may be in the name, as in `Remove-AzVM`.
    let has_verb_in_name = name.contains(['-', '_', ':']) && word::is_known(name);
    let mut words: Vec<&str> = has_verb_in_name.then_some(name).into_iter().chain(subcommands(&args)).collect();
    words.extend(args.flags.iter().filter(|flag| is_verb(flag)).take(MAX_SUBCOMMANDS).map(|flag| flag.name.as_str()));
    // As in `irm -rf`, a client's own `rm`.
    words.extend((name.len() > 2 && name.ends_with("rm") && args.has("-r") && args.has("-f")).then_some("rm"));
    let for_production =
        args.has("--prod --production") || args.flags.iter().filter_map(Flag::possible_value).any(names_production);
    // A flag that accepts the loss says that there is one.
    let accepts_loss = args.named(ACCEPTING).any(|flag| flag.name.starts_with("--"));
    let by_flag = || accepts_loss.then_some(Verb { finding: findings::VERB_DATABASE, position: 0 });
    let found = classify(&words, for_production).or_else(by_flag);
    if tool.is_rehearsal(&args) {
        return;
    }
    let scope = |skipped: usize| Scope { call, args: args.clone(), skipped };
    let target = |walk: &Walk, scope: &Scope| super::apply::target(walk, tool, &[], scope);
    let Some(Verb { finding, position }) = found else {
        return super::payloads::run_text(walk, call, &args, |walk| target(walk, &scope(0)));
    };
    let sends = finding.id == findings::VERB_SEND.id;
    if args.has("--draft") || sends && call.args.iter().any(|word| super::is_loopback(word)) {
        return;
    }
    let verb = words.get(usize::from(has_verb_in_name)..=position).unwrap_or_default().join(" ");
    let verb_at = args.operands.iter().position(|operand| Some(&operand.text) == words.get(position));
    let scope = scope(verb_at.map_or(0, |at| at + 1));
    let message = scope.select(walk, "--message|--text|--body|-m").pop();
    let (mut names, mut seen) = (scope.select(walk, "args|--name|--id"), HashSet::new());
    names.retain(|name| {
        !name.contains(char::is_whitespace) && Some(name) != message.as_ref() && seen.insert(name.clone())
    });
    let prose = call.args.iter().filter(|word| word.contains(char::is_whitespace)).chain(&message);
    let mut previews: Vec<String> = prose.filter(|_| sends).filter_map(|text| walk.message(text)).collect();
    let details = Details {
        summary: format!("run {}", format!("{name} {verb}").trim()),
        target: target(walk, &scope),
        object: if names.is_empty() { format!("whatever {name} is set to use") } else { word::listed(&names) },
        loss: None,
        preview: previews.pop(),
    };
    walk.report(&finding, details);
}

/// The leading operands that read as subcommands: plain words that are neither a flag's value nor a file's name.
fn subcommands<'a>(args: &Args<'a>) -> Vec<&'a str> {
    let is_word =
        |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_:+.".contains(&b));
    let is_file_name = |text: &str| {
        text.rsplit_once('.')
            .is_some_and(|(_, ending)| ending.len() <= 4 && !among(DESTROYING, ending) && ending != "send")
    };
    let after_switches: Vec<usize> = args.named(SWITCHES).map(|flag| flag.position + 1).collect();
    let is_value = |operand: &Operand| operand.loose && after_switches.binary_search(&operand.position).is_err();
    let leading = args.operands.iter().filter(|operand| !is_value(operand)).take(MAX_SUBCOMMANDS);
    leading.map(|operand| operand.text).filter(|text| is_word(text) && !is_file_name(text)).collect()
}

/// Whether a flag is a verb, as in `kafka-topics --delete`. With a number it is a setting, as in `--truncate 512`.
fn is_verb(flag: &Flag) -> bool {
    const VERBS: &str = "delete destroy drop purge wipe erase truncate send publish down";
    let has_number = || flag.possible_value().is_some_and(|value| value.parse::<f64>().is_ok());
    flag.name.strip_prefix("--").is_some_and(|verb| among(VERBS, verb.trim_end_matches("-all")))
        && (among("--delete --down", &flag.name) || !has_number())
}
