//! Switching Sayso off, or answering for the human.

mod files;

pub use files::change;
