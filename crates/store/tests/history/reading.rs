//! What the window and the log ask.

use sayso_consent::End;
use sayso_model::Outcome;
use sayso_store::{Ending, Entry, Filter, History, Named, Seen};

use crate::{Fixture, at, call, commands, ending, grant, search};

#[test]
fn search_ignores_case_width_and_how_a_character_is_composed() {
    let mut fixture = Fixture::new();
    // macOS writes `デ` as two characters.
    let all = ["rm 売上テ\u{3099}ータ.csv", "rm ＲＥＡＤＭＥ", "rm ΟΔΟΣ Straße", "echo 100% a_b 'x' \"y\" \\ *"];
    (0..).zip(all).for_each(|(second, command)| drop(fixture.record(second, command, Outcome::Recorded)));
    let history = fixture.history();
    let found =
        [&["売", "売上", "データ", "ﾃﾞｰﾀ", "CSV　売上"][..], &["readme"], &["οδος", "STRASSE"], &["%", "\"y", "*"]];
    for (command, terms) in all.into_iter().zip(found) {
        terms.iter().for_each(|term| assert_eq!(commands(&history, &search(term)), [command], "{term}"));
    }
    for absent in ["上売", "a%b", "rm echo", "rm OR echo", "\0", "csv/home"] {
        assert_eq!(commands(&history, &search(absent)), [""; 0], "{absent}");
    }
}

#[test]
fn search_reaches_the_end_of_long_commands_beyond_what_a_block_holds() {
    let mut fixture = Fixture::new();
    let filler = ("-".repeat(1023) + " ").repeat(1024);
    let mut calls: Vec<_> = (0..5).map(|second| call(second, &format!("{filler}ends-{second}"))).collect();
    for call in &mut calls {
        call.request.actions[0].steps.clear();
        fixture.store.end(call, &ending(Outcome::Recorded)).unwrap();
    }
    let history = fixture.history();
    assert_eq!(fixture.stored_blocks(), 1);
    for second in [0, 4] {
        let rows = history.page(&search(&format!("ENDS-{second} --")), None, 9).unwrap().rows;
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| (row.id, row.command.len() < 400))),
            [(calls[second].id, true)]
        );
    }
    assert_eq!(history.detail(calls[4].id).unwrap().unwrap().command, calls[4].request.command);
}

#[test]
fn a_grant_and_its_calls_lead_to_each_other() {
    let (mut fixture, mut grant, mut covered) = (Fixture::new(), grant(10, "/data"), call(10, "rm covered"));
    (grant.terms.host, covered.request.host) = (Some("devbox".into()), Some("devbox".into()));
    fixture.store.grant(&grant).unwrap();
    fixture.store.end(&covered, &Ending { grants: vec![grant.id], ..ending(Outcome::Consented) }).unwrap();
    fixture.record(11, "rm other", Outcome::Denied);
    let history = fixture.history();
    assert_eq!(history.past_grants(None, 9).unwrap().grants, []);
    fixture.store.end_grant(&grant, End::Revoked, at(10)).unwrap();

    let (detail, past) = (history.detail(covered.id).unwrap().unwrap(), history.past_grants(None, 9).unwrap());
    assert_eq!((detail.actions, detail.row.waited_ms), (covered.request.actions, Some(1500)));
    assert_eq!(detail.grants, past.grants);
    assert_eq!((past.grants[0].used, past.grants[0].ending.as_deref(), past.next), (1, Some("revoked"), None));
    assert_eq!(history.named(&grant.short_id().to_uppercase()).unwrap(), [Named::Grant(grant.id)]);

    let outcomes = |filter| Vec::from_iter(history.entries(&filter).map(|entry| entry.unwrap().outcome()));
    let its_own = ["revoked", "consented", "granted"];
    assert_eq!(outcomes(Filter { grant: Some(grant.id), ..Filter::default() }), its_own);
    assert_eq!(outcomes(Filter { host: Some("devbox".into()), ..Filter::default() }), its_own);
    assert_eq!(outcomes(Filter { host: Some(String::new()), ..Filter::default() }), ["denied"]);
    assert_eq!(outcomes(Filter { until: Some(at(10)), ..Filter::default() }), [""; 0]);
    assert_eq!(outcomes(search("covered")), ["consented"]);
}

#[test]
fn a_long_log_has_each_entry_once_even_within_one_millisecond() {
    let fixture = Fixture::new();
    let numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)";
    let fill = format!(
        "{numbers} INSERT INTO calls (uuid, time_ms, agent, agent_name, session, tool, cwd, demo, outcome, command)
         SELECT printf('%032x', i), i / 2200, '', '', '', '', '', 0, 'denied', '' FROM n;
         INSERT INTO actions (call_id, position, class, effect, rule, summary, target, object, reason, safer, steps)
         SELECT id, 0, 'send', 'ask', '', '', '', '', '', '', '[]' FROM calls;
         INSERT INTO grants (uuid, time_ms, until_ms, source, ending, ended_ms, scopes)
         SELECT uuid, time_ms, 9, 'retry', 'expired', time_ms, '[]' FROM calls"
    );
    fixture.sql().execute_batch(&fill).unwrap();
    let history = fixture.history();
    let key = |entry: Entry| match &entry {
        Entry::Granted(grant) => (entry.time(), 0, grant.id),
        Entry::Call(call, _) => (entry.time(), 1, call.id),
        Entry::Ended(grant, ..) => (entry.time(), 2, grant.id),
    };
    let keys = Vec::from_iter(history.entries(&Filter::default()).map(|entry| key(entry.unwrap())));
    assert!(keys.len() == 7500 && keys.is_sorted_by(|newer, older| newer > older));

    let first = history.past_grants(None, 2000).unwrap();
    let second = history.past_grants(first.next, 500).unwrap();
    let ids = Vec::from_iter(first.grants.iter().chain(&second.grants).map(|grant| grant.id.as_u128()));
    assert_eq!((ids, second.next), (Vec::from_iter((1..=2500).rev()), None));
}

