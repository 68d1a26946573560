//! A database that is a local file.

use crate::files::Place;
use crate::files::changes::{self, How};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

/// Notes the change to a database's file, if these statements make one.
pub fn note_sql(walk: &mut Walk, shell: &Shell, database: &str, sql: &str) {
    let verbs = sql.split(';').filter_map(|statement| statement.split_whitespace().next());
    let writes = |verb: String| word::among("insert update delete replace create alter drop", &verb);
    if !database.contains(":memory:") && verbs.map(str::to_ascii_lowercase).any(writes) {
        changes::touch(walk, shell, database, How::Edit(&|_| None));
    }
}

/// Whether a database is in memory, or in a file that nobody would miss.
pub fn is_disposable_database(walk: &Walk, shell: &Shell, database: &str) -> bool {
    let path = database.strip_prefix("file:").map_or(database, |uri| uri.split('?').next().unwrap_or_default());
    let is_measurable = !database.contains("://") && !database.starts_with("md:");
    path.is_empty()
        || database.contains(":memory:")
        || is_measurable
            && match walk.files.locate(path, shell) {
                Place::Local(path) => walk.files.measure(&[path]).is_empty(),
                Place::Unknown(path) => word::known_prefix(&path).starts_with("/tmp/"),
                Place::Throwaway => true,
            }
}
