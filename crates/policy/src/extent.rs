//! How far an action reaches, for a grant to be checked against. Whatever is in doubt is unknown.

use std::path::{Path, PathBuf};

use sayso_model::{Class, Extent, Move};

use crate::files::is_credential;
use crate::findings::{self, Finding};
use crate::walk::Details;
use crate::word;

const DATABASE_ENDINGS: &str = "db db3 sqlite sqlite3 duckdb mdb accdb rdb aof mdf ibd wt ldb realm";
const DATABASE_NAMES: &str = "pg_version ibdata1";
const SIDE_FILES: [&str; 4] = ["-wal", "-shm", "-journal", ".wal"];

/// Rules whose actions reach further than their target says: to a credential, or to commands that were not read.
const OPEN_ENDED: [&str; 3] =
    [findings::UPLOAD_CREDENTIAL.id, findings::GIT_PUSH_CREDENTIAL.id, findings::TOO_COMPLEX.id];

/// Whether a grant covers a file only by naming it.
pub fn is_guarded(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = SIDE_FILES.iter().find_map(|side| name.strip_suffix(side)).unwrap_or(&name);
    is_credential(path)
        || path.iter().any(|folder| folder.eq_ignore_ascii_case(".git"))
        || word::among(DATABASE_NAMES, name)
        || name.rsplit_once('.').is_some_and(|(_, ending)| word::among(DATABASE_ENDINGS, ending))
}

/// The extent of an action on located paths.
pub fn of_files(paths: Vec<PathBuf>, guarded: Vec<PathBuf>, incomplete: bool, moves: Vec<Move>) -> Extent {
    let can_be_sent = !paths.is_empty() && paths.iter().chain(&guarded).all(|path| path.to_str().is_some());
    if can_be_sent { Extent::Files { paths, guarded, incomplete, moves } } else { Extent::Unknown }
}

/// The extent of an action on a repository's stashes or branches.
pub fn of_repository(root: &Path) -> Extent {
    of_files(vec![root.to_owned()], Vec::new(), false, Vec::new())
}

/// The extent of an action that names no files, and runs in a located `directory`.
pub fn of_other(finding: &Finding, details: &Details, directory: Option<PathBuf>) -> Extent {
    let names = match finding.class {
        class if class.is_local() || class == Class::Tamper || OPEN_ENDED.contains(&finding.id) => None,
        Class::ForcePush => reference(&details.object),
        _ => recipients(&details.target),
    };
    let is_known = |names: &Vec<String>| names.iter().chain([&details.target]).all(|text| word::is_known(text));
    match (directory.filter(|directory| directory.to_str().is_some()), names.filter(is_known)) {
        (Some(directory), Some(names)) => Extent::Outward { directory, target: details.target.clone(), names },
        _ => Extent::Unknown,
    }
}

fn reference(object: &str) -> Option<Vec<String>> {
    let name = object.strip_prefix("branch ").or_else(|| object.strip_prefix("tag "))?;
    // A refspec with a star stands for many branches.
    (!name.contains(['*', ' '])).then(|| vec![name.to_owned()])
}

/// Each item of a target that is a list. An address or a channel ends an item, with or without a comma.
pub fn recipients(target: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for item in target.split([',', ';']) {
        let words: Vec<&str> = item.split_whitespace().collect();
        if matches!(words.as_slice(), [.., "and", _, "more"]) {
            return None;
        }
        names.extend(words.split_inclusive(|word| word.contains(['@', '#'])).map(|words| words.join(" ")));
    }
    (!names.is_empty()).then_some(names)
}
