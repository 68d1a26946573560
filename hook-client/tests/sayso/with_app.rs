//! The hook against a stand-in for the app, which may answer, freeze, die or talk nonsense.

use std::io::{BufRead, BufReader, Write};

use interprocess::local_socket::{Listener, Stream, prelude::*};
use sayso_protocol::{Ask, Decision, Message, Reply, decode, encode};
use sayso_store::{Call, Store};
use serde_json::{Value, json};

use crate::user::{HELD, Ran, User, finish, run, start};

pub fn listen(user: &User) -> Listener {
    user.home().create().unwrap();
    user.home().address().unwrap().listener().unwrap().create_sync().unwrap()
}

pub fn receive(listener: &Listener) -> (Message, Stream) {
    let (stream, mut line) = (listener.accept().unwrap(), Vec::new());
    BufReader::new(&stream).read_until(b'\n', &mut line).unwrap();
    (decode(&line).unwrap(), stream)
}

pub fn accept(listener: &Listener) -> (Ask, Stream) {
    let (Message::Ask(ask), stream) = receive(listener) else { panic!("no request came") };
    (*ask, stream)
}

pub fn decided(decision: Decision) -> Vec<u8> {
    encode(&Reply::Decided(decision)).unwrap()
}

/// Runs `sayso`, and gives its request this reply.
fn answered(user: &User, arguments: &str, input: String, reply: &[u8]) -> (Ask, Ran) {
    let (listener, mut hook) = (listen(user), start(&mut user.sayso(arguments), input));
    drop(hook.stdin.take());
    let (ask, mut stream) = accept(&listener);
    stream.write_all(reply).unwrap();
    drop(stream);
    (ask, finish(hook))
}

fn claude_given(reply: &[u8]) -> (Ask, Ran) {
    let user = User::new();
    answered(&user, "hook claude", user.held_call(), reply)
}

#[test]
fn an_approval_skips_claudes_own_prompt() {
    let (ask, ran) = claude_given(&decided(Decision::Approved));
    assert_eq!((ask.request.agent_name.as_str(), ask.request.command.as_str()), ("Claude Code", HELD));
    assert_eq!(ran.code, Some(0));
    assert_eq!(
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["hookSpecificOutput"]["permissionDecision"],
        "allow"
    );
}

#[test]
fn an_approval_is_silence_to_goose_which_waits_half_its_limit() {
    let user = User::new();
    let call = user.call("shell", json!({"command": HELD}));
    let (ask, ran) = answered(&user, "hook goose", call, &decided(Decision::Approved));
    ran.assert_passed();
    assert!(ask.wait_ms < 15_000);
}

#[test]
fn each_refusal_says_which_it_was_and_what_is_safer() {
    for (decision, reason) in [
        (Decision::Denied, "the user said no"),
        (Decision::DeniedBefore, "the user said no to the same call"),
        (Decision::Dismissed, "the user closed the dialog"),
        (Decision::TimedOut, "nobody answered"),
        (Decision::Unavailable("no screen".into()), "nobody could be asked, because no screen"),
        (Decision::Interrupted, "the Sayso app stopped"),
    ] {
        let (ask, ran) = claude_given(&decided(decision));
        ran.assert_refused(reason);
        ran.assert_refused(&ask.request.actions[0].safer);
    }
}

#[test]
fn nothing_but_a_whole_approval_of_this_version_passes() {
    let approval = String::from_utf8(decided(Decision::Approved)).unwrap();
    for (reply, reason) in [
        ("approved\n", "cannot be read"),
        (approval.trim_end(), "the Sayso app stopped"),
        (&approval.replace(":1", ":0"), "quit `sayso-app`"),
        (&approval.replace(":1", ":99"), "restart the agent"),
        ("{\"version\":1,\"body\":\"done\"}\n", "does not fit"),
    ] {
        claude_given(reply.as_bytes()).1.assert_refused(reason);
    }
}

#[test]
fn a_frozen_app_cannot_hold_the_hook_past_its_deadline() {
    let user = User::new();
    let _frozen = listen(&user);
    run(&mut user.sayso("hook claude --limit 12"), user.held_call()).assert_refused("nobody answered");
    assert_eq!(user.outcomes(), ["timed-out"]);
}

#[test]
fn a_call_whose_app_is_killed_is_recorded_once_as_interrupted() {
    let user = User::new();
    let (listener, mut hook) = (listen(&user), start(&mut user.sayso("hook claude"), user.held_call()));
    drop(hook.stdin.take());
    let (Ask { id, request, .. }, stream) = accept(&listener);
    Store::open(&user.home().history()).unwrap().begin(&Call { id, time: jiff::Timestamp::now(), request }).unwrap();
    drop(stream);
    finish(hook).assert_refused("the Sayso app stopped");
    assert_eq!(user.outcomes(), ["interrupted"]);
}

#[cfg(unix)]
#[test]
fn a_hook_that_is_told_to_stop_refuses() {
    let user = User::new();
    let (listener, mut hook) = (listen(&user), start(&mut user.sayso("hook claude"), user.held_call()));
    drop(hook.stdin.take());
    let _waiting = accept(&listener);
    std::process::Command::new("sh").args(["-c", "kill -TERM $0", &hook.id().to_string()]).status().unwrap();
    finish(hook).assert_refused("told to stop");
}

#[test]
fn the_demo_is_marked_and_prints_its_outcome() {
    let (ask, ran) = answered(&User::new(), "demo", String::new(), &decided(Decision::Denied));
    assert!(ask.request.demo);
    assert!(ran.code == Some(0) && ran.stdout.contains("denied: "), "{ran:?}");

    let ran = run(&mut User::new().sayso("demo"), "");
    assert!(ran.code == Some(1) && ran.stderr.contains("no desktop"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn an_agent_that_only_ever_reads_its_end_of_a_socket_is_still_waiting() {
    use std::io::{ErrorKind, Read};
    use std::net::Shutdown;
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::time::Duration;

    let (user, (agents, hooks)) = (User::new(), UnixStream::pair().unwrap());
    agents.shutdown(Shutdown::Write).unwrap();
    let (app, mut hook) =
        (listen(&user), start(user.sayso("hook claude").stdout(OwnedFd::from(hooks)), user.held_call()));
    drop(hook.stdin.take());
    let (_, mut stream) = accept(&app);
    stream.set_recv_timeout(Some(Duration::from_millis(250))).unwrap();
    assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    drop(agents);
    finish(hook).assert_refused("the agent stopped waiting");
}
