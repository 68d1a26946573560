//! The index agrees with a plain reading of every call, whatever is written, indexed and pruned in between.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_model::{Action, Class, Effect, Outcome};
use sayso_store::{Call, Day, Entry, Filter, History, Store};
use uuid::Uuid;

use crate::{Fixture, at, call, ending};

const WORDS: [&str; 12] =
    ["rm", "-rf", "Notes/a.md", "議事録", "議会", "ÉCOLE", "x", "100%", "a_b", "\"q\"", "*", "src/notes/a.md.bak"];
const OUTCOMES: [Outcome; 5] =
    [Outcome::Approved, Outcome::Recorded, Outcome::Recorded, Outcome::TimedOut, Outcome::Forbidden];
const CLASSES: [Class; 3] = [Class::Delete, Class::Send, Class::Custom];
const FOLDERS: [&str; 4] = ["/p", "/p/shop", "/p/shop/api", "/p/shopping"];
const NAMES: [&str; 4] = ["a", "ab", "b", ""];
/// Three days around the start of summer time.
const SECONDS: std::ops::Range<i64> = 1_804_900_000..1_805_160_000;

type Known = (Call, Option<Outcome>);

fn pick<T: Clone>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())].clone()
}

fn sometimes(rng: &mut Rng, values: &[&str]) -> Option<String> {
    (rng.u8(..5) == 0).then(|| pick(rng, values).into())
}

fn text(rng: &mut Rng) -> String {
    (0..rng.u8(1..3)).map(|_| [pick(rng, &WORDS), pick(rng, &[" ", "", "\n", "　"])].concat()).collect()
}

fn any_call(rng: &mut Rng, second: i64) -> Call {
    let mut call = call(second, &format!("{}{}", text(rng), rng.u16(..500)));
    let request = &mut call.request;
    (request.agent, request.session) = (pick(rng, &NAMES).into(), pick(rng, &NAMES).into());
    (request.host, request.branch) = (sometimes(rng, &NAMES[..3]), sometimes(rng, &WORDS));
    (request.cwd, request.project) = (pick(rng, &FOLDERS).into(), sometimes(rng, &FOLDERS));
    let action = |_| Action {
        class: pick(rng, &CLASSES),
        effect: pick(rng, &[Effect::Ask, Effect::Record]),
        rule: pick(rng, &NAMES).into(),
        object: text(rng),
        steps: vec![text(rng)],
        ..request.actions[0].clone()
    };
    request.actions = (0..=second % 2).map(action).collect();
    call
}

fn any_filter(rng: &mut Rng) -> Filter {
    let piece = |rng: &mut Rng| -> String {
        let text = text(rng) + &rng.u16(..500).to_string();
        text.to_uppercase().chars().skip(rng.usize(..6)).take(rng.usize(..7)).collect()
    };
    Filter {
        outcomes: (0..rng.i8(-3..3)).map(|_| pick(rng, &OUTCOMES)).collect(),
        classes: (0..rng.i8(-3..3)).map(|_| pick(rng, &CLASSES)).collect(),
        agent: sometimes(rng, &NAMES),
        project: sometimes(rng, &FOLDERS),
        session: sometimes(rng, &NAMES),
        host: sometimes(rng, &NAMES),
        rule: sometimes(rng, &NAMES),
        grant: None,
        since: (rng.u8(..4) == 0).then(|| at(rng.i64(SECONDS) / 1000 * 1000)),
        until: (rng.u8(..4) == 0).then(|| at(rng.i64(SECONDS) / 1000 * 1000)),
        search: (0..rng.u8(..3)).map(|_| piece(rng) + " ").collect(),
    }
}

fn passes((Call { time, request, .. }, outcome): &Known, filter: &Filter) -> bool {
    let mut text = format!("{} {} {}", request.command, request.cwd, request.branch.clone().unwrap_or_default());
    for Action { summary, target, object, rule, steps, .. } in &request.actions {
        text += &format!(" {summary} {target} {object} {rule} {}", steps.join(" "));
    }
    let is = |wanted: &Option<String>, value: &str| wanted.as_ref().is_none_or(|wanted| wanted == value);
    let project = request.project.as_ref().unwrap_or(&request.cwd);
    (filter.outcomes.is_empty() || outcome.is_some_and(|outcome| filter.outcomes.contains(&outcome)))
        && (filter.classes.is_empty() || request.actions.iter().any(|action| filter.classes.contains(&action.class)))
        && request.actions.iter().any(|action| is(&filter.rule, &action.rule))
        && is(&filter.agent, &request.agent)
        && is(&filter.session, &request.session)
        && is(&filter.host, request.host.as_deref().unwrap_or(""))
        && filter.project.as_ref().is_none_or(|folder| format!("{project}/").starts_with(&format!("{folder}/")))
        && filter.since.is_none_or(|since| since <= *time)
        && filter.until.is_none_or(|until| *time < until)
        && filter.search.to_lowercase().split_whitespace().all(|word| text.to_lowercase().contains(word))
}

