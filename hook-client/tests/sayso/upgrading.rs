//! The kept copies follow their origin. Scripts stand in for other releases.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::process::Command;

use sayso_doctor::{IDENTIFIER, Kept, Launch};
use serde_json::{Value, json};

use crate::install::type_a_prompt;
use crate::user::{User, at_desktop, run, write_program};

#[test]
fn the_next_prompt_takes_up_an_upgrade_that_runs() {
    let user = User::new();
    let sayso = user.copy_of_sayso("1.0");
    write_program(&user.path("1.0/sayso-app"), "old app");
    fs::create_dir(user.path("bin")).unwrap();
    symlink(&sayso, user.path("bin/sayso")).unwrap();
    assert_eq!(run(user.command(&sayso, "install claude").env("PATH", user.path("bin")), "").code, Some(0));
    let kept = |name: &str| fs::read(user.path(".sayso/bin").join(name)).unwrap();
    let first = kept("sayso");

    // As a power cut may leave it.
    fs::write(user.path(".sayso/bin/sayso-app"), "old").unwrap();
    type_a_prompt(&user);
    assert_eq!(kept("sayso-app"), b"old app");

    fs::rename(user.path("1.0"), user.path("2.0")).unwrap();
    type_a_prompt(&user);
    assert_eq!(kept("sayso-app"), b"old app");

    fs::remove_file(user.path("bin/sayso")).unwrap();
    symlink(user.path("2.0/sayso"), user.path("bin/sayso")).unwrap();
    write_program(&user.path("2.0/sayso"), "");
    type_a_prompt(&user);
    assert!(kept("sayso") == first);

    let next = "#!/bin/sh\necho sayso 2.0\n";
    write_program(&user.path("2.0/sayso"), next);
    write_program(&user.path("2.0/sayso-app"), "new app");
    type_a_prompt(&user);
    assert_eq!([kept("sayso"), kept("sayso-app")], [next.as_bytes(), b"new app"]);
    assert_eq!(fs::read_dir(user.path(".sayso/bin")).unwrap().count(), 3);
}

#[test]
fn the_hook_still_starts_the_app_after_the_build_is_gone() {
    let user = User::new();
    let sayso = user.copy_of_sayso("target");
    write_program(&user.path("target/sayso-app"), "#!/bin/sh\n: > \"$HOME/started\"\nexit 1\n");
    assert_eq!(run(&mut user.command(&sayso, "install claude"), "").code, Some(0));
    fs::remove_dir_all(user.path("target")).unwrap();
    run(at_desktop(&mut user.command(&user.kept(), "hook claude")), user.held_call())
        .assert_refused("stopped as it started");
    assert!(user.path("started").exists());
}

#[test]
fn an_app_in_a_bundle_is_never_copied_and_is_found_wherever_it_goes() {
    let user = User::new();
    let bundled = |place: &str| {
        fs::create_dir_all(user.path(&format!("{place}/Sayso.app/Contents"))).unwrap();
        let sayso = user.copy_of_sayso(&format!("{place}/Sayso.app/Contents/MacOS"));
        write_program(&sayso.with_file_name("sayso-app"), "app");
        sayso
    };
    let kept = Kept::within(&user.home());
    let bundle_in = |place: &str| Some(Launch::Bundle(user.path(place).join("Sayso.app")));
    let loose = user.copy_of_sayso("target");
    write_program(&user.path("target/sayso-app"), "app");
    assert_eq!(run(&mut user.command(&loose, "install claude"), "").code, Some(0));
    assert_eq!(kept.launch(&kept.hook()), Some(Launch::Program(kept.app())));

    assert_eq!(run(&mut user.command(&bundled("image"), "install claude"), "").code, Some(0));
    assert!(!kept.app().exists());
    assert_eq!(kept.launch(&kept.hook()), bundle_in("image"));

    // The image is still mounted.
    let installed = bundled("Applications");
    run(&mut user.command(&installed, "doctor"), "");
    assert_eq!(kept.launch(&kept.hook()), bundle_in("Applications"));
    symlink(&installed, user.path("link")).unwrap();
    assert_eq!(kept.launch(&user.path("link")), bundle_in("Applications"));

    fs::rename(user.path("Applications"), user.path("My Apps")).unwrap();
    run(&mut user.command(&user.kept(), "hook claude"), user.call("Bash", json!({"command": "ls"}))).assert_passed();
    assert_eq!((kept.launch(&kept.hook()), kept.lost_origin()), (Some(Launch::Identifier), Some(installed)));
    let settings: Value = serde_json::from_str(include_str!("../../../src-tauri/tauri.conf.json")).unwrap();
    assert_eq!(settings["identifier"], IDENTIFIER);
}

