//! Writes entries as JSON lines or as CSV.

use std::io::{self, BufWriter, Write};

use jiff::Timestamp;
use sayso_consent::{Grant, Scope, Source};
use sayso_model::{Action, Class, clip, visible, visible_json};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::write::clamp;
use crate::{Call, Ending, Entry, Error, Filter, History};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new ones, which could start as formulas.
const CELL_CHARACTERS: usize = 16_000;

const BUFFER_BYTES: usize = 64 << 10;

const COLUMNS: [&str; 21] = [
    "kind",
    "time",
    "outcome",
    "agent",
    "session",
    "host",
    "class",
    "target",
    "object",
    "command",
    "rule",
    "id",
    "summary",
    "loss",
    "detail",
    "waited_ms",
    "tool",
    "cwd",
    "project",
    "branch",
    "grants",
];

/// How entries are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Format {
    /// One object a line, with every field.
    Json,
    /// A table for a spreadsheet.
    Csv,
}

/// Writes entries one at a time.
#[derive(Debug)]
pub struct Exporter<W: Write>(Output<W>);

#[derive(Debug)]
enum Output<W: Write> {
    Json(BufWriter<W>),
    Csv(Box<csv::Writer<W>>),
}

impl History {
    /// Writes the [entries](History::entries) that pass the filter, in constant memory, and returns how many.
    pub fn export(&self, filter: &Filter, format: Format, out: impl Write) -> Result<usize, Error> {
        let (mut exporter, mut count) = (Exporter::new(format, out)?, 0);
        for entry in self.entries(filter) {
            exporter.write(&entry?)?;
            count += 1;
        }
        exporter.flush()?;
        Ok(count)
    }
}

impl<W: Write> Exporter<W> {
    /// Starts an export, with its heading if it has one.
    pub fn new(format: Format, mut out: W) -> io::Result<Self> {
        if format == Format::Csv {
            write!(out, "{BYTE_ORDER_MARK}{}\r\n", COLUMNS.join(","))?;
        }
        Ok(Self::resume(format, out))
    }

    /// Goes on with an export that has its heading.
    pub fn resume(format: Format, out: W) -> Self {
        if format == Format::Json {
            return Self(Output::Json(BufWriter::with_capacity(BUFFER_BYTES, out)));
        }
        let table =
            csv::WriterBuilder::new().buffer_capacity(BUFFER_BYTES).terminator(csv::Terminator::CRLF).from_writer(out);
        Self(Output::Csv(Box::new(table)))
    }

    /// Writes one entry, as one line that is safe to show in a terminal.
    pub fn write(&mut self, entry: &Entry) -> io::Result<()> {
        let line = Line::of(entry);
        match &mut self.0 {
            Output::Json(out) => writeln!(out, "{}", visible_json(&serde_json::to_string(&line)?)),
            Output::Csv(table) => table.write_record(line.cells().map(|text| cell(&text))).map_err(io_error),
        }
    }

    /// Sends on all that has been written.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.0 {
            Output::Json(out) => out.flush(),
            Output::Csv(table) => table.flush(),
        }
    }
}

/// Keeps the error's kind, which tells a closed pipe from a full disk.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// Text that no spreadsheet runs. Where lists are split at semicolons, as in much of Europe, each starts a cell too.
fn cell(text: &str) -> String {
    let is_formula = |piece: &str| {
        piece.trim_start_matches(['"', '\u{3000}']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let text = visible(text);
    if text.len() <= CELL_CHARACTERS && !text.contains(';') && !is_formula(text.trim_start()) {
        return text;
    }
    let text = clip(&text, CELL_CHARACTERS);
    let pieces = text.split_inclusive(';').enumerate().flat_map(|(position, piece)| {
        [if is_formula(if position == 0 { piece.trim_start() } else { piece }) { "'" } else { "" }, piece]
    });
    pieces.collect()
}

/// An entry's fields. The class, target, object and rule are those of a call's worst action or a grant's first scope.
#[derive(Serialize)]
struct Line<'a> {
    kind: &'static str,
    time: Timestamp,
    outcome: String,
    agent: Option<&'a str>,
    session: Option<&'a str>,
    host: Option<&'a str>,
    class: Option<Class>,
    target: Option<String>,
    object: Option<String>,
    command: String,
    rule: Option<&'a str>,
    id: Uuid,
    #[serde(flatten)]
    call: Option<CallFields<'a>>,
    #[serde(flatten)]
    grant: Option<GrantFields<'a>>,
}

#[derive(Serialize, Default)]
struct CallFields<'a> {
    detail: Option<&'a str>,
    waited_ms: Option<i64>,
    tool: &'a str,
    cwd: &'a str,
    project: Option<&'a str>,
    branch: Option<&'a str>,
    demo: bool,
    grants: &'a [Uuid],
    actions: &'a [Action],
}

