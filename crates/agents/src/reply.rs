//! What a hook prints for each agent. Nothing here widens an agent's own permissions.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serializer as _;
use serde_json::json;

use crate::{Agent, EventKind};

/// The exit code that every agent takes as a refusal.
pub const REFUSED: u8 = 2;

#[derive(Debug)]
pub(crate) struct Replies {
    /// Spares the human the agent's own question after an approval. Only for an agent whose deny rules still win.
    pub(crate) approval: Option<&'static str>,
    /// For an agent that does not pass standard error on.
    pub(crate) refusal: Option<Refusal>,
    /// How the model is told something as its session starts.
    pub(crate) briefing: Option<Context>,
    /// How the model is told something with a prompt.
    pub(crate) news: Option<Context>,
    /// Whether the human is shown the `systemMessage` beside that.
    pub(crate) shows_news: bool,
}

/// A JSON object that refuses a call.
#[derive(Debug)]
pub(crate) struct Refusal {
    /// The key that is set to `deny`.
    pub(crate) verdict: &'static str,
    /// The keys that get the reason.
    pub(crate) reasons: &'static [&'static str],
}

/// Where text for the model goes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Context {
    /// Under `hookSpecificOutput`.
    Nested,
    /// Under this key of a JSON object.
    Under(&'static str),
    /// On standard output, as it is.
    Plain,
}

impl Replies {
    pub(crate) const NONE: Self = Self { approval: None, refusal: None, briefing: None, news: None, shows_news: false };
    pub(crate) const USUAL: Self =
        Self { briefing: Some(Context::Nested), news: Some(Context::Nested), shows_news: true, ..Self::NONE };
}

impl Agent {
    /// What to print after a human's approval, so that the agent does not ask them again.
    pub fn approval(&self) -> Option<&'static str> {
        self.replies.approval
    }

    /// Writes what the agent needs on standard output to pass a refusal's reason on. It allocates nothing, so a
    /// signal handler may call it.
    pub fn write_refusal(&self, out: &mut impl Write, reason: &impl Display) -> io::Result<()> {
        let Some(Refusal { verdict, reasons }) = &self.replies.refusal else { return Ok(()) };
        write!(out, r#"{{"{verdict}":"deny""#)?;
        for key in *reasons {
            write!(out, r#","{key}":"#)?;
            serde_json::Serializer::new(&mut *out).collect_str(reason)?;
        }
        out.write_all(b"}\n")
    }

    /// What to print so that the model hears `text` as its session starts, if the agent has a way.
    pub fn start_reply(&self, text: &str) -> Option<String> {
        Some(self.context(self.replies.briefing?, EventKind::SessionStart, text))
    }

    /// What to print so that the model hears `news` of a prompt, if the agent has a way.
    pub fn prompt_reply(&self, news: &str) -> Option<String> {
        Some(self.context(self.replies.news?, EventKind::Prompt, news))
    }

    /// Whether the human sees the reply to a prompt too.
    pub fn shows_prompt_reply(&self) -> bool {
        self.replies.shows_news
    }

    fn context(&self, place: Context, kind: EventKind, text: &str) -> String {
        let nested = json!({ "hookEventName": self.event_name(kind), "additionalContext": text });
        match place {
            Context::Nested if kind == EventKind::Prompt && self.replies.shows_news => {
                json!({ "systemMessage": text, "hookSpecificOutput": nested }).to_string()
            }
            Context::Nested => json!({ "hookSpecificOutput": nested }).to_string(),
            Context::Under(key) => json!({ key: text }).to_string(),
            Context::Plain => text.to_owned(),
        }
    }
}
