//! Puts Sayso's hooks into an agent's settings, and takes them out.

mod document;
mod entry;
mod file;
mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use self::document::Document;
use self::settings::Settings;
use crate::Agent;

/// Edits one agent's settings for one user.
#[derive(Debug)]
pub struct Installer {
    agent: &'static Agent,
    settings: &'static Settings,
    folder: PathBuf,
    signs_of_use: Vec<PathBuf>,
    receipt: PathBuf,
}

/// Whether the settings had to be changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// They were changed.
    Made,
    /// They were as wanted already.
    NotNeeded,
}

/// Why the settings were left as they were.
#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    /// A file cannot be read or written.
    #[error("cannot change `{path}`: {cause}")]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The settings are not what the agent could read.
    #[error("`{path}` is left untouched: {problem}. Correct it, then run this again")]
    Unreadable {
        /// The settings file.
        path: PathBuf,
        /// What is wrong, and where.
        problem: String,
    },
    /// The hook's path cannot be written as a shell word in JSON.
    #[error("the path `{0}` is not valid Unicode: move `sayso` to another folder")]
    Program(PathBuf),
}

/// The settings around an install. Kept only where taking the hooks out would not give back the same bytes, as
/// with a file on one line or one that had an empty `hooks`.
#[derive(Serialize, Deserialize)]
struct Receipt {
    before: Option<String>,
    after: String,
}

impl Installer {
    /// The installer for the user at `user_home`, whose environment `variable` reads. It may keep a receipt in
    /// `sayso_home`.
    pub fn new(
        agent: &'static Agent,
        user_home: &Path,
        sayso_home: &Path,
        variable: impl Fn(&'static str) -> Option<OsString>,
    ) -> Option<Self> {
        let settings = Settings::of(agent)?;
        let moved = settings.folder_variable.and_then(&variable).filter(|folder| !folder.is_empty());
        let folder = moved.map_or_else(|| user_home.join(settings.folder), PathBuf::from);
        let mut signs_of_use = vec![folder.clone(), user_home.join(settings.sign_of_use)];
        signs_of_use.extend(variable("PATH").iter().flat_map(env::split_paths).map(|bin| bin.join(agent.id)));
        Some(Self {
            agent,
            settings,
            folder,
            signs_of_use,
            receipt: sayso_home.join(format!("{}-install.json", agent.id)),
        })
    }

    /// The file that holds the hooks.
    pub fn settings_file(&self) -> PathBuf {
        self.folder.join(self.settings.file)
    }

    /// Whether the agent has settings here, or is on the `PATH`.
    pub fn agent_is_present(&self) -> bool {
        self.signs_of_use.iter().any(|path| path.exists())
    }

    /// Makes the agent run `program`, an absolute path, as its hook. Replaces an earlier install.
    pub fn install(&self, program: &Path) -> Result<Change, InstallError> {
        let entries = entry::wanted(self.agent, self.settings, program)
            .ok_or_else(|| InstallError::Program(program.to_owned()))?;
        let current = file::read(&self.settings_file())?;
        let is_installed = self.parse(current.as_deref())?.holds_exactly(&entries);

        let mut change = Change::NotNeeded;
        if let Some((name, content)) = self.settings.manifest {
            change = file::replace(&self.folder.join(name), Some(content))?;
        }
        if is_installed {
            return Ok(change);
        }
        let before = self.uninstalled(current)?;
        let after = self.parse(before.as_deref())?.with(&entries).map_err(|problem| self.unreadable(problem))?;
        let needs_receipt = self.parse(Some(&after))?.without_sayso() != before;
        let receipt = needs_receipt.then(|| serde_json::json!(Receipt { before, after: after.clone() }).to_string());
        file::replace(&self.receipt, receipt.as_deref())?;
        file::replace(&self.settings_file(), Some(&after))
    }

    /// Takes out what [`Installer::install`] put in. Settings not edited since get their very bytes back.
    pub fn uninstall(&self) -> Result<Change, InstallError> {
        let settings = self.settings_file();
        let remaining = self.uninstalled(file::read(&settings)?)?;
        let change = file::replace(&settings, remaining.as_deref())?;
        file::replace(&self.receipt, None)?;
        if let (Some((name, _)), None) = (self.settings.manifest, remaining) {
            file::replace(&self.folder.join(name), None)?;
            for folder in settings.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.folder)) {
                // This fails for a folder that holds something of the user's, which is to stay.
                let _ = fs::remove_dir(folder);
            }
        }
        Ok(change)
    }

    /// The settings as they would be without Sayso. `None` stands for no file.
    fn uninstalled(&self, current: Option<String>) -> Result<Option<String>, InstallError> {
        let Some(current) = current else { return Ok(None) };
        match file::read(&self.receipt)?.and_then(|text| serde_json::from_str::<Receipt>(&text).ok()) {
            Some(receipt) if receipt.after == current => Ok(receipt.before),
            _ => Ok(self.parse(Some(&current))?.without_sayso()),
        }
    }

    fn parse(&self, text: Option<&str>) -> Result<Document, InstallError> {
        Document::parse(text).map_err(|problem| self.unreadable(problem))
    }

    fn unreadable(&self, problem: String) -> InstallError {
        InstallError::Unreadable { path: self.settings_file(), problem }
    }
}
