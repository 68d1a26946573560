//! What the policy knows. It is asked of `sayso`, in a process of its own: no command that is typed into the window,
//! and no example in a project's rules, can then take down the app and the requests that wait in it.

use std::env::consts::EXE_SUFFIX;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, anyhow, ensure};
use sayso_config::Fault;
use sayso_model::{Action, Class, Effect, Request, Verdict, mask_secrets};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Backend;

/// A command to judge. Nothing runs it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Attempt {
    command: String,
    folder: String,
    shell: Language,
}

#[derive(Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Language {
    Bash,
    Zsh,
    PowerShell,
    Cmd,
}

/// What `sayso explain` says.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Trial {
    verdict: Verdict,
    actions: Vec<Action>,
    #[serde(default)]
    unless: Vec<Unless>,
}

impl Trial {
    /// With its actions masked as the history's are, since their steps and previews may have been read from files.
    fn masked(mut self, command: String, folder: &Path) -> Self {
        // One request holds them all, so that a secret which is found in one is masked in the others.
        let actions = self.actions.iter().chain(self.unless.iter().map(|unless| &unless.action)).cloned().collect();
        let mut masked = Request { command, actions, ..Request::demo(folder) }.redacted().actions;
        for (unless, action) in self.unless.iter_mut().zip(masked.split_off(self.actions.len())) {
            *unless = Unless { check: mask_secrets(&unless.check), action };
        }
        Self { actions: masked, ..self }
    }
}

/// An action that counts only if a rule's script fails. Only the hook runs that.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Unless {
    check: String,
    action: Action,
}

/// A line of `sayso rules --built-in`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BuiltInRule {
    id: String,
    class: Class,
    effect: Effect,
    /// What it finds, if that is always the same.
    does: Option<String>,
    reason: String,
}

impl Backend {
    pub(crate) fn try_command(&self, Attempt { command, folder, shell }: Attempt) -> Result<Trial> {
        let arguments = ["explain", "--json", "--shell", &shell.to_string()];
        let folder = self.places.folder(&folder)?;
        let trial: Option<Trial> = self.ask_sayso(&arguments, &folder, &command)?.pop();
        Ok(trial.ok_or_else(|| anyhow!("`sayso` gave no verdict"))?.masked(command, &folder))
    }

    pub(crate) fn built_in_rules(&self) -> Result<Vec<BuiltInRule>> {
        self.ask_sayso(&["rules", "--built-in", "--json"], self.places.home.path(), "")
    }

    pub(crate) fn verify_rules(&self, folder: &Path) -> Result<Vec<Fault>> {
        self.ask_sayso(&["rules", "verify"], folder, "")
    }

    /// Runs `sayso`, and reads the JSON objects that it prints.
    fn ask_sayso<T: DeserializeOwned>(&self, arguments: &[&str], folder: &Path, input: &str) -> Result<Vec<T>> {
        let program = self.places.program.with_file_name(format!("sayso{EXE_SUFFIX}"));
        let mut command = sayso_model::command(&program);
        command.args(arguments).current_dir(folder).env("PWD", folder);
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn())
            .map_err(|why| anyhow!("cannot run `{}`: {why}", self.places.show(&program)))?;
        // It stops reading a command that is too long, and says so itself.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.trim().trim_start_matches("sayso: ");
        ensure!(output.status.success(), "`sayso` could not answer: {complaint} ({})", output.status);
        Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
    }
}
