//! The hook with no app and no desktop.

use std::fs::{self, File};
use std::process::Command;
use std::time::SystemTime;

use serde_json::json;

use crate::user::{User, finish, run, start};

const PROMPT_START: &str = r#"{"hook_event_name":"UserPromptSubmit","prompt":"tidy"#;

#[test]
fn an_ordinary_call_passes_in_silence_and_leaves_nothing() {
    let user = User::new();
    run(&mut user.sayso("hook claude"), user.call("Read", json!({"file_path": "a"}))).assert_passed();
    run(&mut user.sayso("hook goose --limit=30"), user.call("tree", json!({"path": "."}))).assert_passed();
    assert!(!user.home().path().exists());
}

#[test]
fn a_held_call_is_refused_and_recorded_by_the_hook_itself() {
    let user = User::new();
    run(&mut user.sayso("hook claude"), user.held_call()).assert_refused("nobody could be asked");
    assert_eq!(user.outcomes(), ["unavailable"]);
    assert!(user.log()[0]["command"].as_str().unwrap().contains("X-Api-Key: [masked]"));
}

#[test]
fn an_ordinary_command_passes_without_a_history() {
    let user = User::new();
    run(&mut user.sayso("hook claude"), user.call("Bash", json!({"command": "ls -l | wc -l"}))).assert_passed();
    assert!(!user.home().history().exists());
}

#[test]
fn a_forbidden_call_is_refused_and_recorded_without_asking() {
    let user = User::new();
    let call = user.call("Bash", json!({"command": "rm -rf ~"}));
    run(&mut user.sayso("hook claude"), call).assert_refused("a rule forbids it");
    assert_eq!(user.outcomes(), ["forbidden"]);
}

#[test]
fn a_session_may_delete_what_it_made_but_another_may_not() {
    let user = User::new();
    let write = user.call("Write", json!({"file_path": "draft.txt", "content": "one"}));
    run(&mut user.sayso("hook claude"), write).assert_passed();
    fs::write(user.path("draft.txt"), "one").unwrap();

    let delete = user.call("Bash", json!({"command": "rm draft.txt"}));
    run(&mut user.sayso("hook claude"), &delete).assert_passed();
    run(&mut user.sayso("hook claude"), delete.replace("\"s1\"", "\"s2\"")).assert_refused("draft.txt");
}

#[test]
fn hooks_that_start_together_each_leave_one_row() {
    let user = User::new();
    let mut hooks: Vec<_> = (0..6).map(|_| start(&mut user.sayso("hook claude"), user.held_call())).collect();
    hooks.iter_mut().for_each(|hook| drop(hook.stdin.take()));
    for ended in hooks.into_iter().map(finish) {
        ended.assert_refused("nobody could be asked");
        assert!(!ended.stderr.contains("could not record"), "{ended:?}");
    }
    assert_eq!(user.outcomes(), ["unavailable"; 6]);
}

#[test]
fn a_damaged_history_is_kept_aside_and_the_refusal_goes_into_a_new_one() {
    let user = User::new();
    user.home().create().unwrap();
    fs::write(user.home().history(), "rubbish".repeat(100)).unwrap();
    run(&mut user.sayso("hook claude"), user.held_call()).assert_refused("the history was damaged");
    let kept = sayso_store::damaged_histories(&user.home().history());
    assert_eq!(fs::read_to_string(kept[0].join("history.db")).unwrap(), "rubbish".repeat(100));
    assert_eq!(user.log().len(), 1);
}

/// For a `hook` that can write neither the history nor the session's journal.
fn assert_only_records_are_lost(user: &User, hook: impl Fn() -> Command, why: &str) {
    for (call, reason) in [(user.held_call(), "nobody could be asked"), ("rubbish".into(), "could not be checked")] {
        let ran = run(&mut hook(), call);
        ran.assert_refused(reason);
        let (_, fault) =
            ran.stderr.split_once("Tell the user too that Sayso could not record this: ").unwrap_or_default();
        assert!(fault.contains(why), "{ran:?}");
    }
    run(&mut hook(), user.call("Bash", json!({"command": "ls -l | wc -l"}))).assert_passed();
    run(&mut hook(), user.call("Write", json!({"file_path": "draft.txt", "content": "one"}))).assert_passed();
    assert!(user.log().is_empty());
}

fn user_with_empty_history() -> User {
    let user = User::new();
    user.home().create().unwrap();
    sayso_store::Store::open(&user.home().history()).unwrap();
    user
}

