//! What git has said, kept for judgements that all look at the same moment's repositories.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::refs::Refs;
use super::status::Index;

/// Git's directory, its arguments and its input.
type Question = (PathBuf, Vec<String>, Option<String>);

/// Its exit code and output for each, or `None` if it could not be run or took too long.
pub(super) type Runs = Once<Question, Option<(i32, String)>>;

#[derive(Debug, Default)]
pub struct Answers {
    pub(super) runs: Runs,
    /// By the repository's root.
    pub(super) indexes: Once<PathBuf, Arc<Index>>,
    pub(super) refs: Once<PathBuf, Option<Arc<Refs>>>,
}

/// Works out each key's value once. A thread that wants one that is under way waits for it.
#[derive(Debug)]
pub(super) struct Once<Key, Value>(Mutex<HashMap<Key, Arc<OnceLock<Value>>>>);

impl<Key, Value> Default for Once<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Once<Key, Value> {
    pub(super) fn get(&self, key: Key, work_out: impl FnOnce() -> Value) -> Value {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        slot.get_or_init(work_out).clone()
    }
}
