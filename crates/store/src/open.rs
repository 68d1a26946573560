//! Opens the database and brings its schema up to date.

use std::io::ErrorKind;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::os::{self, FileId};
use crate::{Error, Store};

/// Every schema change, in order. `user_version` counts those applied. Only ever append.
const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/1-calls.sql"), include_str!("../migrations/2-hosts-and-index.sql")];

/// How long to wait for another writer.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
const BUSY_RETRY: Duration = Duration::from_millis(1);

impl Store {
    /// Opens the history at `path`, creating it, for its owner alone, in a folder that exists.
    pub fn open(path: &Path) -> Result<Self, Error> {
        create_private_file(path).map_err(|cause| Error::Open { path: path.to_owned(), cause: cause.into() })?;
        let file = FileId::of(path);
        let failed = |cause| Error::reading(path, cause);
        let mut connection = connect(path).map_err(failed)?;
        if migrate(&mut connection).map_err(failed)? > MIGRATIONS.len() {
            return Err(Error::Newer(path.to_owned()));
        }
        Ok(Self { connection, file })
    }
}

/// SQLite gives its side files the database's mode. A file that exists is not opened here, because closing it
/// would drop the locks of this process's other connections.
fn create_private_file(path: &Path) -> std::io::Result<()> {
    match os::private().write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open(path)?;
    wait_when_busy(&mut connection)?;
    // Every writer wipes what it frees, or an earlier copy of a row would outlast its pruning.
    connection.pragma_update(None, "secure_delete", true)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
    connection.pragma_update(None, "fullfsync", true)?;
    // When two connections switch a new file to WAL at once, one fails without waiting for the busy timeout.
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < BUSY_TIMEOUT =>
            {
                sleep(BUSY_RETRY);
            }
            result => return result.map(|()| connection),
        }
    }
}

/// A connection that cannot write, to a history that exists.
pub(crate) fn read_only(path: &Path) -> Result<Connection, Error> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)
        .map_err(|cause| Error::reading(path, cause))
}

/// Keeps few of the file's pages in memory. SQLite's own 2 MB would fill with rows that are never read again.
pub(crate) fn cache_little(connection: &Connection) -> rusqlite::Result<()> {
    const PAGES: u32 = 64;
    connection.pragma_update(None, "cache_size", PAGES)
}

/// SQLite's own waiting backs off to 100 ms, and so would sleep through the pauses that pruning leaves for others.
fn wait_when_busy(connection: &mut Connection) -> rusqlite::Result<()> {
    let mut since = Instant::now();
    connection.busy_handler(Some(move |tries| {
        if tries == 0 {
            since = Instant::now();
        }
        sleep(BUSY_RETRY);
        since.elapsed() < BUSY_TIMEOUT
    }))
}

/// Applies the missing migrations, and returns the version that it found.
fn migrate(connection: &mut Connection) -> rusqlite::Result<usize> {
    let found = version(connection)?;
    if found >= MIGRATIONS.len() {
        return Ok(found);
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the write lock: another process may have got there first.
    let found = version(&transaction)?;
    for (number, migration) in (1..).zip(MIGRATIONS).skip(found) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    transaction.commit()?;
    Ok(found)
}

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
}
