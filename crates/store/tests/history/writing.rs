//! What the history keeps, and what it never does.

use std::sync::Barrier;
use std::{fs, thread};

use jiff::Timestamp;
use sayso_model::Outcome;
use sayso_store::{Call, Ending, Entry, Error, Filter, History, Store};
use tempfile::{TempDir, tempdir};

use crate::{call, ending};

fn open(folder: &TempDir) -> Result<Store, Error> {
    Store::open(&folder.path().join("history.db"))
}

fn ended(folder: &TempDir) -> Vec<(Call, Ending)> {
    let call = |entry| match entry {
        Ok(Entry::Call(call, ending)) => (call, ending),
        other => panic!("not a call: {other:?}"),
    };
    History::open(&folder.path().join("history.db")).unwrap().entries(&Filter::default()).map(call).collect()
}

#[test]
fn calls_come_back_whole_and_newest_first() {
    let folder = tempdir().unwrap();
    let (old, mut new) = (call(1, "rm メモ\0"), call(2, "rm b"));
    new.request.actions.push(sayso_model::Action { loss: None, ..old.request.actions[0].clone() });
    open(&folder).unwrap().end(&new, &ending(Outcome::Approved)).unwrap();
    open(&folder).unwrap().end(&old, &ending(Outcome::TimedOut)).unwrap();
    assert_eq!(ended(&folder), [(new, ending(Outcome::Approved)), (old, ending(Outcome::TimedOut))]);
}

#[test]
fn a_call_has_one_row_and_its_first_outcome_stands() {
    let folder = tempdir().unwrap();
    let (mut app, mut hook, call) = (open(&folder).unwrap(), open(&folder).unwrap(), call(1, "rm a"));
    assert!(app.begin(&call).unwrap());
    assert!(hook.end(&call, &ending(Outcome::TimedOut)).unwrap());
    assert!(!app.end(&call, &ending(Outcome::Approved)).unwrap());
    assert!(!app.begin(&call).unwrap());
    app.end_orphans(Timestamp::MAX, Timestamp::MAX).unwrap();
    assert_eq!(ended(&folder), [(call, ending(Outcome::TimedOut))]);
}

#[test]
fn a_call_left_waiting_is_interrupted_but_a_later_one_is_not() {
    let folder = tempdir().unwrap();
    let (mut store, left) = (open(&folder).unwrap(), call(1, "rm a"));
    store.begin(&left).unwrap();
    store.begin(&call(2, "rm b")).unwrap();
    store.end_orphans(left.time, left.time).unwrap();
    assert_eq!(
        ended(&folder),
        [(left, Ending { outcome: Outcome::Interrupted, detail: None, waited: None, grants: Vec::new() })]
    );
}

#[test]
fn many_writers_can_create_it_at_once() {
    for _ in 0..5 {
        let (folder, start) = (tempdir().unwrap(), Barrier::new(6));
        thread::scope(|scope| {
            for second in 0..6 {
                let (folder, start) = (&folder, &start);
                scope.spawn(move || {
                    start.wait();
                    open(folder).unwrap().end(&call(second, "rm a"), &ending(Outcome::Unavailable)).unwrap();
                });
            }
        });
        assert_eq!(ended(&folder).len(), 6);
    }
}

#[test]
fn its_files_are_private_and_hold_nothing_private() {
    let folder = tempdir().unwrap();
    let mut call = call(1, "mail --token hidden-token --body 'hidden words'");
    call.request.private_texts = vec!["hidden words".into()];
    call.request.actions[0].preview = Some("hidden preview".into());
    let mut store = open(&folder).unwrap();
    store.end(&call, &ending(Outcome::Denied)).unwrap();

    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 3, "the database, its log and its index");
    for file in files {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("hidden"), "{file:?}");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    }
}

#[test]
fn a_newer_history_is_refused() {
    let folder = tempdir().unwrap();
    let newer = rusqlite::Connection::open(folder.path().join("history.db")).unwrap();
    newer.pragma_update(None, "user_version", 999).unwrap();
    assert!(open(&folder).unwrap_err().to_string().contains("written by a newer Sayso"));
}

#[test]
fn a_damaged_history_is_named_and_left_as_it_is() {
    let folder = tempdir().unwrap();
    let (path, rubbish) = (folder.path().join("history.db"), "rubbish".repeat(100));
    fs::write(&path, &rubbish).unwrap();
    assert!(open(&folder).unwrap_err().to_string().contains(path.to_str().unwrap()));
    assert_eq!(fs::read_to_string(path).unwrap(), rubbish);
}

#[test]
fn ending_orphans_needs_no_write_lock_when_there_are_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.db");
    let mut store = Store::open(&path).unwrap();
    let writer = rusqlite::Connection::open(&path).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    store.end_orphans(Timestamp::MAX, Timestamp::MAX).unwrap();
}
