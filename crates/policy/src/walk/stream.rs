//! What a command prints, and how it ends.

use std::path::Path;

use super::Walk;
use crate::shell::Shell;
use crate::word;

/// What flows through a pipe.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Stream {
    #[default]
    Nothing,
    /// Text, which may have holes.
    Text(String),
    /// A file's content, by absolute path. It is read only if someone needs it.
    File(String),
}

impl Stream {
    /// How much of it is held in memory.
    pub fn bytes(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }
}

/// How a command ends, as far as that can be told.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Status {
    Success,
    /// A program that may fail, though whoever wrote the call expects it not to.
    #[default]
    Probably,
    /// A test that may go either way.
    Unknown,
    Failure,
    /// `exit`, `return`, `break` or `continue`: the commands after it do not run.
    Left,
}

impl Status {
    pub fn negated(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            _ => Self::Unknown,
        }
    }
}

/// The result of walking a command.
#[derive(Debug, Clone, Default)]
pub struct Ran {
    pub status: Status,
    pub output: Stream,
}

impl Ran {
    pub fn status(status: Status) -> Self {
        Self { status, output: Stream::Nothing }
    }

    pub fn printing(text: String) -> Self {
        Self { status: Status::Probably, output: Stream::Text(text) }
    }
}

impl Walk<'_> {
    /// A stream's text, which is a hole if it is a file that cannot be read.
    pub fn text_of(&self, stream: &Stream, shell: &Shell) -> String {
        match stream {
            Stream::Nothing => String::new(),
            Stream::Text(text) => self.files.note_unknown(text).to_owned(),
            Stream::File(path) => self.files.read(path, shell).unwrap_or_else(|| word::output_of(["cat", path])),
        }
    }

    /// A stream's text for use in a word or a filter. Most such uses are harmless, so a quick walk reads no file.
    /// It counts against no limit: a caller that keeps the text [spends](Self::spend) on it.
    pub fn glance_at(&self, stream: Stream, shell: &Shell) -> String {
        match stream {
            Stream::Text(text) => text,
            Stream::File(path) if crate::files::is_credential(Path::new(&path)) || !self.may_look_closer() => {
                word::output_of(["cat", &path])
            }
            other => self.text_of(&other, shell),
        }
    }

    /// One stream after another.
    pub fn concatenate(&self, first: Stream, second: Stream, shell: &Shell) -> Stream {
        match (first, second) {
            (Stream::Nothing, only) | (only, Stream::Nothing) => only,
            (first, second) => {
                let (mut text, second) = (self.glance_at(first, shell), self.glance_at(second, shell));
                text.push_str(&second);
                Stream::Text(word::bounded(text))
            }
        }
    }
}
