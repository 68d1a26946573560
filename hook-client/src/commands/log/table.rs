//! Entries as lines for people.

use std::path::Path;

use console::{Alignment, Color, measure_text_width, pad_str, style, truncate_str};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_model::{Outcome, visible};
use sayso_store::{Call, Entry};
use uuid::Uuid;

/// From this width, an entry is one line under a heading.
const WIDE: usize = 110;
/// Below this width, columns are not padded.
const ALIGNED: usize = TIME + ID + OUTCOME + AGENT + CLASS + PROJECT + 5 * GAP.len();
/// Below this width, an entry's first line has only its time, id and outcome.
const NARROW: usize = 56;
const GAP: &str = "  ";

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
    colour: Color,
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
                colour: colour(ending.outcome),
                agent: &request.agent,
                class: request.actions.first().map(|action| action.class.to_string()).unwrap_or_default(),
                host: request.host.as_deref(),
                folder: &request.cwd,
                project: request.project.as_ref().unwrap_or(&request.cwd),
                text: request.command.clone(),
            },
            Entry::Granted(grant) | Entry::Ended(grant, ..) => Self {
                id: grant.id,
                colour: Color::Cyan,
                agent: grant.terms.holder.as_ref().map_or("any", |holder| &holder.agent),
                class: "grant".into(),
                host: grant.terms.host.as_deref(),
                folder: "-",
                project: "-",
                text: grant.summary(None),
            },
        }
    }

    /// The rest of the first line in a terminal of this width, of which `room` is left.
    fn after_outcome(&self, width: usize, room: usize) -> String {
        let Self { agent, class, text, .. } = self;
        let name = Path::new(self.project).file_name().and_then(|name| name.to_str()).unwrap_or(self.project);
        let project = self.on_host(name);
        match width {
            WIDE.. => [padded(agent, AGENT), padded(class, CLASS), padded(&project, PROJECT), text.clone()].join(GAP),
            ALIGNED.. => [padded(agent, AGENT), padded(class, CLASS), project].join(GAP),
            _ => {
                // The class goes first, and then the agent, so that the project keeps its room.
                let choices = [[agent, class.as_str(), &project].join(GAP), [agent, project.as_str()].join(GAP)];
                choices.into_iter().find(|rest| measure_text_width(&visible(rest)) <= room).unwrap_or(project)
            }
        }
    }

    /// As in `devbox:shop`.
    fn on_host(&self, place: &str) -> String {
        self.host.map_or_else(|| place.to_owned(), |host| format!("{host}:{place}"))
    }
}

fn colour(outcome: Outcome) -> Color {
    match outcome {
        Outcome::Approved | Outcome::Consented => Color::Green,
        Outcome::Denied | Outcome::Forbidden => Color::Red,
        Outcome::TimedOut | Outcome::Cancelled | Outcome::Unavailable | Outcome::Interrupted => Color::Yellow,
        Outcome::Recorded => Color::Blue,
    }
}

impl Table {
    pub fn heading(&self) -> Option<String> {
        self.width.filter(|width| *width >= WIDE)?;
        let names = [("TIME", TIME), ("ID", ID), ("OUTCOME", OUTCOME), ("AGENT", AGENT), ("CLASS", CLASS)];
        let names = names.into_iter().chain([("PROJECT", PROJECT)]).map(|(name, width)| padded(name, width) + GAP);
        Some(style(names.collect::<String>() + "COMMAND").dim().to_string())
    }

    pub fn entry(&self, entry: &Entry) -> String {
        self.width.map_or_else(|| self.whole(entry), |width| self.fitted(entry, width))
    }

    /// For a pipe: one plain line, with nothing cut.
    fn whole(&self, entry: &Entry) -> String {
        let cells = Cells::of(entry);
        let Cells { agent, class, text, .. } = &cells;
        let time = self.zone.to_datetime(entry.time()).strftime("%F %T");
        let (id, outcome, folder) = (short(cells.id), entry.outcome(), cells.on_host(cells.folder));
        visible(&format!("{time}  {id}  {outcome:OUTCOME$}  {agent:AGENT$}  {class:CLASS$}  {folder}  {text}"))
    }

    /// For a terminal: cut to its width, with the command on a second line if it is not wide.
    fn fitted(&self, entry: &Entry, width: usize) -> String {
        let cells = Cells::of(entry);
        let time = self.zone.to_datetime(entry.time());
        let is_this_year = time.year() == self.zone.to_datetime(self.now).year();
        let time = time.strftime(if is_this_year { "%m-%d %H:%M" } else { "%F " });
        let start = style(format!("{time}{GAP}{}", short(cells.id))).dim();

        let room = width.saturating_sub(TIME + ID + 2 * GAP.len());
        let outcome = if width < ALIGNED { cut(&entry.outcome(), room) } else { padded(&entry.outcome(), OUTCOME) };
        let room = room.saturating_sub(outcome.len() + GAP.len());
        let mut line = format!("{start}{GAP}{}", style(outcome).fg(cells.colour));
        if width >= NARROW {
            line += &format!("{GAP}{}", cut(&cells.after_outcome(width, room), room));
        }
        if width < WIDE {
            line += &format!("\n{GAP}{}", cut(&cells.text, width.saturating_sub(GAP.len())));
        }
        line
    }
}

/// The start of an id, which `sayso log` takes.
pub fn short(id: Uuid) -> String {
    id.to_string().chars().take(ID).collect()
}

/// An agent's text as one line of at most `width` columns.
fn cut(text: &str, width: usize) -> String {
    // Every character takes a column but for combining marks, and this many of those are no loss.
    truncate_str(&visible(&sayso_model::clip(text, 4 * width)), width, "…").into_owned()
}

fn padded(text: &str, width: usize) -> String {
    pad_str(&cut(text, width), width, Alignment::Left, None).into_owned()
}

#[cfg(test)]
mod tests {
    use console::strip_ansi_codes;
    use sayso_model::{Request, is_hidden};
    use sayso_store::Ending;

    use super::*;

    fn shown(width: usize, command: &str) -> String {
        let request =
            Request { project: Some("/home/dev/日本語のプロジェクト".into()), ..Request::sample(command) };
        let ending = Ending { outcome: Outcome::TimedOut, detail: None, waited: None, grants: Vec::new() };
        let entry = Entry::Call(Call { id: Uuid::nil(), time: Timestamp::UNIX_EPOCH, request }, ending);
        let table = Table { width: Some(width), zone: TimeZone::UTC, now: Timestamp::UNIX_EPOCH };
        strip_ansi_codes(&table.entry(&entry)).to_string()
    }

    #[test]
    fn no_line_is_wider_than_the_terminal() {
        for command in ["rm notes ".repeat(50), "rm 議事録 ".repeat(50), "e\u{301}\n\u{202e}\t".repeat(50)] {
            for width in 24..160 {
                for line in shown(width, &command).lines() {
                    assert!(measure_text_width(line) <= width && !line.contains(is_hidden), "{width}: {line}");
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
