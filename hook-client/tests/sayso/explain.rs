//! `sayso explain`.

use std::fs;

use serde_json::Value;

use crate::user::{User, run};

fn user_with_notes() -> User {
    let user = User::new();
    fs::write(user.path("notes.txt"), "only copy").unwrap();
    user
}

#[test]
fn it_shows_each_action_and_runs_nothing() {
    let user = user_with_notes();
    let ran = run(user.sayso("explain").arg("rm notes.txt; npm publish"), "");
    assert_eq!(ran.code, Some(0));
    for expected in [
        "ask: ",
        "delete 1 file",
        "rule delete-files",
        "Target   ~ on this computer",
        "Object   notes.txt",
        "Loses    9 B.",
        "(publish, ",
    ] {
        assert!(ran.stdout.contains(expected), "no {expected:?} in {}", ran.stdout);
    }
    assert!(user.path("notes.txt").exists() && user.log().is_empty());
    assert!(run(&mut user.sayso("explain ls"), "").stdout.starts_with("pass: "));
}

#[test]
fn it_reads_standard_input_however_the_file_was_saved() {
    let user = user_with_notes();
    for input in ["rm notes.txt\n", "\u{FEFF}rm notes.txt\r\n"] {
        let explained: Value = serde_json::from_str(&run(&mut user.sayso("explain --json"), input).stdout).unwrap();
        assert_eq!((&explained["verdict"], &explained["actions"][0]["loss"]["bytes"]), (&"ask".into(), &9.into()));
    }
    let ran = run(&mut user.sayso("explain"), b"\xFF\xFEl\0s\0");
    assert!(ran.code == Some(1) && ran.stderr.contains("save the file as UTF-8"), "{ran:?}");
}

#[test]
fn a_command_that_is_missing_or_not_quoted_gets_no_verdict() {
    let user = User::new();
    for (arguments, words) in [
        ("explain", "the command is empty"),
        ("explain git log --oneline", "`log --oneline` is left over"),
        ("explain ls -la", "`-la` is left over"),
        ("explain --shell fish ls", "bash, zsh, powershell, cmd"),
    ] {
        let ran = run(&mut user.sayso(arguments), "");
        assert!(ran.code != Some(0) && ran.stdout.is_empty() && ran.stderr.contains(words), "{ran:?}");
    }
    assert!(run(&mut user.sayso("explain ls --json --shell PowerShell"), "").stdout.contains(r#""verdict":"pass""#));
}

#[test]
fn the_commands_text_stays_text() {
    let user = User::new();
    for flags in ["explain", "explain --json"] {
        let ran = run(&mut user.sayso(flags), "hostctl delete '\x1b[2J\u{202e}'");
        assert!(ran.stdout.contains("[2J") && !ran.stdout.contains(['\x1b', '\u{202e}']), "{ran:?}");
    }
}
