//! Rule files as people write and save them.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a broken fixture should panic")]

use std::fs;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use sayso_config::{Config, Sources};
use serde_json::Value;
use tempfile::TempDir;

const CLEAN: &str = "wait = \"90s\"\n\n[[rule]]\nid = \"plan\"\nobject = \"1AbC*\"\nname = \"事業計画\"\neffect = \"deny\"\nmatches = [\"\"\"\na\nb\"\"\"]\n";

struct User(TempDir, Sources);

impl User {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        let sources = Sources { organisation: home.path().join("etc.toml"), ..Sources::new(home.path(), home.path()) };
        Self(home, sources)
    }

    fn read(&self, bytes: impl AsRef<[u8]>) -> Config {
        fs::write(&self.1.user, bytes).unwrap();
        Config::load(&self.1, &[])
    }

    /// The one fault of a file, without its path.
    #[track_caller]
    fn fault(&self, bytes: impl AsRef<[u8]>) -> String {
        let [fault] = self.read(bytes).faults.try_into().unwrap();
        fault.to_string().strip_prefix(&format!("{}:", self.1.user.display())).unwrap().to_owned()
    }
}

#[test]
fn a_file_from_a_windows_editor_reads_the_same() {
    let user = User::new();
    let clean = user.read(CLEAN);
    assert_eq!((clean.wait.as_secs(), clean.rules[0].line, clean.faults.len()), (90, 3, 0));
    let windows = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for saved in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(user.read(saved), clean);
    }
    assert_eq!(user.fault(b"\n# caf\xe9\n"), "2: it is not UTF-8 text; save it with the encoding UTF-8");

    fs::rename(&user.1.user, user.0.path().join("config.toml.txt")).unwrap();
    assert_eq!(Config::misnamed(&user.1, user.0.path())[0].advice, "rename it to `config.toml`");
}

#[test]
fn a_mistake_gets_its_line_and_a_suggestion() {
    let user = User::new();
    for (text, expected) in [
        ("wiat = '60s'", "1: unknown key `wiat`; did you mean `wait`?"),
        ("[[rules]]\nid = 'a'", "1: unknown key `rules`; did you mean `rule`?"),
        ("wait = 60", "1: `wait` cannot be of the type integer; write a time with its unit, as in \"60s\""),
        ("wait = '2h'", "1: `wait` cannot be `2h`; write a time with its unit, from \"5s\" to \"10m\""),
        ("\nrun = 'sudo'", "2: `run` is outside any rule; put `[[rule]]` above it"),
        ("trusted = 'shop'", "1: `shop` is not one folder"),
        ("[grants]\nnever = ['databse']", "2: `never` cannot be `databse`; did you mean `database`?"),
        ("[[rule]]\nrun = 'a'\neffect = 'deny'", "1: this rule has no `id`"),
    ] {
        assert!(user.fault(text).starts_with(expected), "{}", user.fault(text));
    }
    for (keys, expected) in [
        ("command = 'sudo'", "3: unknown key `command`; did you mean `run`?"),
        ("run = 'a'\neffect = 'block'", "4: `effect` cannot be `block`; did you mean `deny`?"),
        ("run = 'a'\neffect = deny", "put text in quotes"),
        ("run = “sudo”", "replace the curly quotes"),
        ("run\u{a0}= 'sudo'", "non-breaking"),
        ("run = 'git\u{a0}push'", "3: `run` holds the character '\\u{a0}'"),
        ("write = \"C:\\Users\\me\"", "use single quotes or forward slashes"),
        ("write = \"C:\\temp\"", "use single quotes or forward slashes"),
        (r"write = '\\?\C:\x'", "leave out the"),
        ("write = '$TMPDIR/x'", "spell the folder out"),
        ("run = 'curl * | sh'", "would match nothing"),
        ("run = '^sudo'", "would match nothing"),
        ("run = 'Bash(sudo:*)'", "would match nothing"),
        ("run = 'git push:*'", "leave out the `:*`"),
        ("run = '{npm,yarn} install'", "`a|b` for choices"),
        ("run = 'a ** ** ** ** b'", "three times at most"),
        ("tool = 'Bash(git push:*)'", "a command goes under `run`"),
        ("write = '*.[ch]'", "`{a,b}` for a choice"),
        ("write = '../x'", "start it with"),
        ("folder = '~/x'\neffect = 'deny'", "does not say what it matches"),
        ("tool = 'WebFetch'\ntarget = 'a'\neffect = 'deny'", "reads no arguments of that tool"),
        ("run = []\neffect = 'pass'", "3: `run` is empty"),
        ("run = 'a'\nrun = 'b'", "give a key several values as a list"),
        ("run = 'a'", "1: this rule has no `effect`"),
        ("effect = 'deny'", "does not say what it matches"),
        ("run = 'a'\nclass = 'send'", "write `assign` in place of `class`"),
        ("class = 'tamper'\neffect = 'pass'", "always asks"),
        ("run = 'a'\neffect = 'ask'\nwait = '9s'", "5: `wait` is a setting of the whole file"),
        ("run = 'a'\neffect = 'ask'\n[[rule]]\nid = 'a'\nrun = 'b'\neffect = 'ask'", "5: the id `a` is taken"),
    ] {
        let fault = user.fault(format!("[[rule]]\nid = 'a'\n{keys}\n"));
        assert!(fault.contains(expected), "{keys}\n{fault}");
    }
}

