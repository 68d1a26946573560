//! Input at and past the stated limits, under caps on memory and processor time.

#[path = "../../../tests/bench/shapes.rs"]
mod shapes;

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use serde_json::json;

use self::shapes::grown;
use crate::user::{Ran, SAYSO, User, finish, run, start};

const MIB: usize = 1 << 20;
const MEMORY_MIB: usize = 512;
const PROCESSOR_SECONDS: usize = 4;

const TOO_LARGE: &str = "rule `too-large`). The command is past Sayso's limits of size or nesting, so it was not read.\n  \
                         Instead: Split it into smaller commands, and write long text with a file tool.";
const TOO_COMPLEX: &str = "(the rest of the command; rule `too-complex`). The command takes too much work to follow, so part of it was not read.";

/// The hook, with that much address space.
fn hook_within(user: &User, memory_mib: usize) -> Command {
    let caps = format!("ulimit -v {} && ulimit -S -t {PROCESSOR_SECONDS}", memory_mib << 10);
    let mut hook = user.command(Path::new("/bin/sh"), "-c");
    hook.args([&format!("{caps} && exec \"$0\" hook claude"), SAYSO]).env("SHELL", "/bin/bash");
    hook
}

fn judge(user: &User, command: &str) -> Ran {
    run(&mut hook_within(user, MEMORY_MIB), user.call("Bash", json!({"command": command})))
}

fn padded(text: &str, bytes: usize) -> String {
    text.to_owned() + &" ".repeat(bytes - text.len())
}

#[test]
fn a_payload_of_64_mib_is_read_and_one_more_byte_is_refused_and_recorded() {
    let user = User::new();
    let call = user.call("Read", json!({"file_path": "a"}));
    run(&mut hook_within(&user, MEMORY_MIB), padded(&call, 64 * MIB)).assert_passed();
    run(&mut hook_within(&user, MEMORY_MIB), padded(&call, 64 * MIB + 1)).assert_refused(
        "Sayso refused this call: it could not be checked, because the hook's input is larger than 64 MiB. None of it ran.",
    );
    let log = user.log();
    assert_eq!((log.len(), &log[0]["outcome"], &log[0]["rule"]), (1, &json!("unavailable"), &json!("unchecked")));
    assert!(log[0].to_string().contains("larger than 64 MiB"), "{log:?}");
}

#[test]
fn a_write_of_nearly_64_mib_is_judged() {
    let user = User::new();
    // Already escaped, which would take an unoptimised test longer than the hook takes.
    let line = "An ordinary line of text. ".repeat(4) + r"\n";
    let write = user.call("Write", json!({"file_path": "new.txt", "content": "TEXT"}));
    let write = write.replace("TEXT", &line.repeat(63 * MIB / line.len()));
    run(&mut hook_within(&user, MEMORY_MIB), write).assert_passed();
    assert!(fs::read_to_string(user.home().sessions().join("claude-s1")).unwrap().contains("new.txt"));
}

#[test]
fn an_endless_payload_is_refused() {
    let user = User::new();
    let mut hook = start(&mut hook_within(&user, MEMORY_MIB), "");
    let mut endless = br#"{"hook_event_name": "PreToolUse", "text": ""#.chain(io::repeat(b'a'));
    io::copy(&mut endless, hook.stdin.as_mut().unwrap()).unwrap_err();
    finish(hook).assert_refused("the hook's input is larger than 64 MiB");
}

#[test]
fn a_command_of_1_mib_is_read_and_one_more_byte_is_forbidden_and_not_kept() {
    let user = User::new();
    let document = grown("cat > notes.txt <<END\n«Dear diary, this is line §.\n»END\n", MIB);
    judge(&user, &padded(&document, MIB)).assert_passed();
    judge(&user, &padded(&document, MIB + 1)).assert_refused(&format!(
        "Sayso refused this call: a rule forbids it. None of it ran.\n\
         - It would run code that Sayso cannot read (a command of more than 1 MiB; {TOO_LARGE}"
    ));
    assert_eq!(user.outcomes(), ["forbidden"]);
    assert_eq!(user.log()[0]["command"], "cat …");
}