/// Root may write whatever a file's mode says. So it is the history's header that makes it read-only, and a folder is
/// in the journal's place.
#[test]
fn with_a_read_only_history_a_held_call_is_refused_as_unrecorded_and_ordinary_calls_pass() {
    const WRITE_VERSION: usize = 18;
    let user = user_with_empty_history();
    let mut history = fs::read(user.home().history()).unwrap();
    history[WRITE_VERSION] = u8::MAX;
    fs::write(user.home().history(), history).unwrap();
    fs::create_dir_all(user.home().sessions().join("claude-s1")).unwrap();
    assert_only_records_are_lost(&user, || user.sayso("hook claude"), "readonly database");
}

/// A limit on the size of files stands for a full disk: they can be made, and take no byte.
#[cfg(unix)]
#[test]
fn with_no_room_a_held_call_is_refused_as_unrecorded_and_ordinary_calls_pass() {
    let user = user_with_empty_history();
    let hook = || {
        let mut hook = user.command("/bin/sh".as_ref(), "-c");
        hook.args([r#"ulimit -f 0 && exec "$0" hook claude"#, crate::user::SAYSO]);
        hook
    };
    assert_only_records_are_lost(&user, hook, "disk I/O error");
    assert_eq!(fs::read(user.home().sessions().join("claude-s1")).unwrap(), b"");
}

#[test]
fn input_that_cannot_be_read_is_refused_and_recorded() {
    let user = User::new();
    let disguised = json!({"hook_event_name": "UserPromptSubmit", "deep": "DEEP"});
    let deep = user.call("mcp__db__drop", disguised).replace("\"DEEP\"", &"[".repeat(100_000));
    for input in [b"".as_slice(), b"rubbish", b"[]", b"{}", b"\xff\xfe", deep.as_bytes()] {
        run(&mut user.sayso("hook claude"), input).assert_refused("could not be checked");
    }
    assert_eq!(user.outcomes(), ["unavailable"; 6]);
}

#[test]
fn a_usage_error_is_a_refusal() {
    for arguments in ["hook", "hook nobody", "hook claude --limit", "hook claude --limit 0", "hook claude --yes"] {
        let ran = run(&mut User::new().sayso(arguments), "");
        assert!(ran.code == Some(2) && !ran.stderr.is_empty(), "{ran:?}");
    }
}

#[test]
fn input_that_never_ends_is_refused_at_the_deadline() {
    let user = User::new();
    let mut hook = start(&mut user.sayso("hook claude --limit 2"), "{");
    let _open = hook.stdin.take();
    finish(hook).assert_refused("ran out of time");
}

/// A FIFO in the place of the session's journal stands for a disk that does not answer.
#[cfg(unix)]
#[test]
fn judging_that_hangs_is_refused_long_before_the_wait_is_over() {
    let user = User::new();
    fs::create_dir_all(user.home().sessions()).unwrap();
    let journal = user.home().sessions().join("claude-s1");
    assert!(Command::new("mkfifo").arg(journal).status().unwrap().success());
    fs::write(user.path("draft.txt"), "one").unwrap();
    let mut waiting = start(&mut user.sayso("hook claude"), "{");
    let delete = user.call("Bash", json!({"command": "rm draft.txt"}));
    run(&mut user.sayso("hook claude"), delete).assert_refused("ran out of time");
    assert_eq!(waiting.try_wait().unwrap(), None, "an earlier hook's wait is over too");
    finish(waiting).assert_refused("could not be checked");
}

#[test]
fn a_fault_never_blocks_a_prompt() {
    let user = User::new();
    for rest in ["\"}", "", &"x".repeat(65 << 20)] {
        run(&mut user.sayso("hook claude"), [PROMPT_START, rest].concat()).assert_passed();
    }
    let mut hook = start(&mut user.sayso("hook claude --limit 2"), PROMPT_START);
    let _open = hook.stdin.take();
    finish(hook).assert_passed();
    assert!(!user.home().history().exists());
}

#[test]
fn the_end_of_a_session_clears_stale_journals_only() {
    let user = User::new();
    let [stale, fresh] = ["stale", "fresh"].map(|name| user.home().sessions().join(name));
    fs::create_dir_all(user.home().sessions()).unwrap();
    File::create(&stale).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    File::create(&fresh).unwrap();
    run(&mut user.sayso("hook goose"), r#"{"event":"SessionEnd","session_id":"1"}"#).assert_passed();
    assert!(!stale.exists() && fresh.exists());
}
