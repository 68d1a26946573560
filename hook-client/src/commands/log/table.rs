//! Entries as lines for people.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_model::{Outcome, visible};
use sayso_store::{Call, Entry};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use uuid::Uuid;

/// From this width, an entry is one line under a heading.
const WIDE: usize = 110;
/// Below this width, columns are not padded.
const ALIGNED: usize = TIME + ID + OUTCOME + AGENT + CLASS + PROJECT + 5 * GAP.len();
/// Below this width, an entry's first line has only its time, id and outcome.
const NARROW: usize = 56;
const GAP: &str = "  ";
const DIM: Style = Style::new().dimmed();

const TIME: usize = "01-31 14:30".len();
const ID: usize = 8;
const OUTCOME: usize = "session-ended".len();
const AGENT: usize = "opencode".len();
const CLASS: usize = "force-push".len();
const PROJECT: usize = 14;

pub struct Table {
    /// The terminal's, or `None` for a pipe or a file.
    pub width: Option<usize>,
    pub zone: TimeZone,
    pub now: Timestamp,
}

/// What the table says of an entry.
struct Cells<'a> {
    id: Uuid,
    style: Style,
    agent: &'a str,
    class: String,
    host: Option<&'a str>,
    folder: &'a str,
    project: &'a str,
    text: String,
}

impl<'a> Cells<'a> {
    fn of(entry: &'a Entry) -> Self {
        match entry {
            Entry::Call(Call { id, request, .. }, ending) => Self {
                id: *id,
                style: colour(ending.outcome).on_default(),
                agent: &request.agent,
                class: request.actions.first().map(|action| action.class.to_string()).unwrap_or_default(),
                host: request.host.as_deref(),
                folder: &request.cwd,
                project: request.project.as_ref().unwrap_or(&request.cwd),
                text: request.command.clone(),
            },
            Entry::Granted(grant) | Entry::Ended(grant, ..) => Self {
                id: grant.id,
                style: AnsiColor::Cyan.on_default(),
                agent: grant.terms.holder.as_ref().map_or("any", |holder| &holder.agent),
                class: "grant".into(),
                host: grant.terms.host.as_deref(),
                folder: "-",
                project: "-",
                text: grant.summary(None),
            },
        }
    }

    /// As in `devbox:shop`.
    fn on_host(&self, place: &str) -> String {
        self.host.map_or_else(|| place.to_owned(), |host| format!("{host}:{place}"))
    }
}

fn colour(outcome: Outcome) -> AnsiColor {
    match outcome {
        Outcome::Approved | Outcome::Consented => AnsiColor::Green,
        Outcome::Denied | Outcome::Forbidden => AnsiColor::Red,
        Outcome::TimedOut | Outcome::Cancelled | Outcome::Unavailable | Outcome::Interrupted => AnsiColor::Yellow,
        Outcome::Recorded => AnsiColor::Blue,
    }
}

impl Table {
    pub fn heading(&self) -> Option<String> {
        self.width.filter(|width| *width >= WIDE)?;
        let names = [("TIME", TIME), ("ID", ID), ("OUTCOME", OUTCOME), ("AGENT", AGENT), ("CLASS", CLASS)];
        let names = names.into_iter().chain([("PROJECT", PROJECT)]).map(|(name, width)| padded(name, width) + GAP);
        Some(format!("{DIM}{}COMMAND{DIM:#}", names.collect::<String>()))
    }

