//! One call that two hooks bring raises one dialog.

use std::thread;

use sayso_broker::Choice;
use sayso_model::Outcome;
use sayso_protocol::{Ask, Decision};
use tempfile::tempdir;

use crate::app::{App, Event, ask};

fn by(route: &str, ask: &Ask) -> Ask {
    Ask { route: Some(route.into()), ..ask.clone() }
}

#[test]
fn twins_at_once_and_in_turn_share_one_answer_and_one_record() {
    for (choice, decision, outcome) in
        [(Choice::Approve, Decision::Approved, Outcome::Approved), (Choice::Deny, Decision::Denied, Outcome::Denied)]
    {
        let folder = tempdir().unwrap();
        let (app, first) = (App::start(&folder), ask("rm a", 60));
        let (at_once, in_turn) = (by("b", &first), by("c", &first));
        let first = app.hook(by("a", &first));
        let (_, answer) = app.shown();
        let mut client = app.client();
        let at_once = thread::spawn(move || client.ask(at_once).unwrap());
        answer.give(choice);

        assert_eq!([first.join().unwrap(), at_once.join().unwrap()], [decision.clone(), decision.clone()]);
        assert_eq!(app.client().ask(in_turn).unwrap(), decision);
        assert!(matches!(app.event(), Event::Closed) && app.is_quiet());
        assert_eq!(app.outcomes(), [(outcome, Some(0))]);
    }
}

#[test]
fn an_approval_is_not_shared_with_the_same_route_another_command_a_late_twin_or_a_second_run() {
    let folder = tempdir().unwrap();
    let (app, first) = (App::start(&folder), ask("rm a", 60));
    let hook = app.hook(by("a", &first));
    app.shown().1.give(Choice::Approve);
    assert_eq!(hook.join().unwrap(), Decision::Approved);
    assert!(matches!(app.event(), Event::Closed));

    let is_turned_away = |ask| matches!(app.client().ask(ask).unwrap(), Decision::Unavailable(_));
    assert!(is_turned_away(by("a", &first)) && is_turned_away(first.clone()));
    assert!(is_turned_away(by("b", &Ask { id: first.id, ..ask("rm b", 60) })));
    assert_eq!(app.client().ask(by("b", &first)).unwrap(), Decision::Approved);
    assert!(is_turned_away(by("b", &first)));

    let second_run = app.hook(by("c", &ask("rm a", 60)));
    app.shown().1.give(Choice::Deny);
    assert_eq!(second_run.join().unwrap(), Decision::Denied);
    app.advance(601);
    assert!(is_turned_away(by("c", &first)));
}

#[test]
fn only_the_last_thousand_calls_are_remembered() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let calls: Vec<Ask> = (0..=1000).map(|_| ask("rm a", 0)).collect();
    let decide = |route, call| app.client().ask(by(route, call)).unwrap();
    assert!(calls.iter().all(|call| decide("a", call) == Decision::TimedOut));
    assert_eq!(decide("b", &calls[1]), Decision::TimedOut);
    assert!(matches!(decide("b", &calls[0]), Decision::Unavailable(_)));
}
