//! What a judgement knows beside the call itself.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_config::{Config, Sources};
use sayso_paths::System;

use crate::Past;

/// What surrounds a call.
#[derive(Debug, Clone)]
pub struct Surroundings {
    /// How paths are spelled and compared.
    pub system: System,
    /// The user's home folder.
    pub home: PathBuf,
    /// The variables that the agent's shell starts with.
    pub variables: HashMap<String, String>,
    /// The folder that the agent was started in, where the agent says so.
    pub project: Option<PathBuf>,
    /// The file that remembers what this session made. Its folder is created, mode 0700, on the first write.
    pub journal: Option<PathBuf>,
    /// Set when the call ran long ago and is only replayed. It stands in for `journal`, and no script may be run.
    pub past: Option<Past>,
    /// What the rule files say, in the call's directory and in the project.
    pub config: Arc<Config>,
}

impl Surroundings {
    /// Those of this process outside any agent's session, with the rules that hold in `folders`.
    pub fn of_this_process(sources: &Sources, folders: &[&Path]) -> Self {
        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let (home, config) = (sources.home.clone(), Arc::new(Config::load(sources, folders)));
        let (system, variables) = (System::CURRENT, variables.collect());
        Self { system, home, variables, project: None, journal: None, past: None, config }
    }

    /// One of the variables. On Windows a name in capitals finds it in any letter case; Bash's `$tmp` is not `TMP`.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let in_any_case = || {
            let is_loose = self.system.is_windows() && !name.contains(char::is_lowercase);
            is_loose.then(|| self.variables.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)))?.map(|it| it.1)
        };
        self.variables.get(name).or_else(in_any_case).map(String::as_str)
    }

    /// The home folder of Bash and git. On Windows, a `HOME` moves theirs but not the user's.
    pub(crate) fn shell_home(&self) -> &Path {
        let moved = self.system.is_windows().then(|| self.variable("HOME")).flatten();
        moved.filter(|home| !home.is_empty()).map_or(&self.home, Path::new)
    }
}
