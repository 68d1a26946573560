//! Runs generated scripts in real Bash and zsh and through the walk, and compares the calls that each sees.
//!
//! The scripts are harmless: their one program is `probe`, a stand-in that records its directory and its words.

mod zsh;

use std::collections::HashMap;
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

const PRELUDE: &str = "A=one; B='two  words'; E=; G='*.txt'; P=sub/deep/name.tar.gz; L=(x 'y z'); export A\n\
                       f() { local A=inner; probe \"$A\" \"$@\" $#; }\n";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "-rf", "sub/", ".txt", "'s q'", "\"d q\"", "\\ ", "\\*", "''", "\"\"", "'\"'", "\"'\"", "\"\\\"\\$\\x\"", "$'t\\tb'", "日本",
    "$A", "${A}", "$B", "\"$B\"", "$E", "\"$E\"", "$G", "\"$G\"", "'$A'", "\"${L[@]}\"", "${L[1]}", "\"${L[*]}\"", "$PWD", "\"$HOME\"",
    "${E:-fallback}", "\"${U:-$B}\"", "${A:+set}", "${P##*/}", "${P%.*}", "${P%%.*}", "${P#*/}", "${P/deep/x}", "${A^^}",
    "*", "?", "[ab]", "[!a]", "*/", "sub/*", ".h*", "{p,q}", "{,.bak}", "{1..3}", "{x,{y,z}}", "\"{p,q}\"",
    "$(echo c d)", "\"$(echo c d)\"", "`echo e`", "$(printf '%s-' 1 2)", "$(basename \"$P\" .gz)", "$(dirname $P)", "\"$(pwd)\"",
    "$(echo $(echo $(echo $(echo deep))))", "$(<a.txt)",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "probe §", "probe ~ ~/x a~ k=~/y §", "f §", "cd sub; probe §", "cd missing; probe §", "(cd ~/sub/deep && probe §)", "cd ..", "cd; probe §",
    "cd sub; cd - >/dev/null", "pushd ~/sub >/dev/null && probe § && popd >/dev/null", "cd link; cd ..; probe §", "cd sub | probe §",
    "for v in §; do probe \"$v\"; done", "set -- §; probe \"$@\" \"$1\"", "A=changed", "A+=more", "(A=lost)", "A=brief probe $A §",
    "true && probe § || :", "false && probe never; probe §", "false || probe §", "if [ -f a.txt ]; then probe yes §; else probe no; fi",
    "[[ $A == o* ]] && probe §", "case $A in x|on*) probe first §;; *) probe other;; esac", "eval 'probe $B'", "{ probe §; }",
    "bash -c 'probe $A \"$1\"' name §", "bash <<END\nprobe $A \\$A \"$B\"\nEND", "printf '%s\\n' k 'l m' | while read -r v; do probe \"$v\"; done",
    "printf '%s\\0' k 'l m' | xargs -0 probe §", "echo k l | xargs -n1 probe", "find . -maxdepth 1 -name 'a.*' -type f -exec probe {} ';'",
    "command probe §", "g() { for v; do probe \"$v\"; done; }; g §", "L+=(w); probe \"${L[@]}\"",
];

struct Bench {
    _folder: TempDir,
    root: PathBuf,
    surroundings: Surroundings,
}

impl Bench {
    fn new() -> Self {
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
        }
    }

    fn in_shell(&self, program: &str, script: &str) -> Vec<Vec<String>> {
        let record = &self.surroundings.variables["RECORD"];
        fs::write(record, "").unwrap();
        let mut shell = Command::new(program);
        shell.args(["-c", script]).current_dir(&self.root).env_clear().envs(&self.surroundings.variables);
        shell.env("HOME", &self.root).env("LC_ALL", "C.UTF-8").output().unwrap();
        let calls = fs::read_to_string(record).unwrap();
        calls.split_terminator("<end>\0").map(|call| call.split_terminator('\0').map(str::to_owned).collect()).collect()
    }

    fn in_walk(&self, program: &str, script: &str) -> Vec<Vec<String>> {
        let mut walk =
            Walk::new(&self.surroundings, &self.root, Depth::Thorough, std::time::Instant::now() + crate::TIME_BUDGET);
        super::run(&mut walk, script, program == "zsh", &Shell::new(&self.surroundings, &self.root), &Stream::Nothing);
        walk.calls.into_iter().filter(|call| call[1] == "probe").collect()
    }
}

fn statement(pieces: &'static [&str], statements: &'static [&str]) -> impl Strategy<Value = String> {
    let word = prop::collection::vec(select(pieces), 1..3).prop_map(|pieces| format!("./{}", pieces.concat()));
    let words = (select(pieces), prop::collection::vec(word, 0..3))
        .prop_map(|(bare, more)| format!("{bare} {}", more.join(" ")));
    (select(statements), words).prop_map(|(statement, words)| statement.replace('§', &words))
}

/// Whether the walk's calls are the shell's. Where the walk says that it cannot tell, only the calls before count.
fn agrees(walked: &[Vec<String>], real: &[Vec<String>]) -> bool {
    match walked.iter().position(|call| !call.iter().all(|word| crate::word::is_known(word))) {
        Some(known) => walked.get(..known) == real.get(..known),
        None => walked == real,
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "a Mac's Bash is version 3")]
fn every_piece_and_statement_is_worked_out_as_bash_does() {
    let bench = Bench::new();
    let pieces = PIECES.iter().map(|piece| format!("probe {piece} x{piece}-y"));
    for statement in pieces.chain(STATEMENTS.iter().map(|statement| statement.replace('§', "w *"))) {
        let script = format!("{PRELUDE}{statement}\nprobe \"$A\"");
        assert_eq!(bench.in_walk("bash", &script), bench.in_shell("bash", &script), "{statement}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 250, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    #[cfg_attr(target_os = "macos", ignore = "a Mac's Bash is version 3")]
    fn words_globs_and_directories_agree_with_bash(statements in prop::collection::vec(statement(PIECES, STATEMENTS), 1..4)) {
        let (bench, script) = (Bench::new(), format!("{PRELUDE}{}", statements.join("\n")));
        let (walked, real) = (bench.in_walk("bash", &script), bench.in_shell("bash", &script));
        prop_assert!(agrees(&walked, &real), "{script}\nwalk: {walked:?}\nbash: {real:?}");
    }
}
