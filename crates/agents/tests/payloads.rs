//! What is read from each payload that was captured from a real agent, and from odd ones.
#![cfg(test)]

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_agents::{AGENTS, Agent, Event, EventKind, PayloadError};
use sayso_model::{Dialect, Operation};
use serde_json::{Value, json};

const CAPTURED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/payloads");

fn captured(name: &str) -> Event {
    let agent = Agent::named(name.split('/').next().unwrap()).unwrap();
    agent.read(fs::read(format!("{CAPTURED}/{name}.json")).unwrap()).unwrap()
}

fn operation(event: Event) -> Operation {
    let Event::ToolCall { call, .. } = event else { panic!("{event:?} is no tool call") };
    call.operation
}

fn claude() -> &'static Agent {
    Agent::named("claude").unwrap()
}

fn claude_call(tool: &str, input: impl std::fmt::Display) -> Result<Operation, PayloadError> {
    let payload = format!(r#"{{"hook_event_name":"PreToolUse","tool_name":"{tool}","tool_input":{input}}}"#);
    claude().read(payload.into()).map(operation)
}

fn bash(command: &str) -> Operation {
    Operation::Shell { dialect: Dialect::Bash, command: command.into() }
}

fn edit(path: &str, old: &str, new: &str) -> Operation {
    Operation::Edit { path: path.into(), old: old.into(), new: new.into() }
}

#[test]
fn both_agents_tools_become_the_same_operations() {
    let notes = "/home/dev/project/notes.txt";
    let write = Operation::Write { path: notes.into(), content: "one\n".into() };
    let mcp = Operation::Mcp { server: "demo".into(), tool: "delete_note".into(), arguments: json!({"id": "7"}) };
    for (name, expected) in [
        ("claude/shell", bash("rm scratch.txt")),
        ("goose/shell", bash("rm scratch.txt")),
        ("claude/monitor", bash("touch via_monitor")),
        ("claude/subagent-shell", bash("touch from_subagent")),
        ("claude/write", write.clone()),
        ("goose/write", write),
        ("claude/edit", edit(notes, "one", "two")),
        ("goose/edit", edit("notes.txt", "one", "two")),
        ("claude/mcp", mcp.clone()),
        ("goose/mcp", mcp),
        ("claude/read", Operation::Inert),
        ("claude/cron-create", Operation::Inert),
        ("claude/subagent-spawn", Operation::Inert),
        ("goose/tree", Operation::Inert),
    ] {
        assert_eq!(operation(captured(name)), expected, "{name}");
    }
}

#[test]
fn prompts_and_session_ends_are_read() {
    for (agent, session) in [("claude", "b76797ce-548d-4522-bc41-cfe73357600a"), ("goose", "20270102_1")] {
        let cwd = (agent == "claude").then(|| "/home/dev/project".into());
        let prompt = Event::Prompt { session: session.into(), text: "tidy the build folder [[main]]".into(), cwd };
        assert_eq!(captured(&format!("{agent}/prompt")), prompt);
        assert_eq!(captured(&format!("{agent}/session-end")), Event::SessionEnd { session: session.into() });
    }
}

#[test]
fn every_captured_payload_is_read_as_the_kind_that_a_peek_gives() {
    for agent in &AGENTS[..2] {
        for file in fs::read_dir(Path::new(CAPTURED).join(agent.id)).unwrap() {
            let payload = fs::read(file.unwrap().path()).unwrap();
            let kind = match agent.read(payload.clone()).unwrap() {
                Event::ToolCall { session, call } => {
                    assert!(!session.is_empty() && call.cwd.starts_with("/home/dev/project"), "{call:?}");
                    EventKind::ToolCall
                }
                Event::Prompt { .. } => EventKind::Prompt,
                Event::SessionEnd { .. } => EventKind::SessionEnd,
                Event::SessionStart { .. } => EventKind::SessionStart,
                Event::ConfigChange { .. } => EventKind::ConfigChange,
                Event::Other => EventKind::Other,
            };
            assert_eq!(agent.peek(&payload), Some(kind));
        }
    }
}

#[test]
fn claudes_rarer_tools_are_read() {
    let edits = json!([{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": "d"}]);
    for (tool, input, expected) in [
        (
            "PowerShell",
            json!({"command": "ls"}),
            Operation::Shell { dialect: Dialect::PowerShell, command: "ls".into() },
        ),
        ("MultiEdit", json!({"file_path": "f", "edits": edits}), edit("f", "a\nc", "b\nd")),
        ("NotebookEdit", json!({"notebook_path": "n.ipynb", "new_source": "1"}), edit("n.ipynb", "", "1")),
        ("NotebookEdit", json!({"notebook_path": "n.ipynb", "edit_mode": "delete"}), edit("n.ipynb", "", "")),
        ("Monitor", json!({"description": "no command"}), Operation::Inert),
    ] {
        assert_eq!(claude_call(tool, input).unwrap(), expected);
    }
}

#[test]
fn a_command_that_cannot_be_found_is_an_error_not_a_pass() {
    for input in [json!({}), json!({"command": ["rm", "a"]}), json!("rm a"), Value::Null] {
        assert_eq!(claude_call("Bash", input).unwrap_err().to_string(), "the hook's input has no usable `command`");
    }
    let from_goose = fs::read(format!("{CAPTURED}/goose/shell.json")).unwrap();
    assert!(matches!(claude().read(from_goose), Err(PayloadError::Missing("hook_event_name"))));
}

#[test]
fn a_peek_is_not_misled_by_a_tools_arguments() {
    assert_eq!(claude().peek(br#"{"tool_input":{"hook_event_name":"UserPromptSubmit"},"hook_ev"#), None);
    assert_eq!(claude().peek(br#"{"hook_event_name":"UserPromptSubmit","prompt":"cut sh"#), Some(EventKind::Prompt));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn half_an_emoji_is_read_as_a_replacement_character(
        pieces in prop::collection::vec(prop::sample::select(vec![
            (r"\ud83d", vec![0xd83d]),
            (r"\uDE00", vec![0xde00]),
            (r"\\", vec![0x5c]),
            ("ud83d", "ud83d".encode_utf16().collect()),
            (r"\u3042", vec![0x3042]),
            ("あ", vec![0x3042]),
        ]), 0..8),
    ) {
        let (json, units): (String, Vec<Vec<u16>>) = pieces.into_iter().unzip();
        let read = claude_call("Bash", format!(r#"{{"command":"{json}"}}"#)).unwrap();
        prop_assert_eq!(read, bash(&String::from_utf16_lossy(&units.concat())));
    }
}
