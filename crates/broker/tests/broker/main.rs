//! Every request gets one answer, and only a recorded click is a yes.
#![cfg(test)]

mod app;
mod consent;
#[cfg(unix)]
mod hosts;
mod rules;
mod socket;
mod twins;

use app::{App, Event, ask};
use sayso_broker::Choice;
use sayso_consent::Question;
use sayso_model::{Effect, Outcome};
use sayso_protocol::{Decision, Message};
use sayso_store::{Call, Ending, Store};
use tempfile::tempdir;

#[test]
fn three_requests_are_shown_in_turn_and_each_gets_its_own_answer() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let hooks = ["rm a", "rm b", "rm c"].map(|command| app.hook(ask(command, 60)));

    let turns = [("rm a", 1, Choice::Deny), ("rm b", 2, Choice::Approve), ("rm c", 3, Choice::Dismiss)];
    let decisions = [Decision::Denied, Decision::Approved, Decision::Dismissed];
    for (((command, position, choice), hook), decision) in turns.into_iter().zip(hooks).zip(decisions) {
        let (prompt, answer) = app.shown();
        let Question::Call(request, _) = &prompt.question else { panic!("no call was shown") };
        assert_eq!((request.command.as_str(), prompt.position), (command, position));
        app.advance(2);
        answer.give(choice);
        assert!(matches!(app.event(), Event::Closed));
        assert_eq!(hook.join().unwrap(), decision);
    }
    assert_eq!([app.count(), app.count(), app.count()], [2, 1, 0]);
    assert_eq!(app.outcomes(), [(Outcome::Denied, Some(2)), (Outcome::Approved, Some(4)), (Outcome::Denied, Some(6))]);

    app.hook(ask("rm d", 60));
    assert_eq!(app.shown().0.position, 1);
}

#[test]
fn a_request_times_out_in_the_queue_and_on_screen() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let (first, queued) = (app.hook(ask("rm a", 60)), app.hook(ask("rm b", 10)));
    let (_, answer) = app.shown();

    app.advance(10);
    assert_eq!(queued.join().unwrap(), Decision::TimedOut);
    assert!(matches!(app.event(), Event::Missed(command) if command == "rm b"));

    app.advance(50);
    answer.give(Choice::Approve);
    assert_eq!(first.join().unwrap(), Decision::TimedOut);
    assert!(matches!(app.event(), Event::Closed));
    assert_eq!(app.outcomes(), [(Outcome::TimedOut, Some(60)), (Outcome::TimedOut, Some(10))]);
}

#[test]
fn a_dialog_that_cannot_be_shown_approves_nothing() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let hook = app.hook(ask("rm a", 60));
    drop(app.shown());
    assert!(matches!(hook.join().unwrap(), Decision::Unavailable(_)));
    assert_eq!(app.outcomes(), [(Outcome::Unavailable, Some(0))]);
}

#[test]
fn an_approval_that_cannot_be_recorded_is_not_given() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let hook = app.hook(ask("rm a", 60));
    let full_disk = "CREATE TRIGGER fail BEFORE UPDATE ON calls BEGIN SELECT RAISE(FAIL, 'disk full'); END";
    rusqlite::Connection::open(app.home.history()).unwrap().execute_batch(full_disk).unwrap();
    app.shown().1.give(Choice::Approve);
    assert!(matches!(hook.join().unwrap(), Decision::Unavailable(why) if why.contains("disk full")));
}

#[test]
fn a_request_that_cannot_be_recorded_is_refused_and_recorded_once_later_whether_or_not_its_hook_does_so() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let mut hooks_store = Store::open(&app.home.history()).unwrap();
    let disk = rusqlite::Connection::open(app.home.history()).unwrap();
    disk.execute_batch("CREATE TRIGGER fail BEFORE INSERT ON calls BEGIN SELECT RAISE(FAIL, 'disk full'); END")
        .unwrap();
    let (by_both, by_the_app) = (ask("rm a", 60), ask("rm b", 60));
    for request in [by_both.clone(), by_the_app] {
        assert!(matches!(app.client().ask(request).unwrap(), Decision::Unavailable(why) if why.contains("disk full")));
    }
    assert!(app.is_quiet() && app.history().is_empty());

    disk.execute_batch("DROP TRIGGER fail").unwrap();
    let call = Call { id: by_both.id, time: jiff::Timestamp::UNIX_EPOCH, request: by_both.request };
    let ending = Ending { outcome: Outcome::Unavailable, detail: None, waited: None, grants: Vec::new() };
    hooks_store.end(&call, &ending).unwrap();
    // Stopping makes the changes that are owed, without the pause.
    app.stop();
    assert_eq!(app.history(), ["unavailable"; 2]);
}

#[test]
fn an_approved_request_cannot_be_sent_again() {
    let folder = tempdir().unwrap();
    let (app, request) = (App::start(&folder), ask("rm a", 60));
    let hook = app.hook(request.clone());
    app.shown().1.give(Choice::Approve);
    assert_eq!(hook.join().unwrap(), Decision::Approved);
    assert!(matches!(app.client().ask(request).unwrap(), Decision::Unavailable(_)));
}

#[test]
fn a_forbidden_or_empty_request_is_never_shown() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let (mut forbidden, mut empty) = (ask("rm a", 60), ask("rm b", 60));
    forbidden.request.actions[0].effect = Effect::Deny;
    empty.request.actions.clear();
    for request in [forbidden, empty] {
        assert!(matches!(app.client().ask(request).unwrap(), Decision::Unavailable(_)));
    }
    assert!(app.is_quiet());
}

#[test]
fn stopping_interrupts_whatever_waits() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    let _silent = app.client();
    let hooks = ["rm a", "rm b"].map(|command| app.hook(ask(command, 60)));
    app.stop();
    assert_eq!(hooks.map(|hook| hook.join().unwrap()), [Decision::Interrupted, Decision::Interrupted]);
    assert_eq!(app.outcomes(), [(Outcome::Interrupted, Some(0)); 2]);
}

#[test]
fn a_second_launch_finds_the_first_and_opens_its_window() {
    let folder = tempdir().unwrap();
    let app = App::start(&folder);
    assert_eq!(app.timers(), 0, "an idle app sets no timer");
    let second = app::runtime().block_on(sayso_broker::Server::bind(&app.home));
    assert!(matches!(second, Err(sayso_broker::BindError::AlreadyRunning)));
    app.client().tell(&Message::OpenWindow).unwrap();
    assert!(matches!(app.event(), Event::Window));
}
