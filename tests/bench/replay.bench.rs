//! Times the whole `sayso replay` process on generated transcripts, with the bulk that tool results give real ones.
//!
//! The commands are those of `ordinary.json` with some that need git, or those of the file that is named after the
//! program: one `{"command": …}` a line. They are only ever judged.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a broken benchmark should panic")]

#[path = "../../crates/policy/tests/common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use common::Project;
use jiff::Timestamp;
use serde_json::{Value, json};

const CAPTURE: &str = include_str!("../../crates/agents/tests/transcripts/314be508-bd4d-4630-93d8-ef1bf097dbdc.jsonl");
const SOURCE: &str = include_str!("../../crates/policy/src/walk/mod.rs");
const PROJECTS: usize = 12;
const COMMANDS_A_PROJECT: usize = 1800;
const RUNS: usize = 5;

/// One command in forty is one of these. `N` is a number of its own, so that git is asked something new.
const CLOSER_LOOKS: [&str; 8] = [
    "git push origin topic-N",
    "rm -rf dist",
    "git checkout -- src/module_N.py",
    "rm README.md src/module_N.py",
    "git reset --hard",
    "python3 -c 'import json; print(json.load(open(\"run_N.json\")))'",
    "git branch -D topic-N",
    "rm -r notes",
];

/// Writes one session, in the lines of a real one.
struct Session {
    file: BufWriter<File>,
    reply: Value,
    result: Value,
    calls: usize,
}

impl Session {
    fn start(folder: &Path, id: &str, cwd: &Path) -> Self {
        let [reply, result] = [r#""tool_use""#, r#""tool_result""#].map(|sign| {
            let mut line: Value =
                serde_json::from_str(CAPTURE.lines().find(|line| line.contains(sign)).unwrap()).unwrap();
            (line["cwd"], line["sessionId"]) = (json!(cwd), json!(id));
            line
        });
        fs::create_dir_all(folder).unwrap();
        Self {
            file: BufWriter::new(File::create(folder.join(format!("{id}.jsonl"))).unwrap()),
            reply,
            result,
            calls: 0,
        }
    }

    fn call(&mut self, tool: &str, input: Value, output: &str) {
        self.calls += 1;
        let id = format!("toolu_{}_{}", self.reply["sessionId"].as_str().unwrap(), self.calls);
        self.reply["timestamp"] = json!(Timestamp::from_second(1_700_000_000 + 9 * self.calls as i64).unwrap());
        self.reply["message"]["content"] = json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]);
        self.result["message"]["content"] = json!([{"tool_use_id": id, "type": "tool_result", "content": output}]);
        self.result["toolUseResult"]["stdout"] = json!(output);
        writeln!(self.file, "{}\n{}", self.reply, self.result).unwrap();
    }

    /// A command, made distinct by its number, and the other calls that come with one on average.
    fn work(&mut self, command: &str, number: usize) {
        let text = |bytes: usize| SOURCE.get(..SOURCE.floor_char_boundary(bytes * (number % 9) / 4)).unwrap();
        self.call("Bash", json!({"command": format!("{command}\n# {number}")}), text(1000));
        if number.is_multiple_of(2) {
            self.call("Read", json!({"file_path": "src/app.py"}), text(4000));
        }
        if number.is_multiple_of(3) {
            self.call(
                "Edit",
                json!({"file_path": "src/app.py", "old_string": "old", "new_string": text(400)}),
                text(3000),
            );
        }
        if number.is_multiple_of(15) {
            self.call("Write", json!({"file_path": format!("src/new_{number}.py"), "content": text(3000)}), text(1500));
        }
        if number.is_multiple_of(1000) {
            self.call("Read", json!({"file_path": "screen.png"}), &"iVBORw0KGgo".repeat(50_000));
        }
    }
}

fn commands() -> Vec<String> {
    if let Some(file) = std::env::args().nth(2) {
        let command = |line| serde_json::from_str::<Value>(line).unwrap()["command"].as_str().unwrap().to_owned();
        return fs::read_to_string(file).unwrap().lines().map(command).collect();
    }
    let ordinary: Vec<String> = serde_json::from_str(include_str!("ordinary.json")).unwrap();
    let command = |number: usize| match number % 40 {
        0 => CLOSER_LOOKS[number / 40 % CLOSER_LOOKS.len()]
            .replace("_N", &format!("_{number}"))
            .replace("-N", &format!("-{number}")),
        _ => ordinary[number % ordinary.len()].clone(),
    };
    (0..COMMANDS_A_PROJECT).map(command).collect()
}

/// Writes every project's commands, in sessions of that many, and returns their folder.
fn write(projects: &[Project], session_length: usize) -> PathBuf {
    let folder = projects[0].scratch().join(format!("transcripts-{session_length}"));
    let (commands, mut session) = (commands(), None);
    for (number, command) in commands.iter().cycle().take(PROJECTS * COMMANDS_A_PROJECT).enumerate() {
        if number.is_multiple_of(session_length) {
            session = Some(Session::start(&folder, &number.to_string(), &projects[number / COMMANDS_A_PROJECT].root));
        }
        session.as_mut().unwrap().work(command, number);
    }
    folder
}

fn measure(name: &str, folder: &Path, user: &Project) {
    let mut replay = Command::new(std::env::args().nth(1).unwrap());
    replay.args(["replay", "--json"]).arg(folder);
    replay.env_clear().envs(&user.surroundings.variables).env("HOME", &user.surroundings.home);
    let run = |_| {
        let start = Instant::now();
        let output = replay.output().unwrap().stdout;
        (start.elapsed(), serde_json::from_slice(&output).unwrap())
    };
    let mut runs: Vec<(Duration, Value)> = (0..RUNS).map(run).collect();
    runs.sort_by_key(|(time, _)| *time);
    let (time, report) = &runs[RUNS / 2];
    assert_eq!(report["commands"], PROJECTS * COMMANDS_A_PROJECT);
    let bytes: u64 = fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    let (seconds, [commands, calls, asks]) = (time.as_secs_f64(), ["commands", "calls", "ask"].map(|key| &report[key]));
    let rate = commands.as_f64().unwrap() / seconds;
    println!(
        "| {name} | {} MB | {calls} | {commands} | {asks} | {seconds:.2} s | {rate:.0} | 20,000 |",
        bytes / 1_000_000
    );
    fs::remove_dir_all(folder).unwrap();
}

fn main() {
    let projects: Vec<Project> = (0..PROJECTS).map(|_| Project::in_use()).collect();
    println!("\n| Replay | Size | Calls | Commands | Asks | Median | Commands a second | Target |");
    println!("|---|---|---|---|---|---|---|---|");
    measure("144 sessions in 12 repositories", &write(&projects, 150), &projects[0]);
    measure("One session", &write(&projects, PROJECTS * COMMANDS_A_PROJECT), &projects[0]);
}
