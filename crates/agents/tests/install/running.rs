//! Whether installed hooks would run.

use std::fs;

use sayso_agents::{Flaw, Obstacle, Wanted};
use serde_json::{Value, json};

use crate::user::{EXIT, GOOSE_CONFIG, Home, THROW, TRAP, WANTED};

fn obstacles(home: &Home) -> Vec<Obstacle> {
    fs::create_dir_all(home.path("shop/.git")).unwrap();
    fs::create_dir_all(home.path("shop/src")).unwrap();
    home.with(|it| it.obstacles(Some(&home.path("shop/src"))))
}

/// Each file, and a text of it that switches Sayso off.
pub const SWITCHES: &[(&str, &str, &str)] = &[
    ("claude", "shop/.claude/settings.local.json", r#"{"disableAllHooks": true,}"#),
    ("goose", "shop/.config/goose/settings.json", r#"{"disabledPlugins": ["other", "sayso"]}"#),
    ("goose", GOOSE_CONFIG, "plugins:\n  /home/ann/.agents/plugins/sayso:\n    enabled: false\n"),
    ("goose", "shop/.agents/plugins/sayso/plugin.json", "{}"),
    ("codex", "shop/.codex/config.toml", "[features]\nhooks = false\n"),
    ("codex", ".codex/config.toml", "features.hooks = false\n"),
    ("gemini", "shop/.gemini/settings.json", "// off\n{\"hooksConfig\": {\"enabled\": false}}"),
    ("gemini", "shop/.gemini/settings.json", r#"{"hooksConfig": {"disabled": ["/bin/sayso hook gemini"]}}"#),
    ("copilot", "shop/.github/copilot/settings.json", "\u{feff}{\"disableAllHooks\": true}"),
    ("copilot", ".copilot/settings.json", r#"{"disabledHooks": ["0a1b"]}"#),
    ("qwen", "shop/.qwen/settings.json", r#"{"disableAllHooks": true}"#),
];

#[test]
fn each_switch_is_found_with_its_file() {
    for (agent, name, text) in SWITCHES {
        let home = Home::installed(agent);
        let switched = || -> Vec<_> {
            let file = |it| if let Obstacle::Setting { file, .. } = it { Some(file) } else { None };
            obstacles(&home).into_iter().filter_map(file).collect()
        };
        assert!(switched().is_empty(), "{name}");
        home.write(name, text);
        assert_eq!(switched(), [home.path(name)]);
    }
}

#[test]
fn aliases_that_multiply_are_not_unfolded() {
    let home = Home::installed("goose");
    let level = |number: usize| format!("a{0}: &a{0} [*a{number}, *a{number}]\n", number + 1);
    home.write(GOOSE_CONFIG, &format!("a0: &a0 x\n{}", (0..60).map(level).collect::<String>()));
    assert_eq!(obstacles(&home), []);
}

#[test]
fn the_users_own_plugin_does_not_shadow_itself_and_a_variable_counts_when_on() {
    let home = Home::installed("goose");
    assert_eq!(home.with(|it| it.obstacles(Some(&home.path("")))), []);

    let mut home = Home::installed("qwen");
    for (value, expected) in [("0", vec![]), ("TRUE", vec![Obstacle::Variable("QWEN_CODE_SAFE_MODE")])] {
        home.variables.insert("QWEN_CODE_SAFE_MODE", value.into());
        assert_eq!(obstacles(&home), expected);
    }

    home.variables.clear();
    for (text, count) in [("# QWEN_CODE_SIMPLE=1\nQWEN_CODE_SIMPLE=0", 0), ("export QWEN_CODE_SIMPLE = '1' # x\r\n", 1)]
    {
        home.write("shop/.env", text);
        assert_eq!(obstacles(&home).len(), count);
    }
    fs::create_dir_all(home.path("shop/inner/.git")).unwrap();
    assert_eq!(home.with(|it| it.obstacles(Some(&home.path("shop/inner")))).len(), 1);
}

#[test]
fn a_mistake_that_makes_the_agent_drop_the_file_is_named() {
    let hook = |event: &str, hook: Value| json!({"hooks": {event: [{"hooks": [hook]}]}});
    for (agent, settings, mistake) in [
        ("claude", hook("PreToolUse", json!({"type": "shell"})), Some("under `PreToolUse`")),
        ("claude", hook("PreToolUse", json!({"type": "prompt", "prompt": "Safe?"})), None),
        ("claude", hook("Stop", json!({"type": "shell"})), None),
        ("codex", hook("Stop", json!({"type": "command"})), Some("under `Stop`")),
        ("goose", hook("PreToolUse", json!({"command": "x", "on_failure": "nope"})), Some("under `PreToolUse`")),
        ("goose", hook("PreToolUse", json!({"command": "x", "on_failure": "allow"})), None),
        ("goose", hook("Stop", json!({"command": "x", "timeout": 1.5})), Some("under `Stop`")),
        ("goose", hook("Stop", json!({"type": "prompt", "timeout": 1.5})), None),
        ("codex", json!({"version": 1}), Some("the key `version`")),
    ] {
        let home = Home::with_settings(agent, &settings.to_string());
        home.install();
        let flaw = home.with(|it| it.entry()).err().map(|flaw| flaw.to_string());
        assert!(flaw.is_some() == mistake.is_some() && flaw.unwrap_or_default().contains(mistake.unwrap_or_default()));
    }
}

#[test]
fn an_entry_that_would_miss_calls_or_run_something_else_is_altered() {
    let changes: [fn(&mut Value); 8] = [
        |group| group["matcher"] = "Read".into(),
        |group| group["hooks"] = json!([]),
        |group| group["hooks"][0]["async"] = true.into(),
        |group| group["hooks"][0]["if"] = "Bash(ls)".into(),
        |group| group["hooks"][0]["timeout"] = 0.into(),
        |group| group["hooks"][0]["command"] = "/bin/sayso hook claude || true".into(),
        |group| group["hooks"][0]["command"] = "/$(date)/sayso hook claude".into(),
        |group| group["hooks"][0]["command"] = "/bin/sayso hook goose".into(),
    ];
    for change in changes {
        let home = Home::installed("claude");
        home.change(|settings| change(&mut settings["hooks"]["PreToolUse"][0]));
        assert!(
            matches!(home.with(|it| it.entry()), Err(Flaw::Altered(how)) if how.contains("PreToolUse")),
            "{}",
            home.text()
        );
        home.install();
        assert!(home.with(|it| it.entry()).is_ok());
    }

    let home = Home::installed("opencode");
    home.write(home.file(), &home.text().replacen("const HOOK", "throw 1;\nconst HOOK", 1));
    assert!(matches!(home.with(|it| it.entry()), Err(Flaw::Altered(_))));
}

#[cfg(windows)]
#[test]
fn a_line_that_would_lose_the_hooks_code_or_meet_another_shell_is_altered() {
    for (agent, from, to) in [
        ("codex", EXIT, ""),
        ("gemini", EXIT, "; exit 0"),
        ("qwen", r#", "shell": "powershell""#, ""),
        ("qwen", "powershell", "bash"),
        ("claude", r#""claude","#, r#""goose","#),
    ] {
        let home = Home::installed(agent);
        home.write(home.file(), &home.text().replace(from, to));
        assert!(matches!(home.with(|it| it.entry()), Err(Flaw::Altered(_))), "{}", home.text());
        home.install();
        assert!(home.with(|it| it.entry()).is_ok());
    }
    let home = Home::installed("codex");
    home.write(home.file(), &home.text().replace(THROW, "").replace(TRAP, ""));
    assert_eq!(home.with(|it| it.entry()).unwrap()[0].fails_closed, Some(false));
}

#[test]
fn a_comment_that_the_agent_chokes_on_is_named() {
    for (agent, runs) in [("codex", false), ("gemini", true)] {
        let home = Home::with_settings(agent, "// mine\n{}");
        home.install();
        let entry = home.with(|it| it.entry());
        assert!(if runs { entry.is_ok() } else { entry.unwrap_err().to_string().contains("it has comments") });
    }
}

/// Codex's `config.toml` once the user has trusted the hooks. The hashes are those that Codex 0.177.4 reports.
pub fn codex_trust(home: &Home) -> String {
    // They are those of the lines that Unix gets.
    let windows = [THROW, EXIT, TRAP, "& "];
    home.write(home.file(), &windows.iter().fold(home.text(), |text, part| text.replace(part, "")));
    let hashes = [
        ("pre_tool_use", "1f89d127c26ef8f165c5d0255ffd292a4a729ee6dd24f752bcbda9044f7d5c3d"),
        ("session_start", "76400ff70ff3be0bad9a0a44262d4e1607a771878e63ae1a54538ddc58bd183d"),
        ("session_end", "5be397d7871e6d85138baf6166291981522c0df1ab023d780bd51b5b85fb1711"),
        ("user_prompt_submit", "7b25bf23e25b1e79e46a7c1da1fd23d08e1d2aa42a4fcfdcf1fd7c39114149c3"),
    ];
    let state = |(event, hash)| {
        format!("[hooks.state.'{}:{event}:0:0']\ntrusted_hash = \"sha256:{hash}\"\n", home.file().display())
    };
    hashes.map(state).concat()
}

#[test]
fn codex_trusts_hooks_by_their_text_and_position() {
    let home = Home::installed("codex");
    assert_eq!(obstacles(&home), [Obstacle::HooksUntrusted]);
    home.write(".codex/config.toml", &(codex_trust(&home) + "enabled = false\n"));
    assert_eq!(obstacles(&home), [Obstacle::HookDisabled]);
    home.write(".codex/config.toml", &codex_trust(&home));
    assert_eq!(obstacles(&home), []);

    home.with(|it| it.install(&Wanted { fail_closed: false, ..WANTED })).unwrap();
    assert_eq!(obstacles(&home), [Obstacle::HooksUntrusted]);
    home.install();
    codex_trust(&home);
    assert_eq!(obstacles(&home), []);
    home.change(|settings| settings["hooks"]["PreToolUse"].as_array_mut().unwrap().insert(0, json!({"hooks": []})));
    assert_eq!(obstacles(&home), [Obstacle::HooksUntrusted]);
}

#[test]
fn gemini_trusts_a_folder_by_its_longest_rule() {
    let home = Home::installed("gemini");
    let untrusted = |decided| vec![Obstacle::FolderUntrusted { folder: home.path("shop/src"), decided }];
    for (rules, expected) in [
        (vec![("shopping", "TRUST_FOLDER")], untrusted(false)),
        (vec![("shop/docs", "TRUST_PARENT")], vec![]),
        (vec![("shop", "DO_NOT_TRUST"), ("shop/src", "TRUST_FOLDER")], vec![]),
        (vec![("", "TRUST_FOLDER"), ("shop", "DO_NOT_TRUST")], untrusted(true)),
    ] {
        let rules: Value = rules.iter().map(|(name, level)| (home.path(name).display().to_string(), *level)).collect();
        home.write(".gemini/trustedFolders.json", &rules.to_string());
        assert_eq!(obstacles(&home), expected);
    }
    home.change(|settings| settings["security"] = json!({"folderTrust": {"enabled": false}}));
    assert_eq!(obstacles(&home), []);
}

#[test]
fn a_lost_version_or_a_damaged_manifest_is_named_and_installing_mends_it() {
    let lose_version: fn(&Home) = |home| home.change(|it| drop(it.as_object_mut().unwrap().remove("version")));
    for (agent, damage, words) in [
        ("copilot", lose_version, "no `\"version\": 1`"),
        ("cursor", lose_version, "no `\"version\": 1`"),
        ("goose", |home| home.write(".agents/plugins/sayso/plugin.json", "junk"), "`plugin.json` is lost or damaged"),
    ] {
        let home = Home::installed(agent);
        damage(&home);
        assert!(home.with(|it| it.entry()).unwrap_err().to_string().contains(words), "{agent}");
        home.install();
        assert!(home.with(|it| it.entry()).is_ok());
    }
}

#[test]
fn a_switch_is_found_where_a_variable_puts_it_and_in_the_home_folders_env_file() {
    let (gemini, qwen) = (r#"{"hooksConfig": {"enabled": false}}"#, r#"{"disableAllHooks": true}"#);
    for (agent, variable, name, text) in [
        ("gemini", Some("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), "etc/named.json", gemini),
        ("gemini", Some("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), "etc/system-defaults.json", gemini),
        ("gemini", Some("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), "etc/named.json", gemini),
        ("qwen", Some("QWEN_CODE_SYSTEM_SETTINGS_PATH"), "etc/named.json", qwen),
        ("qwen", Some("QWEN_CODE_SYSTEM_DEFAULTS_PATH"), "etc/named.json", qwen),
        ("gemini", None, ".env", "GEMINI_RESTRICTED_MODE=true"),
        ("qwen", None, ".env", "QWEN_CODE_SAFE_MODE=1"),
        ("qwen", None, ".qwen/.env", "QWEN_CODE_SAFE_MODE=1"),
    ] {
        let mut home = Home::installed(agent);
        let named = home.path("etc/named.json");
        home.variables.extend(variable.map(|variable| (variable, named.into())));
        home.write(name, text);
        let found = home.with(|it| it.obstacles(None));
        assert!(matches!(&found[..], [Obstacle::Setting { file, .. }] if *file == home.path(name)), "{name} {found:?}");
    }
}

#[test]
fn gemini_reads_its_trust_where_a_variable_puts_it() {
    let mut home = Home::installed("gemini");
    let rule = |level| json!({home.path("shop").display().to_string(): level}).to_string();
    home.write(".gemini/trustedFolders.json", &rule("TRUST_FOLDER"));
    home.write("other.json", &rule("DO_NOT_TRUST"));
    home.variables.insert("GEMINI_CLI_TRUSTED_FOLDERS_PATH", home.path("other.json").into());
    assert_eq!(obstacles(&home), [Obstacle::FolderUntrusted { folder: home.path("shop/src"), decided: true }]);
}