#[test]
fn a_file_with_a_mistake_still_forbids_but_passes_nothing() {
    let rule = |id: &str, effect: &str| format!("[[rule]]\nid = '{id}'\nrun = 'a'\neffect = '{effect}'\n");
    let config = User::new().read(rule("a", "pass") + &rule("it's", "deny") + &rule("b", "deny") + &rule("c", "nope"));
    assert_eq!(config.faults.iter().map(|fault| fault.line).collect::<Vec<_>>(), [Some(6), Some(16)]);
    assert_eq!(config.rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>(), ["b"]);
}

#[test]
fn a_header_inside_a_long_string_starts_no_rule() {
    let config = User::new().read("[[rule]]\nid = 'a'\nrun = 'a'\neffect = 'deny'\nremedy = '''Add\n[[rule]]\n'''\n");
    assert_eq!((config.rules[0].remedy.as_deref(), config.faults.len()), (Some("Add\n[[rule]]"), 0));
}

#[test]
fn what_is_no_small_file_is_refused_unread() {
    let user = User::new();
    assert!(user.fault("#".repeat(2 << 20)).contains("larger than 256 KiB"));
    #[cfg(unix)]
    for target in ["/dev/zero", "absent"] {
        fs::remove_file(&user.1.user).unwrap();
        std::os::unix::fs::symlink(target, &user.1.user).unwrap();
        assert_eq!(Config::load(&user.1, &[]).faults.len(), 1, "{target}");
    }
    fs::remove_file(&user.1.user).unwrap();
    fs::create_dir(&user.1.user).unwrap();
    assert_eq!(Config::load(&user.1, &[]).faults.len(), 1);
}

#[test]
fn a_damaged_file_gives_rules_or_a_fault_on_one_of_its_lines() {
    let user = User::new();
    let pieces =
        prop::sample::select(vec!["\"", "[", "]]", "\n", "\r", "=", "{", "é", "\\", "rule", "\0", ".", "run = 1\n"]);
    let edits = prop::collection::vec((0..CLEAN.len(), 0..4usize, pieces), 1..4);
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() };
    let check = |edits: Vec<(usize, usize, &str)>| {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (at, cut, piece) in edits {
            bytes.splice(at.min(bytes.len())..(at + cut).min(bytes.len()), piece.bytes());
        }
        let lines = 1..=bytes.split(|byte| *byte == b'\n').count();
        let config = user.read(&bytes);
        prop_assert!(config.faults.iter().all(|fault| lines.contains(&fault.line.unwrap())));
        prop_assert!(!config.rules.is_empty() || !config.faults.is_empty());
        Ok(())
    };
    TestRunner::new(config).run(&edits, check).unwrap();
}

