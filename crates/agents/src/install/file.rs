//! Reads and replaces whole files. `None` stands for a file that is not there.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use sayso_model::replace_file;
use sayso_paths::behind_links;

use super::InstallError;

pub(super) fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        // A pipe or a device would never end.
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => String::from_utf8(fs::read(path)?).map(Some).map_err(|error| {
            let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
            let line = 1 + valid.filter(|byte| **byte == b'\n').count();
            io::Error::new(ErrorKind::InvalidData, format!("it is not UTF-8 on line {line}"))
        }),
    }
}

/// Gives the file this content, unless it has it. A link stays, whatever becomes of its file.
pub(super) fn replace(path: &Path, content: Option<&str>) -> Result<(), InstallError> {
    let replaced = read(path).and_then(|old| match content {
        _ if old.as_deref() == content => Ok(()),
        Some(content) => replace_file(path, content),
        None => fs::remove_file(behind_links(path)),
    });
    replaced.map_err(|cause| InstallError::File { path: path.to_owned(), cause })
}
