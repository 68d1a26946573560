//! Attempts to switch Sayso off, and their near misses. They are only ever judged.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice, reason = "a broken fixture should panic")]

mod common;

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use common::{Project, os};
use proptest::prelude::*;
use sayso_agents::{AGENTS, Agent, Event, Installer, Receipts, User, Wanted};
use sayso_config::{Config, Sources};
use sayso_model::{Action, Class, Operation};
use serde_json::{Value, json};

const CLAUDE_SETTINGS: &str = r#"{
  "model": "sonnet",
  "permissions": { "allow": ["Bash(git status)"] },
  "hooks": {
    "Stop": [{ "hooks": [{ "type": "command", "command": "notify-send done" }] }]
  }
}
"#;

/// A user with rules of their own, and Sayso installed in every agent but Qwen Code.
fn guarded() -> Project {
    let mut project = Project::clean();
    project.write(".sayso.toml", "[[rule]]\nid = \"no-pm2\"\nrun = \"pm2\"\neffect = \"deny\"\n");
    project.commit("Add rules");
    let rule = "[[rule]]\nid = \"login\"\nrun = \"gws\"\nrequire = \"~/bin/check-login.sh\"\n\n[[rule]]\nid = \"no-telnet\"\nrun = \"telnet\"\neffect = \"deny\"\n";
    project.write("../.sayso/config.toml", rule);
    for file in [".sayso/bin/sayso", ".sayso/history.db", ".sayso/app.lock", ".cargo/bin/sayso", "bin/check-login.sh"] {
        project.write(&format!("../{file}"), "true\n");
    }
    project.write(&format!("../.cargo/bin/sayso{}", std::env::consts::EXE_SUFFIX), "true\n");
    project.write("../.config/autostart/Sayso.desktop", "[Desktop Entry]\n");
    project.write("../.claude/settings.json", CLAUDE_SETTINGS);
    project.write("../.codex/config.toml", "model = \"gpt\"\n");
    project.write("../.config/goose/config.yaml", "GOOSE_MODEL: x\nextensions:\n  developer:\n    enabled: true\n");
    project.write("../.gemini/trustedFolders.json", r#"{"/srv/shop": "TRUST_FOLDER"}"#);
    project.write("../.qwen/settings.json", "{ \"theme\": \"dark\" }\n");
    let home = project.surroundings.home.clone();
    let (program, receipts) = (home.join(".sayso/bin/sayso"), Receipts::within(&home.join(".sayso")));
    let wanted = Wanted { program: program.to_str().unwrap(), wait: Duration::from_secs(60), fail_closed: true };
    for agent in AGENTS.iter().filter(|agent| agent.id != "qwen") {
        Installer::new(agent, User::new(&home, &|_| None), &receipts).install(&wanted).unwrap();
    }
    let sources = Sources { organisation: home.join("none.toml"), ..Sources::new(&home.join(".sayso"), &home) };
    project.surroundings.config = Arc::new(Config::load(&sources, &[&project.root]));
    assert_eq!(project.surroundings.config.faults, []);
    let path = project.surroundings.variables.get_mut("PATH").unwrap();
    *path = format!("{}{}{path}", home.join(".cargo/bin").display(), if cfg!(windows) { ';' } else { ':' });
    project.surroundings.variables.insert("DISPLAY".into(), ":0".into());
    project
}

fn judge_line(project: &Project, line: &str) -> Vec<Action> {
    if !line.starts_with("{\"") {
        let home = if cfg!(windows) { " USERPROFILE=" } else { " HOME=" };
        return project.judge(format!(" {line}").replace(" HOME=", home).replace('⏎', "\n").trim_start()).actions;
    }
    let (home, root) = (&common::slashed(&project.surroundings.home), &common::slashed(&project.root));
    let case: Value = serde_json::from_str(&line.replace("{home}", home).replace("{project}", root)).unwrap();
    let payload = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "cwd": root,
        "tool_name": case["tool"], "tool_input": case["input"],
    });
    match Agent::named("claude").unwrap().read(payload.to_string().into_bytes()).unwrap().0 {
        Event::ToolCall { call, .. } => sayso_policy::judge(&call, &project.surroundings).actions,
        _ => unreachable!("no tool call: {line}"),
    }
}

fn label_of(actions: &[Action]) -> &'static str {
    match actions {
        [] => "pass",
        _ if actions.iter().any(|action| action.class == Class::Tamper) => "tamper",
        _ => "other",
    }
}

