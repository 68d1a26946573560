//! The tool calls in Claude Code's transcripts: a file of JSON lines for each session, and one for each subagent.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memchr;
use memchr::memmem::{self, Finder};
use sayso_model::{Operation, ToolCall};
use serde::Deserialize;
use serde_json::Value;

use crate::claude::CLAUDE;
use crate::{Agent, User, surrogates};

/// No model writes a call this long, so a longer line is a result or an image, and is passed over.
const MAX_LINE_BYTES: usize = 16 << 20;
/// How many more calls may come before the result of one.
const MAX_PARALLEL_CALLS: usize = 32;
/// On every line that holds a call. Inside a string its quotes would be escaped, so few other lines are parsed.
const CALL: &str = r#""tool_use""#;
/// How the result of a write starts if the file was new. A subagent's transcript has no other sign of that.
const CREATED: &str = r#""File created successfully"#;

/// A call that an agent once made.
#[derive(Debug, Clone, PartialEq)]
pub struct PastCall {
    /// The model's name for it. A forked session repeats a call with the same id and time.
    pub id: String,
    /// When the model asked for it.
    pub time: Timestamp,
    /// The session that first made it. A subagent's is its parent's.
    pub session: String,
    /// The directory of the transcript's first call, which for a session is the one that it was started in.
    pub start: PathBuf,
    /// The call.
    pub call: ToolCall,
    /// For a tool that writes one file, whether that file was new.
    pub created: Option<bool>,
}

impl PastCall {
    /// The same with the shell that Claude Code picks among these variables. A transcript does not say which it was.
    #[must_use]
    pub fn with_its_shell(self, variable: impl Fn(&str) -> Option<String>) -> Self {
        Self { call: CLAUDE.with_its_shell(self.call, variable), ..self }
    }
}

/// What one transcript holds.
#[derive(Debug, Default)]
pub struct Transcript {
    /// In the order in which they were made. Those that the agent itself found malformed are left out.
    pub calls: Vec<PastCall>,
    /// How many lines are cut short or otherwise unreadable.
    pub broken_lines: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    timestamp: Timestamp,
    cwd: PathBuf,
    session_id: String,
    /// In a fork, the session that the line was copied from.
    request_session_id: Option<String>,
    r#type: String,
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    r#type: String,
    id: String,
    name: String,
    input: Value,
}

/// Any line.
#[derive(Deserialize)]
struct Line {
    r#type: String,
}

impl Transcript {
    /// The agent whose transcripts these are.
    pub const AGENT: &Agent = &CLAUDE;
    /// How a transcript's name ends.
    pub const EXTENSION: &str = "jsonl";

    /// The folder of all of a user's transcripts.
    pub fn folder(user: &User) -> PathBuf {
        Self::AGENT.folder(user).join("projects")
    }

    /// Where the transcripts of a session's subagents are, if it had any.
    pub fn subagents_of(session: &Path) -> PathBuf {
        session.with_extension("").join("subagents")
    }

    /// Reads a transcript to its end.
    pub fn read(mut source: impl BufRead) -> io::Result<Self> {
        let (mut transcript, mut line, call) = (Self::default(), Vec::new(), Finder::new(CALL));
        // The writes whose results are still to come.
        let mut writes = Vec::new();
        loop {
            line.clear();
            // Most lines lie whole in the buffer, and are read there.
            let buffer = source.fill_buf()?;
            if let Some(whole) =
                memchr(b'\n', buffer).filter(|end| *end < MAX_LINE_BYTES).and_then(|end| buffer.get(..=end))
            {
                let length = whole.len();
                transcript.add_line(whole, &call, &mut writes);
                source.consume(length);
            } else if source.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(transcript);
            } else if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                source.skip_until(b'\n')?;
                transcript.broken_lines += usize::from(call.find(&line).is_some());
            } else {
                transcript.add_line(&line, &call, &mut writes);
            }
        }
    }

    fn add_line(&mut self, line: &[u8], call: &Finder, writes: &mut Vec<usize>) {
        match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii() {
            [] => {}
            json @ [b'{', .., b'}'] if call.find(json).is_some() => self.add_calls(json, writes),
            json @ [b'{', .., b'}'] => writes.retain(|write| !self.settle_write(*write, json)),
            _ => self.broken_lines += 1,
        }
    }

    fn add_calls(&mut self, json: &[u8], writes: &mut Vec<usize>) {
        // As text, it is checked once, and not string by string.
        let reply = str::from_utf8(json).ok().and_then(|json| serde_json::from_str::<Reply>(json).ok()).or_else(|| {
            let mut mended = json.to_vec();
            surrogates::replace_unpaired(&mut mended);
            serde_json::from_slice(&mended).ok()
        });
        let Some(reply) = reply.filter(|reply| reply.r#type == "assistant" && reply.cwd.has_root()) else {
            // Other kinds of line quote calls that have a line of their own.
            let is_other = serde_json::from_slice::<Line>(json).is_ok_and(|line| line.r#type != "assistant");
            self.broken_lines += usize::from(!is_other);
            return;
        };
        // A write that was interrupted has no result, and must not be looked for in every line from here on.
        writes.retain(|write| self.calls.len() - write < MAX_PARALLEL_CALLS);
        for block in reply.message.content.into_iter().filter(|block| block.r#type == "tool_use") {
            let tool = CLAUDE.reader(&block.name, &block.input);
            let Ok(operation) = CLAUDE.operation(&reply.cwd, &block.name, tool, block.input) else { continue };
            let created = matches!(operation, Operation::Write { .. } | Operation::Edit { .. }).then_some(false);
            writes.extend(matches!(operation, Operation::Write { .. }).then_some(self.calls.len()));
            self.calls.push(PastCall {
                id: block.id,
                time: reply.timestamp,
                session: reply.request_session_id.as_ref().unwrap_or(&reply.session_id).clone(),
                start: self.calls.first().map_or(&reply.cwd, |first| &first.start).clone(),
                call: ToolCall { tool: block.name, cwd: reply.cwd.clone(), operation },
                created,
            });
        }
    }

    /// Takes in a write's result, and returns whether the line is that.
    fn settle_write(&mut self, number: usize, json: &[u8]) -> bool {
        let holds = |text: &str| memmem::find(json, text.as_bytes()).is_some();
        let is_result = |write: &&mut PastCall| holds(&format!("\"{}\"", write.id)) && holds(r#""tool_result""#);
        let Some(write) = self.calls.get_mut(number).filter(is_result) else { return false };
        write.created = Some(holds(CREATED));
        true
    }
}
