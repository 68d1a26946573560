//! What the dialog and the notifications promise to say.

use std::path::Path;
use std::time::Instant;

use proptest::prelude::*;
use sayso_consent::Question;
use sayso_dialog::{Description, Notice};
use sayso_model::{Action, Class, Request, visible};

fn describe(request: &Request) -> Description {
    Description::of(&Question::Call(request.clone(), None), Some(Path::new("/home/dev")), &jiff::ZonedDateTime::now())
}

fn with_actions(command: &str, count: usize, change: impl Fn(usize, &mut Action)) -> Request {
    let mut request = Request::sample(command);
    request.actions = request.actions.iter().cycle().take(count).cloned().collect();
    request.actions.iter_mut().enumerate().for_each(|(index, action)| change(index, action));
    request
}

fn row<'a>(description: &'a Description, label: &str) -> Option<&'a str> {
    description.sections.first()?.rows.iter().find(|row| row.label == label).map(|row| row.text.as_str())
}

/// Every text outside the panes.
fn short_texts(description: &Description) -> Vec<&String> {
    let sections = description.sections.iter();
    let rows = sections.flat_map(|section| section.title.iter().chain(section.rows.iter().map(|row| &row.text)));
    [&description.heading, &description.origin].into_iter().chain(rows).collect()
}

#[test]
fn it_says_who_wants_what_where_and_at_what_loss() {
    let description = describe(&Request::sample("rm -r notes"));
    assert_eq!(description.heading, "Claude Code wants to delete 2 files");
    assert_eq!(description.origin, format!("From Claude Code in ~{}shop, branch main", std::path::MAIN_SEPARATOR));
    let rows: Vec<_> = description.sections[0].rows.iter().map(|row| (row.label, row.text.as_str())).collect();
    let expected = [
        ("Target", "/home/dev/shop"),
        ("Object", "notes/"),
        ("Command", "rm -r notes"),
        ("Loses", "2 kB. None of it is in git."),
        ("Why", "There is no other copy."),
    ];
    assert_eq!(rows, expected);
    assert_eq!((description.banner, description.panes.len()), (None, 0));
}

#[test]
fn only_the_home_folder_itself_becomes_a_tilde() {
    let origin = |cwd: &str| describe(&Request { cwd: cwd.into(), branch: None, ..Request::sample("rm x") }).origin;
    assert_eq!(origin("/home/dev"), "From Claude Code in ~");
    assert_eq!(origin("/home/developer"), "From Claude Code in /home/developer");
}

#[test]
fn a_short_command_leads_down_to_the_step_that_does_the_harm() {
    let request = with_actions("cd x && make clean", 1, |_, a| a.steps = vec!["make clean".into(), "rm -r db".into()]);
    assert_eq!(row(&describe(&request), "Command"), Some("cd x && make clean\n└ make clean\n└ rm -r db"));
}

#[test]
fn a_long_command_shows_its_dangerous_step_first_and_all_of_it_below() {
    let command = "echo ok\n".repeat(199) + "rm -r notes";
    let description = describe(&with_actions(&command, 1, |_, action| action.steps = vec!["rm -r notes".into()]));
    assert_eq!(row(&description, "Command"), Some("rm -r notes"));
    let panes: Vec<_> = description.panes.iter().map(|pane| (pane.title.as_str(), &pane.text)).collect();
    assert_eq!(panes, [("Whole command, 200 lines", &command)]);
}

#[test]
fn a_deep_chain_keeps_its_last_step_in_sight_and_its_first_in_reach() {
    let description = describe(&with_actions("s0", 1, |_, a| a.steps = (0..9).map(|n| format!("s{n}")).collect()));
    assert_eq!(row(&description, "Command"), Some("…\n└ s5\n└ s6\n└ s7\n└ s8"));
    assert!(description.panes[0].text.contains("Command s1\n"));
}

#[test]
fn an_enormous_word_is_shortened_above_and_whole_below() {
    let command = format!("rm {}", "x".repeat(1 << 20));
    let description = describe(&Request::sample(&command));
    assert!(short_texts(&description).iter().all(|text| text.len() < 300));
    assert!(description.panes[0].text.lines().all(|line| line.len() <= 2000));
    assert_eq!(description.panes[0].text.replace('\n', ""), command);
}

#[test]
fn hundreds_of_actions_make_few_sections_and_are_all_listed() {
    let description = describe(&with_actions("./clean", 500, |n, action| action.object = format!("file-{n}.csv")));
    assert_eq!(description.heading, "Claude Code wants to delete 2 files and do 499 more things");
    assert!(description.sections.len() < 10);
    assert_eq!(description.panes[0].title, "All 500 actions");
    assert!((0..500).all(|n| description.panes[0].text.contains(&format!("Object  file-{n}.csv\n"))));
    assert_eq!(description.panes[1].text, "./clean");
}

#[test]
fn a_shortened_list_of_recipients_is_still_reachable() {
    let recipients = "someone@example.com, ".repeat(40) + "last@example.com";
    let description = describe(&with_actions("./mail", 1, |_, action| action.object = recipients.clone()));
    assert!(row(&description, "Object").unwrap().ends_with('…'));
    assert!(description.panes[0].text.contains(&recipients));
}

#[test]
fn a_message_shows_its_first_lines_and_a_discard_its_changes() {
    for (class, label) in [(Class::Send, "Message"), (Class::Discard, "Changes")] {
        let request = with_actions("x", 1, |_, a| (a.class, a.preview) = (class, Some("one\ntwo\n".into())));
        assert_eq!(row(&describe(&request), label), Some("one\ntwo"));
    }
}

#[test]
fn a_line_break_in_a_name_cannot_pose_as_another_row() {
    let request = with_actions("rm x", 1, |_, action| action.object = "a\u{202e}\nTarget /tmp\0".into());
    assert_eq!(row(&describe(&request), "Object"), Some(r"a\u{202e}\nTarget /tmp\u{0}"));
}

#[test]
fn a_demo_is_marked_wherever_it_shows() {
    let request = Request { demo: true, ..Request::sample("rm x") };
    assert!(describe(&request).spoken().starts_with("This is a demo."));
    assert!(Notice::asking(&Question::Call(request.clone(), None), Instant::now()).title.starts_with("Demo: "));
}

#[test]
fn a_notification_holds_no_secret_and_no_private_text() {
    let mut request = Request::sample("mail --token hunter2 --body 'I resign today'");
    request.private_texts = vec!["I resign today".into()];
    let notice = Notice::missed(&request);
    assert_eq!(notice.title, "Claude Code wanted to delete 2 files");
    assert_eq!(notice.body.lines().last(), Some("mail --token [masked] --body '[text not kept]'"));
}

proptest! {
    #[test]
    fn no_text_holds_a_hidden_character(text in "(?s)(.|[\\x00-\\x1f\u{202e}]){0,400}", count in 0..9_usize) {
        let mut request = with_actions(&text, count, |_, action| {
            action.preview = Some(text.clone());
            for field in [&mut action.summary, &mut action.target, &mut action.object, &mut action.reason] {
                field.clone_from(&text);
            }
        });
        (request.agent_name, request.cwd, request.branch) = (text.clone(), text.clone(), Some(text));

        let (description, notice) = (describe(&request), Notice::asking(&Question::Call(request.clone(), None), Instant::now()));
        let others = description.panes.iter().map(|pane| &pane.text).chain([&notice.title, &notice.body]);
        for line in short_texts(&description).into_iter().chain(others).flat_map(|text| text.split('\n')) {
            prop_assert_eq!(visible(line), line);
        }
    }
}
