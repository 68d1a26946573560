//! The labelled calls in `secrets/`: no secret is left in the record, and what is no secret stays readable.
#![allow(clippy::unwrap_used, reason = "a broken case should panic")]

mod common;

use std::fs;
use std::path::Path;

use common::Project;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use sayso_model::Request;

/// A secret has leaked if this many of its characters in a row have.
const TELLING: usize = 6;
const RECORD_TOOLS: &str = "[[rule]]\nid = 'tools'\ntool = 'mcp__*'\neffect = 'record'";

/// Fills in each `§` of a case with seeded random text.
fn fill(case: &str, random: &mut TestRng) -> String {
    let (lower, upper, digits) = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789");
    let case = case.replace('⏎', "\n").replace("§uuid", "§x8-§x4-§x4-§x4-§x12");
    let mut pieces = case.split('§');
    let mut filled = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_at(1);
        let (length, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let alphabet = match kind {
            "a" => [lower, upper, digits].concat(),
            "b" => [lower, upper, digits, "+/"].concat(),
            "u" => [lower, upper, digits, "-_"].concat(),
            "l" => [lower, digits].concat(),
            "U" => [upper, digits].concat(),
            "x" => ["abcdef", digits].concat(),
            _ => digits.to_owned(),
        };
        let pick = |_| alphabet.chars().nth(random.next_u32() as usize % alphabet.len()).unwrap();
        filled.extend((0..length.parse().unwrap()).map(pick));
        filled.push_str(rest);
    }
    filled
}

fn marked(case: &str, open: char, close: char) -> impl Iterator<Item = &str> {
    case.split(open).skip(1).map(move |rest| rest.split_once(close).unwrap().0)
}

/// The record of a call. One that would pass is recorded too, as a user's own rule could have it.
fn record(project: &Project, call: &str) -> Request {
    let tool = call.strip_prefix("mcp> ").map(|call| format!("tool> {call}"));
    let judgement = tool.as_ref().map_or_else(|| project.judge(call), |tool| project.judge_example(tool));
    let judgement = match &tool {
        _ if !judgement.actions.is_empty() => judgement,
        Some(tool) => Project::without_git().with_rules(RECORD_TOOLS).judge_example(tool),
        None => project.judge(&format!("{call}\nrm .env")),
    };
    let command = if judgement.actions.is_empty() { call.to_owned() } else { judgement.command };
    Request { command, actions: judgement.actions, private_texts: judgement.private_texts, ..Request::sample("") }
        .redacted()
}

fn leaks(secret: &str, case: &str, record: &str) -> bool {
    let public: String = case.split(['«', '»']).step_by(2).collect();
    let secret: Vec<char> = secret.chars().collect();
    let mut pieces = secret.windows(TELLING.min(secret.len())).map(String::from_iter);
    pieces.any(|piece| record.contains(&piece) && !public.contains(&piece))
}

#[test]
fn secrets_go_and_the_rest_stays() {
    let project = Project::in_use();
    let mut wrong = Vec::new();
    for batch in 1.. {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/secrets/batch-{batch}.txt"));
        let Ok(cases) = fs::read_to_string(path) else {
            assert!(batch > 1, "no cases were found");
            break;
        };
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[batch; 32]);
        let (mut secret, mut leaked, mut readable, mut hidden) = (0, 0, 0, 0);
        for line in cases.lines().filter(|line| !line.starts_with('#')) {
            let (is_gap, line) = line.strip_prefix("gap> ").map_or((false, line), |line| (true, line));
            let case = fill(line, &mut random);
            let record = record(&project, &case.replace(['«', '»', '‹', '›'], ""));
            // Sayso's own sentences are left out, since a secret may share a word with them.
            let said = record
                .actions
                .iter()
                .flat_map(|action| [&action.summary, &action.target, &action.object].into_iter().chain(&action.steps));
            let kept = said.fold(record.command.clone(), |kept, text| kept + "\n" + text);
            let has_leak = marked(&case, '«', '»').any(|secret| leaks(secret, &case, &kept));
            let hides = marked(&case, '‹', '›').any(|part| !record.command.contains(part));
            secret += usize::from(case.contains('«'));
            readable += usize::from(case.contains('‹'));
            leaked += usize::from(has_leak);
            hidden += usize::from(hides);
            if (has_leak || hides) != is_gap {
                let fault = if is_gap {
                    "no longer a gap"
                } else if has_leak {
                    "leaks"
                } else {
                    "hides"
                };
                let shows = |line: &&str| !has_leak || marked(&case, '«', '»').any(|secret| leaks(secret, &case, line));
                wrong.push(format!("batch {batch}, {fault}: {line}\n    {}", kept.lines().find(shows).unwrap_or("")));
            }
        }
        println!("batch {batch}: {leaked} of {secret} leak, {hidden} of {readable} are masked needlessly");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
