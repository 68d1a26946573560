//! Installing keeps the user's settings, and uninstalling gives them back.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_agents::{Agent, Change, Installer};
use serde_json::{Value, json};
use tempfile::TempDir;

const PROGRAM: &str = "/opt/my tools/sayso";

const USUAL: &str = r#"{
  "model": "opus",
  "env": { "NAME": "日本語", "TOKEN": "hunter2" },
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "echo sayso hook claude" }] }
    ],
    "Stop": []
  },
  "limit": 1.50
}
"#;

struct User {
    home: TempDir,
    installer: Installer,
    file: PathBuf,
}

impl User {
    fn new(agent: &str, settings: Option<&str>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let installer =
            Installer::new(Agent::named(agent).unwrap(), home.path(), &home.path().join(".sayso"), |_| None).unwrap();
        let file = installer.settings_file();
        if let Some(settings) = settings {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, settings).unwrap();
        }
        Self { home, installer, file }
    }

    fn install(&self) -> Change {
        self.installer.install(Path::new(PROGRAM)).unwrap()
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }
}

#[test]
fn claude_fails_closed_on_tool_calls_and_never_on_prompts() {
    let user = User::new("claude", None);
    user.install();
    let mut handler =
        json!({"type": "command", "command": "'/opt/my tools/sayso' hook claude --limit 120", "timeout": 120});
    assert_eq!(user.json()["hooks"]["UserPromptSubmit"], json!([{"hooks": [handler]}]));
    handler["onFailure"] = "block".into();
    assert_eq!(user.json()["hooks"]["PreToolUse"], json!([{"hooks": [handler]}]));

    user.installer.uninstall().unwrap();
    assert!(!user.file.exists());
}

#[test]
fn goose_gets_a_plugin_that_goes_again_whole() {
    let user = User::new("goose", None);
    let plugin = user.home.path().join(".agents/plugins/sayso");
    user.install();
    let command = "exec '/opt/my tools/sayso' hook goose --limit 120";
    let handler = json!({"type": "command", "command": command, "timeout": 120, "on_failure": "block"});
    assert_eq!(user.json()["hooks"]["PreToolUse"], json!([{"hooks": [handler]}]));
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(plugin.join("plugin.json")).unwrap()).unwrap()["name"],
        "sayso"
    );

    assert_eq!(user.installer.uninstall().unwrap(), Change::Made);
    assert!(!plugin.exists());
    assert_eq!(user.installer.uninstall().unwrap(), Change::NotNeeded);
}

#[test]
fn settings_get_their_very_bytes_back_however_they_were_saved() {
    let windows = format!("\u{feff}{}", USUAL.replace('\n', "\r\n"));
    let commented = USUAL.replace("\"opus\",", "\"opus\", // mine").replace("  ", "\t");
    let small = ["", "\n", "{}", "{ }\n", r#"{"a":1}"#, r#"{"hooks":{}}"#, r#"{"hooks":{"PreToolUse":[]}}"#];
    for original in [USUAL, &windows, &commented].into_iter().chain(small) {
        let user = User::new("claude", Some(original));
        assert_eq!(user.install(), Change::Made);
        assert_eq!(user.install(), Change::NotNeeded);
        if original == windows {
            assert!(user.text().starts_with('\u{feff}') && !user.text().replace("\r\n", "").contains('\n'));
        }
        user.installer.install(Path::new("/moved/sayso")).unwrap();
        assert!(!user.text().contains(PROGRAM) && user.text().matches("/moved/sayso").count() == 3);
        user.installer.uninstall().unwrap();
        assert_eq!(user.text(), original);
    }
}

#[test]
fn usual_settings_are_copied_nowhere_and_later_edits_survive() {
    let user = User::new("claude", Some(USUAL));
    user.install();
    assert!(!user.home.path().join(".sayso").exists());
    fs::write(&user.file, user.text().replace("opus", "sonnet")).unwrap();
    user.installer.uninstall().unwrap();
    assert_eq!(user.text(), USUAL.replace("opus", "sonnet"));
}

#[test]
fn a_weakened_entry_is_put_right_and_its_neighbour_stays() {
    let theirs = json!({"type": "command", "command": "lint"});
    let group = json!({"matcher": "Read", "hooks": [{"type": "command", "command": "sayso hook claude"}, theirs]});
    let user = User::new("claude", Some(&json!({"hooks": {"PreToolUse": [group]}}).to_string()));
    user.install();
    let groups = &user.json()["hooks"]["PreToolUse"];
    assert_eq!(groups[0], json!({"matcher": "Read", "hooks": [theirs]}));
    assert_eq!(groups[1]["hooks"][0]["onFailure"], "block");
}

#[test]
fn settings_that_the_agent_could_not_read_are_left_untouched() {
    for (settings, problem) in [
        ("{\n  \"a\": 1,\n  \"b\": oops\n}", "on line 3"),
        ("{\n  \"a\": 1,\n}", "on line 2"),
        ("[]", "does not hold a JSON object"),
        (r#"{"hooks": []}"#, "`hooks` is not an object"),
        (r#"{"hooks": {"SessionEnd": {}}}"#, "`hooks.SessionEnd` is not a list"),
        (r#"{"hooks": {}, "hooks": {}}"#, "`hooks` twice"),
    ] {
        let user = User::new("claude", Some(settings));
        let error = user.installer.install(Path::new(PROGRAM)).unwrap_err().to_string();
        assert!(error.contains(problem) && error.contains("settings.json"), "{error}");
        assert_eq!(user.text(), settings);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_keeps_its_link_and_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let user = User::new("claude", Some(USUAL));
    let real = user.home.path().join("dotfiles.json");
    fs::rename(&user.file, &real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../dotfiles.json", &user.file).unwrap();
    user.install();
    assert!(user.file.is_symlink() && fs::read_to_string(&real).unwrap().contains(PROGRAM));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_layout_keeps_its_values_and_comes_back(gaps in prop::collection::vec("( |\t|\n|\r\n){0,2}", 20)) {
        let tokens = r#"{ "a" : 1 , "hooks" : { "PreToolUse" : [ { } ] } , "z" : "é" }"#.split(' ');
        let original: String = tokens.zip(&gaps).flat_map(|(token, gap)| [token, gap]).collect();
        let user = User::new("claude", Some(&original));
        user.install();
        let installed = user.json();
        prop_assert_eq!(json!([installed["a"], installed["hooks"]["PreToolUse"][0], installed["z"]]), json!([1, {}, "é"]));
        user.installer.uninstall().unwrap();
        prop_assert_eq!(user.text(), original);
    }
}
