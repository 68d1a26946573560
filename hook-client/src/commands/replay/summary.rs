//! The figures of a replay. As they stand, they are its JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use sayso_model::{Action, Class, Effect, Verdict};
use serde::{Serialize, Serializer};

use super::gather::Reading;
use super::judge::{Judged, Stop};

/// A command of up to this many bytes is shown whole.
const SHORT_COMMAND: usize = 60;

#[derive(Serialize)]
pub struct Summary {
    pub calls: usize,
    /// The calls that are command lines.
    pub commands: usize,
    pub sessions: usize,
    /// The days on which a call was made.
    pub days: usize,
    pub first_day: Option<Date>,
    pub last_day: Option<Date>,
    pub pass: usize,
    pub record: usize,
    pub ask: usize,
    pub deny: usize,
    /// The calls for which a rule would have run its script. They count as if it had succeeded.
    pub unchecked: usize,
    pub gone: Gone,
    /// The mistakes in rule files.
    pub faults: BTreeSet<String>,
    #[serde(flatten)]
    pub reading: Reading,
    /// The noisiest first.
    pub rules: Vec<Noise>,
    /// The newest first.
    pub stops: Vec<Stop>,
}

/// The directories that no longer exist, and the calls that were made in them.
#[derive(Serialize)]
pub struct Gone {
    pub folders: usize,
    pub calls: usize,
    pub ask: usize,
}

/// What one rule stops.
#[derive(Serialize)]
pub struct Noise {
    pub rule: String,
    pub class: Class,
    pub effect: Effect,
    pub calls: usize,
    /// The latest.
    pub example: String,
}

#[derive(Serialize)]
struct StopJson<'a> {
    time: Timestamp,
    verdict: Verdict,
    rule: Option<&'a str>,
    session: &'a str,
    tool: &'a str,
    cwd: &'a str,
    cwd_gone: bool,
    command: &'a str,
    actions: &'a [Action],
}

impl Summary {
    pub fn new(mut sessions: Vec<Judged>, reading: Reading) -> Self {
        let mut stops: Vec<Stop> = sessions.iter_mut().flat_map(|session| session.stops.drain(..)).collect();
        stops.reverse();
        stops.sort_by(|one, other| (other.time, &other.request.session).cmp(&(one.time, &one.request.session)));
        let days: BTreeSet<Date> = sessions.iter().flat_map(|session| &session.days).copied().collect();
        let folders = sessions.iter().flat_map(|session| &session.folders);
        let gone = folders.clone().filter(|(_, folder)| folder.is_gone);
        let calls = folders.clone().map(|(_, folder)| folder.calls).sum();
        let with = |verdict| stops.iter().filter(move |stop| stop.verdict() == verdict);
        Self {
            calls,
            commands: sessions.iter().map(|session| session.commands).sum(),
            sessions: sessions.len(),
            days: days.len(),
            first_day: days.first().copied(),
            last_day: days.last().copied(),
            pass: calls - stops.len(),
            record: with(Verdict::Record).count(),
            ask: with(Verdict::Ask).count(),
            deny: with(Verdict::Deny).count(),
            unchecked: sessions.iter().map(|session| session.unchecked).sum(),
            faults: folders.flat_map(|(_, folder)| &folder.config.faults).map(ToString::to_string).collect(),
            gone: Gone {
                folders: gone.clone().map(|(path, _)| path).collect::<BTreeSet<_>>().len(),
                calls: gone.map(|(_, folder)| folder.calls).sum(),
                ask: with(Verdict::Ask).filter(|stop| stop.folder.is_gone).count(),
            },
            reading,
            rules: noise(&stops),
            stops,
        }
    }
}

/// A call counts once for each rule that stops it. A rule that only records interrupts nobody, so those come last.
fn noise(stops: &[Stop]) -> Vec<Noise> {
    let mut rules: BTreeMap<(&str, Effect), Noise> = BTreeMap::new();
    for stop in stops {
        let mut counted = BTreeSet::new();
        for action in stop.request.actions.iter().filter(|action| counted.insert((&action.rule, action.effect))) {
            let Action { rule, class, effect, .. } = action;
            let first =
                || Noise { rule: rule.clone(), class: *class, effect: *effect, calls: 0, example: stop.cause(action) };
            rules.entry((rule, *effect)).or_insert_with(first).calls += 1;
        }
    }
    let mut rules: Vec<Noise> = rules.into_values().collect();
    rules.sort_by_key(|noise| (noise.effect == Effect::Record, Reverse(noise.calls)));
    rules
}

impl Stop {
    /// The commands that lead to one of the call's actions. Of a long call, only the part that matters.
    pub fn cause(&self, action: &Action) -> String {
        let (command, mut steps) = (&self.request.command, action.steps.iter());
        // One word, such as the `sh` at the end of a pipe, would say nothing.
        let part = steps.next().filter(|part| command.len() > SHORT_COMMAND && part.contains(' '));
        steps.fold(part.unwrap_or(command).clone(), |outer, inner| format!("{outer} → {inner}"))
    }
}

impl Serialize for Stop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let request = &self.request;
        let json = StopJson {
            time: self.time,
            verdict: self.verdict(),
            rule: request.actions.first().map(|action| action.rule.as_str()),
            session: &request.session,
            tool: &request.tool,
            cwd: &request.cwd,
            cwd_gone: self.folder.is_gone,
            command: &request.command,
            actions: &request.actions,
        };
        json.serialize(serializer)
    }
}
