//! Times the whole `sayso` process, taking turns with `/bin/true` and, if it is on the `PATH`, with `rippy`.
//!
//! The commands are only ever judged: they travel as JSON on standard input.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a broken benchmark should panic")]

#[path = "../../crates/policy/tests/common/mod.rs"]
mod common;
mod shapes;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use common::Project;
use serde_json::json;

struct Bench {
    sayso: String,
    project: Project,
}

impl Bench {
    /// Milliseconds from spawning a program to its exit, and whether it succeeded.
    fn time(&self, program: &[&str], input: &str) -> (f64, bool) {
        self.time_in(&self.project.surroundings.home.join(".sayso"), program, input)
    }

    fn command_for(&self, sayso_home: &Path, program: &[&str]) -> Command {
        let mut command = Command::new(program[0]);
        command.args(&program[1..]).current_dir(&self.project.root).env_clear();
        command.envs(&self.project.surroundings.variables);
        command.env("HOME", &self.project.surroundings.home).env("SAYSO_HOME", sayso_home);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn time_in(&self, sayso_home: &Path, program: &[&str], input: &str) -> (f64, bool) {
        let mut command = self.command_for(sayso_home, program);
        let start = Instant::now();
        let mut child = command.spawn().unwrap();
        // `/bin/true` does not read it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let passed = child.wait().unwrap().success();
        (start.elapsed().as_secs_f64() * 1e3, passed)
    }

    /// The hook's peak memory in MiB, as last seen while it ran.
    fn peak_memory(&self, payload: &str) -> usize {
        let home = &self.project.surroundings.home;
        fs::write(home.join("payload.json"), payload).unwrap();
        let mut hook = self.command_for(&home.join(".sayso"), &[&self.sayso, "hook", "claude"]);
        let mut hook = hook.stdin(File::open(home.join("payload.json")).unwrap()).spawn().unwrap();
        let mut peak = 0;
        while hook.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", hook.id())).unwrap_or_default();
            let kib = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
            peak = kib.unwrap_or(peak);
            std::thread::sleep(Duration::from_micros(200));
        }
        peak >> 10
    }

    /// One row of growth: the best of three times, and the peak memory, for each payload.
    fn print_growth(&self, name: &str, payloads: [String; 3]) {
        let cells = payloads.map(|payload| {
            let runs = [(); 3].map(|()| self.time(&[&self.sayso, "hook", "claude"], &payload));
            let best = runs.iter().map(|(time, _)| *time).fold(f64::MAX, f64::min);
            format!("{best:.0} ms, {} MiB{}", self.peak_memory(&payload), if runs[0].1 { "" } else { ", refused" })
        });
        println!("| {name} | {} |", cells.join(" | "));
    }

    /// Each size is four times the one before, and so should be its time and memory at most.
    fn growth(&self) {
        println!("\n| A command of | 64 KiB | 256 KiB | 1 MiB |\n|---|---|---|---|");
        for (name, shape) in shapes::COMMANDS.iter().chain(shapes::BOMBS) {
            let payload = |kib: usize| self.payload("Bash", json!({"command": shapes::grown(shape, kib << 10)}));
            self.print_growth(name, [64, 256, 1024].map(payload));
        }
        println!("\n| A call with | 2 MiB | 8 MiB | 32 MiB |\n|---|---|---|---|");
        let [small, medium, large] = [2, 8, 32].map(|mib| shapes::other_tools(mib << 20));
        for ((small, medium), large) in small.into_iter().zip(medium).zip(large) {
            self.print_growth(small.0, [small, medium, large].map(|(_, tool, input)| self.payload(tool, input)));
        }
    }

