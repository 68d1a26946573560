//! The terms that the form for a grant asks for.

use std::time::Duration;

use sayso_consent::{On, Terms};
use sayso_model::Class;
use serde_json::{Value, json};

use super::{User, native};
use crate::consent::GrantForm;

fn terms(user: &User, changes: Value) -> Result<Terms, String> {
    let mut form =
        json!({ "classes": ["delete"], "folder": "~/code/my shop", "target": "", "minutes": 15, "uses": "" });
    form.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value::<GrantForm>(form).unwrap().terms(&user.backend.places).map_err(|why| why.to_string())
}

#[test]
fn a_form_asks_for_any_session_on_this_computer() {
    let changes = json!({ "classes": ["send", "delete", "send"], "target": " ２０２６年度（案） ", "uses": "３" });
    let terms = terms(&User::new(), changes).unwrap();
    assert_eq!((terms.holder, terms.host, terms.duration, terms.uses), (None, None, Duration::from_secs(900), Some(3)));
    assert_eq!(terms.scopes[0].classes, [Class::Delete, Class::Send]);
    assert_eq!(terms.scopes[0].on, Some(On::Pattern("２０２６年度（案）".into())));
}

#[test]
#[cfg(unix)]
fn a_folder_means_the_same_however_it_is_pasted() {
    let user = User::new();
    let real = user.home.join("code/my shop");
    std::os::unix::fs::symlink(&real, user.home.join("link")).unwrap();
    let whole = real.display();
    for folder in [format!("{whole}/"), format!(" '{whole}' "), "\"~/code/../code/my shop\"".into(), "~/link".into()] {
        assert_eq!(terms(&user, json!({ "folder": folder })).unwrap().scopes[0].path, real, "{folder}");
    }
}

#[test]
#[cfg(unix)]
fn a_picked_folder_is_found_whatever_its_name_holds() {
    let user = User::new();
    for name in ["a\u{a0}b", "❤\u{fe0f}", "ends ", "ends\u{a0}", "a\tb", r"c\nd", "２０２６　決算"] {
        let real = user.home.join(name);
        std::fs::create_dir(&real).unwrap();
        let folder = crate::escape::texts(json!(user.backend.places.show(&real)));
        assert_eq!(terms(&user, json!({ "folder": folder })).unwrap().scopes[0].path, real, "{folder}");
    }
}

#[test]
fn a_form_that_cannot_be_granted_says_why() {
    let user = User::new();
    for (changes, why) in [
        (json!({ "classes": [] }), "at least one thing"),
        (json!({ "classes": ["tamper"] }), "`tamper` always asks"),
        (json!({ "classes": ["send"], "target": " " }), "needs a target"),
        (json!({ "folder": " " }), "choose a folder"),
        (json!({ "folder": "code" }), "whole path"),
        (json!({ "folder": "~/gone" }), &native("no folder `~/gone`")),
        (json!({ "minutes": 721 }), "12 hours"),
        (json!({ "uses": "0" }), "whole number from 1"),
        (json!({ "uses": "2.5" }), "whole number from 1"),
    ] {
        let error = terms(&user, changes).unwrap_err();
        assert!(error.contains(why), "{error}");
    }
}
