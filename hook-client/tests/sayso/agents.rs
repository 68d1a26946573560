//! Each agent is answered in its own form, and a call that comes twice is one call.

use std::io::{Read, Write};

use sayso_protocol::Decision;
use serde_json::{Value, json};

use crate::user::{HELD, Ran, Running, User, finish, run, start};
use crate::with_app::{accept, decided, listen};

/// The hook, and the form of payload that it is given.
const ROUTES: [(&str, &str); 11] = [
    ("claude", "claude"),
    ("goose", "goose"),
    ("codex", "codex"),
    ("gemini", "gemini"),
    ("copilot", "copilot"),
    ("copilot", "copilot-pascal"),
    ("claude", "copilot-pascal"),
    ("qwen", "qwen"),
    ("opencode", "opencode"),
    ("cursor", "cursor"),
    ("claude", "cursor"),
];

const TIME: &str = "2027-01-02T09:50:01.581Z";
const TIME_MS: u64 = 1_798_883_401_581;

fn shell(user: &User, form: &str, command: &str) -> String {
    let (cwd, input) = (user.path(""), json!({"command": command}));
    let usual = |event: &str, tool: &str, mut more: Value| {
        (more["hook_event_name"], more["session_id"], more["cwd"]) = (event.into(), "s1".into(), json!(cwd));
        (more["tool_name"], more["tool_input"]) = (tool.into(), input.clone());
        more
    };
    let payload = match form {
        "goose" => return user.call("shell", input),
        "claude" | "codex" => usual("PreToolUse", "Bash", json!({"tool_use_id": "call_0"})),
        "gemini" => usual("BeforeTool", "run_shell_command", json!({"timestamp": TIME})),
        "qwen" => usual("PreToolUse", "run_shell_command", json!({})),
        "copilot-pascal" => usual("PreToolUse", "Bash", json!({"timestamp": TIME})),
        "cursor" => usual("preToolUse", "Shell", json!({"cursor_version": "3.15.6", "tool_use_id": "t1"})),
        "copilot" => {
            json!({"sessionId": "s1", "timestamp": TIME_MS, "cwd": cwd, "toolName": if cfg!(windows) { "powershell" } else { "bash" }, "toolArgs": input})
        }
        _ => json!({
            "event": "tool.execute.before", "directory": cwd,
            "input": {"tool": "bash", "sessionID": "s1"}, "output": {"args": input},
        }),
    };
    payload.to_string()
}

/// Starts a hook on a call that it will hold.
fn held(user: &User, arguments: &str, form: &str) -> Running {
    let mut hook = start(&mut user.sayso(arguments), shell(user, form, HELD));
    drop(hook.stdin.take());
    hook
}

fn printed(ran: &Ran) -> Value {
    if ran.stdout.is_empty() { Value::Null } else { serde_json::from_str(&ran.stdout).unwrap() }
}

#[track_caller]
fn assert_refused_in_form(ran: &Ran, form: &str, words: &str) {
    let reason = ran.stderr.trim_end();
    let expected = match form {
        "copilot" | "copilot-pascal" => json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
        "cursor" => json!({"permission": "deny", "user_message": reason, "agent_message": reason}),
        _ => Value::Null,
    };
    assert_eq!((ran.code, printed(ran)), (Some(2), expected), "{form}");
    assert!(reason.contains(words), "{form}: {reason}");
}

#[test]
fn only_claude_code_hears_of_an_approval_and_only_cursor_of_a_pass() {
    for (hook, form) in ROUTES {
        let (user, arguments) = (User::new(), format!("hook {hook}"));
        let pass = if form == "cursor" { json!({"permission": "allow"}) } else { Value::Null };
        let ran = run(&mut user.sayso(&arguments), shell(&user, form, "ls"));
        assert_eq!((ran.code, printed(&ran), ran.stderr.as_str()), (Some(0), pass.clone(), ""), "{form}");

        let (app, waiting) = (listen(&user), held(&user, &arguments, form));
        let (ask, mut stream) = accept(&app);
        stream.write_all(&decided(Decision::Approved)).unwrap();
        let ran = finish(waiting);
        assert!(ran.code == Some(0) && form.starts_with(&ask.request.agent), "{form}: {ran:?}");
        assert_eq!(printed(&ran) == pass, form != "claude", "{form}: {ran:?}");
        // Copilot runs the call after 30 s, whichever hook it has started.
        assert!(ask.request.agent != "copilot" || ask.wait_ms < 15_000);
    }
}

#[test]
fn a_refusal_and_a_fault_both_carry_the_reason_in_the_agents_form() {
    for (hook, form) in ROUTES {
        let (user, arguments) = (User::new(), format!("hook {hook}"));
        assert_refused_in_form(&finish(held(&user, &arguments, form)), form, "nobody could be asked");

        if cfg!(unix) {
            let (app, waiting) = (listen(&user), held(&user, &arguments, form));
            let _asked = accept(&app);
            let signal = ["-c", "kill -TERM $0", &waiting.id().to_string()];
            assert!(std::process::Command::new("sh").args(signal).status().unwrap().success());
            assert_refused_in_form(&finish(waiting), form, "told to stop");
        }
        assert_refused_in_form(&run(&mut user.sayso(&arguments), "{\"a"), hook, "cannot be read");
    }
}