    fn payload(&self, tool: &str, input: serde_json::Value) -> String {
        let cwd = &self.project.root;
        json!({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": cwd, "tool_name": tool, "tool_input": input})
            .to_string()
    }

    fn race(&mut self, shell: &str) {
        self.project.surroundings.variables.insert("SHELL".into(), shell.into());
        // As after an install, so that each call is marked for the doctor.
        fs::create_dir_all(self.project.surroundings.home.join(".sayso/calls")).unwrap();
        let path = std::env::split_paths(&self.project.surroundings.variables["PATH"]);
        let peer = path.map(|folder| folder.join("rippy")).find(|program| program.exists());
        let mut programs = vec![vec!["/bin/true"], vec![self.sayso.as_str(), "hook", "claude"]];
        programs.extend(peer.iter().map(|peer| vec![peer.to_str().unwrap(), "--mode", "claude"]));
        let mut times = vec![Vec::new(); programs.len()];
        let ordinary: Vec<String> = serde_json::from_str(include_str!("ordinary.json")).unwrap();
        for (turn, command) in ordinary.iter().cycle().take(1100).enumerate() {
            let payload = self.payload("Bash", json!({"command": command}));
            for which in (0..programs.len()).map(|which| (which + turn) % programs.len()) {
                times[which].push(self.time(&programs[which], &payload).0);
            }
        }
        for (program, times) in programs.iter().zip(times) {
            print_row(&format!("Ordinary call in {shell}: `{}`", program[0].rsplit('/').next().unwrap()), times, "");
        }
    }

    /// Takes turns between a user with no rule file and one with the examples' rules, repeated to make 50.
    fn with_rules(&self) {
        let mut files: Vec<_> =
            fs::read_dir(common::rules::examples()).unwrap().map(|file| file.unwrap().path()).collect();
        files.retain(|file| file.extension().unwrap() == "toml");
        files.sort();
        let rule = |(number, file)| {
            let text = fs::read_to_string(file).unwrap();
            text.get(text.find("[[rule]]").unwrap()..).unwrap().replace("id = \"", &format!("id = \"r{number}-")) + "\n"
        };
        self.project.write(
            "../with-rules/config.toml",
            &files.iter().cycle().take(50).enumerate().map(rule).collect::<String>(),
        );
        let ordinary: Vec<String> = serde_json::from_str(include_str!("ordinary.json")).unwrap();
        let mut times = [Vec::new(), Vec::new()];
        for (turn, command) in ordinary.iter().cycle().take(1100).enumerate() {
            let payload = self.payload("Bash", json!({"command": command}));
            for which in [turn % 2, 1 - turn % 2] {
                let home = self.project.surroundings.home.join(["no-rules", "with-rules"][which]);
                times[which].push(self.time_in(&home, &[&self.sayso, "hook", "claude"], &payload).0);
            }
        }
        let [without, with] = times;
        print_row("Ordinary call, no rule file", without, "");
        print_row("Ordinary call, 50 rules", with, "0.3 ms more");
    }

    fn hook(&self, name: &str, payload: &str, target: &str) {
        let runs: Vec<(f64, bool)> = (0..30).map(|_| self.time(&[&self.sayso, "hook", "claude"], payload)).collect();
        let verdict = if runs[0].1 { "passes" } else { "refused and recorded" };
        print_row(&format!("{name} ({verdict})"), runs.into_iter().map(|(time, _)| time).collect(), target);
    }

    fn command(&self, place: &str, command: &str, target: &str) {
        self.hook(&format!("`{command}` {place}"), &self.payload("Bash", json!({"command": command})), target);
    }
}

fn print_row(name: &str, mut times: Vec<f64>, target: &str) {
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
    println!("| {name} | {} | {:.2} ms | {:.2} ms | {target} |", times.len(), at(50), at(99));
}

fn main() {
    let mut bench = Bench { sayso: std::env::args().nth(1).unwrap(), project: Project::in_use() };
    bench.project.write("package.json", r#"{"name": "widget", "scripts": {"test": "vitest run"}}"#);
    println!("\n| Measure | Runs | Median | 99th percentile | Target |\n|---|---|---|---|---|");
    bench.race("zsh");
    bench.race("bash");
    bench.with_rules();
    let document = format!("cat > notes.txt <<'END'\n{}END", "An ordinary line of text.\n".repeat(35_000));
    bench.hook("A 900 KB here-document", &bench.payload("Bash", json!({"command": document})), "");
    bench.hook(
        "A 10 MB write",
        &bench.payload("Write", json!({"file_path": "big.txt", "content": "ten bytes\n".repeat(1 << 20)})),
        "",
    );
    print_row(
        "`sayso explain`",
        (0..30).map(|_| bench.time(&[&bench.sayso, "explain"], "git reset --hard").0).collect(),
        "",
    );
    for command in ["git push", "rm -rf dist", "rm README.md", "rm -rf notes"] {
        bench.command("in a small repository", command, "");
    }

    for file in 0..100_000 {
        bench.project.write(&format!("packages/{}/{}/{file}.js", file / 1000, file / 50), &file.to_string());
    }
    for file in 0..20_000 {
        bench.project.write(&format!("node_modules/{}/{file}.js", file / 20), "dependency");
    }
    bench.project.git(&["add", "packages"]);
    bench.project.git(&["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-qm", "Grow"]);
    // Git reads again every file that is as new as its index.
    std::thread::sleep(Duration::from_secs(2));
    bench.project.git(&["status"]);
    let cases = [
        ("rm -rf node_modules", "20 ms"),
        ("git reset --hard", "500 ms"),
        ("rm -rf dist", ""),
        ("rm -rf packages", ""),
        ("git clean -fdx", ""),
    ];
    for (command, target) in cases {
        bench.command("among 100,000 files", command, target);
    }
    bench.project = Project::in_use();
    bench.growth();
}
