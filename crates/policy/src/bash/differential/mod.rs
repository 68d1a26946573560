//! Runs generated scripts in real Bash and zsh and through the walk, and compares the calls that each sees.
//!
//! The scripts are harmless: their one program is `probe`, a stand-in that records its directory and its words.
//! Each shell's file lists *pieces* of words, and *statements* in which `§` stands for some words.

mod bash;
mod zsh;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::Surroundings;
use crate::shell::Shell;
use crate::walk::{Depth, Stream, Walk};

/// Each call of `probe`, as its directory and then its words.
type Calls = [Vec<String>];

/// A home folder with a few files in it, and the shell to compare with.
struct Home {
    _folder: TempDir,
    root: PathBuf,
    surroundings: Surroundings,
    program: &'static str,
    /// What every script starts with. It sets `A`, which is probed at the end.
    prelude: &'static str,
}

impl Home {
    fn new(program: &'static str, prelude: &'static str) -> Self {
        let folder = TempDir::new().unwrap();
        let top = folder.path().canonicalize().unwrap();
        // Deep enough that no run of `cd ..` reaches a folder that other programs write to.
        let root = top.join("1/2/3/4/5/home");
        fs::create_dir_all(root.join("sub/deep")).unwrap();
        for file in ["a.txt", "b.txt", "c d.txt", ".hidden", "a", "sub/e.txt", "sub/deep/f"] {
            fs::write(root.join(file), "text").unwrap();
        }
        symlink("sub/deep", root.join("link")).unwrap();
        let probe = top.join("probe");
        fs::write(&probe, "#!/bin/sh\nprintf '%s\\0' \"$PWD\" probe \"$@\" '<end>' >>\"$RECORD\"\n").unwrap();
        fs::set_permissions(&probe, fs::Permissions::from_mode(0o755)).unwrap();
        let variables =
            [("PATH", format!("{}:/usr/bin:/bin", top.display())), ("RECORD", format!("{}/record", top.display()))];
        let variables = HashMap::from(variables.map(|(name, value)| (name.to_owned(), value)));
        Self {
            _folder: folder,
            surroundings: Surroundings {
                system: sayso_paths::System::CURRENT,
                home: root.clone(),
                variables,
                project: None,
                journal: None,
                past: None,
                config: Default::default(),
            },
            root,
            program,
            prelude,
        }
    }

    /// Runs each statement in both, and lists those whose calls do not `fit`.
    fn assert_each(&self, statements: impl IntoIterator<Item = impl Display>, fit: fn(&Calls, &Calls) -> bool) {
        let differences = statements.into_iter().filter_map(|statement| {
            let script = format!("{}{statement}\nprobe \"$A\"", self.prelude);
            let (walked, real) = (self.in_walk(&script), self.in_shell(&script));
            (!fit(&walked, &real)).then(|| format!("{statement}\nwalk: {walked:?}\nreal: {real:?}\n"))
        });
        let differences = differences.collect::<String>().replace(self.root.to_str().unwrap(), "~");
        assert!(differences.is_empty(), "{differences}");
    }

    fn in_shell(&self, script: &str) -> Vec<Vec<String>> {
        let record = &self.surroundings.variables["RECORD"];
        fs::write(record, "").unwrap();
        let mut shell = Command::new(self.program);
        shell.args(["-c", script]).current_dir(&self.root).env_clear().envs(&self.surroundings.variables);
        shell.env("HOME", &self.root).env("LC_ALL", "C.UTF-8").output().unwrap();
        let calls = fs::read_to_string(record).unwrap();
        calls.split_terminator("<end>\0").map(|call| call.split_terminator('\0').map(str::to_owned).collect()).collect()
    }

    fn in_walk(&self, script: &str) -> Vec<Vec<String>> {
        let mut walk =
            Walk::new(&self.surroundings, &self.root, Depth::Thorough, std::time::Instant::now() + crate::TIME_BUDGET);
        super::run(
            &mut walk,
            script,
            self.program == "zsh",
            &Shell::new(&self.surroundings, &self.root),
            &Stream::Nothing,
        );
        walk.calls.into_iter().filter(|call| call[1] == "probe").collect()
    }
}

/// Each piece alone and within a word, and each statement with the same `words`.
fn one_by_one(pieces: &[&str], statements: &[&str], words: &str) -> Vec<String> {
    let pieces = pieces.iter().map(|piece| format!("probe {piece} x{piece}-y"));
    pieces.chain(statements.iter().map(|statement| statement.replace('§', words))).collect()
}

/// Any statement, with words that are joined from any pieces.
fn statement(pieces: &'static [&str], statements: &'static [&str]) -> impl Strategy<Value = String> {
    let word = prop::collection::vec(select(pieces), 1..3).prop_map(|pieces| format!("./{}", pieces.concat()));
    let words = (select(pieces), prop::collection::vec(word, 0..3))
        .prop_map(|(bare, more)| format!("{bare} {}", more.join(" ")));
    (select(statements), words).prop_map(|(statement, words)| statement.replace('§', &words))
}

/// Whether the walk's calls are the shell's. Where the walk says that it cannot tell, only the calls before count.
fn agrees(walked: &Calls, real: &Calls) -> bool {
    match walked.iter().position(|call| !call.iter().all(|word| crate::word::is_known(word))) {
        Some(known) => walked.get(..known) == real.get(..known),
        None => walked == real,
    }
}

/// The same cases on every run.
fn cases(count: u32) -> Config {
    Config { cases: count, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
