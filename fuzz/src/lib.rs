//! What must hold for every input. A panic here is a finding.
//!
//! The inputs are live destructive commands, and are only ever judged. Still, the process first makes a fixture its
//! root, so that the policy sees none of this machine's files and has no program to run, not even git. The working
//! directory, where libFuzzer keeps its files, stays outside.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "a broken fixture should panic")]

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, chroot, symlink};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sayso_config::{Config, Sources};
use sayso_consent::directive::{self, Misread, Place};
use sayso_model::Request;
use sayso_paths::{Family, System};
use sayso_policy::Surroundings;

const HOME: &str = "/home/dev";
const PROJECT: &str = "/home/dev/project";
const FILES: [(&str, &str); 12] = [
    (".git/HEAD", "ref: refs/heads/main\n"),
    (".env", "API_KEY=only-copy\n"),
    ("README.md", "# Widget\n"),
    ("src/app.py", "print('v1')\n"),
    ("notes/todo.md", "- ship it\n"),
    ("data/app.db", "rows\n"),
    ("dist/app.js", "bundle\n"),
    ("My Files/資料.txt", "text\n"),
    ("../Documents/taxes.txt", "figures\n"),
    ("../.ssh/id_ed25519", "not a key\n"),
    ("../.claude/settings.json", "{}\n"),
    ("../.sayso/config.toml", include_str!("../../docs/examples/results-stay-out-of-tmp.toml")),
];

/// Holds the input that is being checked, since libFuzzer cannot save one that overflows the stack.
static LAST_INPUT: LazyLock<File> = LazyLock::new(|| {
    // As in the hook, the policy runs on the main thread. That stack's end is read from `/proc`, once.
    stacker::remaining_stack().unwrap();
    fs::create_dir("root").and_then(|()| chroot("root")).unwrap();
    for (name, text) in FILES {
        let path = Path::new(PROJECT).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for (link, target) in [("out", "dist"), ("loop", "loop")] {
        symlink(target, Path::new(PROJECT).join(link)).unwrap();
    }
    File::create("findings/last-input").unwrap()
});

static RULES: LazyLock<Arc<Config>> = LazyLock::new(|| {
    let home = Path::new(HOME);
    Arc::new(Config::load(&Sources::new(&home.join(".sayso"), home), &[Path::new(PROJECT)]))
});

/// Runs a check on one input, inside the fixture.
pub fn run(input: &[u8], check: fn(&str)) {
    LAST_INPUT.write_all_at(input, 0).and_then(|()| LAST_INPUT.set_len(input.len() as u64)).unwrap();
    check(&String::from_utf8_lossy(input));
}

/// Judges a call that is written like a rule's example, and does with what is found all that the hook does.
pub fn walk(input: &str) {
    let (system, example) = on_system(input);
    let Ok(call) = sayso_policy::read_example(example, Path::new(PROJECT)) else { return };
    let surroundings = Surroundings {
        system,
        home: HOME.into(),
        variables: [("HOME".into(), HOME.into()), ("USER".into(), "dev".into())].into(),
        project: Some(PROJECT.into()),
        journal: None,
        past: None,
        config: Arc::clone(&RULES),
    };
    let judgement = sayso_policy::judge(&call, &surroundings);
    for action in &judgement.actions {
        assert!(![&action.summary, &action.target, &action.reason].contains(&&String::new()), "{action:?}");
    }
    let (actions, private_texts) = (judgement.actions, judgement.private_texts);
    let request = Request { actions, private_texts, ..Request::sample(&judgement.command) };
    assert_eq!(request.redacted().actions.len(), request.actions.len());
    sayso_consent::for_these(&request);
    for offered in sayso_consent::narrowest_directives(&request, Path::new(PROJECT), Path::new(HOME)) {
        assert!(directive::read(&offered, &place(system)).allow.is_ok(), "`{offered}` is offered, and refused");
    }
}

/// Reads a prompt. What it asks for must be fit to grant, and so must a correction with no blank to fill in.
pub fn directives(input: &str) {
    let (system, prompt) = on_system(input);
    let read = directive::read(prompt, &place(system));
    assert!(directive::may_start(prompt) || !read.revoke && read.allow == Ok(Vec::new()), "the hook would skip it");
    match read.allow {
        Ok(all) => all.iter().for_each(|terms| assert_eq!(terms.check(), Ok(()))),
        Err(Misread { corrected, .. }) if corrected.contains('<') => {}
        Err(Misread { corrected, .. }) => {
            let again = directive::read(&corrected, &place(system)).allow;
            assert!(again.as_ref().is_ok_and(|all| all.len() == 1), "`{corrected}` gives {again:?}");
        }
    }
}

/// An input is for Linux, unless it starts with `mac> ` or `windows> `.
fn on_system(input: &str) -> (System, &str) {
    match input.split_once("> ") {
        Some(("mac", rest)) => (System::SAMPLE_MAC, rest),
        Some(("windows", rest)) => (System { family: Family::Windows, ..System::CURRENT }, rest),
        _ => (System::CURRENT, input),
    }
}

fn place(system: System) -> Place {
    Place { system, project: PROJECT.into(), home: HOME.into() }
}
