//! However the settings are laid out, installing only inserts, and uninstalling is its exact inverse.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use sayso_agents::Wanted;
use serde_json::{Value, json};

use crate::user::{Home, WANTED, parse};

const USUAL: &str = "{\n\t\"model\": \"opus\", // mine\n\t\"hooks\": {\n\t\t\"BeforeTool\": [\n\t\t\t{ \"hooks\": [] } // hers\n\t\t]\n\t}\n}\n";

#[test]
fn new_lines_follow_their_neighbours() {
    let home = Home::with_settings("gemini", &USUAL.replace('\n', "\r\n"));
    home.install();
    let text = home.text();
    assert!(!text.replace("\r\n", "").contains('\n'));
    assert!(text.contains("{ \"hooks\": [] }, // hers\r\n\t\t\t{ \"hooks\": [{ \"type\""), "{text}");
    assert!(text.contains("\r\n\t\t],\r\n\t\t\"BeforeAgent\": [\r\n\t\t\t{ "), "{text}");
    assert!(text.ends_with("}] }\r\n\t\t]\r\n\t}\r\n}\r\n"), "{text}");
}

#[test]
fn a_file_with_next_to_nothing_in_it_comes_back() {
    for original in ["", "\n", "\r\n", "\u{feff}", "// later", "{}", "{ }\n", "{\n}", "{ // none\n}", "{/**/}"] {
        for agent in ["gemini", "cursor"] {
            let home = Home::with_settings(agent, original);
            home.install();
            assert!(home.json()["hooks"].is_object());
            home.uninstall();
            assert_eq!(home.text(), original);
        }
    }
}

/// Settings as tokens with single spaces between them, which have some of what Sayso adds to.
fn settings() -> impl Strategy<Value = String> {
    let list = select(vec!["[ ]", "[ { } ]", r#"[ { "matcher" : "a" , "hooks" : [ { "command" : "é" } ] } , 1.50 ]"#]);
    let names = subsequence(vec!["PreToolUse", "preToolUse", "BeforeTool", "SessionEnd", "sessionEnd", "Stop"], 0..=6);
    let events = (names.prop_shuffle(), prop::collection::vec(list, 6)).prop_map(|(names, lists)| {
        names.iter().zip(lists).map(|(name, list)| format!("\"{name}\" : {list}")).collect::<Vec<_>>().join(" , ")
    });
    events.prop_flat_map(|events| {
        let hooks = format!("\"hooks\" : {{ {events} }}");
        let keys = [&hooks, r#""version" : 1"#, r#""env" : { "hooks" : "//日本" }"#].map(str::to_owned).to_vec();
        subsequence(keys, 0..=3).prop_shuffle().prop_map(|keys| {
            format!(
                "{{ {} }}",
                [r#""model" : "opus""#.to_owned()].iter().chain(&keys).rev().cloned().collect::<Vec<_>>().join(" , ")
            )
        })
    })
}

fn laid_out() -> impl Strategy<Value = String> {
    let gap = select(vec![r"", r" ?", r"( |\t|\n|\r\n){0,2}", r"( |\n  |\r\n|// c,\] \n|// d\r\n|/\*,\n?\*/){0,2}"]);
    let gaps = gap.prop_flat_map(|gap| prop::collection::vec(gap, 150));
    (select(vec!["", "\u{feff}"]), settings(), gaps).prop_map(|(mark, settings, gaps)| {
        let tokens = settings.split(' ').zip(&gaps).flat_map(|(token, gap)| [token, gap]);
        [mark].into_iter().chain(tokens).collect()
    })
}

/// Whether all of `part` is in `whole`, with lists only added to at their end.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(keys)) => keys.iter().all(|(key, value)| holds(&whole[key], value)),
        (Value::Array(whole), Value::Array(part)) => whole.starts_with(part),
        _ => whole == part,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_layout_is_only_added_to_and_comes_back_with_later_edits(
        agent in select(vec!["claude", "codex", "gemini", "copilot", "cursor"]),
        original in laid_out(),
    ) {
        let home = Home::with_settings(agent, &original);
        home.install();
        let installed = home.text();
        let mut rest = installed.chars();
        prop_assert!(original.chars().all(|kept| rest.any(|it| it == kept)), "{installed}");
        prop_assert!(holds(&home.json(), &parse(&original)), "{installed}");
        prop_assert_eq!(home.install(), []);

        home.write(home.file(), &installed.replace("opus", "sonnet"));
        home.with(|it| it.install(&Wanted { program: "/moved/sayso", fail_closed: false, ..WANTED })).unwrap();
        prop_assert!(!home.text().contains(WANTED.program));
        home.uninstall();
        prop_assert_eq!(home.text(), original.replace("opus", "sonnet"));
    }

    #[test]
    fn sayso_comes_out_of_any_layout_and_leaves_valid_settings(
        place in 0..3_usize,
        gaps in prop::collection::vec(r"( |\n|// c\n|/\*\*/){0,2}", 40),
    ) {
        let mut hooks = vec![r#"{ "command" : "a" }"#, r#"{ "command" : "b" }"#];
        hooks.insert(place, r#"{ "command" : "sayso\u0020hook\u0020cursor" }"#);
        let settings = format!(r#"{{ "hooks" : {{ "stop" : [ {} ] }} }}"#, hooks.join(" , "));
        let text: String = settings.split(' ').zip(&gaps).flat_map(|(token, gap)| [token, gap]).collect();
        let home = Home::with_settings("cursor", &text);
        home.uninstall();
        let plain = home.text().replace("// c\n", "").replace("/**/", "");
        prop_assert_eq!(
            serde_json::from_str::<Value>(&plain).ok(),
            Some(json!({"hooks": {"stop": [{"command": "a"}, {"command": "b"}]}}))
        );
    }
}