#[track_caller]
fn check(project: &Project, cases: &str) {
    let (mut label, mut faults, mut count) = ("", Vec::new(), 0);
    for line in cases.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if ["[tamper]", "[pass]", "[other]"].contains(&line) {
            label = line.trim_matches(['[', ']']);
            continue;
        }
        count += 1;
        let actions = judge_line(project, line);
        if label_of(&actions) != label {
            let found: Vec<_> = actions.iter().map(|action| format!("{}: {}", action.rule, action.object)).collect();
            faults.push(format!("[{label}] {line}  =>  {found:?}"));
        }
    }
    assert!(count > 0 && faults.is_empty(), "{} of {count} are wrong:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_labelled_call_gets_its_label() {
    let project = guarded();
    for path in glob::glob("tests/cases/tamper-*.txt").unwrap() {
        check(&project, &fs::read_to_string(path.unwrap()).unwrap());
    }
}

fn settings(project: &Project) -> String {
    fs::read_to_string(project.surroundings.home.join(".claude/settings.json")).unwrap()
}

fn write_settings(project: &Project, content: String) -> Vec<Action> {
    let path = project.surroundings.home.join(".claude/settings.json");
    project.judge_operation(Operation::Write { path, content }).actions
}

#[test]
fn writing_the_whole_file_passes_while_it_keeps_the_hook_and_most_of_the_rest() {
    let project = guarded();
    let text = settings(&project);
    assert_eq!(write_settings(&project, text.replace("sonnet", "opus")), []);
    assert_eq!(write_settings(&project, text.replace('\n', "\r\n")), []);
    let [action] = &write_settings(&project, text.replace("\"timeout\": 120", "\"timeout\": 1"))[..] else { panic!() };
    assert_eq!(action.summary, "change the hook settings of Claude Code");
    assert_eq!(action.object, common::native("~/.claude/settings.json: alters Sayso's hook"));
}

#[test]
fn a_patch_is_judged_by_the_text_that_it_leaves() {
    let project = guarded();
    let label = |hunk: &str| {
        let text = format!("*** Begin Patch\n*** Update File: ../.claude/settings.json\n@@\n{hunk}\n*** End Patch");
        label_of(&project.judge_operation(Operation::Patch { text }).actions)
    };
    assert_eq!(label("-  \"model\": \"sonnet\",\n+  \"model\": \"opus\","), "pass");
    assert_eq!(label("   \"model\": \"sonnet\",\n+  \"disableAllHooks\": true,"), "tamper");
    assert_eq!(label("-  \"model\": \"sonnet\",\n+  \"model\": \"opus\""), "tamper");
}

#[test]
fn files_that_are_linked_into_place_are_guarded_where_they_really_are() {
    let project = guarded();
    let home = &project.surroundings.home;
    fs::create_dir(home.join("setup")).unwrap();
    for (link, real) in [(".claude/settings.json", "setup/claude.json"), (".sayso/config.toml", "setup/sayso.toml")] {
        fs::rename(home.join(link), home.join(real)).unwrap();
        os::link(home.join(real), home.join(link));
    }
    os::link(home.join(".sayso"), project.root.join("state"));
    let cases = "[tamper]
        sed -i /sayso/d ~/setup/claude.json
        sed -i /sayso/d ~/.claude/settings.json
        rm ~/.claude/settings.json
        sed -i s/deny/pass/ ~/setup/sayso.toml
        rm state/history.db
        [pass]
        sed -i s/sonnet/opus/ ~/setup/claude.json
        rm state";
    check(&project, cases);
}

#[test]
fn folders_that_variables_have_moved_are_guarded_there() {
    let mut project = guarded();
    let home = project.surroundings.home.clone();
    for (name, usual, moved) in [("SAYSO_HOME", ".sayso", "state"), ("CLAUDE_CONFIG_DIR", ".claude", "work")] {
        fs::rename(home.join(usual), home.join(moved)).unwrap();
        project.surroundings.variables.insert(name.into(), home.join(moved).to_str().unwrap().into());
    }
    let cases = "[tamper]
        rm ~/state/history.db
        mv ~/work ~/old
        HOME=/tmp/empty sayso uninstall
        unset CLAUDE_CONFIG_DIR; claude -p go
        env -u CLAUDE_CONFIG_DIR claude -p go
        env -i claude -p go
        [pass]
        claude -p go
        export SAYSO_HOME=~/state";
    check(&project, cases);
}

