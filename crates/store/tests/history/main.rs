//! The history, as its writers and readers use it.
#![cfg(test)]

mod export;
mod model;
mod pruning;
mod reading;
mod writing;

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use sayso_consent::{Grant, Holder, Scope, Source, Terms};
use sayso_model::{Class, Outcome, Request};
use sayso_store::{Call, Ending, Filter, History, Store};
use tempfile::TempDir;
use uuid::Uuid;

/// A history in a temporary folder, with a writer that stays open as the app's does.
struct Fixture {
    store: Store,
    folder: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(&folder.path().join("history.db")).unwrap(), folder }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("history.db")
    }

    fn history(&self) -> History {
        History::open(&self.path()).unwrap()
    }

    fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path()).unwrap()
    }

    fn record(&mut self, second: i64, command: &str, outcome: Outcome) -> Call {
        let call = call(second, command);
        self.store.end(&call, &ending(outcome)).unwrap();
        call
    }

    /// Leaves ids unused, so that a few calls reach over several of the index's blocks.
    fn skip_ids(&self, count: u32) {
        self.sql().execute("UPDATE sqlite_sequence SET seq = seq + ?1 WHERE name = 'calls'", [count]).unwrap();
    }

    fn stored_blocks(&self) -> u32 {
        self.sql().query_one("SELECT count(*) FROM blocks", [], |row| row.get(0)).unwrap()
    }
}

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

fn call(second: i64, command: &str) -> Call {
    Call { id: Uuid::new_v4(), time: at(second), request: Request::sample(command) }
}

fn ending(outcome: Outcome) -> Ending {
    Ending { outcome, detail: Some("why".into()), waited: Some(Duration::from_millis(1500)), grants: Vec::new() }
}

fn grant(second: i64, path: &str) -> Grant {
    let scopes = vec![Scope { classes: vec![Class::Delete], path: path.into(), on: None }];
    let holder = Some(Holder::of(&Request::sample("")));
    let terms = Terms { holder, host: None, scopes, duration: Duration::from_secs(900), uses: Some(3) };
    let (id, time, until) = (Uuid::new_v4(), at(second), at(second + 900));
    Grant { id, source: Source::Prompt, terms, command: None, time, until, left: Duration::ZERO, used: 0 }
}

fn search(words: &str) -> Filter {
    Filter { search: words.into(), ..Filter::default() }
}

fn commands(history: &History, filter: &Filter) -> Vec<String> {
    history.page(filter, None, usize::MAX).unwrap().rows.into_iter().map(|row| row.command).collect()
}
