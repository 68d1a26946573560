//! Saves a file of the user's.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sayso_paths::behind_links;
use tempfile::{NamedTempFile, TempPath};

use crate::os;

/// Gives a file this content, keeping its owner, its mode and any link to it. It takes one step unless the file has
/// a hard link. A new file is private, and a read-only one is refused.
pub fn replace_file(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let path = behind_links(path);
    if is_read_only(&path) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    if path.is_file() && os::has_other_names(&path) {
        let old = fs::read(&path)?;
        return overwrite(&path, content.as_ref()).inspect_err(|_| drop(overwrite(&path, &old)));
    }
    let folder = path.parent().ok_or(ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(content.as_ref())?;
    if let Ok(old) = fs::metadata(&path) {
        os::keep_access(&file, &path);
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    os::move_over(file.into_temp_path(), &path)
}

/// Puts a finished copy in the place of a program, even while that runs.
pub fn replace_program(copy: TempPath, program: &Path) -> io::Result<()> {
    os::move_over_program(copy, program)
}

/// Whether a file's mode lets nobody write it. Its folder may still let it be replaced.
pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

/// The file is not emptied first, so on a full disk there is still room for its old content.
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)?;
    file.sync_all()
}
