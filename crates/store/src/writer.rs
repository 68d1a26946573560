//! A connection for writing that outlasts the file: one that is moved, deleted or damaged gets a successor.

use std::path::PathBuf;

use rusqlite::config::DbConfig;
use sayso_consent::Grant;
use uuid::Uuid;

use crate::os::{self, FileId};
use crate::{Error, Store, damaged, open};

/// Writes to whichever history is at its path.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    store: Option<Store>,
    set_aside: Option<PathBuf>,
    carried: Vec<Grant>,
}

impl Writer {
    /// Opens nothing yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, store: None, set_aside: None, carried: Vec::new() }
    }

    /// Makes a change. If SQLite finds the file damaged, that is kept aside and the change goes into a new one.
    pub fn change<T>(&mut self, change: impl Fn(&mut Store) -> Result<T, Error>) -> Result<T, Error> {
        let is_damaged = |result: &Result<T, Error>| result.as_ref().is_err_and(Error::is_corruption);
        let result = self.attempt(&change);
        if !is_damaged(&result) {
            return result;
        }
        let lock = os::private().write(true).create(true).truncate(false).open(self.path.with_extension("lock"));
        let Ok(_turn) = lock.and_then(|lock| lock.lock().map(|()| lock)) else { return result };
        // Another writer may have started the new history meanwhile.
        let result = self.attempt(&change);
        if !is_damaged(&result) {
            return result;
        }
        let Ok(folder) = damaged::set_aside(&self.path) else { return result };
        self.set_aside = Some(folder);
        self.attempt(&change)
    }

    /// Copies the journal into the database, as far as readers allow, so that a copy of that one file is whole.
    pub fn flush(&self) {
        // A journal that stays is read as ever.
        let _ = self.store.as_ref().map(|store| store.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"));
    }

    /// Adds a live grant to each history that succeeds this one.
    pub fn carry(&mut self, grant: Grant) {
        self.carried.push(grant);
    }

    /// Undoes [`Writer::carry`].
    pub fn stop_carrying(&mut self, id: Uuid) {
        self.carried.retain(|grant| grant.id != id);
    }

    /// Words for the user, once, after this writer has kept a damaged history aside.
    pub fn take_news(&mut self) -> Option<String> {
        self.set_aside.take().map(damaged::news_of)
    }

    /// The same for the app, of each history that any writer has kept aside.
    pub fn take_untold(&self) -> impl Iterator<Item = String> {
        damaged::take_untold(&self.path).map(damaged::news_of)
    }

    /// A failure closes the connection, which would stay read-only after the file has become writable.
    fn attempt<T>(&mut self, change: impl Fn(&mut Store) -> Result<T, Error>) -> Result<T, Error> {
        let (mut store, ready) = match self.store.take().filter(|store| store.file == FileId::of(&self.path)) {
            Some(store) => (store, Ok(())),
            None => {
                let mut store = Store::open(&self.path)?;
                let ready = self.furnish(&mut store);
                (store, ready)
            }
        };
        let result = ready.and_then(|()| change(&mut store)).inspect_err(|error| {
            // Closing would copy the journal into the damaged file.
            let _ = store.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, error.is_corruption());
        })?;
        self.store = Some(store);
        Ok(result)
    }

    /// Readies a connection that has just been opened, perhaps to a new file.
    fn furnish(&self, store: &mut Store) -> Result<(), Error> {
        open::cache_little(&store.connection)?;
        self.carried.iter().try_for_each(|grant| store.grant(grant))
    }
}
