//! The dialog's content.

use std::path::Path;

use jiff::ZonedDateTime;
use sayso_consent::{Choice, Question, who};
use sayso_model::{Action, Class, Request, visible, with_tilde};

use crate::clip::{Room, in_full};
use crate::grant;

/// Actions past this many are listed in a pane, which costs nothing to lay out.
const MAX_SECTIONS: usize = 6;
/// Of a longer chain of steps, the innermost are shown: the last one does the harm.
const MAX_STEPS: usize = 4;

/// Everything that the dialog says about one request, from top to bottom.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Description {
    /// Says that an answer does not mean what it usually does.
    pub banner: Option<&'static str>,
    /// Who wants to do what.
    pub heading: String,
    /// The agent, its folder and its branch.
    pub origin: String,
    /// The worst actions, the worst first. They scroll together.
    pub sections: Vec<Section>,
    /// In full, whatever the sections shorten or leave out. Each scrolls by itself.
    pub panes: Vec<Pane>,
    /// How it can be answered.
    pub buttons: Buttons,
}

/// A dialog's buttons, from left to right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Buttons {
    /// Deny and Approve.
    Approve,
    /// The same for a grant, which has an icon of its own so that it is not taken for one more call.
    Grant,
    /// Deny, a button that also makes a grant, and Approve.
    Offer(Offer),
    /// Dismiss alone.
    Dismiss,
}

impl Buttons {
    /// Each one's label, which is also its accessible name, and what pressing it chooses. None is the default.
    pub fn list(&self) -> Vec<(&str, Choice)> {
        let (deny, approve) = (("Deny", Choice::Deny), ("Approve", Choice::Approve));
        match self {
            Self::Approve | Self::Grant => vec![deny, approve],
            Self::Offer(offer) => vec![deny, (&offer.label, Choice::AllowThese), approve],
            Self::Dismiss => vec![("Dismiss", Choice::Dismiss)],
        }
    }
}

/// The middle button.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    /// Its label and accessible name.
    pub label: String,
    /// What it grants. It is shown above the buttons.
    pub caption: String,
}

/// One action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    /// What it does, unless the heading has said it all.
    pub title: Option<String>,
    /// Its facts.
    pub rows: Vec<Row>,
}

/// One labelled fact.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// As in `Target`.
    pub label: &'static str,
    /// A few lines at most.
    pub text: String,
    /// How to set it.
    pub style: Style,
}

/// How a row's text is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// In the system's font.
    Plain,
    /// In a fixed-width font.
    Code,
    /// So that it is read first.
    Warning,
}

/// Fixed-width text of any length.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pane {
    /// What it holds.
    pub title: String,
    /// The text, in lines that are short enough to lay out one by one.
    pub text: String,
}

impl Description {
    /// Describes a question that is put at `now`, writing this machine's `home` as `~`.
    pub fn of(question: &Question, home: Option<&Path>, now: &ZonedDateTime) -> Self {
        match question {
            Question::Call(request, terms) => Self {
                buttons: terms.as_ref().map_or(Buttons::Approve, |terms| Buttons::Offer(grant::offer(terms, home))),
                ..Self::of_call(request, home)
            },
            Question::Retry(request) => Self {
                banner: Some("You missed this call. Approve allows one retry within 15 minutes."),
                heading: heading(request, "wanted"),
                ..Self::of_call(request, home)
            },
            Question::Grant(all, source) => grant::proposal(all, *source, home, now),
            Question::Rule { request, text, file } => crate::rule::proposal(request, text, file, home),
            Question::Disconnect(agent_name) => crate::rule::disconnection(agent_name),
            Question::Misread(misread) => grant::misread(misread),
        }
    }

    fn of_call(request: &Request, home: Option<&Path>) -> Self {
        let mut excerpt = Excerpt { command: &request.command, shortened: request.held_actions().len() > MAX_SECTIONS };
        let alone = request.held_actions().len() == 1;
        let command_is_in_a_row = alone && Room::COMMAND.holds(&request.command);
        let sections = (request.held_actions().iter().take(MAX_SECTIONS).enumerate())
            .map(|(index, action)| {
                let title = format!("{}. {}", index + 1, capitalized(&excerpt.show(Room::TITLE, &action.summary)));
                let steps = steps(action, &request.command, command_is_in_a_row);
                Section { title: (!alone).then_some(title), rows: excerpt.rows(action, &steps) }
            })
            .collect();

        let mut panes = Vec::new();
        if excerpt.shortened {
            let title = if alone { "In full".into() } else { format!("All {} actions", request.held_actions().len()) };
            panes.push(Pane { title, text: listing(request.held_actions()) });
        }
        if !command_is_in_a_row {
            let text = in_full(&request.command);
            let title = match request.command.lines().count() {
                0 | 1 => "Whole command".into(),
                lines => format!("Whole command, {lines} lines"),
            };
            panes.push(Pane { title, text });
        }

        Self {
            banner: request.demo.then_some("This is a demo. Nothing runs, whatever you answer."),
            heading: heading(request, "wants"),
            origin: origin(request, home),
            sections,
            panes,
            buttons: Buttons::Approve,
        }
    }

