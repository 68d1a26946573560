//! The Unix back end.

use std::fs::{File, Metadata};
use std::os::unix::fs::{MetadataExt, fchown};

/// Gives a new file the owner of the one that it replaces, as under `sudo` or in a container.
pub(crate) fn keep_owner(new: &File, old: &Metadata) {
    // Only root may give a file away.
    let _ = fchown(new, Some(old.uid()), Some(old.gid()));
}

/// Whether a file has hard links, which a new file in its place would not share.
pub(crate) fn has_other_names(file: &Metadata) -> bool {
    file.nlink() > 1
}
