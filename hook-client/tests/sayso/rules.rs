//! Rule files, through the hook and the command line.

use std::fs;

use sayso_protocol::Decision;
use serde_json::json;

use crate::user::{Ran, User, finish, native, run, start};
use crate::with_app::{accept, decided, listen};

const NO_SUDO: &str = include_str!("../../../docs/examples/no-sudo.toml");
const TRIAL: &str = include_str!("../../../docs/examples/trial.toml");

impl User {
    fn set_rules(&self, text: &str) {
        self.home().create().unwrap();
        fs::write(self.path(".sayso/config.toml"), text).unwrap();
    }

    fn hook(&self, command: &str) -> Ran {
        run(&mut self.sayso("hook claude"), self.call("Bash", json!({ "command": command })))
    }
}

#[test]
fn an_edit_applies_to_the_next_call() {
    let user = User::new();
    user.hook("sudo ls").assert_passed();
    user.set_rules(NO_SUDO);
    user.hook("sudo ls").assert_refused("Instead: Ask me to run it.");
    user.set_rules("");
    user.hook("sudo ls").assert_passed();
    let [line] = user.log().try_into().unwrap();
    assert_eq!([&line["outcome"], &line["rule"], &line["class"]], ["forbidden", "no-sudo", "custom"]);
}

#[test]
fn a_rule_on_trial_lets_the_call_run_and_records_it() {
    let user = User::new();
    user.set_rules(TRIAL);
    user.hook("pnpm install").assert_passed();
    user.hook("NPM_TOKEN=hunter2 npm i left-pad").assert_passed();
    let [line] = user.log().try_into().unwrap();
    assert_eq!(
        [&line["outcome"], &line["rule"], &line["command"]],
        ["recorded", "use-pnpm", "NPM_TOKEN=[masked] npm i left-pad"]
    );

    fs::write(user.home().history(), "not a database").unwrap();
    assert_eq!(user.hook("npm i").code, Some(0));
}

#[test]
fn a_check_that_is_missing_or_hangs_refuses_with_the_cause() {
    let user = User::new();
    let rules = include_str!("../../../docs/examples/signed-in.toml").to_owned() + "timeout = '1s'\n";
    user.set_rules(&rules);
    user.hook("gws drive files list").assert_refused("check-gws-auth.sh` is missing");
    let hangs = user.script(".sayso/check", "sleep 600", "echo off\r\n:again\r\ngoto again");
    user.set_rules(&rules.replace("check-gws-auth.sh", &hangs));
    let ran = user.hook("gws drive files list");
    ran.assert_refused("did not finish in 1.0 s");
    ran.assert_refused("Run: gws auth login");
    user.hook("gws auth login").assert_passed();
    assert_eq!(user.outcomes(), ["forbidden"; 2]);
}

#[test]
fn the_wait_is_the_users_but_never_more_than_half_of_the_limit() {
    let user = User::new();
    let listener = listen(&user);
    for (wait, limit, longest_ms) in [("20s", 600, 20_000), ("5m", 600, 300_000), ("5m", 120, 60_000)] {
        user.set_rules(&format!("wait = '{wait}'"));
        let mut hook = start(&mut user.sayso(&format!("hook claude --limit {limit}")), user.held_call());
        drop(hook.stdin.take());
        let (ask, mut stream) = accept(&listener);
        std::io::Write::write_all(&mut stream, &decided(Decision::Denied)).unwrap();
        assert!((longest_ms / 2..longest_ms).contains(&ask.wait_ms), "{wait}: {}", ask.wait_ms);
        finish(hook).assert_refused("said no");
    }
}

#[test]
fn a_session_starts_with_what_is_forbidden_or_with_nothing() {
    let user = User::new();
    let start =
        json!({"hook_event_name": "SessionStart", "session_id": "s1", "cwd": user.path(""), "source": "startup"});
    let begin = || run(&mut user.sayso("hook claude"), start.to_string());
    begin().assert_passed();
    user.set_rules(TRIAL);
    begin().assert_passed();
    user.set_rules(NO_SUDO);
    assert!(begin().stdout.contains("running `sudo`. Instead: Ask me to run it."), "{:?}", begin());
}

#[test]
fn a_broken_file_holds_changes_and_names_its_line() {
    let user = User::new();
    user.set_rules(&NO_SUDO.replace("effect", "efect"));
    user.hook("ls").assert_passed();
    user.hook("npm test").assert_refused(&native("~/.sayso/config.toml:6"));
    let ran = run(&mut user.sayso("rules"), "");
    assert!(ran.code == Some(1) && ran.stderr.contains("config.toml:6: error: unknown key `efect`"), "{ran:?}");
}

#[test]
fn rules_lists_each_file_with_its_rules() {
    let user = User::new();
    user.set_rules(NO_SUDO);
    fs::write(user.path(".sayso.toml"), TRIAL.replace("Use pnpm", r"\u001b[2J")).unwrap();
    let listed = run(&mut user.sayso("rules"), "").stdout;
    for expected in
        ["~/.sayso/config.toml (yours)\n  deny   no-sudo (line 3)", "~/.sayso.toml (the project's;", r"\u{1b}[2J"]
    {
        assert!(listed.contains(&native(expected)), "{listed}");
    }
    assert_eq!(run(&mut user.sayso("rules --json"), "").stdout.lines().count(), 2);
    assert!(run(&mut user.sayso("rules --built-in"), "").stdout.contains("helm-uninstall"));
}

#[test]
fn check_fails_on_a_wrong_example_and_runs_no_script() {
    let user = User::new();
    let check = |text: &str| {
        fs::write(user.path(".sayso.toml"), text).unwrap();
        run(&mut user.sayso("rules check .sayso.toml"), "")
    };
    let script = user.script("check", "touch ran", "echo > ran");
    let ran = check(&format!("{NO_SUDO}require = '{script}'"));
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), "No mistakes in 1 file, with 1 rule and 2 examples.\n"));
    assert!(!user.path("ran").exists());
    for (text, expected) in [
        (NO_SUDO.replace("echo sudo", "sudo echo"), ".sayso.toml:9: error: `no-sudo` matches `sudo echo`"),
        (NO_SUDO.replace("run = \"sudo", "run = \"suod"), ".sayso.toml:8: error: `no-sudo` does not match"),
        (format!("{NO_SUDO}require = 'absent.sh'"), "absent.sh` is missing"),
        ("[[rule]]\nid = 'a'\nbuiltin = 'helm-unistall'\neffect = 'pass'".into(), "did you mean `helm-uninstall`?"),
    ] {
        let ran = check(&text);
        assert!(ran.code == Some(1) && ran.stdout.contains(expected), "{ran:?}");
    }
    assert!(run(&mut user.sayso("rules check absent.toml"), "").stderr.contains("there is no file"));
    assert!(run(&mut user.sayso("rules check ."), "").stderr.contains("`.` is a folder"));
}