/// Newest first, and of two at the same time the one that was recorded later.
fn passing<'a>(known: &'a [Known], filter: &Filter) -> Vec<&'a Known> {
    let mut calls: Vec<_> = known.iter().rev().filter(|call| passes(call, filter)).collect();
    calls.sort_by_key(|(call, _)| Reverse(call.time));
    calls
}

fn ids<'a>(calls: impl IntoIterator<Item = &'a Known>) -> Vec<Uuid> {
    calls.into_iter().map(|(call, _)| call.id).collect()
}

fn check_lists(history: &History, filter: &Filter, expected: &[&Known]) {
    let (mut paged, mut after) = (Vec::new(), None);
    loop {
        let page = history.page(filter, after, 1 + expected.len() / 3).unwrap();
        paged.extend(page.rows.iter().map(|row| row.id));
        let Some(next) = page.next else { break };
        after = Some(next);
    }
    assert_eq!(paged, ids(expected.iter().copied()), "{filter:?}");

    let logged = history.entries(filter).map(|entry| match entry {
        Ok(Entry::Call(call, _)) => call.id,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(logged), ids(expected.iter().copied().filter(|call| call.1.is_some())), "{filter:?}");
}

fn check_chart(history: &History, filter: &Filter, expected: &[&Known]) {
    let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
    let mut days: BTreeMap<_, BTreeMap<Outcome, usize>> = BTreeMap::new();
    let mut rules: BTreeMap<String, (usize, Timestamp)> = BTreeMap::new();
    for (Call { time, request, .. }, outcome) in expected {
        if let Some(outcome) = outcome {
            *days.entry(time.to_zoned_datetime(zone.clone()).date()).or_default().entry(*outcome).or_default() += 1;
        }
        let asks = |rule: &&str| request.actions.iter().any(|it| it.rule == *rule && it.effect == Effect::Ask);
        for rule in NAMES.into_iter().filter(asks).filter(|_| *outcome != Some(Outcome::Forbidden)) {
            rules.entry(rule.into()).or_insert((0, *time)).0 += 1;
        }
    }
    let chart = history.chart(filter, &zone).unwrap();
    assert_eq!(chart.total, expected.len(), "{filter:?}");
    assert_eq!(chart.days, Vec::from_iter(days.into_iter().map(|(date, counts)| Day { date, counts })), "{filter:?}");
    assert!(chart.rules.is_sorted_by_key(|rule| Reverse(rule.calls)));
    assert_eq!(BTreeMap::from_iter(chart.rules.into_iter().map(|it| (it.value, (it.calls, it.last)))), rules);
}

/// Adds calls, some of them late, some at the same time and a few that wait, and ends those that waited before.
fn write(fixture: &mut Fixture, known: &mut Vec<Known>, rng: &mut Rng, round: i64) {
    for (call, outcome) in known.iter_mut().filter(|(_, outcome)| outcome.is_none()) {
        fixture.store.end(call, &ending(*outcome.insert(pick(rng, &OUTCOMES)))).unwrap();
    }
    for number in 0..150 {
        let second =
            if rng.u8(..20) == 0 { rng.i64(SECONDS) } else { SECONDS.start + (round * 150 + number) / 3 * 1000 };
        let (call, outcome) = (any_call(rng, second), (rng.u8(..90) > 0).then(|| pick(rng, &OUTCOMES)));
        match outcome {
            Some(outcome) => fixture.store.end(&call, &ending(outcome)).unwrap(),
            None => fixture.store.begin(&call).unwrap(),
        };
        known.push((call, outcome));
        if rng.u8(..60) == 0 {
            fixture.skip_ids(rng.u32(..5000));
        }
    }
}

#[test]
fn every_query_agrees_with_a_plain_filter() {
    for seed in 0..2 {
        let (rng, mut fixture, mut known) = (&mut Rng::with_seed(seed), Fixture::new(), Vec::new());
        let (history, mut matched) = (fixture.history(), 0);
        for round in 0..5 {
            let (before, cursor) = (known.clone(), history.cursor().unwrap());
            write(&mut fixture, &mut known, rng, round);
            if round == 3 {
                let limit = at(rng.i64(SECONDS.start..SECONDS.start + 100_000));
                let pruned = Store::open(&fixture.path()).unwrap().prune(Some(limit)).unwrap();
                let gone = known.extract_if(.., |(call, outcome)| call.time < limit && outcome.is_some());
                assert_eq!(pruned.calls, gone.count());
            }
            // Until the first `changes`, this round's calls are in no stored block.
            for number in 0..16 {
                let filter = if number == 0 { Filter::default() } else { any_filter(rng) };
                let expected = passing(&known, &filter);
                matched += usize::from(!expected.is_empty());
                check_lists(&history, &filter, &expected);
                check_chart(&history, &filter, &expected);
                if number > 2 {
                    let changed = history.changes(&filter, &cursor).unwrap().rows.into_iter().map(|row| row.id);
                    let is_new = |call: &&Known| !before.iter().any(|old| (old.0.id, old.1) == (call.0.id, call.1));
                    assert_eq!(Vec::from_iter(changed), ids(expected.into_iter().filter(is_new)), "{filter:?}");
                }
            }
        }
        assert!(fixture.stored_blocks() > 2 && matched > 40, "the test must reach stored blocks, and find calls");
    }
}
