//! What the dialog says about a rule that would stop Sayso from asking.

use std::path::Path;

use sayso_model::{Request, visible, with_tilde};

use crate::clip::{Room, in_full};
use crate::{Buttons, Description, Pane, Row, Section, Style};

/// Asks whether to add `text` to `file`. The text is shown whole: it is what the human is checking.
pub(crate) fn proposal(request: &Request, text: &str, file: &Path, home: Option<&Path>) -> Description {
    let row = |label, text: &str, style| Row { label, text: Room::VALUE.show(text), style };
    let actions = request
        .held_actions()
        .iter()
        .map(|action| vec![row("Target", &action.target, Style::Plain), row("Object", &action.object, Style::Plain)]);
    let lasts = row("Lasts", "Until you remove the rule. It holds for every agent and session.", Style::Warning);
    let all = [vec![row("Command", &request.command, Style::Code), lasts]];
    Description {
        banner: None,
        heading: "Stop asking about this?".into(),
        origin: "Asked for in Sayso's window. Approve only if you chose it yourself.".into(),
        sections: actions.take(3).chain(all).map(|rows| Section { title: None, rows }).collect(),
        panes: vec![Pane {
            title: format!("Added to {}", visible(&with_tilde(file, home))),
            text: in_full(text.trim_end()),
        }],
        buttons: Buttons::Grant,
    }
}
