//! Names that may stand for the same file.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, is_separator};

use unicode_normalization::UnicodeNormalization;

use crate::{Family, System};

impl System {
    /// The one form of all the spellings that may stand for a name.
    #[inline]
    pub fn fold(self, name: &str) -> Cow<'_, str> {
        if self.folds() { self.folded(name).into() } else { name.into() }
    }

    fn folded(self, name: &str) -> String {
        // By way of upper case, `ſ` becomes `s` and `ς` becomes `σ`.
        let caseless = |c: char| c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        match self.family {
            _ if name.is_ascii() => name.to_ascii_lowercase(),
            Family::MacOs => name.nfd().flat_map(caseless).nfc().collect(),
            _ => name.chars().flat_map(caseless).collect(),
        }
    }

    /// The form in which wildcards are matched. A Mac's shells compose letters, but mind their case.
    #[inline]
    pub fn for_wildcards(self, text: &str) -> Cow<'_, str> {
        match self.family {
            Family::MacOs if !text.is_ascii() => text.nfc().collect::<String>().into(),
            Family::Windows => self.fold(text),
            _ => text.into(),
        }
    }

    /// Whether two names may stand for the same file.
    pub fn may_be_same(self, a: &OsStr, b: &OsStr) -> bool {
        a == b || self.folds() && a.to_str().zip(b.to_str()).is_some_and(|(a, b)| self.folded(a) == self.folded(b))
    }

    /// The rest of `path` below `folder`, if it may be in there. This errs on the side of yes, so it is for what
    /// forbids, and never for what allows.
    #[inline]
    pub fn loosely_below<'p>(self, path: &'p Path, folder: &Path) -> Option<&'p Path> {
        if !self.folds() {
            return if differ_within_a_name(path, folder) { None } else { path.strip_prefix(folder).ok() };
        }
        let mut rest = path.components();
        let mut fits = |name: &OsStr| rest.next().is_some_and(|own| self.may_be_same(own.as_os_str(), name));
        folder.components().all(|name| fits(name.as_os_str())).then_some(rest.as_path())
    }

    /// Whether the volume of a real folder, which need not exist yet, ignores letter case.
    pub fn ignores_case_in(self, folder: &Path) -> bool {
        let flip = |c: char| if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
        let answer = |above: &Path| {
            let name = (self.stored_name)(above)?.into_string().ok()?;
            let flipped: String = name.chars().map(flip).collect();
            (flipped != name).then(|| (self.stored_name)(&above.with_file_name(flipped)).is_some_and(|it| it == *name))
        };
        self.folds() && folder.ancestors().find_map(answer).unwrap_or(true)
    }

    /// The name in its folder's listing that a path's last one stands for.
    pub fn listed_name(self, path: &Path) -> Option<OsString> {
        let name = path.file_name()?;
        let names = fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|listed| self.may_be_same(listed, name)).max_by_key(|listed| listed == name)
    }
}

/// Whether the first bytes that differ in two paths are both letters of a name. That is quicker to see than the names.
fn differ_within_a_name(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| path.as_os_str().as_encoded_bytes());
    let is_letter = |byte: &u8| *byte != b'.' && !is_separator((*byte).into());
    a.iter().zip(b).find(|(a, b)| a != b).is_some_and(|(a, b)| is_letter(a) && is_letter(b))
}
