//! Where a user's agents keep their settings.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use super::on_windows;

/// A user's home folder and environment.
#[derive(Clone, Copy)]
pub struct User<'a> {
    pub(super) home: &'a Path,
    variable: &'a dyn Fn(&str) -> Option<OsString>,
}

/// A folder of the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Folder {
    /// Its path in the home folder.
    usual: &'static str,
    /// The variables that move it, strongest first, each with its path in the folder that the variable names.
    variables: &'static [(&'static str, &'static str)],
}

/// Where a settings file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// In the folder that Sayso's hooks are installed in.
    Beside(&'static str),
    /// In another folder of the user's.
    In(Folder, &'static str),
    /// In any project.
    Project(&'static str),
    /// At this path, for every user.
    System(&'static str),
}

/// A variable that moves one file.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Move {
    /// To the path that it holds.
    To(&'static str),
    /// Into the folder of the file that it names.
    NextTo(&'static str),
}

impl<'a> User<'a> {
    /// The user at `home`, whose environment `variable` reads.
    pub fn new(home: &'a Path, variable: &'a dyn Fn(&str) -> Option<OsString>) -> Self {
        Self { home, variable }
    }

    /// An empty variable counts as unset.
    pub(super) fn variable(&self, name: &str) -> Option<OsString> {
        (self.variable)(name).filter(|value| !value.is_empty())
    }
}

impl Folder {
    pub(crate) const fn new(usual: &'static str, variables: &'static [(&'static str, &'static str)]) -> Self {
        Self { usual, variables }
    }

    pub(super) fn of(&self, user: &User) -> PathBuf {
        self.moved(user).unwrap_or_else(|| self.usual(user))
    }

    pub(super) fn usual(&self, user: &User) -> PathBuf {
        within(user.home, self.usual)
    }

    /// Where a variable puts it.
    pub(super) fn moved(&self, user: &User) -> Option<PathBuf> {
        self.variables.iter().find_map(|(name, inside)| {
            let named = PathBuf::from(user.variable(name)?);
            let named = named.strip_prefix("~").map_or_else(|_| named.clone(), |rest| user.home.join(rest));
            Some(path::absolute(named.join(inside)).ok()?.components().collect())
        })
    }
}

impl Move {
    /// Where it puts the file, if it is set.
    pub(super) fn of(self, place: Place, user: &User) -> Option<PathBuf> {
        let (Self::To(variable) | Self::NextTo(variable)) = self;
        let named = path::absolute(user.variable(variable)?).ok()?;
        match self {
            Self::To(_) => Some(named),
            Self::NextTo(_) => Some(named.with_file_name(Path::new(place.ending()).file_name()?)),
        }
    }
}

/// A file for every user, where Gemini CLI and its forks keep one: by its folder's name, that name on macOS, and its own.
macro_rules! system_file {
    ($folder:literal, $on_macos:literal, $name:literal) => {
        Place::system([
            concat!("/etc/", $folder, "/", $name),
            concat!("/Library/Application Support/", $on_macos, "/", $name),
            concat!(r"C:\ProgramData\", $folder, r"\", $name),
        ])
    };
}
pub(crate) use system_file;

impl Place {
    /// A file for every user, by its path on Linux, macOS and Windows.
    pub(crate) const fn system([linux, macos, windows]: [&'static str; 3]) -> Self {
        Self::System(if cfg!(target_os = "macos") { macos } else { on_windows(windows, linux) })
    }

    /// Its path, or the end of it.
    pub(super) fn ending(self) -> &'static str {
        let (Self::Beside(name) | Self::In(_, name) | Self::Project(name) | Self::System(name)) = self;
        name
    }

    /// Its path, for hooks installed in `folder`. A project's file has no one path.
    pub(super) fn path(self, user: &User, folder: &Path) -> Option<PathBuf> {
        match self {
            Self::Beside(name) => Some(within(folder, name)),
            Self::In(folder, name) => Some(within(&folder.of(user), name)),
            Self::Project(_) => None,
            Self::System(path) => Some(path.into()),
        }
    }
}

/// A path in a folder, with this system's separators.
pub(super) fn within(folder: &Path, inside: &str) -> PathBuf {
    let mut path = folder.to_owned();
    path.extend(inside.split('/'));
    path
}

#[cfg(test)]
mod tests {
    use super::Move;
    use crate::{AGENTS, Agent};

    #[test]
    fn each_variable_that_moves_or_switches_an_agents_settings_is_watched_when_it_starts() {
        for Agent { settings, start, .. } in AGENTS {
            let of_folder = settings.folder.variables.iter().map(|(name, _)| name);
            let of_files = settings.moves.iter().map(|(_, Move::To(name) | Move::NextTo(name))| name);
            for name in of_folder.chain(of_files).chain(settings.switch_variables) {
                assert!(start.variables().any(|watched| watched == *name), "{name}");
            }
        }
    }
}
