//! `sayso log`.

use std::io::{BufRead, BufReader};

use jiff::Timestamp;
use sayso_model::{Class, Outcome, Request};
use sayso_store::{Call, Ending, Store};
use serde_json::json;
use uuid::Uuid;

use crate::user::{User, finish, run, start};

fn call(second: i64, command: &str) -> Call {
    Call { id: Uuid::new_v4(), time: Timestamp::from_second(second).unwrap(), request: Request::sample(command) }
}

fn user_who_denied(commands: &[&str]) -> User {
    let user = User::new();
    user.home().create().unwrap();
    (0..).zip(commands).for_each(|(second, command)| record(&user, &call(second, command), Outcome::Denied));
    user
}

fn record(user: &User, call: &Call, outcome: Outcome) {
    let ending = Ending { outcome, detail: None, waited: None, grants: Vec::new() };
    Store::open(&user.home().history()).unwrap().end(call, &ending).unwrap();
}

#[test]
fn json_has_the_promised_fields_newest_first() {
    let log = user_who_denied(&["rm old", "rm new"]).log();
    let expected = json!({
        "time": "1970-01-01T00:00:01Z", "agent": "claude", "session": "session-1", "class": "delete",
        "target": "/home/dev/shop", "object": "notes/", "command": "rm new", "rule": "delete-only-copy",
        "outcome": "denied",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&log[0][field], value);
    }
    assert_eq!(log[1]["actions"][0]["loss"]["files"], 2);
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let command = "rm '\x1b[2J\n\u{9b}\u{202e}\u{e0041}メモ'";
    let user = user_who_denied(&[command]);
    for arguments in ["log", "log --json"] {
        let shown = run(&mut user.sayso(arguments), "").stdout;
        assert!(shown.contains("メモ") && !shown.trim_end().contains(sayso_model::is_hidden), "{shown:?}");
    }
    assert_eq!(user.log()[0]["command"], command);
}

