//! What a repository holds, asked of the user's own `git`, so that every repository format is read as git reads it.

mod answers;
mod history;
mod process;
mod refs;
mod status;

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_paths::System;
use sayso_paths::text::has_drive;

pub use answers::Answers;
pub use status::{Change, Index};

use crate::files::read_text;
use process::Launcher;
use refs::Refs;

pub struct Repository {
    /// The top of the working tree.
    pub root: PathBuf,
    system: System,
    launcher: Option<Launcher>,
    config: OnceCell<Option<Vec<(String, String)>>>,
    whole_index: OnceCell<Arc<Index>>,
    scoped_indexes: Cell<usize>,
    /// How many revisions have been looked up.
    lookups: Cell<usize>,
    refs: OnceCell<Option<Arc<Refs>>>,
    /// The commits of branches that no remote, no tag and not `HEAD` has.
    unshared: OnceCell<Option<HashSet<String>>>,
}

impl Repository {
    /// Finds the repository by its files alone. It answers only `branch` until it is made `runnable`.
    pub fn around(path: &Path) -> Option<Self> {
        let is_root = |folder: &&Path| {
            let git = folder.join(".git");
            git.metadata().is_ok_and(|found| found.is_file() || git.join("HEAD").exists())
        };
        let root = path.ancestors().find(is_root)?.to_owned();
        Some(Self {
            root,
            system: System::CURRENT,
            launcher: None,
            config: OnceCell::new(),
            whole_index: OnceCell::new(),
            scoped_indexes: Cell::new(0),
            lookups: Cell::new(0),
            refs: OnceCell::new(),
            unshared: OnceCell::new(),
        })
    }

    pub fn runnable(self, surroundings: &crate::Surroundings, deadline: std::time::Instant) -> Self {
        Self { system: surroundings.system, launcher: Some(Launcher::new(surroundings, deadline)), ..self }
    }

    /// `.git`, or the folder that a worktree's `.git` file names.
    pub fn git_folder(&self) -> PathBuf {
        let git = self.root.join(".git");
        let named = read_text(&git).and_then(|text| Some(self.root.join(text.strip_prefix("gitdir:")?.trim())));
        named.filter(|named| self.system.is_local(named)).unwrap_or(git)
    }

    pub fn branch(&self) -> Option<String> {
        let head = read_text(&self.git_folder().join("HEAD"))?;
        match head.trim().strip_prefix("ref: refs/heads/")? {
            // A repository that keeps its references in tables leaves this in the file.
            ".invalid" => self.line(&["symbolic-ref", "--short", "HEAD"]),
            name => Some(name.to_owned()),
        }
    }

    /// Every setting, with the key's section and name in lower case. `None` if git fails.
    fn config(&self) -> Option<&[(String, String)]> {
        let read = || {
            let pair = |entry: &str| entry.split_once('\n').map(|(key, value)| (key.to_owned(), value.to_owned()));
            Some(self.ask(&["config", "-z", "--list"])?.split('\0').filter_map(pair).collect())
        };
        self.config.get_or_init(read).as_deref()
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.config()?.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Each remote's name and URL.
    pub fn remotes(&self) -> impl Iterator<Item = (&str, &str)> {
        let settings = self.config().unwrap_or_default().iter();
        settings.filter_map(|(key, url)| Some((key.strip_prefix("remote.")?.strip_suffix(".url")?, url.as_str())))
    }

    /// Whether it has a remote that is not just another folder, or is a worktree of some other repository.
    pub fn has_remote(&self) -> bool {
        self.root.join(".git").is_file()
            || self.remotes().any(|(_, url)| !url.starts_with(['/', '.']) && !has_drive(url))
    }

    /// The project as `owner/name`.
    pub fn slug(&self) -> Option<String> {
        self.setting("remote.origin.url").or_else(|| Some(self.remotes().next()?.1)).map(slug)
    }

    /// Whether `owner/name`, or a URL, is one of its remotes.
    pub fn owns(&self, repository: &str) -> bool {
        let wanted = format!("/{}/", address(repository).to_lowercase());
        self.remotes().any(|(_, url)| wanted.contains(&format!("/{}/", slug(url).to_lowercase())))
    }
}

/// A remote's URL as `host/owner/name`, without scheme, user, password or `.git`.
pub fn address(url: &str) -> String {
    let rest = crate::word::without_login(url).trim_end_matches('/');
    rest.trim_end_matches(".git").replacen(':', "/", usize::from(!url.contains("://")))
}

fn slug(url: &str) -> String {
    let address = address(url);
    address.split_once('/').map_or(address.as_str(), |(_, path)| path).to_owned()
}
