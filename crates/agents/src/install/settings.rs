//! Where and how an agent's hooks are configured, and what switches them off.

use std::path::{Path, PathBuf};

use super::json::Extras;
use super::schema::Schema;
use super::switch::Switch;
use super::user::{Folder, Move, Place, User};
use super::{Runner, digest};
use crate::Agent;

#[derive(Debug)]
pub(crate) struct Settings {
    /// The folder that `file` is in.
    pub(crate) folder: Folder,
    /// The file that holds Sayso's hooks.
    pub(crate) file: &'static str,
    pub(crate) form: Form,
    /// The name and content of the file that makes `folder` a plugin.
    pub(crate) manifest: Option<(&'static str, &'static str)>,
    /// A folder that shows that the agent is in use, if `folder` is Sayso's own.
    pub(crate) sign_of_use: Option<Folder>,
    pub(crate) trust: Option<Trust>,
    pub(crate) switches: &'static [Switch],
    /// The variables that switch hooks off.
    pub(crate) switch_variables: &'static [&'static str],
    /// The files that the agent takes more variables from.
    pub(crate) variable_files: &'static [Place],
    /// The variables that move single files, strongest first.
    pub(crate) moves: &'static [(Place, Move)],
}

#[derive(Debug)]
pub(crate) enum Form {
    /// `{"hooks": {event: [...]}}`, which may hold the user's own hooks and settings too.
    Json(Shape),
    /// A JavaScript module that is all Sayso's.
    Plugin,
}

/// How a hook is written in JSON.
#[derive(Debug)]
pub(crate) struct Shape {
    /// Whether an event lists groups, each with its own `hooks`. If not it lists hooks, and the file has a `version`.
    pub(crate) grouped: bool,
    /// Whether a hook needs `"type": "command"`.
    pub(crate) typed: bool,
    pub(crate) runner: Runner,
    /// The hook's `shell`, if it has to name one.
    pub(crate) shell: Option<&'static str>,
    pub(crate) command_key: &'static str,
    pub(crate) timeout_key: &'static str,
    pub(crate) unit: Unit,
    /// The key and JSON value that make the agent refuse a call when the hook fails.
    pub(crate) fail_closed: Option<(&'static str, &'static str)>,
    /// Whether the command needs `exec`, because the agent kills only the shell around a hook.
    pub(crate) needs_exec: bool,
    /// Whether failing closed is left to the shell, because the agent runs a call whose hook is missing.
    pub(crate) needs_trap: bool,
    pub(crate) accepts: Extras,
    pub(crate) schema: Option<Schema>,
}

/// The unit of a timeout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Seconds,
    Milliseconds,
    /// Milliseconds from 1000 up, which older releases read the same way. Seconds below that.
    BySize,
}

/// What the agent wants trusted before it runs a hook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Each hook, by its position and its text.
    Hooks,
    /// The folder that it works in.
    Folders,
}

pub(crate) const fn on_windows<T: Copy>(there: T, elsewhere: T) -> T {
    if cfg!(windows) { there } else { elsewhere }
}

impl Agent {
    /// How it starts its hooks on this system.
    pub fn runner(&self) -> Runner {
        match &self.settings.form {
            Form::Json(shape) => shape.runner,
            Form::Plugin => Runner::Direct,
        }
    }

    /// The folder of its own files.
    pub(crate) fn folder(&self, user: &User) -> PathBuf {
        self.settings.folder.of(user)
    }

    /// The [`Installer::profile`](super::Installer::profile) that it uses with this user's variables. Reads no file.
    pub fn profile(&self, user: &User) -> String {
        let moved = self.settings.folder.moved(user);
        moved.map_or_else(|| self.id.to_owned(), |folder| self.profile_at(&folder, user))
    }

    /// Whether giving a variable this value names the folder that its hooks are read from anyway.
    pub fn stays_in_place(&self, user: &User, name: &str, value: &str) -> bool {
        let (folder, only) = (self.settings.folder, |asked: &str| (asked == name).then(|| value.into()));
        folder.moved(&User::new(user.home, &only)) == Some(folder.of(user))
    }

    pub(super) fn profile_at(&self, folder: &Path, user: &User) -> String {
        if folder == self.settings.folder.usual(user) { self.id.to_owned() } else { self.name_for(folder) }
    }

    /// A file name that stands for one of its folders.
    pub(super) fn name_for(&self, folder: &Path) -> String {
        format!("{}-{:.12}", self.id, digest(folder.as_os_str().as_encoded_bytes()))
    }
}

impl Settings {
    /// Settings that nothing switches off.
    pub(crate) const fn new(folder: Folder, file: &'static str, form: Form) -> Self {
        Self {
            folder,
            file,
            form,
            manifest: None,
            sign_of_use: None,
            trust: None,
            switches: &[],
            switch_variables: &[],
            variable_files: &[],
            moves: &[],
        }
    }

    /// The usual folder, and the one that a variable names.
    pub(super) fn folders(&self, user: &User) -> impl Iterator<Item = PathBuf> + use<> {
        self.folder.moved(user).into_iter().chain([self.folder.usual(user)])
    }

    /// Every file that holds Sayso's hooks or has a say in whether they run. One may come more than once.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> {
        let own = [Some(self.file), self.manifest.map(|(name, _)| name), self.trust.map(Trust::file)];
        let switches = self.switches.iter().flat_map(|switch| switch.places.iter().copied());
        own.into_iter().flatten().map(Place::Beside).chain(switches)
    }
}

impl Shape {
    /// Claude Code's, which most agents follow.
    pub(crate) const GROUPED: Self = Self {
        grouped: true,
        typed: true,
        runner: on_windows(Runner::PowerShell, Runner::Sh),
        shell: None,
        command_key: "command",
        timeout_key: "timeout",
        unit: Unit::Seconds,
        fail_closed: None,
        needs_exec: false,
        needs_trap: false,
        accepts: Extras { mark: false, comments: false },
        schema: None,
    };
}

impl Trust {
    /// The file that records it, beside the hooks.
    pub(crate) const fn file(self) -> &'static str {
        match self {
            Self::Hooks => "config.toml",
            Self::Folders => "trustedFolders.json",
        }
    }
}
