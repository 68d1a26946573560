//! Keeps damaged histories aside, each in a folder of its own.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::ZonedDateTime;
use uuid::Uuid;

/// Starts the name of each such folder.
const DAMAGED: &str = "damaged-";
/// An empty file in the folder, until the app has told the user. A hook that lets its call pass has no way to.
const UNTOLD: &str = "untold";

/// The folders beside the history at `path` that each hold a damaged one, oldest first.
pub fn damaged_histories(path: &Path) -> Vec<PathBuf> {
    let beside = path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut found: Vec<PathBuf> =
        beside.filter(|file| file.file_name().to_string_lossy().starts_with(DAMAGED)).map(|file| file.path()).collect();
    found.sort();
    found
}

/// Moves the history's files into a new folder beside them.
pub(crate) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let (time, unique) = (ZonedDateTime::now(), Uuid::new_v4().as_fields().0);
    let folder = path.with_file_name(format!("{DAMAGED}{}-{unique:08x}", time.strftime("%F-%H%M")));
    fs::create_dir(&folder)?;
    // The database goes last: SQLite deletes a journal that it finds beside a new one.
    let moved = ["-wal", "-shm", ""].into_iter().try_for_each(|suffix| {
        let mut name = path.file_name().unwrap_or_default().to_owned();
        name.push(suffix);
        match fs::rename(path.with_file_name(&name), folder.join(&name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    });
    // Windows moves no file that another program has open. Only an empty folder can be removed.
    moved.inspect_err(|_| drop(fs::remove_dir(&folder)))?;
    // Where not even an empty file fits, neither does a new history, and the user is told of that.
    let _ = fs::write(folder.join(UNTOLD), "");
    Ok(folder)
}

/// The folders that the user has yet to be told of, each only once.
pub(crate) fn take_untold(path: &Path) -> impl Iterator<Item = PathBuf> {
    damaged_histories(path).into_iter().filter(|folder| fs::remove_file(folder.join(UNTOLD)).is_ok())
}

/// What the user is told of a folder.
pub(crate) fn news_of(folder: PathBuf) -> String {
    format!("the history was damaged, so a new one has begun, and the old one is in `{}`", folder.display())
}
