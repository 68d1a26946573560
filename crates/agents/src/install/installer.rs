//! Puts Sayso's hooks into an agent's settings, and takes them out.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sayso_model::is_read_only;
use serde_json::Value;

use super::document::Document;
use super::plugin::Plugin;
use super::receipt::Receipt;
use super::settings::Form;
use super::user::within;
use super::{Flaw, Hook, Receipts, User, Wanted, digest, file};
use crate::{Agent, EventKind};

/// One agent's settings in one folder.
pub struct Installer<'a> {
    /// The agent.
    pub agent: &'static Agent,
    pub(super) user: User<'a>,
    pub(super) folder: PathBuf,
    receipts: &'a Receipts,
}

/// A change to one file. `None` stands for no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// The file.
    pub path: PathBuf,
    /// Its text before.
    pub before: Option<String>,
    /// Its text after.
    pub after: Option<String>,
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
    /// The user has locked a file, or another program generates it.
    #[error(
        "`{0}` is read-only, so it is left untouched. Make it writable, then run this again. If Nix or another tool \
         generates it, make the change there: `sayso install --dry-run` shows Sayso's hooks"
    )]
    ReadOnly(PathBuf),
    /// A path cannot be written in JSON.
    #[error("the path `{0}` is not valid Unicode: rename the folder")]
    NotUnicode(PathBuf),
}

impl<'a> Installer<'a> {
    /// The settings that the agent would read, started by this user now.
    pub fn new(agent: &'static Agent, user: User<'a>, receipts: &'a Receipts) -> Self {
        Self { agent, user, folder: agent.settings.folder.of(&user), receipts }
    }

    /// The settings that Sayso has been installed in and not taken out of, whatever the variables say now.
    pub fn recorded(agent: &'static Agent, user: User<'a>, receipts: &'a Receipts) -> Vec<Self> {
        receipts.folders(agent).into_iter().map(|folder| Self { folder, ..Self::new(agent, user, receipts) }).collect()
    }

    /// The folder that the agent's variable names, if it is set. Otherwise every recorded one, and the usual one
    /// unless only the others are in use.
    pub fn all(agent: &'static Agent, user: User<'a>, receipts: &'a Receipts) -> Vec<Self> {
        let own = Self::new(agent, user, receipts);
        if agent.settings.folder.moved(&user).is_some() {
            return vec![own];
        }
        let mut all = Self::recorded(agent, user, receipts);
        if all.is_empty() || (!own.is_recorded() && own.is_in_use()) {
            all.insert(0, own);
        }
        all
    }

    /// The file that holds the hooks.
    pub fn settings_file(&self) -> PathBuf {
        within(&self.folder, self.agent.settings.file)
    }

    /// Whether the agent has settings here, or is on the `PATH`.
    pub fn agent_is_present(&self) -> bool {
        let path = self.user.variable("PATH");
        let endings: &[&str] = if cfg!(windows) { &["exe", "cmd"] } else { &[""] };
        let has_it = |bin: PathBuf| endings.iter().any(|it| bin.join(self.agent.id).with_extension(it).exists());
        self.is_in_use() || path.iter().flat_map(env::split_paths).any(has_it)
    }

    /// A file name that stands for this folder of the agent's. For the usual one it is the agent's id.
    pub fn profile(&self) -> String {
        self.agent.profile_at(&self.folder, &self.user)
    }

    /// Whether the user installed Sayso here, and has not uninstalled it.
    pub fn is_recorded(&self) -> bool {
        self.receipt().is_some()
    }

    /// Whether the user chose to have calls run when the hook fails.
    pub fn chose_fail_open(&self) -> bool {
        self.receipt().is_some_and(|receipt| receipt.fail_open)
    }

    /// Sayso's hooks as they are on disk.
    pub fn entry(&self) -> Result<Vec<Hook>, Flaw> {
        let text = file::read(&self.settings_file()).map_err(|cause| Flaw::Unreadable(cause.to_string()))?;
        let hooks = self.agent.entry(&text.unwrap_or_default())?;
        let plugin_name = |text: &str| Some(serde_json::from_str::<Value>(text).ok()?.get("name")?.clone());
        let is_damaged = |(name, written): &(&str, &str)| {
            file::read(&self.folder.join(name)).ok().flatten().and_then(|text| plugin_name(&text))
                != plugin_name(written)
        };
        match self.agent.settings.manifest.filter(is_damaged) {
            Some((name, _)) => Err(Flaw::Altered(format!("is in a plugin whose `{name}` is lost or damaged"))),
            None => Ok(hooks),
        }
    }

    /// What [`Installer::install`] would change.
    pub fn preview(&self, wanted: &Wanted) -> Result<Vec<Edit>, InstallError> {
        self.plan(wanted, &mut self.receipt().unwrap_or_default())
    }

    /// Makes the agent run Sayso as wanted, and returns what that changed.
    pub fn install(&self, wanted: &Wanted) -> Result<Vec<Edit>, InstallError> {
        let _lock = self.receipts.lock()?;
        let mut receipt = self.receipt().unwrap_or_default();
        let edits = self.plan(wanted, &mut receipt)?;
        let file = self.settings_file();
        let missing = file.ancestors().skip(1).take_while(|folder| folder.symlink_metadata().is_err());
        receipt.made.splice(..0, missing.map(Path::to_owned));
        apply(&edits)?;
        let receipt = Receipt { folder: self.folder.clone(), fail_open: !wanted.fail_closed, ..receipt };
        receipt.write(&self.receipt_file()).map(|()| edits)
    }

