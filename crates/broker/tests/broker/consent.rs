//! Only a click grants, and a grant ends when it should.

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, SystemTime};

use sayso_broker::Choice;
use sayso_consent::{Holder, Question, Scope, Terms};
use sayso_model::{Class, Extent, Move, Request};
use sayso_protocol::{Ask, Chosen, Decision, Granting, Message};
use tempfile::{TempDir, tempdir};
use uuid::Uuid;

use crate::app::{App, Event, ask};

pub fn start() -> (App, TempDir) {
    let folder = tempdir().unwrap();
    (App::start(&folder), folder)
}

/// An absolute path on this system.
fn at(path: &str) -> std::path::PathBuf {
    path.replacen('/', if cfg!(windows) { "C:/" } else { "/" }, 1).into()
}

pub fn exports() -> Terms {
    Terms {
        host: None,
        holder: Some(Holder::of(&Request::sample(""))),
        scopes: vec![Scope { classes: vec![Class::Delete], path: at("/shop/exports"), on: None }],
        duration: Duration::from_secs(600),
        uses: None,
    }
}

fn deleting(path: &str) -> Ask {
    let mut ask = ask(&format!("rm {path}"), 60);
    ask.request.actions[0].extent =
        Extent::Files { paths: vec![at(path)], guarded: Vec::new(), incomplete: false, moves: Vec::new() };
    ask
}

pub fn inside() -> Ask {
    deleting("/shop/exports/a")
}

impl App {
    pub fn click(&self, choice: Choice) -> Question {
        let (prompt, answer) = self.shown();
        answer.give(choice);
        assert!(matches!(self.event(), Event::Closed));
        prompt.question
    }

    fn propose(&self, terms: Terms, choice: Choice) -> Granting {
        let mut client = self.client();
        let proposing = thread::spawn(move || client.propose(vec![terms], 60_000).unwrap());
        assert!(matches!(self.click(choice), Question::Grant(..)));
        proposing.join().unwrap()
    }

    pub fn grant(&self, terms: Terms) -> Uuid {
        let Granting::Granted(grants) = self.propose(terms, Choice::Approve) else { panic!("nothing was granted") };
        grants[0].id
    }

    fn live(&self) -> usize {
        self.client().grants(&Message::ListGrants).unwrap().len()
    }

    #[track_caller]
    fn assert_covers(&self, ask: Ask) {
        assert!(matches!(self.client().ask(Ask { wait_ms: 0, ..ask }).unwrap(), Decision::Consented(_)));
        assert!(self.is_quiet());
    }

    /// Fails unless the call gets a dialog, which the human then denies.
    #[track_caller]
    fn assert_asks(&self, ask: Ask) {
        let hook = self.hook(ask);
        self.click(Choice::Deny);
        assert_eq!(hook.join().unwrap(), Decision::Denied);
    }

    fn miss(&self, ask: Ask) {
        let (hook, _open) = (self.hook(ask), self.shown());
        self.advance(60);
        assert_eq!(hook.join().unwrap(), Decision::TimedOut);
        assert!(matches!([self.event(), self.event()], [Event::Closed, Event::Missed(_)]));
    }
}

#[test]
fn a_covered_call_passes_unasked_and_is_recorded_with_its_grant() {
    let (app, _folder) = start();
    let id = app.grant(exports());
    assert_eq!(app.client().ask(inside()).unwrap(), Decision::Consented(vec![id]));
    assert!(app.is_quiet());
    assert_eq!(app.history(), ["granted", &format!("consented {id}")]);
    app.assert_asks(deleting("/shop/exports-old/a"));
    app.assert_asks(deleting("/shop/exports/../a"));
}

