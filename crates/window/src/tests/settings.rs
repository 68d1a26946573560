//! Saving a setting, and the login item.

use std::fs;

use serde_json::json;

use super::{User, native};

#[test]
fn a_setting_is_not_saved_into_a_broken_file() {
    let user = User::new();
    fs::write(&user.backend.places.sources.user, "# mine\n[[rule]\n").unwrap();
    assert!(user.backend.call("set_wait", json!(30)).unwrap_err().contains("config.toml:2"));
    assert_eq!(user.call("rules", json!("~"))["faults"][0]["place"], native("~/.sayso/config.toml:2"));
    assert_eq!(fs::read_to_string(&user.backend.places.sources.user).unwrap(), "# mine\n[[rule]\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_login_item_quotes_any_path_and_names_a_moved_folder() {
    let mut user = User::new();
    user.backend.places.program = r#"/opt/my "100%" $pace\/sayso-app"#.into();
    user.backend.places.home = sayso_protocol::Home::at("/data/say so");
    user.call("start_at_login", json!(true));
    let entry = fs::read_to_string(&user.backend.places.login_item).unwrap();
    let exec = r#"Exec=env "SAYSO_HOME=/data/say so" "/opt/my \\"100%%\\" \\$pace\\\\/sayso-app" --hidden"#;
    for expected in [exec, r#"TryExec=/opt/my "100%" $pace\\/sayso-app"#] {
        assert!(entry.lines().any(|line| line == expected), "{entry}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_login_item_that_the_desktop_switched_off_is_off() {
    let user = User::new();
    let item = &user.backend.places.login_item;
    user.call("start_at_login", json!(false));
    user.call("start_at_login", json!(true));
    assert_eq!(user.call("starts_at_login", json!(null)), true);
    fs::write(item, fs::read_to_string(item).unwrap() + "Hidden=true\n").unwrap();
    assert_eq!(user.call("starts_at_login", json!(null)), false);
}
