//! What needs no second machine: `sayso connect`'s arguments, and that `sayso` can be built on a server.

use std::process::Command;

use crate::user::{User, run};

#[test]
fn a_host_that_is_an_option_or_shell_text_is_refused_before_anything_starts() {
    let user = User::new();
    for (arguments, why) in [
        (&["ssh://-oProxyCommand=x"][..], "is no host"),
        (&["me@-F"], "is no host"),
        (&["me@"], "is no host"),
        (&["$(id)"], "is no host"),
        (&["a b\x1b"], r"`a b\u{1b}` is no host"),
        (&["devbox", "--", "other"], "only options for `ssh`"),
        (&["devbox", "--name", "../up"], "cannot be its name"),
        (&[&"a".repeat(65)], "choose one with `--name`"),
        (&["--container", ".."], "cannot be its name"),
        (&["--container", "shop", "--forget"], "container shop is not connected"),
    ] {
        let ran = run(user.sayso("connect").args(arguments), "");
        assert!(ran.code == Some(1) && ran.stderr.contains(why), "{arguments:?}: {ran:?}");
    }
    assert!(!user.home().path().exists());
}

#[test]
fn a_grant_is_asked_for_only_on_a_host_that_has_been_connected() {
    let ran = run(&mut User::new().sayso("allow --host devbx delete in /srv"), "");
    assert!(ran.code == Some(1) && ran.stderr.contains("has not been run here for `devbx`"), "{ran:?}");
}

#[test]
fn a_host_whose_link_is_down_starts_no_app_on_a_forwarded_display() {
    let user = User::new();
    user.home().create_links().unwrap();
    run(user.sayso("hook claude").env("DISPLAY", "localhost:10"), user.held_call()).assert_refused("`sayso connect`");
    assert!(!user.home().lock().exists());
    assert_eq!(user.outcomes(), ["unavailable"]);
}

#[test]
fn building_sayso_takes_no_gui_library_and_no_library_of_the_system() {
    let arguments = "tree --offline --package sayso --edges normal,build --prefix none --format {p}";
    let tree = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let names: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"sayso-policy"), "{tree}");

    let toolkits = ["tauri", "tao", "wry", "gtk", "gdk", "glib", "webkit2gtk", "dbus", "zbus", "x11", "wayland"];
    // These bind to C code that they bring along, or to the kernel.
    let self_contained = ["libsqlite3-sys", "inotify-sys", "linux-raw-sys"];
    let is_unwanted = |name: &&str| {
        name.split('-').any(|part| toolkits.contains(&part)) || name.ends_with("-sys") && !self_contained.contains(name)
    };
    assert_eq!(names.into_iter().filter(is_unwanted).collect::<Vec<_>>(), [""; 0]);
}
