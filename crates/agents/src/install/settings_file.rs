//! Which agent's settings a path holds.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use sayso_paths::System;

use super::Receipts;
use super::user::{Place, User};
use crate::{AGENTS, Agent};

/// A file that holds Sayso's hooks for an agent, or has a say in whether they run.
#[derive(Debug)]
pub struct SettingsFile {
    pub(super) agent: &'static Agent,
    pub(super) path: PathBuf,
    /// Which of the agent's places it is.
    pub(super) places: Vec<Place>,
}

impl SettingsFile {
    /// The user's, a project's or the system's settings at this absolute path, if it is such a one. The receipts
    /// are read only for a file that is named like one.
    pub fn at(system: System, path: &Path, user: &User, receipts: &Receipts) -> Option<Self> {
        let (name, whole) = (system.fold(path.file_name()?.to_str()?), path.to_string_lossy());
        let folded = system.fold(&whole);
        let has_ending = |ending: &str| ending.ends_with(&*name) && Path::new(&*folded).ends_with(ending);
        let is_same = |own: PathBuf| system.loosely_below(path, &own).is_some_and(|rest| rest.as_os_str().is_empty());
        AGENTS.iter().find_map(|&agent| {
            let settings = agent.settings;
            let recorded = LazyCell::new(|| receipts.folders(agent));
            let is_in = |place: &Place, folder: &Path| place.path(user, folder).is_some_and(is_same);
            let is_here = |place: &Place| match *place {
                _ if !has_ending(&system.fold(place.ending())) => false,
                Place::Project(_) => true,
                _ if settings.folders(user).any(|folder| is_in(place, &folder)) => true,
                Place::Beside(_) => recorded.iter().any(|folder| is_in(place, folder)),
                _ => false,
            };
            let places: Vec<_> = settings.places().filter(is_here).collect();
            // The name's ending tells the format, so it is the one that the agent uses.
            let path = path.with_file_name(Path::new(places.first()?.ending()).file_name()?);
            Some(Self { agent, path, places })
        })
    }

    /// Whether some agent's settings have this file's name.
    pub fn is_namesake(path: &Path) -> bool {
        let mut places = AGENTS.iter().flat_map(|agent| agent.settings.places());
        places.any(|place| Path::new(place.ending()).file_name() == path.file_name())
    }

    /// The paths of the user's own files, whether or not they exist. With receipts, also those of every other
    /// profile that Sayso is installed in.
    pub fn of_user(user: &User, receipts: Option<&Receipts>) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for agent in AGENTS {
            let settings = agent.settings;
            for folder in settings.folders(user).chain(receipts.into_iter().flat_map(|it| it.folders(agent))) {
                let own = settings.places().filter(|place| !matches!(place, Place::System(_)));
                paths.extend(own.filter_map(|place| place.path(user, &folder)));
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// The agent that reads it.
    pub fn agent(&self) -> &'static Agent {
        self.agent
    }
}
