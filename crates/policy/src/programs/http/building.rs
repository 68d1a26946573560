//! Builds a request from a client's arguments, its files and its standard input.

use super::Request;
use crate::programs::Call;
use crate::walk::{Stream, Walk, size_of_words};
use crate::{files, word};

impl Request {
    /// Notes that a file is sent, or standard input if `path` is `-`. Returns its text if that was piped.
    pub(super) fn attach(&mut self, call: &Call, path: &str) -> Option<String> {
        match (word::among("- /dev/stdin", path), call.stdin) {
            (true, Stream::Nothing) => return Some(String::new()),
            (true, Stream::Text(text)) => return Some(text.clone()),
            (true, Stream::File(path)) => self.uploads.push(path.clone()),
            (false, _) => self.uploads.push(path.to_owned()),
        }
        None
    }

    /// The same, for a file whose text is the body or a field. A credential is not read.
    pub(super) fn read(&mut self, walk: &Walk, call: &Call, path: &str) -> String {
        self.attach(call, path).unwrap_or_else(|| {
            let path = self.uploads.last().filter(|path| !files::is_credential(path.as_ref()));
            path.and_then(|path| walk.files.read(path, call.shell)).unwrap_or_else(|| word::hole("file"))
        })
    }

    /// Adds an encoded piece to a form.
    pub(super) fn add(&mut self, piece: &str) {
        self.body.extend((!self.body.is_empty()).then_some('&'));
        self.body = word::bounded(std::mem::take(&mut self.body) + piece);
    }

    /// The bytes that sending it to one more URL copies.
    pub(super) fn size(&self) -> usize {
        self.body.len() + size_of_words(&self.uploads)
    }

    pub(super) fn add_query(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.url.push(if self.url.contains('?') { '&' } else { '?' });
            self.url.push_str(piece);
        }
    }

    /// Sets the method, by default the one that the body calls for.
    pub(super) fn choose_method(&mut self, given: Option<&str>) {
        let is_empty = self.body.is_empty() && self.uploads.is_empty();
        self.method = given.unwrap_or(if is_empty { "GET" } else { "POST" }).to_owned();
    }
}