#[test]
fn a_follower_sees_each_entry_once_when_it_has_ended() {
    let (mut fixture, all, waiting, grant) = (Fixture::new(), Filter::default(), call(1, "rm a"), grant(3, "/data"));
    let history = fixture.history();
    fixture.record(0, "rm old", Outcome::Denied);
    fixture.store.begin(&waiting).unwrap();
    let (backlog, mut cursor) = history.last_entries(&all, 9).unwrap();
    assert_eq!(backlog.len(), 1);
    let mut news = || {
        let grants_changed = history.changes(&all, &cursor).unwrap().grants_changed;
        let entries;
        (entries, cursor) = history.entries_since(&all, &cursor).unwrap();
        (Vec::from_iter(entries.iter().map(Entry::outcome)).join(" "), grants_changed)
    };
    assert_eq!(news(), (String::new(), false));
    fixture.store.grant(&grant).unwrap();
    fixture.store.end(&waiting, &ending(Outcome::Approved)).unwrap();
    fixture.store.begin(&call(4, "rm b")).unwrap();
    assert_eq!(news(), ("approved granted".into(), true));
    fixture.store.end_grant(&grant, End::Expired, at(5)).unwrap();
    assert_eq!(news(), ("expired".into(), true));
    fixture.store.end_orphans(at(4), at(6)).unwrap();
    assert_eq!(news(), ("interrupted".into(), false));
    assert_eq!(news(), (String::new(), false));
}

#[test]
fn missed_calls_and_menus_count_what_is_there() {
    let mut fixture = Fixture::new();
    for (second, outcome) in (0..).zip([Outcome::TimedOut, Outcome::Unavailable, Outcome::Denied, Outcome::TimedOut]) {
        fixture.record(second, &format!("rm {second}"), outcome);
    }
    let mut goose = call(9, "rm b");
    (goose.request.agent, goose.request.agent_name, goose.request.project) = ("goose".into(), "Goose".into(), None);
    goose.request.cwd = "/srv".into();
    fixture.store.begin(&goose).unwrap();

    let history = fixture.history();
    let (missed, menus) = (history.missed(&Seen::default(), 1).unwrap(), history.menus().unwrap());
    assert_eq!((missed.count, missed.rows.len(), missed.rows[0].command.as_str()), (3, 1, "rm 3"));
    let agents = Vec::from_iter(menus.agents.iter().map(|agent| (agent.label.as_str(), agent.calls, agent.last)));
    assert_eq!(agents, [("Goose", 1, at(9)), ("Claude Code", 4, at(3))]);
    assert_eq!(Vec::from_iter(menus.projects.iter().map(|project| &project.value)), ["/srv", "/home/dev/shop"]);
}

#[test]
fn reading_does_not_wait_for_a_writer() {
    let mut fixture = Fixture::new();
    fixture.record(0, "rm a", Outcome::Denied);
    let writer = fixture.sql();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM calls").unwrap();
    assert_eq!(commands(&fixture.history(), &search("rm")), ["rm a"]);
}

#[test]
fn a_history_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.db");
    let schema = include_str!("../../migrations/1-calls.sql");
    let rows = r#"
        PRAGMA user_version = 1;
        INSERT INTO calls VALUES (7, '00000000-0000-0000-0000-000000000001', 2000, 'claude', 'Claude Code', 'session-1',
            'Bash', '/home/dev/shop', '/home/dev/shop', 'main', 0, 'consented', 'why', 1500, 'rm メモ');
        INSERT INTO actions VALUES (7, 0, 'delete', 'ask', 'delete-only-copy', 'delete 2 files', '/home/dev/shop',
            'notes/', 2, 2048, 0, '2 kB. None of it is in git.', 'There is no other copy.', 'Commit them first.',
            '["rm メモ"]');
        INSERT INTO grants VALUES (3, '00000000-0000-0000-0000-000000000002', 1000, 901000, 'prompt', 'claude',
            'Claude Code', 'session-1', 3, 'revoked', 3000, '[{"classes":["delete"],"path":"/data","on":null}]', NULL);
        INSERT INTO grant_uses VALUES (7, 3);"#;
    rusqlite::Connection::open(&path).unwrap().execute_batch(&[schema, rows].concat()).unwrap();

    let (mut call, mut grant) = (call(2, "rm メモ"), grant(1, "/data"));
    (call.id, grant.id, grant.used) = (uuid::Uuid::from_u128(1), uuid::Uuid::from_u128(2), 1);
    let covered = Entry::Call(call, Ending { grants: vec![grant.id], ..ending(Outcome::Consented) });
    let history = History::open(&path).unwrap();
    assert_eq!(
        history.last_entries(&Filter::default(), 9).unwrap().0,
        [Entry::Granted(grant.clone()), covered, Entry::Ended(grant, End::Revoked, at(3))]
    );
    assert_eq!(commands(&history, &search("メ")), ["rm メモ"]);
}
