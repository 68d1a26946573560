//! A connection to the history that queries take turns on.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use sayso_store::{Error, History};

pub(crate) struct Reader {
    open: fn(&Path) -> Result<History, Error>,
    history: Mutex<Option<History>>,
}

impl Reader {
    pub(crate) fn new(open: fn(&Path) -> Result<History, Error>) -> Self {
        Self { open, history: Mutex::default() }
    }

    /// Opens the history if that has not been done.
    pub(crate) fn read<T>(&self, path: &Path, query: impl FnOnce(&History) -> Result<T, Error>) -> Result<T, Error> {
        let mut shared = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let history = shared.take().map_or_else(|| (self.open)(path), Ok)?;
        query(shared.insert(history))
    }

    pub(crate) fn close(&self) {
        *self.history.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
