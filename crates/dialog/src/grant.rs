//! What the dialog says about a grant.

use std::path::Path;

use jiff::ZonedDateTime;
use sayso_consent::directive::Misread;
use sayso_consent::{Scope, Source, Terms, spelled, who};
use sayso_model::{Class, visible};

use crate::clip::{Room, in_full};
use crate::{Buttons, Description, Offer, Row, Section, Style};

const STILL_ASKS: &str = "Anything else, and any credential, database or .git inside.";

/// Asks for grants that share one host and holder. Paths are absolute and whole: they are what the human is checking.
pub(crate) fn proposal(all: &[Terms], source: Source, home: Option<&Path>, now: &ZonedDateTime) -> Description {
    let scopes: Vec<(&Terms, &Scope)> =
        all.iter().flat_map(|terms| terms.scopes.iter().map(move |scope| (terms, scope))).collect();
    let holder = all.first().and_then(|terms| terms.holder.as_ref());
    let name = holder.map_or("any agent", |holder| &holder.agent_name);
    let session = holder.map_or_else(
        || "Any session of any agent".into(),
        |holder| {
            format!("Only this {} session, while it lasts\n{}", who(name, None), Room::TITLE.show(&holder.session))
        },
    );
    let who = who(name, all.first().and_then(|terms| terms.host.as_deref()));

    let mut sections: Vec<Section> =
        scopes.iter().map(|(terms, scope)| Section { title: None, rows: rows(terms, scope, home, now) }).collect();
    let has_files = scopes.iter().any(|(_, scope)| scope.classes.iter().any(|class| class.is_local()));
    let still_asks = if has_files { STILL_ASKS } else { "Anything else." };
    let shared = vec![row("Session", session, Style::Plain), row("Still asks", still_asks.into(), Style::Plain)];
    sections.push(Section { title: None, rows: shared });

    let heading = match scopes.as_slice() {
        [(_, Scope { classes, .. })] if classes.len() <= 2 => {
            let deeds: Vec<&str> = classes.iter().map(|class| words(*class).0).collect();
            format!("Let {who} {} without asking?", deeds.join(" and "))
        }
        _ => format!("Let {who} do all of this without asking?"),
    };
    let origin = match source {
        Source::Prompt => "Asked for in a prompt. Approve only if you typed it yourself.",
        Source::Window => "Asked for in Sayso's window. Approve only if you filled it in yourself.",
        _ => "Asked for in a terminal. Approve only if you typed it yourself.",
    };
    Description { banner: None, heading, origin: origin.into(), sections, panes: Vec::new(), buttons: Buttons::Grant }
}

fn rows(terms: &Terms, scope: &Scope, home: Option<&Path>, now: &ZonedDateTime) -> Vec<Row> {
    let allows: Vec<String> = scope.classes.iter().map(|class| format!("{class}: {}", words(*class).1)).collect();
    let mut rows = vec![row("Allows", allows.join("\n"), Style::Plain)];
    rows.extend(terms.host.as_ref().map(|host| row("Host", Room::TITLE.show(host), Style::Plain)));
    let has_files = scope.classes.iter().any(|class| class.is_local());
    let path = in_full(&visible(&scope.path.to_string_lossy()));
    rows.push(row(if has_files { "Folder" } else { "Run from" }, path, Style::Code));
    rows.extend(scope.on.as_ref().map(|on| row("Target", in_full(&visible(&on.to_string())), Style::Code)));
    let too_wide = match terms.host {
        None => home.is_some_and(|home| home.starts_with(&scope.path)).then_some("This covers your whole home folder."),
        Some(_) => may_hold_a_home(&scope.path).then_some("This seems to cover a whole home folder."),
    };
    rows.extend(too_wide.map(|warning| row("Beware", warning.into(), Style::Warning)));
    if scope.classes.contains(&Class::Unseen) {
        rows.push(row("Beware", "Code that is not read can do anything, in any folder.".into(), Style::Warning));
    }
    let uses = match terms.uses {
        None => String::new(),
        Some(1) => ", or after one call".into(),
        Some(uses) => format!(", or after {uses} calls"),
    };
    let at = now.checked_add(terms.duration).map(|end| format!(", at about {}", end.strftime("%H:%M")));
    let ends = format!("{} after you approve{}{uses}", spelled(terms.duration), at.unwrap_or_default());
    rows.push(row("Ends", ends, Style::Warning));
    rows
}

/// Another machine's home folder is unknown here, so this goes by where systems put them.
fn may_hold_a_home(path: &Path) -> bool {
    let has_homes = |folder: &Path| ["/home", "/Users"].map(Path::new).contains(&folder);
    Path::new("/root").starts_with(path) || path.ancestors().take(2).any(has_homes)
}

/// A class as a deed, and what it takes in.
fn words(class: Class) -> (&'static str, &'static str) {
    match class {
        Class::Delete => ("delete files", "deleting files that have no other copy"),
        Class::Overwrite => ("overwrite files", "replacing files that have no other copy"),
        Class::Discard => ("discard work", "dropping uncommitted work, stashes and branches"),
        Class::ForcePush => ("force-push", "rewriting or deleting remote branches and tags"),
        Class::Database => ("destroy stored data", "dropping and emptying databases and tables"),
        Class::Cloud => ("destroy cloud resources", "destroying infrastructure and hosted documents"),
        Class::Publish => ("publish", "releasing, deploying and making things public"),
        Class::Send => ("send messages", "sending mail, chat and posts"),
        Class::System => ("change this system", "changing disks, accounts and the machine itself"),
        Class::Unseen => ("run unread code", "running code that Sayso cannot read"),
        Class::Tamper => ("switch Sayso off", "switching Sayso off"),
        Class::Custom => ("do what your rules guard", "what your own rules ask about"),
    }
}

/// The middle button.
pub(crate) fn offer(terms: &Terms, home: Option<&Path>) -> Offer {
    let minutes = terms.duration.as_secs() / 60;
    let covers = Room::VALUE.show(&terms.summary(home));
    Offer {
        label: format!("Allow these for {minutes} min"),
        caption: format!("“Allow these” approves this call, and grants this session: {covers}"),
    }
}

/// Says that a directive granted nothing, and what to type instead.
pub(crate) fn misread(misread: &Misread) -> Description {
    let rows = vec![
        row("Why", crate::description::capitalized(&Room::VALUE.show(&misread.problem)) + ".", Style::Plain),
        row("Type", Room::PREVIEW.show(&visible(&misread.corrected)), Style::Code),
    ];
    Description {
        banner: None,
        heading: "Nothing was granted".into(),
        origin: "Sayso could not read the directive at the start of your prompt.".into(),
        sections: vec![Section { title: None, rows }],
        panes: Vec::new(),
        buttons: Buttons::Dismiss,
    }
}

fn row(label: &'static str, text: String, style: Style) -> Row {
    Row { label, text, style }
}