/// The hook reads with one library, and the window edits with another.
#[test]
fn the_reader_and_the_editor_agree_on_what_is_toml() {
    let pieces =
        "a|b|rule|.| = | |\t|\n|\r\n|\r|#|\"|'|\"\"\"|'''|[|]|[[|]]|{|}|,|\\|\\n|\\u00e9|é|1|0|-|_|true|\u{7f}";
    let piece = prop::sample::select(Vec::from_iter(pieces.split('|')));
    let edits = prop::collection::vec((0..CLEAN.chars().count(), 0..3usize, piece), 1..4);
    let config =
        ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() };
    let check = |edits: Vec<(usize, usize, &str)>| {
        let mut letters = Vec::from_iter(CLEAN.chars());
        for (at, cut, piece) in edits {
            letters.splice(at.min(letters.len())..(at + cut).min(letters.len()), piece.chars());
        }
        let text = String::from_iter(letters);
        let is_read = toml_spanner::parse(&text, &toml_spanner::Arena::new()).is_ok();
        prop_assert_eq!(is_read, text.parse::<toml_edit::DocumentMut>().is_ok(), "{:?}", text);
        Ok(())
    };
    TestRunner::new(config).run(&edits, check).unwrap();
}

#[test]
fn deep_nesting_is_a_fault() {
    let user = User::new();
    for text in ["[", "{a="].map(|level| format!("wait = {}", level.repeat(80_000))) {
        assert!(user.fault(text).starts_with("1: "));
    }
    assert!(user.fault(format!("{}a = 1", "a.".repeat(80_000))).starts_with("1: "));
}

#[test]
fn the_schema_has_exactly_the_keys_and_classes_that_are_read() {
    let (user, schema) = (User::new(), serde_json::from_str::<Value>(sayso_config::SCHEMA).unwrap());
    for (text, pointer) in [
        ("zzzzzz = 1", "/properties"),
        ("grants.zzzzzz = 1", "/properties/grants/properties"),
        ("[[rule]]\nzzzzzz = 1", "/definitions/rule/properties"),
        ("[[rule]]\nclass = 'zzzzzz'", "/definitions/class/enum"),
        ("[[rule]]\neffect = 'zzzzzz'", "/definitions/rule/properties/effect/enum"),
    ] {
        let fault = user.fault(text);
        let mut read: Vec<&str> = fault.split_once("use one of").unwrap().1.split('`').skip(1).step_by(2).collect();
        let mut listed: Vec<&str> = match schema.pointer(pointer).unwrap() {
            Value::Object(keys) => keys.keys().map(String::as_str).collect(),
            values => values.as_array().unwrap().iter().map(|value| value.as_str().unwrap()).collect(),
        };
        read.sort_unstable();
        listed.sort_unstable();
        assert_eq!(read, listed);
    }
}

#[test]
fn an_edit_keeps_the_rest_of_the_file_and_leaves_a_broken_one_alone() {
    let user = User::new();
    let text = || fs::read_to_string(&user.1.user).unwrap();
    user.1.set_notifications(false).unwrap();
    assert_eq!(text(), "notifications = false\n");

    user.read("# Mine\r\nwait   = '9s'  # short\r\n\r\n[grants]\r\nlongest = '1h'");
    user.1.set_wait(Duration::from_secs(90)).unwrap();
    user.1.append_rules("[[rule]]\nid = 'a'\nrun = 'a'\neffect = 'pass'\n").unwrap();
    let expected = "# Mine\nwait   = \"1m 30s\"  # short\n\n[grants]\nlongest = '1h'\n\n[[rule]]\nid = 'a'\nrun = 'a'\neffect = 'pass'\n";
    assert_eq!(text(), expected.replace('\n', "\r\n"));
    assert_eq!(Config::load(&user.1, &[]).wait.as_secs(), 90);
    assert!(user.1.set_wait(Duration::from_secs(1)).is_err());

    user.read("wait = ");
    assert!(user.1.set_wait(Duration::from_secs(90)).unwrap_err().to_string().contains("config.toml:1"));
    assert_eq!(text(), "wait = ");
}

