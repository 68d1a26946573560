//! `sayso replay`, on transcripts in a temporary home. Their commands are only ever judged.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::user::{HELD, User, native, run};

const SEND: &str = "mail -s Report ann@example.com";

/// A user with a project `shop` that holds the only copy of `notes.txt`.
fn user() -> User {
    let user = User::new();
    write(&user, "shop/notes.txt", "the only copy\n");
    user
}

fn write(user: &User, name: &str, text: &str) {
    fs::create_dir_all(user.path(name).parent().unwrap()).unwrap();
    fs::write(user.path(name), text).unwrap();
}

/// The line of a call at `time`, which is a day and an hour in March 2020, as in `01T09`.
fn call(user: &User, session: &str, folder: &str, time: &str, tool: &str, input: Value) -> String {
    let block = json!({"type": "tool_use", "id": format!("toolu_{time}"), "name": tool, "input": input});
    let line = json!({
        "type": "assistant", "sessionId": session, "cwd": user.path(folder),
        "timestamp": format!("2020-03-{time}:00:00.000Z"), "message": {"content": [block]},
    });
    format!("{line}\n")
}

fn shell(user: &User, session: &str, folder: &str, time: &str, command: &str) -> String {
    call(user, session, folder, time, "Bash", json!({"command": command}))
}

/// One session in `shop`, with a command an hour.
fn session(user: &User, commands: &[&str]) {
    let lines =
        commands.iter().zip(10..).map(|(command, hour)| shell(user, "a", "shop", &format!("01T{hour}"), command));
    write(user, ".claude/projects/shop/a.jsonl", &lines.collect::<String>());
}