    /// One entry: whole and plain for a pipe, and for a terminal cut to its width, on two lines if it is not wide.
    pub fn entry(&self, entry: &Entry) -> String {
        let cells = Cells::of(entry);
        let Cells { style, agent, class, text, .. } = &cells;
        let (id, outcome) = (short(cells.id), entry.outcome());
        let time = entry.time().to_zoned_datetime(self.zone.clone());
        let Some(width) = self.width else {
            let (time, folder) = (time.strftime("%F %T"), cells.on_host(cells.folder));
            return visible(&format!(
                "{time}  {id}  {outcome:OUTCOME$}  {agent:AGENT$}  {class:CLASS$}  {folder}  {text}"
            ));
        };

        let is_this_year = time.year() == self.now.to_zoned_datetime(self.zone.clone()).year();
        let time = time.strftime(if is_this_year { "%m-%d %H:%M" } else { "%F " });
        let start = format!("{DIM}{time}{GAP}{id}{DIM:#}{GAP}{style}");
        let room = width.saturating_sub(TIME + ID + 2 * GAP.len());
        let second_line = format!("\n{GAP}{}", cut(text, width.saturating_sub(GAP.len())));
        if width < NARROW {
            return format!("{start}{}{style:#}{second_line}", cut(&outcome, room));
        }
        let name = Path::new(cells.project).file_name().and_then(|name| name.to_str()).unwrap_or(cells.project);
        let project = cells.on_host(name);
        if width < ALIGNED {
            let room = room.saturating_sub(outcome.len() + GAP.len());
            // The class goes first, and then the agent, so that the project keeps its room.
            let choices = [[agent, class.as_str(), &project].join(GAP), [agent, project.as_str()].join(GAP)];
            let rest = choices.into_iter().find(|rest| visible(rest).width() <= room).unwrap_or(project);
            return format!("{start}{outcome}{style:#}{GAP}{}{second_line}", cut(&rest, room));
        }
        let start = format!("{start}{outcome:OUTCOME$}{style:#}{GAP}");
        let room = room.saturating_sub(OUTCOME + GAP.len());
        let columns = [padded(agent, AGENT), padded(class, CLASS), project];
        if width < WIDE {
            return format!("{start}{}{second_line}", cut(&columns.join(GAP), room));
        }
        let [agent, class, project] = columns;
        format!(
            "{start}{}",
            cut(&[&agent, &class, &padded(&project, PROJECT), text].map(String::as_str).join(GAP), room)
        )
    }
}

/// The start of an id, which `sayso log` takes.
pub fn short(id: Uuid) -> String {
    id.to_string().chars().take(ID).collect()
}

/// An agent's text as one line of at most `width` columns.
fn cut(text: &str, width: usize) -> String {
    // Every character takes a column but for combining marks, and this many of those are no loss.
    let mut shown = visible(&sayso_model::clip(text, 4 * width));
    if shown.width() > width {
        let mut room = width.saturating_sub(1);
        let fits =
            |character: &char| room.checked_sub(character.width().unwrap_or(0)).map(|left| room = left).is_some();
        shown = shown.chars().take_while(fits).chain(['…']).collect();
    }
    shown
}

fn padded(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;
    use sayso_model::{Request, is_hidden};
    use sayso_store::Ending;

    use super::*;

    fn shown(width: usize, command: &str) -> String {
        let request =
            Request { project: Some("/home/dev/日本語のプロジェクト".into()), ..Request::sample(command) };
        let ending = Ending { outcome: Outcome::TimedOut, detail: None, waited: None, grants: Vec::new() };
        let entry = Entry::Call(Call { id: Uuid::nil(), time: Timestamp::UNIX_EPOCH, request }, ending);
        let table = Table { width: Some(width), zone: TimeZone::UTC, now: Timestamp::UNIX_EPOCH };
        strip_str(&table.entry(&entry)).to_string()
    }

    #[test]
    fn no_line_is_wider_than_the_terminal() {
        for command in ["rm notes ".repeat(50), "rm 議事録 ".repeat(50), "e\u{301}\n\u{202e}\t".repeat(50)] {
            for width in 24..160 {
                for line in shown(width, &command).lines() {
                    assert!(line.width() <= width && !line.contains(is_hidden), "{width}: {line}");
                }
            }
        }
    }

    #[test]
    fn a_narrow_terminal_keeps_the_outcome_and_the_command() {
        assert_eq!(shown(34, "rm 議事録"), "01-01 00:00  00000000  timed-out\n  rm 議事録");
        assert_eq!(shown(60, "rm a"), "01-01 00:00  00000000  timed-out  日本語のプロジェクト\n  rm a");
        assert_eq!(shown(70, "rm a"), "01-01 00:00  00000000  timed-out  claude  delete  日本語のプロジェクト\n  rm a");
        assert_eq!(
            shown(120, "rm 議事録"),
            "01-01 00:00  00000000  timed-out      claude    delete      日本語のプロ…   rm 議事録"
        );
    }
}
