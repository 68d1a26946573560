//! What keeps an agent from running hooks that are in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::{Form, Trust};
use super::switch;
use super::trust::{self, Standing};
use super::user::{Place, within};
use super::{Installer, file};

/// One reason why an agent would not run Sayso's hooks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// A setting switches them off.
    Setting {
        /// The file that has it.
        file: PathBuf,
        /// What the file does, as in "sets `disableAllHooks`".
        how: String,
        /// Whether it is known to stop Sayso's hooks, or only may.
        certain: bool,
    },
    /// A variable of this environment switches them off.
    Variable(&'static str),
    /// The user has not reviewed the hooks in the agent since they last changed or moved.
    HooksUntrusted,
    /// The user has switched one off in the agent's list of hooks.
    HookDisabled,
    /// The agent runs no hook in a folder that it does not trust.
    FolderUntrusted {
        /// The folder.
        folder: PathBuf,
        /// Whether the user has said so. If not, the agent will ask.
        decided: bool,
    },
}

impl Installer<'_> {
    /// Whether the agent wants anything trusted before it runs a hook, anywhere or in a `project` folder.
    pub fn needs_trust(&self, project: Option<&Path>) -> bool {
        self.agent.settings.trust.is_some_and(|trust| trust == Trust::Hooks || project.is_some())
    }

    /// The user's and the system's files that decide whether the hooks run, whether or not they exist.
    pub fn files(&self) -> Vec<PathBuf> {
        let places = self.agent.settings.places().chain(self.agent.settings.variable_files.iter().copied());
        places.filter_map(|place| self.path(place)).collect()
    }

    /// What is in the way everywhere, and in a `project` folder.
    pub fn obstacles(&self, project: Option<&Path>) -> Vec<Obstacle> {
        let mut found = Vec::new();
        for switch in self.agent.settings.switches {
            for file in switch.places.iter().flat_map(|place| self.paths(*place, project)) {
                let certain = switch.certain;
                let thrown = values(&file).map(|values| switch.thrown(&values)).unwrap_or_default();
                found.extend(thrown.into_iter().map(|how| Obstacle::Setting { file: file.clone(), how, certain }));
            }
        }
        let variable_files = self.agent.settings.variable_files.iter().flat_map(|place| self.paths(*place, project));
        for file in variable_files.collect::<BTreeSet<_>>() {
            let text = file::read(&file).ok().flatten().unwrap_or_default();
            let set = self.agent.settings.switch_variables.iter().filter(|name| switch::sets_on(&text, name));
            found.extend(set.map(|name| Obstacle::Setting {
                file: file.clone(),
                how: format!("sets `{name}`"),
                certain: true,
            }));
        }
        let is_on = |name: &&str| self.user.variable(name).is_some_and(|value| switch::is_on(&value.to_string_lossy()));
        found.extend(self.agent.settings.switch_variables.iter().copied().filter(is_on).map(Obstacle::Variable));
        found.extend(self.distrust(project));
        found
    }

    /// A project's file may be in any folder from here to the top of the repository. In the home folder it is the
    /// user's own.
    pub(super) fn paths(&self, place: Place, project: Option<&Path>) -> Vec<PathBuf> {
        let (Place::Project(name), Some(project)) = (place, project) else {
            return self.path(place).into_iter().collect();
        };
        let top = project.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project);
        // The search for a `.env` goes on above the repository.
        let is_searched =
            |folder: &&Path| folder.starts_with(top) || self.agent.settings.variable_files.contains(&place);
        let own = self.files();
        let paths = project.ancestors().take_while(is_searched).map(|folder| within(folder, name));
        paths.filter(|path| !own.contains(path)).collect()
    }

    fn path(&self, place: Place) -> Option<PathBuf> {
        let mut moves = self.agent.settings.moves.iter().filter(|(moved, _)| *moved == place);
        moves.find_map(|(_, how)| how.of(place, &self.user)).or_else(|| place.path(&self.user, &self.folder))
    }

    fn distrust(&self, project: Option<&Path>) -> Option<Obstacle> {
        let trust = self.agent.settings.trust?;
        let record = values(&self.path(Place::Beside(trust.file()))?).unwrap_or_default();
        let hooks_file = self.settings_file();
        match (trust, &self.agent.settings.form) {
            (Trust::Hooks, Form::Json(shape)) => {
                let ours = self.agent.placed(shape, &file::read(&hooks_file).ok()??).ok()?;
                ours.iter().find_map(|hook| match trust::standing(self.agent, &hooks_file, hook, &record) {
                    Standing::Trusted => None,
                    Standing::Untrusted => Some(Obstacle::HooksUntrusted),
                    Standing::Disabled => Some(Obstacle::HookDisabled),
                })
            }
            (Trust::Hooks, Form::Plugin) => None,
            (Trust::Folders, _) => {
                let trusts_all = self.user.variable("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|value| value == "true")
                    || values(&hooks_file)?["security"]["folderTrust"]["enabled"] == false;
                let folder = project.filter(|_| !trusts_all)?;
                let said = trust::trusts(&record, folder);
                (said != Some(true))
                    .then(|| Obstacle::FolderUntrusted { folder: folder.to_owned(), decided: said.is_some() })
            }
        }
    }
}

pub(super) fn values(path: &Path) -> Option<Value> {
    Some(switch::values(path, &file::read(path).ok()??))
}