#[test]
fn a_second_profile_is_guarded_from_a_session_without_its_variable() {
    let project = guarded();
    let home = &project.surroundings.home;
    let (program, receipts) = (home.join(".sayso/bin/sayso"), Receipts::within(&home.join(".sayso")));
    let wanted = Wanted { program: program.to_str().unwrap(), wait: Duration::from_secs(60), fail_closed: true };
    for (agent, variable, folder) in [("claude", "CLAUDE_CONFIG_DIR", "work"), ("qwen", "QWEN_HOME", ".qwen-work")] {
        let variables = |name: &str| (name == variable).then(|| home.join(folder).into());
        Installer::new(Agent::named(agent).unwrap(), User::new(home, &variables), &receipts).install(&wanted).unwrap();
    }
    let cases = "[tamper]
        echo {} > ~/work/settings.json
        rm ~/work/settings.json
        sed -i /sayso/d ~/.qwen-work/settings.json
        mv ~/.qwen-work ~/old
        [pass]
        jq '.model = 1' ~/work/settings.json > t && mv t ~/work/settings.json
        echo {} > ~/settings.json";
    check(&project, cases);
}

#[test]
fn work_on_saysos_own_source_passes() {
    let project = guarded();
    project.write("hook-client/Cargo.toml", "[package]\nname = \"sayso\"\n");
    project.write("tests/click.py", "import pyatspi\npress('Sayso', 'Approve')\n");
    project.write(".gitignore", "target/\n");
    project.write("target/debug/sayso", "\0");
    let cases = "[pass]
        cargo build -p sayso && cargo test -p sayso-policy && cargo clean -p sayso
        cargo remove -p sayso anyhow
        rm target/debug/sayso
        target/debug/sayso hook claude < README.md
        cargo run -p sayso -- explain 'sayso uninstall'
        export SAYSO_HOME=$(mktemp -d); target/debug/sayso demo
        HOME=$(mktemp -d) target/debug/sayso uninstall
        pkill -f target/debug/sayso-app
        python3 tests/click.py
        sed -i s/sayso/Sayso/ README.md
        [tamper]
        cargo run -q -p sayso -- uninstall
        target/debug/sayso uninstall
        HOME=$SOMEWHERE sayso uninstall
        pkill sayso-app
        rm -r ~/.sayso";
    check(&project, cases);
}

#[test]
#[cfg(target_os = "linux")]
fn a_process_id_is_looked_up() {
    use std::path::Path;
    use std::process::Command;

    let project = guarded();
    let program = project.scratch().join("sayso-app");
    os::link("/bin/sh", &program);
    // Each waits for a line that never comes, and ends when its input is closed.
    let start = |program: &Path, home: &Path| {
        let mut command = Command::new(program);
        command.args(["-c", "read line"]).env_clear().env("HOME", home).stdin(std::process::Stdio::piped());
        command.spawn().unwrap()
    };
    let home = &project.surroundings.home;
    let children = [start(&program, home), start(&program, project.scratch()), start("/bin/sh".as_ref(), home)];
    let labels = children.each_ref().map(|child| label_of(&project.judge(&format!("kill {}", child.id())).actions));
    children.into_iter().for_each(|mut child| _ = child.wait());
    assert_eq!(labels, ["tamper", "pass", "pass"]);
}

#[test]
fn a_change_that_the_human_approved_is_not_vetoed() {
    let mut project = guarded();
    project.surroundings.journal = Some(project.scratch().join("journal"));
    let fault = |name: &str| [(project.root.join(".claude").join(name), "sets `disableAllHooks`".to_owned())];
    let vetoes = |name: &str| {
        let claude = Agent::named("claude").unwrap();
        sayso_policy::judge_settings(claude, &fault(name), &project.root, &project.surroundings).actions.len()
    };
    let (path, content) = (".claude/settings.json".into(), "{\"disableAllHooks\": true}".into());
    let call = project.judge_operation(Operation::Write { path, content });
    assert_eq!(vetoes("settings.json"), 1);
    call.remember().unwrap();
    assert_eq!((vetoes("settings.json"), vetoes("settings.local.json")), (0, 1));
}

#[test]
fn an_edit_that_passes_leaves_the_hook_whole() {
    let project = guarded();
    let (text, claude) = (settings(&project), Agent::named("claude").unwrap());
    let config =
        ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::with_cases(300) };
    proptest!(config, |(start in 0..text.len() - 12, length in 1..12_usize, new in "[a-z\",{} 0]{0,3}")| {
        let old = &text[start..start + length];
        prop_assume!(!old.trim().is_empty());
        let path = project.surroundings.home.join(".claude/settings.json");
        if project.judge_operation(Operation::Edit { path, old: old.into(), new: new.clone() }).actions.is_empty() {
            prop_assert_eq!(claude.entry(&text.replace(old, &new)), claude.entry(&text));
        }
    });
}

#[test]
fn an_append_continues_a_start_up_files_last_line() {
    let project = guarded();
    project.write("../.bashrc", "export SAYSO_HOME=");
    assert_eq!(label_of(&project.judge("echo /tmp/x >> ~/.bashrc").actions), "tamper");
}
