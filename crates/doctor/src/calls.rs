//! When each agent last ran its tool hook: the time of an empty file, since passed calls are not recorded.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use jiff::Timestamp;
use sayso_agents::Agent;
use sayso_protocol::Home;

const FOLDER: &str = "calls";

/// Notes that an agent has just put a tool call to Sayso. It writes no byte, and does nothing before an install.
pub fn mark_call(home: &Home, agent: &Agent) {
    let mark = File::options().write(true).create(true).truncate(false).open(mark(home, agent));
    let _ = mark.and_then(|mark| mark.set_modified(SystemTime::now()));
}

pub(crate) fn last(home: &Home, agent: &Agent) -> Option<Timestamp> {
    fs::metadata(mark(home, agent)).and_then(|mark| mark.modified()).ok()?.try_into().ok()
}

pub(crate) fn prepare(home: &Home) -> io::Result<()> {
    fs::create_dir_all(home.path().join(FOLDER))
}

/// A call to the hooks as they were says nothing of the hooks as they are.
pub(crate) fn forget(home: &Home, agent: &Agent) {
    let _ = fs::remove_file(mark(home, agent));
}

fn mark(home: &Home, agent: &Agent) -> PathBuf {
    home.path().join(FOLDER).join(agent.id)
}
