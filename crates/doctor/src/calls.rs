//! When each profile of an agent last ran its tool hook: the time of an empty file, since passed calls are not recorded.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, io};

use jiff::Timestamp;
use sayso_agents::{Agent, Installer, User};
use sayso_protocol::Home;

const FOLDER: &str = "calls";

/// Notes that an agent has just put a tool call to Sayso, from the profile that this process's variables name. It
/// writes no byte, and does nothing before an install.
pub fn mark_call(home: &Home, agent: &Agent) {
    let user_home = env::home_dir().unwrap_or_default();
    let profile = agent.profile(&User::new(&user_home, &|name| env::var_os(name)));
    let mark = File::options().write(true).create(true).truncate(false).open(mark(home, &profile));
    let _ = mark.and_then(|mark| mark.set_modified(SystemTime::now()));
}

pub(crate) fn last(home: &Home, installer: &Installer) -> Option<Timestamp> {
    fs::metadata(mark(home, &installer.profile())).and_then(|mark| mark.modified()).ok()?.try_into().ok()
}

pub(crate) fn prepare(home: &Home) -> io::Result<()> {
    fs::create_dir_all(home.path().join(FOLDER))
}

/// A call to the hooks as they were says nothing of the hooks as they are.
pub(crate) fn forget(home: &Home, installer: &Installer) {
    let _ = fs::remove_file(mark(home, &installer.profile()));
}

fn mark(home: &Home, profile: &str) -> PathBuf {
    home.path().join(FOLDER).join(profile)
}
