//! Each session's files: its journal, and the marks of a denial and of a call that waits.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use sayso_agents::Agent;
use sayso_protocol::Home;

/// A journal outlives its session, which may be resumed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

const LONGEST_NAME: usize = 200;

/// The session's journal. A session with no id, or an absurd one, has none rather than another's.
pub fn journal(agent: &Agent, session: &str) -> Option<PathBuf> {
    Some(Home::locate().ok()?.sessions().join(file_name(agent.id, session)?))
}

/// The empty file that says that the human has denied this session a call, and typed no prompt since. The app
/// remembers which calls, so the file's whole power is to have them refused without a dialog.
fn denial(agent: &Agent, session: &str) -> Option<PathBuf> {
    Some(journal(agent, session)?.with_extension("denied"))
}

/// The file that lists what was already amiss in the agent's settings when the session took them up.
pub fn accepted_settings(agent: &Agent, session: &str) -> Option<PathBuf> {
    Some(journal(agent, session)?.with_extension("settings"))
}

/// Marks a denial. Without the mark, the same call merely asks again.
pub fn mark_denial(agent: &Agent, session: &str) {
    denial(agent, session).and_then(make);
}

fn make(mark: PathBuf) -> Option<PathBuf> {
    fs::create_dir_all(mark.parent()?).and_then(|()| fs::write(&mark, "")).ok().map(|()| mark)
}

pub fn has_denial(agent: &Agent, session: &str) -> bool {
    denial(agent, session).is_some_and(|mark| mark.exists())
}

/// Takes the mark away, for the price of one system call.
pub fn clear_denial(agent: &Agent, session: &str) {
    let _ = denial(agent, session).map(fs::remove_file);
}

/// The empty file whose removal tells the session's waiting hooks that the agent has moved on without them.
fn waiting(agent: &Agent, session: &str) -> Option<PathBuf> {
    Some(journal(agent, session)?.with_extension("waiting"))
}

pub fn mark_waiting(agent: &Agent, session: &str) -> Option<PathBuf> {
    waiting(agent, session).and_then(make)
}

/// Ends the hooks that the agent has left waiting.
pub fn abandon_calls(agent: &Agent, session: &str) {
    if agent.abandons_hooks {
        let _ = waiting(agent, session).map(fs::remove_file);
    }
}

/// Removes the journals that nothing has written to for a long time. One that stays is tried again next time.
pub fn remove_stale() {
    let journals = Home::locate().ok().and_then(|home| fs::read_dir(home.sessions()).ok());
    for journal in journals.into_iter().flatten().flatten() {
        let written = journal.metadata().and_then(|file| file.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_file(journal.path());
        }
    }
}

/// A different name for each session, also where file names ignore case.
fn file_name(agent: &str, session: &str) -> Option<String> {
    let mut name = format!("{agent}-");
    for byte in session.bytes().take(LONGEST_NAME) {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => name.push(byte.into()),
            _ => name += &format!("%{byte:02x}"),
        }
    }
    (!session.is_empty() && name.len() <= LONGEST_NAME).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn a_session_id_cannot_name_another_file() {
        assert_eq!(file_name("goose", "20270102_1").unwrap(), "goose-20270102_1");
        assert_eq!(file_name("claude", "../A%\0").unwrap(), "claude-%2e%2e%2f%41%25%00");
        assert_eq!(file_name("claude", ""), None);
        assert_eq!(file_name("claude", &"a".repeat(300)), None);
    }
}
