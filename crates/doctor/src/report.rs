//! What the doctor finds.

use std::path::PathBuf;

use jiff::Timestamp;
use sayso_model::visible;
use serde::Serialize;

/// Every finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Report {
    /// The worst of them.
    pub status: Status,
    /// Every agent, once for each folder that Sayso is installed in.
    pub agents: Vec<AgentReport>,
    /// What the agents share.
    pub system: Vec<Check>,
}

/// One agent's findings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct AgentReport {
    /// Its name on the command line.
    pub id: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Whether it has settings here, or is on the `PATH`.
    pub present: bool,
    /// Whether Sayso is in its settings, or was put there and never uninstalled.
    pub connected: bool,
    /// The worst of its checks.
    pub status: Status,
    /// The file that holds its hooks.
    #[serde(serialize_with = "lossy")]
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub file: PathBuf,
    /// When it last put a tool call to Sayso, whatever the verdict.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub last_call: Option<Timestamp>,
    /// Empty for an agent that is neither present nor connected.
    pub checks: Vec<Check>,
}

/// One finding. Its texts are plain sentences, with commands in backticks and hidden characters escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Check {
    /// What was checked.
    pub topic: Topic,
    /// How it went.
    pub status: Status,
    /// What was found.
    pub summary: String,
    /// What to do about it. Only a check that went well has none.
    pub fix: Option<String>,
}

/// What a check is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Topic {
    /// Sayso's entry is whole.
    Installed,
    /// The agent trusts the hooks, or the folder.
    Trusted,
    /// No setting switches the hooks off.
    Enabled,
    /// The agent's timeout leaves room for the wait.
    Limit,
    /// The agent refuses a call when the hook fails.
    FailClosed,
    /// The configured command passes one probe and refuses another.
    Answers,
    /// The agent really runs its tool hook.
    LastCall,
    /// The agents run this very `sayso`.
    Hook,
    /// The app can be reached.
    App,
    /// The desktop shows tray icons.
    Tray,
    /// The history can be written.
    Database,
    /// The rule files can be read.
    Rules,
}

/// How a check went, best first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Status {
    /// Nothing to do.
    #[default]
    Ok,
    /// Worth knowing, and may be as the user wants.
    Warning,
    /// Calls go unguarded, or cannot be asked about.
    Failed,
}

impl Report {
    pub(crate) fn new(agents: Vec<AgentReport>, system: Vec<Check>) -> Self {
        let status = agents.iter().map(|agent| agent.status).fold(Status::worst(&system), Status::max);
        Self { status, agents, system }
    }
}

impl Status {
    pub(crate) fn worst(checks: &[Check]) -> Self {
        checks.iter().map(|check| check.status).max().unwrap_or_default()
    }
}

impl Topic {
    pub(crate) fn ok(self, summary: impl AsRef<str>) -> Check {
        Check { topic: self, status: Status::Ok, summary: visible(summary.as_ref()), fix: None }
    }

    pub(crate) fn warning(self, summary: impl AsRef<str>, fix: impl AsRef<str>) -> Check {
        Check { status: Status::Warning, fix: Some(visible(fix.as_ref())), ..self.ok(summary) }
    }

    pub(crate) fn failed(self, summary: impl AsRef<str>, fix: impl AsRef<str>) -> Check {
        Check { status: Status::Failed, ..self.warning(summary, fix) }
    }
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
