//! The command that an agent is told to run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{AGENTS, Agent, EventKind};

const LEAST_WAITING_LIMIT: Duration = Duration::from_secs(120);
const BRIEF_LIMIT: Duration = Duration::from_secs(10);
/// The most that Codex allows at the end of a session.
const ENDING_LIMIT: Duration = Duration::from_secs(3);

/// Makes the shell refuse the call if it cannot start the hook. Unlike `|| exit 2`, it keeps no shell running.
/// Bash runs the trap only with `execfail`, which other shells neither have nor need.
pub(super) const TRAP: &str = "shopt -s execfail 2>/dev/null; trap 'exit 2' EXIT; exec ";
pub(super) const EXEC: &str = "exec ";

/// `<program> hook <agent> [--limit SECONDS]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// The `sayso` that it runs.
    pub program: PathBuf,
    /// What it is told of its timeout.
    pub limit: Option<Duration>,
}

/// How Sayso is to be installed.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    /// The absolute path of the `sayso` to run.
    pub program: &'a str,
    /// How long the human has to answer.
    pub wait: Duration,
    /// Whether the agent is to refuse a tool call when the hook fails.
    pub fail_closed: bool,
}

impl Wanted<'_> {
    /// The timeout for an event, in seconds. The hook waits half of it at most.
    pub(super) fn limit(&self, kind: EventKind) -> u64 {
        let limit = match kind {
            EventKind::SessionEnd => ENDING_LIMIT,
            _ if kind.may_wait() => LEAST_WAITING_LIMIT.max(self.wait * 2),
            _ => BRIEF_LIMIT,
        };
        limit.as_secs() + u64::from(limit.subsec_nanos() > 0)
    }

    /// The program and its arguments.
    pub(super) fn words(&self, agent: &Agent, kind: EventKind) -> Vec<String> {
        [self.program, "hook", agent.id, "--limit", &self.limit(kind).to_string()].map(str::to_owned).into()
    }
}

impl EventKind {
    /// Whether the hook may put a dialog in front of the human.
    pub fn may_wait(self) -> bool {
        matches!(self, Self::ToolCall | Self::Prompt | Self::ConfigChange)
    }
}

impl Command {
    pub(super) fn from_words(agent: &Agent, words: &[String]) -> Option<Self> {
        let [program, hook, id, rest @ ..] = words else { return None };
        let limit = match rest {
            [] => None,
            [flag, seconds] if flag == "--limit" => Some(Duration::try_from_secs_f64(seconds.parse().ok()?).ok()?),
            _ => return None,
        };
        (hook == "hook" && id == agent.id).then(|| Self { program: program.into(), limit })
    }

    /// Reads a line only if it is quoted as [`shell_line`] quotes, so that a shell finds nothing else in it.
    pub(super) fn from_shell_line(agent: &Agent, line: &str) -> Option<Self> {
        let line = without_prefix(line);
        Self::from_words(agent, &shlex::split(line).filter(|words| shell_line(words) == line)?)
    }
}

pub(super) fn shell_line(words: &[String]) -> String {
    // Quoting fails only on a NUL, which this lets by and no path has.
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Whether a line starts with `sayso hook`, from whichever folder.
pub(super) fn runs_sayso(line: &str) -> bool {
    let mut words = shlex::Shlex::new(without_prefix(line));
    words.next().is_some_and(|program| Path::new(&program).file_stem().is_some_and(|name| name == "sayso"))
        && words.next().is_some_and(|word| word == "hook")
}

/// Whether a line runs Sayso's hook and does nothing else. Any other line is the user's work.
pub(super) fn runs_only_sayso(line: &str) -> bool {
    runs_sayso(line) && AGENTS.iter().any(|agent| Command::from_shell_line(agent, line).is_some())
}

fn without_prefix(line: &str) -> &str {
    [TRAP, EXEC].iter().find_map(|prefix| line.strip_prefix(prefix)).unwrap_or(line)
}
