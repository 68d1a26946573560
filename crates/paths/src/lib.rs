//! How each system spells, compares and resolves paths.
//!
//! A *real* path is absolute, has no link or `..` in it, and has each name as the disk stores it. So two real paths
//! of things that exist compare byte for byte on every system and volume, and that is how whatever allows something
//! compares them. A name that is not on disk yet has no stored form, so whatever forbids something compares loosely.

mod names;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(windows, path = "os/windows.rs")]
mod os;
mod resolve;
#[cfg(any(test, feature = "sample"))]
mod sample;
#[cfg(test)]
mod tests;
pub mod text;
pub mod windows;

use std::ffi::OsString;
use std::path::Path;

pub use resolve::{Tree, behind_links, below_home, is_within};

/// A kind of operating system.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Names are bytes.
    Linux,
    /// Most volumes ignore letter case, and all ignore how a letter is composed.
    MacOs,
    /// Drives, two separators, short names, and no regard for letter case.
    Windows,
}

/// The system whose paths are meant.
#[derive(Debug, Clone, Copy)]
pub struct System {
    /// Its kind.
    pub family: Family,
    /// The name under which the disk stores what is at a path. A link at its end is not followed.
    pub stored_name: fn(&Path) -> Option<OsString>,
}

impl System {
    /// The one that this program runs on.
    pub const CURRENT: Self = Self { family: os::FAMILY, stored_name: os::stored_name };

    /// Whether it is Windows.
    #[inline]
    pub fn is_windows(self) -> bool {
        self.family == Family::Windows
    }

    /// Whether a name may have several spellings.
    #[inline]
    pub fn folds(self) -> bool {
        self.family != Family::Linux
    }
}