#[test]
fn a_grant_covers_what_was_moved_into_its_folder_only_before_the_click() {
    let moved = |from: &str, time: SystemTime| {
        let mut ask = inside();
        let Extent::Files { moves, .. } = &mut ask.request.actions[0].extent else { panic!("it is about files") };
        moves.push(Move { from: at(from), is_guarded: false, time });
        ask
    };
    let (app, _folder) = start();
    let grant = || {
        let Granting::Granted(grants) = app.propose(exports(), Choice::Approve) else { panic!("nothing was granted") };
        SystemTime::try_from(grants[0].time).unwrap()
    };
    let click = grant();
    let later = click + Duration::from_secs(1);
    app.assert_covers(moved("/shop/notes", click));
    app.assert_covers(moved("/shop/exports/b", later));
    app.assert_asks(moved("/shop/notes", later));
    app.shift(2, 2);
    let once = app.grant(Terms { uses: Some(1), ..exports() });
    assert_eq!(app.client().ask(moved("/shop/notes", later)).unwrap(), Decision::Consented(vec![once]));
    app.assert_asks(moved("/shop/notes", later));
    grant();
    app.assert_covers(moved("/shop/notes", later));
}

#[test]
fn a_grant_covers_no_other_session_or_agent_unless_it_is_for_any() {
    let (app, _folder) = start();
    let strangers = || {
        let (mut session, mut agent) = (inside(), inside());
        session.request.session = "session-2".into();
        agent.request.agent = "goose".into();
        [session, agent]
    };
    app.grant(exports());
    strangers().into_iter().for_each(|ask| app.assert_asks(ask));
    app.grant(Terms { holder: None, ..exports() });
    strangers().into_iter().for_each(|ask| app.assert_covers(ask));
}

#[test]
fn a_directive_on_the_socket_grants_nothing_without_the_click() {
    let (app, _folder) = start();
    assert_eq!(app.propose(exports(), Choice::Deny), Granting::Refused(Decision::Denied));
    assert_eq!(app.propose(exports(), Choice::Dismiss), Granting::Refused(Decision::Dismissed));

    let mut client = app.client();
    let proposing = thread::spawn(move || client.propose(vec![exports()], 60_000).unwrap());
    let (_, answer) = app.shown();
    assert_eq!(app.live(), 0);
    app.advance(60);
    answer.give(Choice::Approve);
    assert_eq!(proposing.join().unwrap(), Granting::Refused(Decision::TimedOut));
    assert!(matches!(app.event(), Event::Closed));
    app.assert_asks(inside());
    assert_eq!(app.history(), ["denied"]);
}

#[test]
fn terms_that_no_human_may_grant_are_never_shown() {
    let (app, _folder) = start();
    let scoped = |class, path: &str| Terms {
        scopes: vec![Scope { classes: vec![class], path: at(path), on: None }],
        ..exports()
    };
    for terms in [
        vec![],
        vec![exports(); 13],
        vec![exports(), Terms { holder: None, ..exports() }],
        vec![Terms { duration: Duration::from_secs(12 * 3600 + 1), ..exports() }],
        vec![Terms { uses: Some(0), ..exports() }],
        vec![scoped(Class::Tamper, "/shop")],
        vec![scoped(Class::Send, "/shop")],
        vec![scoped(Class::Delete, "")],
        vec![scoped(Class::Delete, "/shop/..")],
    ] {
        assert!(matches!(app.client().propose(terms, 60_000).unwrap(), Granting::Refused(Decision::Unavailable(_))));
    }
    assert!(app.is_quiet());
}

#[test]
fn rows_in_the_database_grant_nothing_before_or_after_a_restart() {
    let (app, folder) = start();
    app.grant(exports());
    app.client().grants(&Message::Revoke(Chosen::All)).unwrap();
    let revive = "UPDATE grants SET ending = NULL, ended_ms = NULL, until_ms = 9000000000000";
    assert_eq!(rusqlite::Connection::open(app.home.history()).unwrap().execute(revive, []).unwrap(), 1);
    app.assert_asks(inside());
    app.stop();

    let app = App::start(&folder);
    app.assert_asks(inside());
    assert_eq!(app.history(), ["granted", "denied", "denied", "app-stopped"]);
}

#[test]
fn a_grant_ends_on_time_after_a_suspend_and_whichever_way_the_clock_is_set() {
    let last_seconds: [fn(&App); 4] =
        [|app| app.advance(1), |app| app.shift(1, 1), |app| app.shift(1, 0), |app| app.shift(-3600, 1)];
    for last_second in last_seconds {
        let (app, _folder) = start();
        app.grant(exports());
        app.advance(599);
        app.assert_covers(inside());
        last_second(&app);
        app.assert_asks(inside());
        app.shift(-7200, 0);
        app.assert_asks(inside());
        assert!(app.history().contains(&"expired".into()));
    }
}

