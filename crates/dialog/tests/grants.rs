//! What the human reads before granting.
#![cfg(test)]

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_consent::{Holder, On, Question, Scope, Source, Terms};
use sayso_dialog::Description;
use sayso_model::{Class, Request};

fn terms(class: Class, path: &str, on: Option<&str>) -> Terms {
    Terms {
        host: None,
        holder: Some(Holder::of(&Request::sample(""))),
        scopes: vec![Scope { classes: vec![class], path: path.into(), on: on.map(|on| On::Pattern(on.into())) }],
        duration: Duration::from_secs(90 * 60),
        uses: None,
    }
}

fn rows(all: &[Terms]) -> Vec<String> {
    let midnight = Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC);
    let source = if all[0].holder.is_some() { Source::Prompt } else { Source::Terminal };
    let description = Description::of(&Question::Grant(all.to_vec(), source), Some(Path::new("/home/dev")), &midnight);
    description
        .sections
        .iter()
        .flat_map(|section| &section.rows)
        .map(|row| format!("{} {}", row.label, row.text))
        .collect()
}

#[test]
fn a_grant_spells_out_its_classes_folder_target_end_and_session() {
    let expected = [
        "Allows send: sending mail, chat and posts",
        "Run from /home/dev/shop",
        "Target #reports",
        "Ends 1 hour 30 minutes after you approve, at about 01:30, or after 3 calls",
        "Session Only this Claude Code session, while it lasts\nsession-1",
        "Still asks Anything else.",
    ];
    assert_eq!(rows(&[Terms { uses: Some(3), ..terms(Class::Send, "/home/dev/shop", Some("#reports")) }]), expected);
}

#[test]
fn no_part_of_a_path_is_cut_or_disguised() {
    let long = "a".repeat(1000);
    let shown = rows(&[terms(Class::Delete, &format!("/{long}\nEnds now\u{202e}"), None)]);
    assert_eq!(shown[1], format!("Folder /{long}\\nEnds now\\u{{202e}}"));
}

#[test]
fn the_whole_home_folder_and_unread_code_come_with_a_warning() {
    let warns = |class, path| rows(&[terms(class, path, None)]).iter().any(|row| row.starts_with("Beware"));
    assert!(warns(Class::Delete, "/home/dev") && warns(Class::Delete, "/") && warns(Class::Unseen, "/home/dev/shop"));
    assert!(!warns(Class::Delete, "/home/dev/shop"));
}
