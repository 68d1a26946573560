//! A file's text, as the call would find it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::overlay::{View, Written};
use super::{Files, Place};
use crate::shell::Shell;
use crate::word;

/// How much of one file is read.
const MAX_READ_BYTES: u64 = 4 << 20;
/// How much of a file's start says whether it is text.
const HEAD_BYTES: u64 = 1024;

impl Files<'_> {
    /// A file's text. What lies past the size limit is a hole. `None` for a binary or anything but a regular file.
    pub fn read(&self, path: &str, shell: &Shell) -> Option<String> {
        let Place::Local(path) = self.locate(path, shell) else { return None };
        let text = self.counted(self.text_at(&path)?);
        if self.overlay.written(&path).is_some() {
            self.note_unknown(&text);
        }
        Some(text)
    }

    /// A script's text, the same however it was saved.
    pub fn read_script(&self, path: &str, shell: &Shell) -> Option<String> {
        self.read(path, shell).map(|text| as_typed(&text))
    }

    /// What follows a file's last line break. However often the call has appended, only the last pieces are read.
    pub fn last_line(&self, path: &str, shell: &Shell) -> Option<String> {
        let content = self.content(path, shell)?;
        self.note_versions(&content);
        self.counted(content.ending(self.version)?).rsplit('\n').next().map(str::to_owned)
    }

    /// Where the text of a regular file comes from. This reads none of it.
    pub fn content(&self, path: &str, shell: &Shell) -> Option<Written> {
        let Place::Local(path) = self.locate(path, shell) else { return None };
        self.overlay.content(&path)
    }

    /// How much text has been read, each as often as it was.
    pub fn bytes_read(&self) -> usize {
        self.bytes_read.get()
    }

    fn counted(&self, text: String) -> String {
        self.bytes_read.set(self.bytes_read.get().saturating_add(text.len()));
        text
    }

    fn note_versions(&self, written: &Written) {
        self.versions_met.set(self.versions_met.get().max(written.count_versions()));
    }

    /// The text of a located file, for a use that decides no verdict by itself.
    pub(super) fn text_at(&self, path: &Path) -> Option<String> {
        if let Some(written) = self.overlay.written(path) {
            self.note_versions(written);
            return written.text(self.version);
        }
        match self.overlay.view(path) {
            View::Disk(real) | View::Copy(real) => read_text(&real),
            _ => None,
        }
    }

    /// The most texts that a file which has been read may hold, as branches of the call have written over it.
    pub fn versions_met(&self) -> usize {
        self.versions_met.get()
    }
}

/// A file's text without what an editor adds on saving: a byte-order mark and carriage returns.
pub fn as_typed(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
}

/// Reads a text file on disk. What is past the limit, and whatever a FIFO would give, is unknown.
pub fn read_text(path: &Path) -> Option<String> {
    let unread = || word::output_of(["cat", &path.to_string_lossy()]);
    if !fs::metadata(path).ok().filter(|file| !file.is_dir())?.is_file() {
        return (!path.starts_with("/dev") && !path.starts_with("/proc")).then(unread);
    }
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    // Windows tools save scripts and SQL as UTF-16, which this reads by its byte-order mark.
    let decode = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
    // An installer is a script with its archive after it.
    if decode(&bytes).contains('\0') && !bytes.starts_with(b"#!") {
        return None;
    }
    let read = file.take(MAX_READ_BYTES).read_to_end(&mut bytes).ok()?;
    let text = decode(&bytes);
    Some(if read as u64 == MAX_READ_BYTES { format!("{text}\n{}", unread()) } else { text })
}