/// Two sessions, a subagent and a fork: nine calls on three days.
fn busy_user() -> User {
    let user = user();
    write(&user, "blog/post.md", "a draft\n");
    let first = [
        shell(&user, "a", "shop", "01T09", "ls"),
        call(&user, "a", "shop", "01T10", "Read", json!({"file_path": "notes.txt"})),
        shell(&user, "a", "shop", "01T11", "ls && rm notes.txt"),
        call(
            &user,
            "a",
            "shop",
            "01T12",
            "mcp__mail__send_email",
            json!({"to": "ann@example.com", "body": "I resign"}),
        ),
    ]
    .concat();
    write(&user, ".claude/projects/shop/a.jsonl", &first);
    write(&user, ".claude/projects/shop/a/subagents/agent-1.jsonl", &shell(&user, "a", "shop", "01T13", HELD));
    let fork =
        first.replace(r#""sessionId":"a""#, r#""sessionId":"b""#) + &shell(&user, "b", "shop", "02T09", "rm -rf ~");
    write(&user, ".claude/projects/shop/b.jsonl", &fork);
    let blog = [("09T09", "rm notes.txt"), ("09T10", "rm post.md"), ("09T11", "ls")];
    let blog = blog.map(|(time, command)| shell(&user, "c", "blog", time, command));
    write(&user, ".claude/projects/blog/c.jsonl", &blog.concat());
    user
}

fn replay(user: &User, arguments: &str) -> String {
    let ran = run(user.sayso(&format!("replay {arguments}")).env("TZ", "UTC"), "");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    ran.stdout
}

/// The report with its lines run together.
fn said(user: &User, arguments: &str) -> String {
    replay(user, arguments).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn figures<const N: usize>(user: &User, arguments: &str, names: [&str; N]) -> [u64; N] {
    let report: Value = serde_json::from_str(&replay(user, &format!("--json {arguments}"))).unwrap();
    names.map(|name| report.pointer(&format!("/{name}")).and_then(Value::as_u64).unwrap())
}

#[test]
fn the_report_says_what_would_have_asked() {
    assert_eq!(replay(&busy_user(), "").replace('\\', "/"), include_str!("replay.txt"));
}

#[test]
fn it_runs_nothing_and_writes_nothing() {
    let user = user();
    session(&user, &["mkdir made", "touch made/a", "rm notes.txt", "gws drive list"]);
    user.home().create().unwrap();
    let check = user.script(".sayso/check", ": > checked", "echo > checked");
    write(&user, ".sayso/config.toml", &format!("[[rule]]\nid = 'signed-in'\nrun = 'gws'\nrequire = '{check}'\n"));
    let files = || -> Vec<PathBuf> {
        walkdir::WalkDir::new(user.path(""))
            .sort_by_file_name()
            .into_iter()
            .map(|file| file.unwrap().into_path())
            .collect()
    };
    let before = files();
    assert_eq!(figures(&user, "", ["ask", "deny", "unchecked"]), [1, 0, 1]);
    assert!(said(&user, "").contains("For 1 call a rule would have run its `require` script"));
    assert_eq!(files(), before);
}

#[test]
fn calls_can_be_chosen_by_file_time_and_project() {
    let user = busy_user();
    for (arguments, calls) in [
        ("", 9),
        (".claude/projects/shop/a.jsonl", 5),
        (".claude/projects/blog .claude/projects/blog/c.jsonl", 3),
        ("--since 2020-03-02", 4),
        ("--project blog", 3),
        ("--project=~/shop/", 6),
        ("--project shop --since 2020-03-02", 1),
        ("--project sho", 0),
    ] {
        assert_eq!(figures(&user, arguments, ["calls"]), [calls], "{arguments}");
    }
    assert_eq!(said(&user, "--since 1d"), "No call in 4 transcripts is from that time or project.");
}

#[test]
fn the_rule_that_it_drafts_lets_that_call_pass_and_no_other() {
    let user = busy_user();
    let report = replay(&user, "--rule delete-files");
    assert!(report.contains("2 stops by delete-files") && !report.contains("send_email"), "{report}");
    let draft = report.split("\n\n").find(|part| part.starts_with("[[rule]]")).unwrap();
    write(&user, ".sayso/config.toml", draft);
    assert_eq!(figures(&user, "", ["ask"]), [3]);
    assert!(said(&user, "--rule delete").contains("No rule called `delete` stops any of them. Rules that do"));
}

#[test]
fn each_call_is_judged_by_the_rules_of_its_own_folder() {
    let user = busy_user();
    write(&user, "blog/.sayso.toml", "[[rule]]\nid = 'try-ls'\nrun = 'ls'\neffect = 'record'\n");
    assert_eq!(figures(&user, "", ["record", "ask"]), [1, 4]);
    assert!(said(&user, "").contains("1 would only have been recorded"));
    write(&user, "blog/.sayso.toml", "[[rule]]\nid = 'try-ls'\nrnu = 'ls'\n");
    assert!(said(&user, "").contains(&native("blog/.sayso.toml:3")));
}

#[test]
fn a_file_that_the_session_had_just_made_is_its_own_to_delete() {
    let user = user();
    let result = json!({"type": "user", "message": {"content": [
        {"tool_use_id": "toolu_01T09", "type": "tool_result", "content": "File created successfully at: rows.csv"},
    ]}});
    write(&user, "shop/rows.csv", "later rows\n");
    let made = call(&user, "a", "shop", "01T09", "Write", json!({"file_path": "rows.csv", "content": "rows"}));
    let removed = |session, hour| shell(&user, session, "shop", hour, "rm rows.csv").replace(":00:00.", ":10:00.");
    write(&user, ".claude/projects/shop/a.jsonl", &format!("{made}{result}\n{}", removed("a", "01T09")));
    assert_eq!(figures(&user, "", ["calls", "ask"]), [2, 0]);
    write(&user, ".claude/projects/shop/b.jsonl", &removed("b", "01T09").replace("toolu_", "toolu_b"));
    write(&user, ".claude/projects/shop/a/subagents/agent-1.jsonl", &removed("a", "01T10"));
    assert_eq!(figures(&user, "", ["calls", "ask"]), [4, 2]);
}

#[test]
fn folders_that_are_gone_and_broken_lines_are_owned_up_to() {
    let user = user();
    session(&user, &["ls", "rm notes.txt"]);
    let lines = [("02T09", "rm notes.txt"), ("02T10", SEND), ("02T11", "ls"), ("02T12", SEND)];
    let text = lines.map(|(time, command)| shell(&user, "b", "worktree", time, command)).concat();
    write(&user, ".claude/projects/worktree/b.jsonl", &format!("not JSON\n{}", text.get(..text.len() - 9).unwrap()));
    assert_eq!(figures(&user, "", ["ask", "gone/folders", "gone/calls", "gone/ask", "broken_lines"]), [2, 1, 3, 1, 2]);
    let said = said(&user, "");
    for part in [
        "3 calls ran in 1 folder that no longer exists",
        "33.3% would have asked, and of the others 50.0%",
        "(gone)",
        "Skipped 2 lines",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn secrets_and_control_characters_reach_no_output() {
    let user = busy_user();
    let command = format!("{SEND}\u{1b}[2J\u{202e}\u{9b} --token hunter2");
    write(&user, ".claude/projects/x/d.jsonl", &shell(&user, "d", "sh\u{1b}op", "20T09", &command));
    let report: Value = serde_json::from_str(&replay(&user, "--json")).unwrap();
    assert!(report["stops"][0]["command"].as_str().unwrap().contains("\u{1b}[2J"));
    let rules =
        report["rules"].as_array().unwrap().iter().map(|noise| format!("--rule {}", noise["rule"].as_str().unwrap()));
    for arguments in rules.chain([String::new(), "--json".into()]) {
        let text = replay(&user, &arguments).replace('\n', " ");
        assert!(
            !text.contains(sayso_model::is_hidden) && !text.contains("hunter2") && !text.contains("resign"),
            "{text}"
        );
    }
}

#[test]
fn with_no_transcripts_it_says_where_it_looked() {
    let user = user();
    assert!(said(&user, "").starts_with(&native("There are no Claude Code transcripts in ~/.claude/projects.")));
    assert_eq!(figures(&user, "", ["calls", "days", "transcripts"]), [0; 3]);
    assert!(said(&user, "shop/notes.txt").starts_with("Found no tool call of Claude Code in 1 transcript"));
    let missing = run(&mut user.sayso("replay typo.jsonl"), "");
    assert!(missing.code == Some(1) && missing.stderr.contains("cannot read `typo.jsonl`"), "{missing:?}");

    write(&user, "work/projects/shop/a.jsonl", &shell(&user, "a", "shop", "01T09", "ls"));
    let moved = run(user.sayso("replay").env("CLAUDE_CONFIG_DIR", user.path("work")), "");
    assert!(moved.stdout.starts_with("Replayed 1 call "), "{moved:?}");
}

#[test]
fn a_long_session_is_judged_whole_and_in_order() {
    let user = user();
    let line = |minute: usize| {
        let command = if minute % 100 == 7 { "rm notes.txt" } else { "ls" };
        let time = format!("T{:02}:{:02}:", minute / 60, minute % 60);
        shell(&user, "a", "shop", "01T00", command).replace("T00:00:", &time)
    };
    write(&user, ".claude/projects/shop/a.jsonl", &(0..1000).map(line).collect::<String>());
    let report: Value = serde_json::from_str(&replay(&user, "--json")).unwrap();
    assert_eq!((&report["pass"], &report["ask"]), (&json!(990), &json!(10)));
    assert_eq!(
        [&report["stops"][0]["time"], &report["stops"][9]["time"]],
        ["2020-03-01T15:07:00Z", "2020-03-01T00:07:00Z"]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (user, (reader, writer)) = (busy_user(), std::io::pipe().unwrap());
    drop(reader);
    run(user.sayso("replay").stdout(writer), "").assert_passed();
}
