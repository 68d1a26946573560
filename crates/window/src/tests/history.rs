//! What the page is told of the history, and exporting it.

use std::fs;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_model::{Outcome, Request, is_hidden};
use sayso_store::{Call, Ending, Store};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{User, native};

impl User {
    /// Writes a call as a hook does, on a connection of its own.
    fn record(&self, second: i64, outcome: Outcome, request: Request) -> Uuid {
        let call = Call { id: Uuid::new_v4(), time: Timestamp::from_second(second).unwrap(), request };
        let ending = Ending { outcome, detail: None, waited: None, grants: Vec::new() };
        Store::open(&self.backend.places.home.history()).unwrap().end(&call, &ending).unwrap();
        call.id
    }

    fn commands(&self, filter: Value) -> Vec<Value> {
        let listing = self.call("calls", json!({ "filter": filter, "after": null }));
        listing["rows"].as_array().unwrap().iter().map(|row| row["command"].clone()).collect()
    }
}

#[test]
fn the_pulse_changes_when_a_hook_writes_and_only_then() {
    let user = User::new();
    let before = user.call("pulse", Value::Null);
    assert_eq!(user.call("pulse", Value::Null), before);
    user.record(1, Outcome::Forbidden, Request::sample("rm a"));
    assert_ne!(user.call("pulse", Value::Null)["revision"], before["revision"]);
}

#[test]
fn a_broken_history_is_named_and_leaves_the_pulse() {
    let user = User::new();
    fs::write(user.backend.places.home.history(), "not a database, but long enough to be read as one").unwrap();
    let error = user.backend.call("menus", Value::Null).unwrap_err();
    assert!(error.contains("history.db` is damaged") && error.contains("move that file"), "{error}");
    assert_eq!(user.call("pulse", Value::Null)["grants"], json!([]));
}

#[test]
fn only_a_command_keeps_its_line_breaks() {
    let user = User::new();
    let mut request = Request::sample("cd x\nrm 'a\u{202e}txt.exe' \u{1b}[2J");
    request.actions[0].object = "a\nTarget /tmp".into();
    let detail = user.call("detail", json!(user.record(1, Outcome::Denied, request)));
    assert_eq!(detail["command"], "cd x\nrm 'a\\u{202e}txt.exe' \\u{1b}[2J");
    assert_eq!(detail["actions"][0]["object"], "a\\nTarget /tmp");
}

#[test]
fn a_project_with_a_hidden_character_can_be_chosen_by_its_escaped_name() {
    let user = User::new();
    user.record(1, Outcome::Denied, Request::sample("rm a"));
    user.record(2, Outcome::Denied, Request { project: Some("/srv/a\u{200b}b".into()), ..Request::sample("rm b") });
    let project = user.call("menus", Value::Null)["projects"][0]["value"].clone();
    assert_eq!(project, "/srv/a\\u{200b}b");
    assert_eq!(user.commands(json!({ "project": project })), ["rm b"]);
}

#[test]
fn a_call_that_was_missed_after_the_page_was_drawn_is_still_news_whenever_it_arrived() {
    let user = User::new();
    let mut store = Store::open(&user.backend.places.home.history()).unwrap();
    let waiting = Call { id: Uuid::new_v4(), time: Timestamp::UNIX_EPOCH, request: Request::sample("rm waiting") };
    store.begin(&waiting).unwrap();
    user.record(5, Outcome::TimedOut, Request::sample("rm seen"));
    let shown = user.call("missed", Value::Null);
    user.record(6, Outcome::Unavailable, Request::sample("rm later"));
    user.call("seen", shown["seen"].clone());
    user.call("welcomed", Value::Null);
    user.record(1, Outcome::TimedOut, Request::sample("rm recorded late"));
    store.end_orphans(Timestamp::MAX, Timestamp::MAX).unwrap();

    let missed = user.call("missed", Value::Null);
    let commands = Vec::from_iter(missed["rows"].as_array().unwrap().iter().map(|row| &row["command"]));
    assert_eq!(commands, ["rm later", "rm recorded late", "rm waiting"]);
    user.call("seen", missed["seen"].clone());
    assert_eq!(user.call("missed", Value::Null)["count"], 0);

    drop(store);
    user.backend.rest();
    for file in ["history.db", "history.db-wal", "history.db-shm"] {
        let _ = fs::remove_file(user.home.join(".sayso").join(file));
    }
    user.record(7, Outcome::TimedOut, Request::sample("rm in a new history"));
    assert_eq!(user.call("missed", Value::Null)["count"], 1);
}

#[test]
fn the_pulse_and_past_grants_answer_while_the_history_is_busy() {
    let user = User::new();
    let (answer, answered) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let held = user.backend.read(|_| {
            scope.spawn(|| answer.send([user.call("pulse", Value::Null), user.call("past_grants", json!(5))]));
            Ok(answered.recv_timeout(std::time::Duration::from_secs(30)))
        });
        assert_eq!(held.unwrap().unwrap()[1]["grants"], json!([]));
    });
}

#[test]
fn a_command_gives_way_to_a_dialog_and_an_export_does_all_along() {
    let user = User::new();
    let pauses = |name, argument| {
        user.call(name, argument);
        user.pauses.swap(0, Ordering::Relaxed)
    };
    (0..20).for_each(|second| _ = user.record(second, Outcome::Denied, Request::sample(&"rm a; ".repeat(2000))));
    assert_eq!(pauses("chart", json!({})), 2);
    assert!(pauses("export", json!({ "filter": {}, "format": "json" })) > 10);
}

#[test]
fn an_export_that_fails_names_the_file_and_leaves_nothing_behind() {
    let user = User::new();
    fs::create_dir(user.home.join("picked")).unwrap();
    let files = || fs::read_dir(&user.home).unwrap().count();
    let before = files();
    let error = user.backend.call("export", json!({ "filter": {}, "format": "csv" })).unwrap_err();
    assert!(error.starts_with(&native("cannot save `~/picked`")), "{error}");
    assert_eq!(files(), before);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_hidden_character_reaches_the_page(text in any::<Vec<char>>().prop_map(String::from_iter)) {
        let answer = crate::escape::texts(json!({ "new": [{ "field": text }], "command": text }));
        prop_assert!(!answer["new"][0]["field"].as_str().unwrap().contains(is_hidden));
        prop_assert!(!answer["command"].as_str().unwrap().replace('\n', "").contains(is_hidden));
    }

    #[test]
    fn escaping_can_be_undone(text in any::<Vec<char>>().prop_map(|text| String::from_iter(text).replace('\\', ""))) {
        prop_assert_eq!(crate::escape::undo(&sayso_model::visible(&text)), text);
    }
}
