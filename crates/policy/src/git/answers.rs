//! What git has said, kept for judgements that all look at the same moment's repositories.

use std::path::PathBuf;
use std::sync::Arc;

use super::refs::Refs;
use super::status::Index;
use crate::once::Once;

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
