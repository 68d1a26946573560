//! From any spelling of a path to the real one.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, is_separator};
use std::{env, fs};

use crate::{Family, System, os, text, windows};

/// How many links one path may lead through, as on Linux.
const MAX_LINKS: usize = 40;
/// Where macOS mounts the volume whose folders also show in the root.
const DATA_VOLUME: &str = "/System/Volumes/Data";

/// The files that a path is resolved in. The folders above each path that it is given are real.
pub trait Tree {
    /// Where a path leads if it is a link.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;
    /// The name under which what is at a path is stored. Linux never asks.
    fn stored_name(&self, path: &Path) -> Option<OsString>;
}

impl Tree for System {
    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn stored_name(&self, path: &Path) -> Option<OsString> {
        (self.stored_name)(path)
    }
}

impl System {
    /// A path as this system's own programs write it, by its text alone. On Windows it may be in Git Bash's form.
    #[inline]
    pub fn native(self, path: &Path) -> Cow<'_, Path> {
        match path.to_str().filter(|_| self.is_windows()) {
            Some(text) => {
                let temporary = || env::temp_dir().to_string_lossy().into_owned();
                PathBuf::from(windows::shown(&windows::plain(text, temporary))).into()
            }
            None => path.into(),
        }
    }

    /// Whether a look at a native path stays on this computer. Only Windows tells by the path.
    #[inline]
    pub fn is_local(self, path: &Path) -> bool {
        !self.is_windows() || letter_of(path).is_some_and(os::is_local_drive)
    }

    /// The real path of an absolute one, as far as it exists. One that leads nowhere on this computer is only tidied.
    pub fn real(self, path: &Path) -> PathBuf {
        let path = self.native(path);
        self.resolve(&path, true, &self).unwrap_or_else(|| tidied(&path))
    }

    /// The real path of an absolute, native one. A link at its end is followed only if `follows` is set. `None` if it
    /// leads round in a circle, or off this computer.
    #[inline]
    pub fn resolve(self, path: &Path, follows: bool, tree: &impl Tree) -> Option<PathBuf> {
        self.walk(path, follows, tree, &mut 0)
    }

    fn walk(self, path: &Path, follows_last: bool, tree: &impl Tree, links: &mut usize) -> Option<PathBuf> {
        let on_drive = if self.is_windows() { Some(self.on_its_drive(path)?) } else { None };
        let mut components = on_drive.as_deref().unwrap_or(path).components().peekable();
        let mut real = PathBuf::new();
        while let Some(component) = components.next() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            // Links under /dev and /proc would lead to the hook's own streams.
            let is_system = ["/dev", "/proc"].iter().any(|folder| is_within(&real, Path::new(folder)));
            if is_system || !matches!(component, Component::Normal(_)) {
                continue;
            }
            if self.folds() {
                self.respell(&mut real, tree);
            }
            let follows = follows_last || components.peek().is_some();
            if let Some(target) = follows.then(|| tree.link_target(&real)).flatten() {
                *links += 1;
                real.pop();
                let target = Some(self.native(&target)).filter(|_| *links <= MAX_LINKS)?;
                real = self.walk(&real.join(target), true, tree, links)?;
            }
        }
        Some(real)
    }

    fn respell(self, path: &mut PathBuf, tree: &impl Tree) {
        let firmlinked = |path: &Path| {
            let in_data = path.parent().is_some_and(|folder| self.is_data_volume(folder));
            let in_root = Path::new("/").join(path.file_name().filter(|_| in_data)?);
            (tree.stored_name(&in_root).is_some() && tree.link_target(&in_root).is_none()).then_some(in_root)
        };
        if let Some(in_root) = firmlinked(path) {
            *path = in_root;
        }
        if let Some(name) = tree.stored_name(path) {
            path.set_file_name(name);
        }
    }

    fn is_data_volume(self, path: &Path) -> bool {
        self.family == Family::MacOs && self.loosely_below(path, DATA_VOLUME.as_ref()) == Some(Path::new(""))
    }

    /// Whether a real path is the top of a drive, or holds several.
    pub fn is_drive(self, path: &Path) -> bool {
        let is_volume = || self.loosely_below(path, "/Volumes".as_ref()).is_some_and(|rest| rest.iter().count() < 2);
        let holds_data = || self.loosely_below(DATA_VOLUME.as_ref(), path).is_some();
        path.parent().is_none() || self.family == Family::MacOs && (is_volume() || holds_data())
    }

    /// Windows takes `..` away before it looks at any link.
    fn on_its_drive(self, path: &Path) -> Option<PathBuf> {
        let path = tidied(path);
        let in_folder = |folder: PathBuf| self.native(&folder).join(path.components().skip(2).collect::<PathBuf>());
        let aliased = os::drive_alias(letter_of(&path)?).map(in_folder);
        Some(aliased.unwrap_or(path)).filter(|path| self.is_local(path))
    }
}

fn tidied(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidied, component| {
        if component == Component::ParentDir {
            tidied.pop();
        } else {
            tidied.push(component);
        }
        tidied
    })
}

fn letter_of(path: &Path) -> Option<char> {
    let start = String::from_utf8_lossy(path.as_os_str().as_encoded_bytes().get(..3)?);
    start.chars().next().filter(|_| text::has_drive(&start))
}

/// The rest of a typed path that starts with a word for the home folder, in any shell.
pub fn below_home(path: &Path) -> Option<&Path> {
    let mut names = path.components();
    let first = names.next()?.as_os_str();
    let is_home = ["~", "$HOME", "${HOME}", "%USERPROFILE%", "$USERPROFILE", "$env:USERPROFILE"];
    is_home.iter().any(|home| first.eq_ignore_ascii_case(home)).then_some(names.as_path())
}

/// `Path::starts_with` for paths in their plainest spelling, at a fraction of its cost.
#[inline]
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let [path, folder] = [path, folder].map(|path| path.as_os_str().as_encoded_bytes());
    let ends_name = |byte: Option<&u8>| byte.is_none_or(|byte| is_separator((*byte).into()));
    path.strip_prefix(folder).is_some_and(|rest| ends_name(rest.first()) || ends_name(folder.last()))
}

/// Where a chain of links ends, even if nothing is there yet.
pub fn behind_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| fs::read_link(path).ok().map(|target| path.with_file_name("").join(target));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}