#[test]
fn the_tray_counts_down_and_no_timer_outlives_the_last_grant() {
    let (app, _folder) = start();
    app.grant(exports());
    app.advance(90);
    app.until(|| app.standing().grants.iter().any(|grant| grant.remainder() == "9 min left") && app.timers() == 1);
    app.advance(510);
    app.until(|| app.standing().grants.is_empty() && app.timers() == 0 && app.history() == ["granted", "expired"]);

    app.grant(exports());
    app.client().grants(&Message::Revoke(Chosen::All)).unwrap();
    app.until(|| app.timers() == 0);
}

#[test]
fn of_calls_that_race_for_the_last_use_one_gets_it() {
    let (app, _folder) = start();
    app.grant(Terms { uses: Some(2), ..exports() });
    app.assert_covers(inside());
    let line = Barrier::new(8);
    let decisions: Vec<Decision> = thread::scope(|scope| {
        let racers = [(); 8].map(|()| {
            let (mut client, line) = (app.client(), &line);
            scope.spawn(move || {
                line.wait();
                client.ask(Ask { wait_ms: 0, ..inside() }).unwrap()
            })
        });
        racers.map(|racer| racer.join().unwrap()).into()
    });
    assert_eq!(decisions.iter().filter(|decision| **decision == Decision::TimedOut).count(), 7);
    assert_eq!(decisions.iter().filter(|decision| matches!(decision, Decision::Consented(_))).count(), 1);
    assert!(app.history().contains(&"used-up".into()));
}

#[test]
fn a_use_is_spent_only_on_a_call_that_passes_and_needs_it() {
    let (app, _folder) = start();
    app.grant(Terms { uses: Some(1), ..exports() });
    let mut two = inside();
    two.request.actions.extend(deleting("/shop/notes").request.actions);
    app.assert_asks(two);
    app.grant(exports());
    app.assert_covers(inside());
    assert_eq!(app.live(), 2);
}

#[test]
fn each_way_for_a_grant_to_end_is_recorded() {
    let (app, _folder) = start();
    let ended = |session: &str| Message::SessionEnded { agent: "claude".into(), session: session.into() };
    let first = app.grant(exports());
    app.grant(exports());
    app.grant(Terms { holder: None, ..exports() });
    app.client().grants(&Message::Revoke(Chosen::Id(first.to_string()))).unwrap();
    app.client().tell(&ended("session-2")).unwrap();
    assert_eq!(app.live(), 2);
    app.client().tell(&ended("session-1")).unwrap();
    assert_eq!(app.live(), 1);
    app.stop();
    assert_eq!(app.history()[3..], ["revoked", "session-ended", "app-stopped"]);
}

#[test]
fn a_grant_or_a_use_that_cannot_be_recorded_is_not_given() {
    let (app, _folder) = start();
    let fail = |table| {
        let full_disk =
            format!("CREATE TRIGGER no_{table} BEFORE INSERT ON {table} BEGIN SELECT RAISE(FAIL, 'full'); END");
        rusqlite::Connection::open(app.home.history()).unwrap().execute_batch(&full_disk).unwrap();
    };
    app.grant(exports());
    fail("grants");
    assert!(matches!(app.propose(exports(), Choice::Approve), Granting::Refused(Decision::Unavailable(_))));
    assert_eq!(app.live(), 1);
    fail("grant_uses");
    assert!(matches!(app.client().ask(inside()).unwrap(), Decision::Unavailable(_)));
}

// Windows lets nobody delete a history that is open.
#[cfg(unix)]
#[test]
fn a_new_history_gets_the_grants_that_are_live() {
    let (app, folder) = start();
    let delete =
        || ["", "-wal", "-shm"].map(|end| std::fs::remove_file(folder.path().join(format!("history.db{end}"))));
    let ended = app.grant(exports());
    app.client().grants(&Message::Revoke(Chosen::Id(ended.to_string()))).unwrap();
    let live = app.grant(exports());
    assert!(delete().iter().all(Result::is_ok));
    app.assert_covers(inside());
    assert_eq!(app.history(), ["granted", &format!("consented {live}")]);

    assert!(delete().iter().all(Result::is_ok));
    app.stop();
    assert_eq!(app.history(), ["granted", "app-stopped"]);
}