    /// The window's name, for screen readers and lists of windows.
    pub fn title(&self) -> String {
        format!("{} – Sayso", self.heading)
    }

    /// What a screen reader says on entering the dialog, after the heading.
    pub fn spoken(&self) -> String {
        let rows = self.sections.iter().take(1).flat_map(|section| &section.rows);
        let mut lines: Vec<String> = self.banner.into_iter().map(str::to_owned).collect();
        lines.push(self.origin.clone());
        lines.extend(rows.map(|row| format!("{}: {}", row.label, row.text)));
        lines.join("\n")
    }
}

/// Shortens actions into rows, and notes whether that hid anything that the whole command does not show.
struct Excerpt<'a> {
    command: &'a str,
    shortened: bool,
}

impl Excerpt<'_> {
    fn show(&mut self, room: Room, text: &str) -> String {
        self.shortened |= !room.holds(text) && !self.command.contains(text);
        room.show(text)
    }

    fn rows(&mut self, action: &Action, steps: &[&str]) -> Vec<Row> {
        let command = self.chain(steps);
        let mut rows: Vec<Row> = facts(action)
            .map(|(label, text, style)| {
                let room = if style == Style::Code { Room::PREVIEW } else { Room::VALUE };
                Row { label, text: self.show(room, text), style }
            })
            .collect();
        let after_object = rows.len().min(2);
        rows.insert(after_object, Row { label: "Command", text: command, style: Style::Code });
        rows
    }

    /// Each step under the one that starts it.
    fn chain(&mut self, steps: &[&str]) -> String {
        let skipped = steps.len().saturating_sub(MAX_STEPS);
        self.shortened |= skipped > 0;
        let shown = steps.iter().skip(skipped).map(|step| self.show(Room::COMMAND, step));
        let lines: Vec<String> = (skipped > 0).then(|| "…".to_owned()).into_iter().chain(shown).collect();
        lines.join("\n└ ")
    }
}

/// An action's facts other than its steps. The first two are always there.
fn facts(action: &Action) -> impl Iterator<Item = (&'static str, &str, Style)> {
    let preview = match action.class {
        Class::Send => "Message",
        Class::Discard => "Changes",
        _ => "Preview",
    };
    let optional = [
        ("Loses", action.loss.as_ref().map_or("", |loss| &loss.text), Style::Warning),
        (preview, action.preview.as_deref().unwrap_or_default(), Style::Code),
        ("Why", &action.reason, Style::Plain),
    ];
    [("Target", action.target.as_str(), Style::Plain), ("Object", action.object.as_str(), Style::Plain)]
        .into_iter()
        .chain(optional.into_iter().filter(|(_, text, _)| !text.is_empty()))
}

/// The commands that lead to `action`, starting from the whole one if that is wanted or there is no other.
fn steps<'a>(action: &'a Action, command: &'a str, from_whole: bool) -> Vec<&'a str> {
    let mut steps: Vec<&str> = action.steps.iter().map(String::as_str).collect();
    if steps.first().is_none_or(|first| from_whole && first.trim() != command.trim()) {
        steps.insert(0, command);
    }
    steps
}

/// Every action with nothing shortened.
fn listing(actions: &[Action]) -> String {
    let entries: Vec<String> = (actions.iter().enumerate())
        .map(|(index, action)| {
            let mut lines = vec![format!("{}. {}", index + 1, capitalized(&visible(&action.summary)))];
            lines.extend(facts(action).map(|(label, text, style)| match style {
                Style::Code => format!("{label:<8}{text}"),
                _ => format!("{label:<8}{}", visible(text)),
            }));
            lines.extend(action.steps.iter().map(|step| format!("Command {step}")));
            lines.join("\n")
        })
        .collect();
    in_full(&entries.join("\n\n"))
}

/// As in `Claude Code wants to delete 14 files`.
pub(crate) fn heading(request: &Request, verb: &str) -> String {
    let agent = who(&request.agent_name, request.host.as_deref());
    let summary = Room::TITLE.show(request.held_actions().first().map_or("run a command", |worst| &worst.summary));
    match request.held_actions().len() {
        0 | 1 => format!("{agent} {verb} to {summary}"),
        2 => format!("{agent} {verb} to {summary} and do one more thing"),
        count => format!("{agent} {verb} to {summary} and do {} more things", count - 1),
    }
}

fn origin(request: &Request, home: Option<&Path>) -> String {
    let folder = with_tilde(Path::new(&request.cwd), home.filter(|_| request.host.is_none()));
    let branch = request.branch.as_ref().map(|branch| format!(", branch {}", Room::TITLE.show(branch)));
    let agent = who(&request.agent_name, request.host.as_deref());
    format!("From {agent} in {}{}", Room::COMMAND.show(&visible(&folder)), branch.unwrap_or_default())
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
