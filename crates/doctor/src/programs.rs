//! Names, finds and compares programs' files.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

pub(crate) const HOOK: &str = "sayso";
pub(crate) const APP: &str = "sayso-app";

/// Small enough for the processor's cache. Reading two programs whole takes four times as long.
const COMPARED_BYTES: usize = 128 << 10;

pub(crate) fn file_name(program: &str) -> String {
    format!("{program}{}", env::consts::EXE_SUFFIX)
}

pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

/// Each program of this name in the absolute folders of a `PATH`.
pub(crate) fn on_path(program: &str, path: Option<&OsStr>) -> impl Iterator<Item = PathBuf> {
    let files = path.into_iter().flat_map(env::split_paths).map(move |folder| folder.join(file_name(program)));
    files.filter(|file| file.is_absolute() && file.is_file())
}

pub(crate) fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(COMPARED_BYTES, file));
    let (mut one, mut other) = (open(one)?, open(other)?);
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left.get(..length) != right.get(..length) {
            return Ok(left.is_empty() && right.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_differ_by_their_last_byte_or_their_length() {
        let folder = tempfile::tempdir().unwrap();
        let [one, other] = ["one", "other"].map(|name| folder.path().join(name));
        let start = "x".repeat(2 * COMPARED_BYTES);
        for [left, right] in [["", ""], ["a", "a"], ["a", "b"], ["", "a"], ["ab", "a"]] {
            fs::write(&one, start.clone() + left).unwrap();
            fs::write(&other, start.clone() + right).unwrap();
            assert_eq!(have_same_bytes(&one, &other).unwrap(), left == right, "{left} {right}");
        }
    }
}
