//! The text that a call has put into a file.

use rpds::List;

use crate::word;

/// It may have holes. Appending copies none of it.
#[derive(Debug, Clone, Default)]
pub struct Written {
    /// The newest first.
    pieces: List<String>,
    bytes: usize,
    /// Whether it was only appended, so that what the disk holds comes first.
    pub follows_disk: bool,
}

impl Written {
    pub fn new(text: String) -> Self {
        Self::default().followed_by(text)
    }

    pub fn after_disk() -> Self {
        Self { follows_disk: true, ..Self::default() }
    }

    pub fn followed_by(&self, text: String) -> Self {
        match self.bytes + text.len() {
            bytes if bytes > word::MAX_TEXT_BYTES => Self::new(word::hole("TOO_LONG")),
            bytes => Self { pieces: self.pieces.push_front(text), bytes, ..*self },
        }
    }

    pub fn text(&self) -> String {
        self.pieces.reverse().iter().map(String::as_str).collect()
    }
}
