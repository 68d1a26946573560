//! What pruning deletes, and that it is really gone.

use std::fs;

use fastrand::Rng;
use jiff::Timestamp;
use sayso_consent::End;
use sayso_model::Outcome;
use sayso_store::{Ending, Filter, Pruned, Store};

use crate::{Fixture, at, call, commands, ending, grant, search};

impl Fixture {
    fn prune(&self, before: Option<Timestamp>) -> Pruned {
        let counted = self.history().prunable(before).unwrap();
        assert_eq!(Store::open(&self.path()).unwrap().prune(before).unwrap(), counted);
        counted
    }

    fn files_hold(&self, text: &str) -> bool {
        let mut files = fs::read_dir(&self.folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    }
}

#[test]
fn what_still_waits_or_is_live_stays() {
    let (mut fixture, ended, live) = (Fixture::new(), grant(0, "/bygone"), grant(0, "/live"));
    fixture.store.grant(&ended).unwrap();
    fixture.store.grant(&live).unwrap();
    fixture.store.end(&call(1, "rm bygone"), &Ending { grants: vec![ended.id], ..ending(Outcome::Consented) }).unwrap();
    fixture.store.end_grant(&ended, End::Revoked, at(2)).unwrap();
    fixture.store.begin(&call(3, "rm waiting")).unwrap();
    fixture.record(5, "rm later", Outcome::Denied);
    let (window, all) = (fixture.history(), Filter::default());

    assert_eq!(fixture.prune(Some(at(5))), Pruned { calls: 1, grants: 1 });
    assert_eq!(commands(&window, &all), ["rm later", "rm waiting"]);
    assert_eq!(fixture.prune(None), Pruned { calls: 1, grants: 0 });
    assert_eq!(commands(&window, &all), ["rm waiting"]);
    assert!(fixture.files_hold("/live") && !fixture.files_hold("bygone") && !fixture.files_hold("rm later"));
}

#[test]
fn pruned_text_leaves_a_history_that_is_too_large_to_rewrite() {
    let (mut fixture, mut rng, mut waiting) = (Fixture::new(), Rng::with_seed(8), Vec::new());
    // Rows that grow when they end are moved between pages, where older versions of SQLite left copies. Old calls lie among new ones,
    // so that many pages which have held an old one stay in use.
    for number in 0..600 {
        let (second, word) = if number % 2 == 0 { (0, "bygone ") } else { (1, "recent ") };
        waiting.push(call(second, &word.repeat(if number == 0 { 900 } else { rng.usize(1..60) })));
        fixture.store.begin(waiting.last().unwrap()).unwrap();
        while waiting.len() > rng.usize(..30) {
            let detail = Some("why ".repeat(rng.usize(..10)));
            let call = waiting.swap_remove(rng.usize(..waiting.len()));
            fixture.store.end(&call, &Ending { detail, ..ending(Outcome::TimedOut) }).unwrap();
        }
    }
    fixture.store.end_orphans(Timestamp::MAX, Timestamp::MAX).unwrap();
    fixture.sql().execute_batch("CREATE TABLE ballast AS SELECT zeroblob(9000000)").unwrap();
    let window = fixture.history();
    let recent = || Vec::from_iter(window.entries(&search("recent")).map(Result::unwrap));
    let before = recent();
    assert!(before.len() == 300 && fixture.stored_blocks() == 1 && fixture.files_hold("bygone"));

    assert_eq!(fixture.prune(Some(at(1))).calls, 300);
    assert!(!fixture.files_hold("bygone") && commands(&window, &search("bygone")).is_empty());
    assert!(recent() == before);
    assert_eq!(fixture.sql().query_one("PRAGMA integrity_check", [], |row| row.get(0)), Ok("ok".to_owned()));
}

#[test]
fn an_export_that_is_left_halfway_neither_holds_up_pruning_nor_fails() {
    let (mut fixture, all) = (Fixture::new(), Filter::default());
    (0..50).for_each(|second| drop(fixture.record(second, "rm bygone", Outcome::Recorded)));
    let pager = fixture.history();
    let mut entries = pager.entries(&all);
    assert!(entries.next().is_some());
    fixture.prune(None);
    assert!(!fixture.files_hold("bygone") && entries.count() < 25);
}