    /// Whether the hooks are a plugin that is byte for byte as some release of Sayso wrote it.
    pub fn has_unaltered_plugin(&self) -> bool {
        self.unaltered_plugin().is_some()
    }

    /// Puts this release's plugin in the place of such a one, with the same hook and choices.
    pub fn renew_plugin(&self) -> Result<(), InstallError> {
        let _lock = self.receipts.lock()?;
        let Some((plugin, receipt)) = self.unaltered_plugin() else { return Ok(()) };
        let text = plugin.text();
        file::replace(&self.settings_file(), Some(&text))?;
        Receipt { plugin: Some(digest(text.as_bytes())), ..receipt }.write(&self.receipt_file())
    }

    /// Takes out what [`Installer::install`] put in, and returns what that changed.
    pub fn uninstall(&self) -> Result<Vec<Edit>, InstallError> {
        let _lock = self.is_recorded().then(|| self.receipts.lock()).transpose()?;
        let receipt = self.receipt().unwrap_or_default();
        let hooks = edit(self.settings_file(), |text| match (&self.agent.settings.form, text) {
            (_, None) => Ok(None),
            // There is nothing to take out, so nothing to correct first.
            (_, Some(text)) if !text.contains("sayso") => Ok(Some(text.to_owned())),
            (Form::Json(shape), Some(text)) => Ok(Document::parse(self.agent, shape, text)?.uninstall(&receipt.found)),
            (Form::Plugin, Some(text)) => Ok(Plugin::read(text).is_none().then(|| text.to_owned())),
        })?;
        let manifest = self.agent.settings.manifest.filter(|_| hooks.after.is_none());
        let manifest = manifest.map(|(name, _)| edit(self.folder.join(name), |_| Ok(None))).transpose()?;
        let edits = needed([Some(hooks), manifest]);
        apply(&edits)?;
        for folder in &receipt.made {
            // This fails for a folder that has come to hold something else, which is to stay.
            let _ = fs::remove_dir(folder);
        }
        file::replace(&self.receipt_file(), None).map(|()| edits)
    }

    fn plan(&self, wanted: &Wanted, receipt: &mut Receipt) -> Result<Vec<Edit>, InstallError> {
        self.folder.to_str().ok_or_else(|| InstallError::NotUnicode(self.folder.clone()))?;
        let hooks = edit(self.settings_file(), |text| match &self.agent.settings.form {
            Form::Json(shape) => {
                let document = Document::parse(self.agent, shape, text.unwrap_or_default())?;
                if document.own().is_empty() {
                    receipt.found.file = text.is_some();
                }
                document.install(wanted, &mut receipt.found).map(Some)
            }
            Form::Plugin if text.is_some_and(|text| Plugin::read(text).is_none()) && !self.is_recorded() => {
                Err("it is not Sayso's plugin".to_owned())
            }
            Form::Plugin => {
                let words =
                    [vec![wanted.program.to_owned()], wanted.arguments(self.agent, EventKind::ToolCall)].concat();
                let text = Plugin { words, fail_closed: wanted.fail_closed }.text();
                receipt.plugin = Some(digest(text.as_bytes()));
                Ok(Some(text))
            }
        })?;
        let manifest = self.agent.settings.manifest;
        let manifest = manifest.map(|(name, text)| edit(self.folder.join(name), |_| Ok(Some(text.to_owned()))));
        Ok(needed([manifest.transpose()?, Some(hooks)]))
    }

    fn unaltered_plugin(&self) -> Option<(Plugin, Receipt)> {
        let receipt = self.receipt().filter(|receipt| receipt.plugin.is_some())?;
        let text = file::read(&self.settings_file()).ok()??;
        (receipt.plugin == Some(digest(text.as_bytes()))).then_some((Plugin::read(&text)?, receipt))
    }

    fn is_in_use(&self) -> bool {
        self.folder.exists() || self.agent.settings.sign_of_use.is_some_and(|folder| folder.of(&self.user).exists())
    }

    fn receipt_file(&self) -> PathBuf {
        self.receipts.path(self.agent, &self.folder)
    }

    fn receipt(&self) -> Option<Receipt> {
        Receipt::read(&self.receipt_file())
    }
}

/// The edit that gives a file the text that `change` makes of it.
fn edit(
    path: PathBuf,
    change: impl FnOnce(Option<&str>) -> Result<Option<String>, String>,
) -> Result<Edit, InstallError> {
    let before = file::read(&path).map_err(|cause| InstallError::File { path: path.clone(), cause })?;
    let after =
        change(before.as_deref()).map_err(|problem| InstallError::Unreadable { path: path.clone(), problem })?;
    Ok(Edit { path, before, after })
}

fn needed(edits: [Option<Edit>; 2]) -> Vec<Edit> {
    edits.into_iter().flatten().filter(|edit| edit.before != edit.after).collect()
}

fn apply(edits: &[Edit]) -> Result<(), InstallError> {
    if let Some(locked) = edits.iter().find(|edit| is_read_only(&edit.path)) {
        return Err(InstallError::ReadOnly(locked.path.clone()));
    }
    edits.iter().try_for_each(|edit| file::replace(&edit.path, edit.after.as_deref()))
}
