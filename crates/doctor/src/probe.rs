//! Runs an agent's hook as the agent would, on two calls that do nothing.
//!
//! The hook gets a home folder of its own and no desktop, so it raises no dialog and leaves no record.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use sayso_agents::{Agent, Hook, REFUSED};
use sayso_config::Sources;
use sayso_model::clip;
use sayso_protocol::{Home, has_mount};

use crate::os;

const PASSED: &str = "true";
const FORBIDDEN: &str = "sayso-probe";
const REMEDY: &str = "This is the doctor's probe.";

const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(1);

/// An error says what the hook did, as in "did not answer".
pub(crate) fn run(agent: &Agent, hook: &Hook, path: Option<OsString>) -> Result<(), String> {
    let unable = |cause: io::Error| format!("cannot be tried: {cause}");
    let scratch = tempfile::tempdir().map_err(unable)?;
    let home = furnish(scratch.path()).map_err(unable)?;

    let mut command = match &hook.shell_line {
        Some(_) => os::shell(agent.runner(), path.as_deref())
            .map_err(|why| format!("cannot be tried: {} {why}", agent.name))?,
        None => sayso_model::bare_command(&hook.command.program),
    };
    command.args(hook.shell_line.as_deref().map_or_else(|| vec!["hook", agent.id], |line| vec![line]));
    command.current_dir(&scratch).envs(path.map(|path| ("PATH", path))).env(Home::VARIABLE, home.path());
    command.envs(["HOME", "USERPROFILE"].map(|name| (name, scratch.path())));
    let call = |line| agent.shell_call(line, scratch.path());
    // In a container the desktop would record a forbidden call. Empty input is refused too, and is no call.
    let (refused, reason) = if has_mount() { (String::new(), "Sayso") } else { (call(FORBIDDEN), REMEDY) };
    for (payload, code, words, failure) in [
        (call(PASSED), 0, "", "does not pass a harmless call"),
        (refused, i32::from(REFUSED), reason, "does not refuse a forbidden call"),
    ] {
        let (status, said) = ask(&mut command, &payload, scratch.path()).map_err(unable)?;
        if status.code() != Some(code) || !said.contains(words) {
            let said = said.lines().next().map(|line| format!(": {}", clip(line, 200))).unwrap_or_default();
            return Err(format!("{failure} ({status}{said})"));
        }
    }
    Ok(())
}

/// Makes Sayso's folder for a user at `scratch`, with a rule that forbids one program.
fn furnish(scratch: &Path) -> io::Result<Home> {
    let home = Home::at(scratch.join("sayso"));
    // A folder in the history's place spares the hook a new database, for which it would wait on the disk nine times.
    fs::create_dir_all(home.history())?;
    let rule = format!("[[rule]]\nid = \"probe\"\nrun = \"{FORBIDDEN}\"\neffect = \"deny\"\nremedy = \"{REMEDY}\"\n");
    fs::write(Sources::new(home.path(), scratch).user, rule)?;
    Ok(home)
}

/// How the hook ended, and its standard error.
fn ask(command: &mut Command, payload: &str, scratch: &Path) -> io::Result<(ExitStatus, String)> {
    let [input, errors] = ["input", "errors"].map(|name| scratch.join(name));
    fs::write(&input, payload)?;
    let mut hook = command.stdin(File::open(input)?).stdout(Stdio::null()).stderr(File::create(&errors)?).spawn()?;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = hook.try_wait()? {
            return Ok((status, String::from_utf8_lossy(&fs::read(errors)?).into_owned()));
        }
        thread::sleep(POLL);
    }
    hook.kill().and_then(|()| hook.wait())?;
    Err(io::Error::other(format!("it gave no answer in {} s", PATIENCE.as_secs())))
}
