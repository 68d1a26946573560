//! The hook's arguments.

use std::env;
use std::time::Duration;

use sayso_agents::{Agent, EventKind};

use crate::asking::LONGEST_WAIT;

#[derive(Clone, Copy, clap::Args)]
pub struct Options {
    /// The agent that is calling, such as `claude` or `goose`
    #[arg(value_parser = Agent::named)]
    pub agent: &'static Agent,
    /// The agent's timeout for this hook; Sayso waits half of it at most [default: the agent's own default]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    limit: Option<Duration>,
}

impl Options {
    /// Reads `hook <agent> [--limit SECONDS]` without building the whole command line's parser, which gets
    /// every other spelling and every mistake.
    pub fn from_usual_arguments() -> Option<Self> {
        let arguments: Vec<_> = env::args_os().skip(1).collect();
        let (agent, limit) = match arguments.as_slice() {
            [hook, agent] if hook == "hook" => (agent, None),
            [hook, agent, flag, limit] if hook == "hook" && flag == "--limit" => {
                (agent, Some(seconds(limit.to_str()?).ok()?))
            }
            _ => return None,
        };
        Some(Self { agent: Agent::named(agent.to_str()?).ok()?, limit })
    }

    /// How long the hook may take over an event. An agent runs the call if its own limit comes first.
    pub fn wait(self, kind: EventKind) -> Duration {
        self.cap(LONGEST_WAIT, kind)
    }

    /// As much of a wait as the agent's limit leaves room for.
    pub fn cap(self, wait: Duration, kind: EventKind) -> Duration {
        let limit = self.limit.unwrap_or_else(|| self.agent.default_limit(kind));
        wait.min(limit.min(self.agent.ceiling.unwrap_or(limit)) / 2)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_is_a_minute_and_never_more_than_half_of_the_limit() {
        for (agent, limit, kind, expected) in [
            ("claude", None, EventKind::ToolCall, 60),
            ("claude", None, EventKind::Prompt, 15),
            ("goose", None, EventKind::ToolCall, 15),
            ("goose", Some(600), EventKind::ToolCall, 60),
            ("qwen", Some(120), EventKind::ToolCall, 30),
            ("claude", Some(10), EventKind::ToolCall, 5),
        ] {
            let options = Options { agent: Agent::named(agent).unwrap(), limit: limit.map(Duration::from_secs) };
            assert_eq!(options.wait(kind), Duration::from_secs(expected));
        }
    }
}