#[test]
fn a_call_that_comes_by_two_routes_is_recorded_once_and_its_second_run_again() {
    for [first, second] in [
        [("hook copilot", "copilot"), ("hook claude", "copilot-pascal")],
        [("hook copilot", "copilot"), ("hook copilot", "copilot-pascal")],
        [("hook cursor", "cursor"), ("hook claude", "cursor")],
    ] {
        let user = User::new();
        let hook = |(arguments, form)| held(&user, arguments, form);
        finish(hook(first));
        finish(hook(second));
        assert_eq!(user.outcomes(), ["unavailable"], "{first:?} in turn");
        for hook in [hook(second), hook(first)] {
            finish(hook);
        }
        assert_eq!(user.outcomes(), ["unavailable"; 2], "{first:?} at once");
    }
}

#[test]
fn a_later_or_nameless_run_is_no_twin_even_if_the_hook_has_been_installed_anew() {
    let user = User::new();
    let first = shell(&user, "gemini", HELD);
    run(&mut user.sayso("hook gemini"), &first);
    run(&mut user.sayso("hook gemini --limit 120"), first.replace("01.581", "09.000"));
    for arguments in ["hook claude", "hook claude --limit 120"] {
        run(&mut user.sayso(arguments), user.held_call());
    }
    assert_eq!(user.outcomes(), ["unavailable"; 4]);
}

#[test]
fn calls_that_share_an_id_are_no_twins_if_their_text_or_their_subagent_differs() {
    let user = User::new();
    let app = listen(&user);
    std::fs::write(user.path(".env"), "the only copy").unwrap();
    let write = |content: &str, subagent: &str, limit: u32| {
        let call = user.call("Write", serde_json::json!({"file_path": ".env", "content": content}));
        let call = call.replacen('{', &format!(r#"{{"tool_use_id":"call_0","agent_id":"{subagent}","#), 1);
        let mut hook = crate::user::start(&mut user.sayso(&format!("hook claude --limit {limit}")), call);
        drop(hook.stdin.take());
        (hook, accept(&app))
    };
    let end = |(hook, (ask, stream)): (_, (sayso_protocol::Ask, _))| {
        drop(stream);
        finish(hook);
        ask.id
    };
    let mut ids = Vec::from([write("one", "a", 120), write("two", "a", 120), write("one", "b", 120)].map(end));
    ids.push(end(write("one", "a", 240)));
    assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn by_one_route_only_a_call_with_the_same_id_that_still_waits_is_a_twin() {
    for (form, has_id) in [("codex", true), ("gemini", false)] {
        let user = User::new();
        let app = listen(&user);
        let ask = || (held(&user, &format!("hook {form}"), form), accept(&app));
        let both = [ask(), ask()].map(|(hook, (ask, mut stream))| {
            stream.write_all(&decided(Decision::Approved)).unwrap();
            finish(hook).assert_passed();
            ask.id
        });
        assert_eq!(both[0] == both[1], has_id, "{form}");

        let (hook, (again, stream)) = ask();
        assert!(!both.contains(&again.id), "{form}");
        drop(stream);
        finish(hook);
    }
}

#[test]
fn a_directive_that_comes_by_two_routes_is_answered_once() {
    let user = User::new();
    let prompt = json!({
        "hook_event_name": "beforeSubmitPrompt", "cursor_version": "3.15.6", "conversation_id": "s1",
        "generation_id": "g1",
        "workspace_roots": [user.path("")], "prompt": "sayso revoke",
    });
    let answers = ["cursor", "claude", "cursor"].map(|hook| {
        let ran = run(&mut user.sayso(&format!("hook {hook}")), prompt.to_string());
        assert_eq!((ran.code, printed(&ran)), (Some(0), json!({"continue": true})));
        ran.stderr.contains("no grant to revoke")
    });
    assert_eq!(answers, [true, false, true]);
}

#[test]
fn a_request_is_withdrawn_when_its_agent_goes_without_a_signal() {
    let user = User::new();
    let (app, mut hook) = (listen(&user), held(&user, "hook gemini", "gemini"));
    let (_, mut stream) = accept(&app);
    drop(hook.stdout.take());
    assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    finish(hook).assert_refused("the agent stopped waiting");
}

#[test]
fn qwens_next_prompt_withdraws_the_call_that_it_left_waiting() {
    let user = User::new();
    let (app, hook) = (listen(&user), held(&user, "hook qwen", "qwen"));
    let _asked = accept(&app);
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "submitted_prompt": "No, wait."});
    run(&mut user.sayso("hook qwen"), prompt.to_string()).assert_passed();
    finish(hook).assert_refused("the agent stopped waiting");
}
