//! What the dialog says about a change that would stop Sayso from asking: a rule, or disconnecting an agent.

use std::path::Path;

use sayso_model::{Request, visible, with_tilde};

use crate::clip::{Room, in_full};
use crate::{Buttons, Description, Pane, Row, Section, Style};

const FROM_WINDOW: &str = "Asked for in Sayso's window. Approve only if you chose it yourself.";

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
        origin: FROM_WINDOW.into(),
        sections: actions.take(3).chain(all).map(|rows| Section { title: None, rows }).collect(),
        panes: vec![Pane {
            title: format!("Added to {}", visible(&with_tilde(file, home))),
            text: in_full(text.trim_end()),
        }],
        buttons: Buttons::Grant,
    }
}

/// Asks whether to take Sayso's hook out of an agent's settings.
pub(crate) fn disconnection(agent_name: &str) -> Description {
    let row = |label, text: &str, style| Row { label, text: text.into(), style };
    let rows = vec![
        row("Means", "Its irreversible calls will run without asking you.", Style::Warning),
        row("Lasts", "Until you connect it again. The rest of its settings stay as they are.", Style::Plain),
    ];
    Description {
        banner: None,
        heading: format!("Disconnect {} from Sayso?", Room::TITLE.show(agent_name)),
        origin: FROM_WINDOW.into(),
        sections: vec![Section { title: None, rows }],
        panes: Vec::new(),
        buttons: Buttons::Approve,
    }
}
