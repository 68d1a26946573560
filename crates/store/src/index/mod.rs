//! The index that answers every filter.
//!
//! The chart counts all the calls that pass a filter, and SQLite's own indexes take too long over a million of them,
//! since they visit one row at a time. Its full-text index also cannot find one or two characters. So calls are
//! indexed in blocks of consecutive ids. For each [`Field`], a block has one blob that lists the values in it, each
//! with its rows. A query reads only the blobs of the fields that it names.
//!
//! A call that has ended never changes, so a stored block stays right until pruning deletes it. Calls that are in no
//! stored block are indexed in memory by the same code, whenever a query meets them.

mod block;
mod build;
mod lists;
mod save;
mod select;

pub(crate) use block::{Block, Segment};
pub(crate) use save::is_behind;
pub(crate) use select::{Query, Selection};

/// The ids in a block. The schema's trigger and the rows' encoding depend on it.
const BLOCK: usize = 4096;

/// The id of a block's row 0.
fn first_id(block: i64) -> i64 {
    block * BLOCK as i64
}

/// What a block knows about its calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Field {
    /// Not a list of values: each row's milliseconds, as 8 bytes.
    Time,
    /// Nor this: for each row, 16 bytes with a bit for each ASCII character in its words. A common letter is in so many
    /// words that finding them all would be slow.
    Ascii,
    /// A call that waits has none.
    Outcome,
    Class,
    Agent,
    Project,
    Session,
    Host,
    Rule,
    /// The rules that wanted the human asked.
    Asker,
    /// The words that search looks in.
    Word,
    /// The long calls whose words there was no room for, since a block must be quick to write. Search reads their rows.
    Unindexed,
}
