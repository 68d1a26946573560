//! The rule files limit grants, and gain a rule only by a click.

use std::{fs, thread};

use sayso_broker::Choice;
use sayso_consent::Question;
use sayso_protocol::{Decision, Granting};
use uuid::Uuid;

use crate::consent::{exports, inside, start};

#[test]
fn a_grant_is_shortened_to_the_strictest_limit() {
    let (app, folder) = start();
    fs::write(folder.path().join("organisation.toml"), "grants.longest = '2m'").unwrap();
    fs::write(folder.path().join("config.toml"), "grants.longest = '12h'").unwrap();
    let mut client = app.client();
    let proposing = thread::spawn(move || client.propose(vec![exports()], 60_000).unwrap());
    let Question::Grant(shown, _) = app.click(Choice::Approve) else { panic!("no grant was shown") };
    assert_eq!(shown[0].duration.as_secs(), 120);
    assert!(matches!(proposing.join().unwrap(), Granting::Granted(grants) if grants[0].terms == shown[0]));

    app.advance(121);
    let hook = app.hook(inside());
    let Question::Call(_, Some(offer)) = app.click(Choice::Deny) else { panic!("nothing was offered") };
    assert_eq!((offer.duration.as_secs(), hook.join().unwrap()), (120, Decision::Denied));
}

#[test]
fn a_barred_class_is_neither_granted_nor_offered_and_its_live_grant_ends() {
    let (app, folder) = start();
    app.grant(exports());
    fs::write(folder.path().join("organisation.toml"), "grants.never = 'delete'").unwrap();
    let hook = app.hook(inside());
    assert!(matches!(app.click(Choice::Deny), Question::Call(_, None)));
    assert_eq!((hook.join().unwrap(), app.standing().grants), (Decision::Denied, vec![]));

    let refusal = app.client().propose(vec![exports()], 60_000).unwrap();
    assert!(
        matches!(refusal, Granting::Refused(Decision::Unavailable(why)) if why.contains("forbids grants for `delete`"))
    );
    assert!(app.is_quiet());
}

#[test]
fn a_rule_is_saved_only_after_approve_and_as_it_was_shown() {
    let (app, folder) = start();
    let (ask, file) = (inside(), folder.path().join("config.toml"));
    let (id, hook) = (ask.id, app.hook(ask));
    app.click(Choice::Approve);
    assert_eq!(hook.join().unwrap(), Decision::Approved);

    for (choice, expected) in [(Choice::Deny, Decision::Denied), (Choice::Approve, Decision::Approved)] {
        let mut client = app.client();
        let proposing = thread::spawn(move || client.propose_rule(id).unwrap());
        let Question::Rule { text, .. } = app.click(choice) else { panic!("no rule was shown") };
        assert_eq!(proposing.join().unwrap(), expected);
        assert_eq!(fs::read_to_string(&file).ok(), (choice == Choice::Approve).then_some(text));
    }
    assert!(matches!(app.client().propose_rule(Uuid::new_v4()).unwrap(), Decision::Unavailable(_)));
}
