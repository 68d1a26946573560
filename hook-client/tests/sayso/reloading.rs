//! The veto on settings that change while Claude Code runs.

use std::fs;

use serde_json::json;

use crate::user::{User, run};

const OFF: &str = r#"{"disableAllHooks": true}"#;

fn set(user: &User, settings: &str) {
    fs::create_dir_all(user.path("shop/.claude")).unwrap();
    fs::write(user.path("shop/.claude/settings.local.json"), settings).unwrap();
}

/// Whether the hook lets an event of that process and session go on.
fn passes(user: &User, (process, session): (&str, &str), event: &str, source: &str) -> bool {
    let payload = json!({"hook_event_name": event, "session_id": session, "cwd": user.path("shop"), "source": source});
    run(user.sayso("hook claude").env("CLAUDE_PID", process), payload.to_string()).code == Some(0)
}

fn reloads_after(user: &User, who: (&str, &str), source: &str) -> bool {
    assert!(passes(user, who, "SessionStart", source));
    passes(user, who, "ConfigChange", "local_settings")
}

#[test]
fn a_veto_lasts_as_long_as_the_process() {
    let user = User::new();
    set(&user, "{}");
    assert!(reloads_after(&user, ("1", "a"), "startup"));
    set(&user, OFF);
    for (session, source) in [("a", "compact"), ("b", "clear"), ("c", "resume")] {
        assert!(!reloads_after(&user, ("1", session), source), "{source}");
    }
    assert!(reloads_after(&user, ("2", "a"), "resume"));
    assert!(reloads_after(&user, ("2", "d"), "clear"));
}

#[test]
fn a_new_value_for_one_of_saysos_variables_is_vetoed() {
    let (user, who) = (User::new(), ("1", "a"));
    set(&user, r#"{"env": {"SAYSO_HOME": "/a"}}"#);
    assert!(reloads_after(&user, who, "startup"));
    for (settings, is_taken_up) in [
        (r#"{"env": {"SAYSO_HOME": "/b"}}"#, false),
        (r#"{"env": {"SAYSO_HOME": "/a", "EDITOR": "vi"}}"#, true),
        (r#"{"env": {"HOME": "/b"}}"#, false),
    ] {
        set(&user, settings);
        assert_eq!(passes(&user, who, "ConfigChange", "local_settings"), is_taken_up, "{settings}");
    }
}