#[cfg(windows)]
#[test]
fn a_check_that_does_not_succeed_names_the_cause() {
    let (user, far) = (User::new(), Instant::now() + Duration::from_secs(600));
    for (name, script, seconds, expected) in [
        ("a.cmd", "if not %1==\"two words\" exit 1\r\nif not exist config.toml exit 1", 60, "succeeded"),
        ("b.cmd", "@echo expired\r\n@exit 3", 60, "(exit code: 3): expired"),
        ("c.cmd", ":again\r\n@goto again", 1, "did not finish in 1.0 s"),
        ("d.txt", "", 60, "cannot be run on Windows"),
    ] {
        let rule = format!("require = ['{name}', 'two words']");
        let mut check = user.read(format!("[[rule]]\nid = 'a'\nrun = 'a'\n{rule}")).rules[0].require.clone().unwrap();
        fs::write(&check.script, script).unwrap();
        check.timeout = Duration::from_secs(seconds);
        let cause = check.run(far).err().unwrap_or_else(|| "succeeded".into());
        assert!(cause.contains(expected), "{cause}");
    }
}

#[cfg(unix)]
#[test]
fn a_check_that_does_not_succeed_names_the_cause() {
    use std::os::unix::fs::PermissionsExt;

    let user = User::new();
    let config = user.read("[[rule]]\nid = 'a'\nrun = 'a'\nrequire = ['check.sh', 'two words']\n");
    let (mut check, far) = (config.rules[0].require.clone().unwrap(), Instant::now() + Duration::from_secs(600));
    assert!(check.run(far).unwrap_err().ends_with("check.sh` is missing"));
    for (script, mode, seconds, expected) in [
        ("#!/bin/sh\ntest \"$1\" = 'two words' && test -e config.toml\n", 0o755, 60.0, None),
        ("#!/bin/sh\n", 0o644, 60.0, Some("is not executable")),
        ("#!/bin/sh\r\nexit 0\r\n", 0o755, 60.0, Some("Windows line endings")),
        ("#!/absent\n", 0o755, 60.0, Some("the program on its `#!` line is missing")),
        ("#!/bin/sh\nseq 100000; echo expired >&2; exit 3\n", 0o755, 60.0, Some("(exit status: 3): expired")),
        ("#!/bin/sh\nsleep 600 & wait\n", 0o755, 0.2, Some("did not finish in 0.2 s")),
    ] {
        fs::write(&check.script, script).unwrap();
        fs::set_permissions(&check.script, fs::Permissions::from_mode(mode)).unwrap();
        check.timeout = Duration::from_secs_f32(seconds);
        let cause = check.run(far).err().unwrap_or_else(|| "succeeded".into());
        assert!(cause.contains(expected.unwrap_or("succeeded")), "{cause}");
    }
}

#[test]
fn the_briefing_is_short_and_only_about_what_is_forbidden() {
    let user = User::new();
    assert_eq!(user.read("[[rule]]\nid = 'a'\nrun = 'a'\neffect = 'ask'").briefing(), None);
    let rule = |number| format!("[[rule]]\nid = 'r{number}'\nrun = 'sudo'\neffect = 'deny'\nremedy = '''Ask\nme.'''\n");
    let briefing = user.read((0..50).map(rule).collect::<String>()).briefing().unwrap();
    let lines: Vec<&str> = briefing.lines().collect();
    assert_eq!((lines.len(), lines[1]), (12, "- running `sudo`. Instead: Ask me."));
}