#[test]
fn nesting_of_64_is_read_and_65_parentheses_or_300_other_levels_are_forbidden() {
    let user = User::new();
    let nested = |(open, close): (&str, &str), depth, inner| open.repeat(depth) + inner + &close.repeat(depth);
    let counted = [("echo $(", ")"), ("( ", " )")];
    // These are read some way past the limit.
    let walked = [("if tool; then ", "; fi"), ("{ ", "; }"), ("eval ", ""), ("sudo ", "")];
    for brackets in counted.into_iter().chain(walked) {
        judge(&user, &nested(brackets, 64, "ls")).assert_passed();
        judge(&user, &nested(brackets, 64, "npm publish")).assert_refused("It would publish");
    }
    let too_deep = counted.map(|brackets| nested(brackets, 65, "ls")).into_iter();
    let far_too_deep = walked.map(|brackets| nested(brackets, 300, "ls"));
    let for_the_parser = [nested(("{ ", "; }"), 1100, "ls"), format!("echo {}", "{a".repeat(50_000))];
    for command in too_deep.chain(far_too_deep).chain(for_the_parser) {
        judge(&user, &command).assert_refused(&format!("(a command nested more than 64 deep; {TOO_LARGE}"));
    }
}

#[test]
fn a_script_that_nests_too_deep_asks() {
    let user = User::new();
    fs::write(user.path("deep.sh"), "( ".repeat(65) + "ls" + &" )".repeat(65)).unwrap();
    judge(&user, "sh deep.sh").assert_refused("(a script nested more than 64 deep; rule `too-complex`)");
    assert_eq!(user.outcomes(), ["unavailable"]);
}

/// At this size, work that grew with its square would pass the cap.
#[test]
fn long_commands_of_every_shape_pass() {
    let user = User::new();
    for (name, shape) in shapes::COMMANDS {
        let ran = judge(&user, &grown(shape, MIB / 12));
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""), "{name}");
    }
}

#[test]
fn large_calls_of_other_tools_pass() {
    let user = User::new();
    for (name, tool, input) in shapes::other_tools(MIB / 2) {
        let ran = run(&mut hook_within(&user, MEMORY_MIB), user.call(tool, input));
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""), "{name}");
    }
}

#[test]
fn a_10_mb_write_and_a_long_here_document_with_half_an_emoji_pass_in_little_memory() {
    let user = User::new();
    let write = user.call("Write", json!({"file_path": "new.txt", "content": "line\n".repeat(2 * MIB) + "HALF"}));
    let document =
        grown("cat > notes.txt <<'END'\n«An ordinary line of text about something or other\n»HALF\nEND", MIB / 2);
    for call in [write, user.call("Bash", json!({"command": document}))] {
        run(&mut hook_within(&user, 192), call.replace("HALF", r"\ud83d")).assert_passed();
    }
}

#[test]
fn a_long_message_is_held_and_recorded_without_its_text() {
    let user = User::new();
    let mail = json!({"to": "ann@example.com", "body": grown("«Dear Ann, this is line §.\n»", MIB / 4)});
    run(&mut hook_within(&user, MEMORY_MIB), user.call("mcp__gmail__send_email", mail))
        .assert_refused("nobody could be asked");
    let log = user.log();
    assert!(log.len() == 1 && !log[0].to_string().contains("Dear Ann"), "{log:?}");
}

#[test]
fn expansion_is_bounded() {
    let user = User::new();
    for (name, shape) in shapes::BOMBS {
        let ran = judge(&user, &grown(shape, 4096));
        assert!(ran.code == Some(2) && ran.stderr.contains(TOO_COMPLEX), "{name}: {ran:?}");
    }
    assert_eq!(user.outcomes(), ["unavailable"; shapes::BOMBS.len()]);
}

#[test]
fn padding_does_not_make_a_question_of_a_denial_nor_put_a_document_on_record() {
    let user = User::new();
    user.home().create().unwrap();
    fs::write(user.path(".sayso/config.toml"), "[[rule]]\nid = 'no-sudo'\nrun = 'sudo'\neffect = 'deny'\n").unwrap();
    let command = grown(": «{1..4000} »", 4096) + "\nsudo tee notes.txt <<END\nDear diary\nEND";
    judge(&user, &command).assert_refused(&format!("{TOO_COMPLEX} That part may do what a rule file forbids."));
    assert_eq!(user.outcomes(), ["forbidden"]);
    assert!(user.log()[0]["command"].as_str().unwrap().ends_with("sudo tee notes.txt <<END\n[text not kept]"));
}

#[test]
fn running_out_of_memory_is_a_refusal() {
    let user = User::new();
    let rows = user.call("mcp__notes__add_rows", json!({"rows": "ROWS"}));
    let rows = rows.replace("\"ROWS\"", &format!("[{}0]", "{\"a\":0},".repeat(MIB)));
    run(&mut hook_within(&user, 128), rows).assert_refused("because the hook crashed, or ran out of memory");
    // Here it is the parser's stack that cannot be had.
    let statements = user.call("Bash", json!({"command": ":;".repeat(MIB / 2)}));
    run(&mut hook_within(&user, 128), statements).assert_refused("because the hook crashed, or ran out of memory");
}