#[test]
fn the_middle_button_approves_its_call_and_releases_those_that_queue_behind_it() {
    let (app, _folder) = start();
    let hooks = ["/shop/exports", "/shop/exports/a", "/shop/notes"].map(|path| app.hook(deleting(path)));
    app.click(Choice::AllowThese);
    assert!(matches!(app.click(Choice::Approve), Question::Call(request, _) if request.command == "rm /shop/notes"));
    let decisions = hooks.map(|hook| hook.join().unwrap());
    assert!(matches!(decisions, [Decision::Approved, Decision::Consented(_), Decision::Approved]), "{decisions:?}");
    assert_eq!(app.live(), 1);
}

#[test]
fn a_denied_call_is_refused_unasked_until_a_prompt_or_for_two_minutes() {
    let (app, _folder) = start();
    let again = |ask: Ask| Ask { denied_since_prompt: true, ..ask };
    app.assert_asks(inside());
    app.advance(119);
    assert_eq!(app.client().ask(again(inside())).unwrap(), Decision::DeniedBefore);
    app.assert_asks(again(deleting("/shop/notes")));
    app.advance(1);
    app.assert_asks(again(inside()));

    app.assert_asks(inside());
    app.assert_asks(again(deleting("/shop/notes")));
}

#[test]
fn a_missed_call_can_be_allowed_once_by_a_click() {
    let (app, _folder) = start();
    let missed = ask("rm $X", 60);
    app.miss(missed.clone());
    let offer = Message::OfferRetry(app.standing().missed[0].id);
    app.client().tell(&offer).unwrap();
    app.click(Choice::Dismiss);
    assert_eq!(app.live(), 0);
    app.client().tell(&offer).unwrap();
    assert_eq!(app.click(Choice::Approve), Question::Retry(missed.request));
    app.until(|| app.live() == 1 && app.standing().missed.is_empty());

    let changes: [fn(&mut Request); 4] = [
        |request| request.session = "session-2".into(),
        |request| request.command = "rm $Y".into(),
        |request| request.actions[0].object = "data/".into(),
        |request| request.actions[0].loss.as_mut().unwrap().files += 1,
    ];
    for change in changes {
        let mut other = ask("rm $X", 60);
        change(&mut other.request);
        app.assert_asks(other);
    }
    app.assert_covers(ask("rm $X", 60));
    app.assert_asks(ask("rm $X", 60));
}

#[test]
fn the_last_five_missed_calls_are_offered_until_their_session_ends() {
    let (app, _folder) = start();
    let asks = ["a", "b", "c", "d", "e", "f", "f"].map(deleting);
    asks.iter().for_each(|ask| app.miss(ask.clone()));
    let offered: Vec<Uuid> = app.standing().missed.iter().map(|missed| missed.id).collect();
    assert_eq!(offered, [6, 4, 3, 2, 1].map(|index| asks[index].id));
    app.client().tell(&Message::SessionEnded { agent: "claude".into(), session: "session-1".into() }).unwrap();
    assert_eq!(app.standing().missed, []);
}

#[test]
fn a_secret_in_a_granted_target_is_matched_but_never_recorded() {
    let (app, folder) = start();
    let dropping = |password: &str| {
        let (mut ask, target) = (ask("psql", 60), format!("postgres://app:{password}@db"));
        ask.request.actions[0].class = Class::Database;
        ask.request.actions[0].extent = Extent::Outward { directory: at("/shop"), names: vec![target.clone()], target };
        ask
    };
    let hook = app.hook(dropping("hunter2"));
    app.click(Choice::AllowThese);
    assert_eq!(hook.join().unwrap(), Decision::Approved);
    app.assert_covers(dropping("hunter2"));
    app.assert_asks(dropping("another"));
    assert!(app.standing().grants[0].summary(None).contains("app:[masked]@db"));
    app.stop();
    for file in std::fs::read_dir(&folder).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("hunter2"));
    }
}
