//! Where this process stands: its folders, its variables and the rule files that hold there.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use sayso_config::Sources;
use sayso_policy::Surroundings;
use sayso_protocol::Home;

pub fn user_home() -> Result<PathBuf> {
    env::home_dir().context("the home folder is unknown, as `HOME` is not set")
}

pub fn sources() -> Result<Sources> {
    let user_home = user_home()?;
    Ok(Sources::new(Home::locate()?.path(), &user_home))
}

pub fn directory() -> Result<PathBuf> {
    env::current_dir().context("the working directory is gone")
}

/// A path from the command line, made absolute. The shell leaves the tilde in `--project=~/shop`.
pub fn absolute(typed: &Path) -> Result<PathBuf> {
    let at_home = typed.strip_prefix("~").ok().zip(env::home_dir()).map(|(inside, home)| home.join(inside));
    Ok(path::absolute(at_home.as_deref().unwrap_or(typed))?)
}

/// The surroundings of this process outside any agent's session, with the rules that hold in `folders`.
pub fn surroundings(folders: &[&Path]) -> Result<Surroundings> {
    Ok(Surroundings::of_this_process(&sources()?, folders))
}