#[derive(Serialize)]
struct GrantFields<'a> {
    source: Source,
    until: Timestamp,
    uses: Option<u32>,
    used: u32,
    scopes: &'a [Scope],
}

impl<'a> Line<'a> {
    fn of(entry: &'a Entry) -> Self {
        match entry {
            Entry::Call(call, ending) => Self::of_call(call, ending),
            Entry::Granted(grant) | Entry::Ended(grant, ..) => Self::of_grant(grant, entry),
        }
    }

    fn of_call(Call { id, time, request }: &'a Call, ending: &'a Ending) -> Self {
        let worst = request.actions.first();
        Self {
            kind: "call",
            time: *time,
            outcome: ending.outcome.to_string(),
            agent: Some(&request.agent),
            session: Some(&request.session),
            host: request.host.as_deref(),
            class: worst.map(|action| action.class),
            target: worst.map(|action| action.target.clone()),
            object: worst.map(|action| action.object.clone()),
            command: request.command.clone(),
            rule: worst.map(|action| action.rule.as_str()),
            id: *id,
            call: Some(CallFields {
                detail: ending.detail.as_deref(),
                waited_ms: ending.waited.map(|waited| clamp(waited.as_millis())),
                tool: &request.tool,
                cwd: &request.cwd,
                project: request.project.as_deref(),
                branch: request.branch.as_deref(),
                demo: request.demo,
                grants: &ending.grants,
                actions: &request.actions,
            }),
            grant: None,
        }
    }

    fn of_grant(grant: &'a Grant, entry: &Entry) -> Self {
        let (holder, first) = (grant.terms.holder.as_ref(), grant.terms.scopes.first());
        let path = first.map(|scope| scope.path.display().to_string());
        Self {
            kind: "grant",
            time: entry.time(),
            outcome: entry.outcome(),
            agent: holder.map(|holder| holder.agent.as_str()),
            session: holder.map(|holder| holder.session.as_str()),
            host: grant.terms.host.as_deref(),
            class: first.and_then(|scope| scope.classes.first().copied()),
            target: first.and_then(|scope| scope.on.as_ref()).map(ToString::to_string).or_else(|| path.clone()),
            object: path,
            command: grant.summary(None),
            rule: None,
            id: grant.id,
            call: None,
            grant: Some(GrantFields {
                source: grant.source,
                until: grant.until,
                uses: grant.terms.uses,
                used: grant.used,
                scopes: &grant.terms.scopes,
            }),
        }
    }

    /// In the order of [`COLUMNS`].
    fn cells(self) -> [String; COLUMNS.len()] {
        fn text(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let call = self.call.unwrap_or_default();
        let worst = call.actions.first();
        [
            self.kind.into(),
            self.time.to_string(),
            self.outcome,
            text(self.agent),
            text(self.session),
            text(self.host),
            text(self.class),
            text(self.target),
            text(self.object),
            self.command,
            text(self.rule),
            self.id.to_string(),
            text(worst.map(|action| &action.summary)),
            text(worst.and_then(|action| action.loss.as_ref()).map(|loss| &loss.text)),
            text(call.detail),
            text(call.waited_ms),
            call.tool.into(),
            call.cwd.into(),
            text(call.project),
            text(call.branch),
            call.grants.iter().map(Uuid::to_string).collect::<Vec<_>>().join(" "),
        ]
    }
}