#[test]
fn a_long_log_keeps_its_order_and_has_one_heading() {
    const COUNT: usize = 900;
    let user = user_who_denied(&[]);
    let mut store = Store::open(&user.home().history()).unwrap();
    let ending = Ending { outcome: Outcome::Denied, detail: None, waited: None, grants: Vec::new() };
    (0..COUNT).for_each(|number| _ = store.end(&call(number as i64, &format!("rm {number}")), &ending).unwrap());
    for (format, headings) in [("log", 0), ("log --json", 0), ("log --csv", 1)] {
        let [whole, counted] =
            ["--all", "-n 1000"].map(|all| run(&mut user.sayso(&format!("{format} {all}")), "").stdout);
        assert_eq!((whole.lines().count(), &whole), (COUNT + headings, &counted));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let user = user_who_denied(&["rm a"]);
    for arguments in ["log", "log --json", "log --csv", "completions bash"] {
        let (_, writer) = std::io::pipe().unwrap();
        run(user.sayso(arguments).stdout(writer), "").assert_passed();
    }
}

#[test]
fn a_call_left_waiting_with_no_app_shows_as_interrupted() {
    let user = user_who_denied(&[]);
    Store::open(&user.home().history()).unwrap().begin(&call(0, "rm a")).unwrap();
    assert_eq!(user.outcomes(), ["interrupted"]);
}

#[test]
fn an_empty_history_prints_no_json_and_makes_no_file() {
    let user = User::new();
    assert!(user.log().is_empty() && !user.home().path().exists());
}

#[test]
fn an_empty_history_is_a_csv_with_its_heading() {
    assert!(run(&mut User::new().sayso("log --csv"), "").stdout.starts_with("\u{feff}kind,time,"));
}

/// `rm old` is from 1970, `rm Goose` from Goose on another machine an hour ago, and `rm 議事録` from now.
fn user_with_three_calls() -> User {
    let (user, now) = (user_who_denied(&[]), Timestamp::now().as_second());
    let mut calls = [call(0, "rm old"), call(now - 3600, "rm Goose"), call(now, "rm 議事録")];
    let goose = &mut calls[1].request;
    (goose.agent, goose.session, goose.host) = ("goose".into(), "s2".into(), Some("devbox".into()));
    (goose.actions[0].class, goose.actions[0].rule) = (Class::Send, "mail".into());
    calls.iter_mut().for_each(|call| call.request.project = Some(user.path("dev/shop").display().to_string()));
    calls[2].request.project = Some(user.path("blog").display().to_string());
    for (call, outcome) in calls.iter().zip([Outcome::Denied, Outcome::TimedOut, Outcome::Approved]) {
        record(&user, call, outcome);
    }
    user
}

#[test]
fn each_flag_filters() {
    let user = user_with_three_calls();
    for (flags, expected) in [
        ("", "議事録 Goose old"),
        ("-n 2", "議事録 Goose"),
        ("--outcome denied,Timed-Out", "Goose old"),
        ("--class send", "Goose"),
        ("--agent Goose", "Goose"),
        ("--session s2", "Goose"),
        ("--host devbox", "Goose"),
        ("--local", "議事録 old"),
        ("--rule mail", "Goose"),
        ("--project shop", "Goose old"),
        ("--project dev/", "Goose old"),
        ("--project ./blog", "議事録"),
        ("--project=~/blog", "議事録"),
        ("--since 2d", "議事録 Goose"),
        ("--since 2d --until 30m", "Goose"),
        ("--until 1970-01-02", "old"),
        ("-s 議", "議事録"),
        ("-s GOOSE -s rm", "Goose"),
        ("-s -only- --outcome denied", "old"),
    ] {
        let ran = run(&mut user.sayso(&format!("log {flags}")), "");
        let found: Vec<_> = ran.stdout.lines().map(|line| line.rsplit(' ').next().unwrap()).collect();
        assert_eq!((found.join(" ").as_str(), ran.stderr.as_str()), (expected, ""), "{flags}");
    }
}

#[test]
fn a_mistyped_value_is_named() {
    let user = user_with_three_calls();
    for (flags, code, message) in [
        ("--outcome timedout", 2, "'timed-out'"),
        ("--class delet", 2, "'delete'"),
        ("--agent cluade", 2, "'claude'"),
        ("--since soon", 2, "`yesterday`"),
        ("--since 1d --until 2d", 1, "`--since` must be earlier"),
        ("--json --rule mial", 0, "No call has the rule `mial`. The nearest: `mail`"),
        ("--host devbx", 0, "No call has the host `devbx`. The nearest: `devbox`."),
        ("--rule mail --local", 0, "Nothing matches."),
        ("notes", 1, "use `--search`"),
    ] {
        let ran = run(&mut user.sayso(&format!("log {flags}")), "");
        assert!(ran.code == Some(code) && ran.stdout.is_empty() && ran.stderr.contains(message), "{flags}: {ran:?}");
    }
}

#[test]
fn the_id_in_the_table_shows_the_whole_call() {
    let user = user_who_denied(&["rm a\nOutcome  approved\x1b[2J"]);
    let table = run(&mut user.sayso("log"), "").stdout;
    let id = table.split_whitespace().nth(2).unwrap();
    let shown = run(&mut user.sayso(&format!("log {id}")), "").stdout;
    assert!(shown.contains("\nCommand  rm a\n         Outcome  approved\\u{1b}[2J\n"), "{shown}");
    assert!(shown.contains("\nOutcome  denied\n") && shown.contains("\nLoses    2 kB. None of it is in git.\n"));
    assert_eq!(run(&mut user.sayso(&format!("log {id} --json")), ""), run(&mut user.sayso("log --json"), ""));
}

#[test]
fn following_prints_each_new_match_until_its_reader_leaves() {
    let user = user_with_three_calls();
    let mut follower = start(&mut user.sayso("log --follow --outcome denied,approved"), "");
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().ends_with("rm old") && lines.next().unwrap().ends_with("rm 議事録"));
    record(&user, &call(1, "rm other"), Outcome::Recorded);
    record(&user, &call(2, "rm new"), Outcome::Denied);
    assert!(lines.next().unwrap().ends_with("rm new"));
    drop(lines);
    finish(follower).assert_passed();
}

#[test]
fn completions_know_the_flags_and_their_values() {
    // The scripts for the last two hold no values.
    let (all, flags) = (["follow", "timed-out", "force-push"].as_slice(), ["--follow", "--outcome"].as_slice());
    for (shell, words) in [("bash", all), ("zsh", all), ("fish", all), ("powershell", flags), ("elvish", flags)] {
        let script = run(&mut User::new().sayso(&format!("completions {shell}")), "").stdout;
        assert!(words.iter().all(|word| script.contains(word)), "{shell}");
    }
}
