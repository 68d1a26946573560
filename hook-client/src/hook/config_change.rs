//! Answers a change to the agent's settings in the middle of a session.
//!
//! The file has already changed, and all that a hook can do is keep the running session from taking it up. The agent
//! reads all its files again whenever it takes up one, so every change is answered from the state of all of them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use sayso_agents::{Beginning, EventKind, Installer, Obstacle, Receipts, User};
use sayso_model::{Outcome, Request};
use sayso_protocol::Home;

use super::caller::Caller;
use super::{call, refusal, sessions};
use crate::{ExitCode, SUCCESS, record, setting};

/// A settings file, and how it weakens Sayso.
type Fault = (PathBuf, String);

/// Lets the session take the change up, unless it weakens Sayso in a new way that the human has not approved.
pub fn answer(caller: &Caller, cwd: Option<PathBuf>, source: &str, file: Option<PathBuf>) -> Result<ExitCode> {
    let cwd = cwd.map_or_else(env::current_dir, Ok)?;
    let all = faults(caller, &cwd)?;
    let accepted = accepted(caller);
    let new: Vec<Fault> = all.iter().filter(|fault| !accepted.contains(fault)).cloned().collect();
    let surroundings = call::surroundings(caller, &cwd)?;
    let actions = sayso_policy::judge_settings(caller.agent, &new, &cwd, &surroundings).actions;
    if actions.is_empty() {
        accept(caller, &all)?;
        return Ok(SUCCESS);
    }
    let vetoed = caller.new_call(Request {
        tool: "settings".into(),
        project: surroundings.project.map(|project| project.display().to_string()),
        command: format!("reload {}", file.map_or_else(|| source.to_owned(), |file| file.display().to_string())),
        actions,
        ..record::request_from(caller.agent, &caller.session, &cwd)
    });
    let code = caller.refuse(&refusal::vetoed(&vetoed.request));
    record::end(&vetoed, Outcome::Forbidden, None).map(|()| code)
}

/// Notes how the settings stand as the agent's process starts, so that only what changes later is held against them.
pub fn start(caller: &Caller, cwd: Option<&Path>, beginning: Beginning) -> Result<()> {
    let is_new_process = || match beginning {
        Beginning::Startup => true,
        Beginning::Resumed => baseline(caller).is_some_and(|path| !path.exists()),
        Beginning::Continued => false,
    };
    match cwd.filter(|_| caller.agent.reloads_settings() && is_new_process()) {
        Some(cwd) => accept(caller, &faults(caller, cwd)?),
        None => Ok(()),
    }
}

/// Without a record of the install, the human has run `sayso uninstall`, and the hook is free to go.
fn faults(caller: &Caller, cwd: &Path) -> Result<Vec<Fault>> {
    let (home, receipts) = (setting::sources()?.home, Receipts::within(Home::locate()?.path()));
    let installer = Installer::new(caller.agent, User::new(&home, &|name| env::var_os(name)), &receipts);
    // An uninstall changes the settings first, and its record last.
    let _lock = installer.is_recorded().then(|| receipts.lock()).transpose()?;
    let project = caller.project().unwrap_or_else(|| cwd.to_owned());
    let switches = installer.obstacles(Some(&project)).into_iter().filter_map(|obstacle| match obstacle {
        Obstacle::Setting { file, how, .. } => Some((file, how)),
        _ => None,
    });
    let entry = installer.is_recorded().then(|| entry_fault(&installer)).flatten();
    Ok(switches
        .chain(installer.variables_for_sayso(&project))
        .chain(entry.map(|fault| (installer.settings_file(), fault)))
        .collect())
}

fn entry_fault(installer: &Installer) -> Option<String> {
    let hooks = match installer.entry() {
        Ok(hooks) => hooks,
        Err(flaw) => return Some(flaw.to_string()),
    };
    let hook = hooks.iter().find(|hook| hook.kind == EventKind::ToolCall)?;
    let is_this_program = || env::current_exe().is_ok_and(|own| same_file(&own, &hook.command.program));
    let fault = if hook.fails_closed == Some(false) && !installer.chose_fail_open() {
        "lets calls run when Sayso's hook fails"
    } else if hook.timeout.zip(hook.command.limit).is_some_and(|(timeout, limit)| timeout < limit) {
        "gives Sayso's hook too little time"
    } else if !is_this_program() && !hook.command.program.starts_with(Home::locate().ok()?.path()) {
        "runs another program as Sayso's hook"
    } else {
        return None;
    };
    Some(fault.to_owned())
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The file of the faults that the agent already runs with. Settings belong to a process, which may go through many
/// sessions.
fn baseline(caller: &Caller) -> Option<PathBuf> {
    let process = env::var(caller.agent.start.process_variable).map(|id| format!("process-{id}"));
    sessions::accepted_settings(caller.agent, process.as_ref().unwrap_or(&caller.session))
}

fn accepted(caller: &Caller) -> Vec<Fault> {
    let text = baseline(caller).and_then(|path| fs::read(path).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

fn accept(caller: &Caller, faults: &[Fault]) -> Result<()> {
    if let Some(path) = baseline(caller) {
        Home::locate()?.create()?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, serde_json::to_vec(faults)?)?;
    }
    Ok(())
}