#[test]
fn an_origin_that_another_user_could_change_is_not_followed() {
    let user = User::new();
    fs::create_dir(user.path("above")).unwrap();
    let sayso = user.copy_of_sayso("above/bin");
    assert_eq!(run(&mut user.command(&sayso, "install claude"), "").code, Some(0));
    let next = "#!/bin/sh\necho sayso 9\n";
    write_program(&sayso, next);
    write_program(&user.path("above/bin/sayso-app"), "app");
    let is_followed = || {
        type_a_prompt(&user);
        user.kept().metadata().unwrap().len() == next.len() as u64
    };
    let set_mode = |name, mode| fs::set_permissions(user.path(name), fs::Permissions::from_mode(mode)).unwrap();
    for (name, mode) in
        [("above/bin/sayso", 0o757), ("above/bin/sayso-app", 0o757), ("above", 0o777), ("above/bin", 0o1777)]
    {
        set_mode(name, mode);
        assert!(!is_followed(), "{name}");
        set_mode(name, 0o755);
    }
    // Only root can give a file away.
    if chown(&sayso, Some(65534), None).is_ok() {
        assert!(!is_followed());
        chown(&sayso, Some(0), None).unwrap();
    }

    // A link is no safer than the folders that it leads through.
    fs::rename(user.path("above"), user.path("real")).unwrap();
    fs::create_dir(user.path("shared")).unwrap();
    symlink("../real", user.path("shared/link")).unwrap();
    symlink("shared/link", user.path("above")).unwrap();
    set_mode("shared", 0o777);
    assert!(!is_followed());
    let said = run(&mut user.command(&user.kept(), "doctor"), "").stdout;
    assert!(said.contains("since another user can change ~/shared."), "{said}");

    set_mode("shared", 0o755);
    set_mode("real", 0o1777);
    assert!(is_followed());
}

#[test]
fn an_upgrade_renews_a_plugin_unless_it_was_altered() {
    let user = User::new();
    let sayso = user.copy_of_sayso("bin");
    assert_eq!(run(&mut user.command(&sayso, "install opencode --fail-open"), "").code, Some(0));
    let plugin = user.path(".config/opencode/plugins/sayso.js");
    let digest = || {
        let output = Command::new("sh").args(["-c", "sha256sum \"$0\" || shasum -a 256 \"$0\""]).arg(&plugin).output();
        String::from_utf8(output.unwrap().stdout[..64].into()).unwrap()
    };
    let (current, current_digest) = (fs::read_to_string(&plugin).unwrap(), digest());
    let upgrade = |time| {
        assert!(Command::new("touch").args(["-t", time]).arg(&sayso).status().unwrap().success());
        type_a_prompt(&user);
        fs::read_to_string(&plugin).unwrap()
    };
    let other = format!("{current}// other\n");
    fs::write(&plugin, &other).unwrap();
    assert_eq!(upgrade("202001010000"), other);

    // As if an earlier release had written it.
    for receipt in fs::read_dir(user.path(".sayso/installs")).unwrap().map(|entry| entry.unwrap().path()) {
        fs::write(&receipt, fs::read_to_string(&receipt).unwrap().replace(&current_digest, &digest())).unwrap();
    }
    assert_eq!(upgrade("202101010000"), current);
}
