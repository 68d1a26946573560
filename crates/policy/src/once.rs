//! A table of answers that threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Works out each key's value once. A thread that wants one that is under way waits for it.
#[derive(Debug)]
pub struct Once<Key, Value>(Mutex<HashMap<Key, Arc<OnceLock<Value>>>>);

impl<Key, Value> Default for Once<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Once<Key, Value> {
    pub fn get(&self, key: Key, work_out: impl FnOnce() -> Value) -> Value {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        slot.get_or_init(work_out).clone()
    }
}
