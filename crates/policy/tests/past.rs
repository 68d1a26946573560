//! Calls that ran long ago, judged against today's files.
#![cfg(test)]

mod common;

use std::thread::sleep;
use std::time::{Duration, SystemTime};

use common::Project;
use sayso_model::Operation;
use sayso_policy::Past;

const MINUTE: Duration = Duration::from_secs(60);

/// A project whose files are clearly older than the time that comes with it.
fn past_project() -> (Project, SystemTime) {
    let mut project = Project::in_use();
    project.surroundings.past = Some(Past::default());
    sleep(Duration::from_millis(50));
    (project, SystemTime::now())
}

fn past(project: &mut Project) -> &mut Past {
    project.surroundings.past.as_mut().unwrap()
}

fn asks(project: &mut Project, time: SystemTime, command: &str) -> bool {
    past(project).advance(time, None);
    let judgement = project.judge(command);
    past(project).remember(&judgement);
    !judgement.actions.is_empty()
}

#[test]
fn what_a_call_made_is_not_in_its_way_and_stays_its_scratch_for_half_an_hour() {
    for (command, file) in [
        ("mkdir -p runs/a", "runs/a/scores.csv"),
        ("./score > scores.csv", "scores.csv"),
        ("./score >> scores.csv", "scores.csv"),
        ("cp .env .env.local", ".env.local"),
    ] {
        let (mut project, then) = past_project();
        project.write(file, "what has become of it\n");
        let remove = format!("rm {file}");
        assert!(asks(&mut project, then, &remove), "{command}");
        assert!(!asks(&mut project, then, command), "{command}");
        assert!(!asks(&mut project, then + 29 * MINUTE, &remove), "{command}");
        assert!(asks(&mut project, then + 31 * MINUTE, &remove), "{command}");
    }
}

#[test]
fn what_the_call_did_not_make_is_still_at_stake() {
    let (mut project, then) = past_project();
    assert!(asks(&mut project, then, "echo A=1 > .env"));
    assert!(asks(&mut project, then, "mkdir -p notes; rm -r notes"));
    // The whole project is newer than this call.
    assert!(asks(&mut project, then - MINUTE, "echo A=1 > .env"));
}

#[test]
fn the_agents_word_on_whether_a_file_was_new_outweighs_its_date() {
    let (mut project, then) = past_project();
    project.write(".env.local", "A=2\n");
    for (path, created) in [(".env", true), (".env.local", false)] {
        past(&mut project).advance(then, Some(created));
        let judgement = project.judge_operation(Operation::Write { path: path.into(), content: "A=1\n".into() });
        assert_eq!(judgement.actions.is_empty(), created, "{path}");
    }
}

#[test]
fn shared_answers_give_the_verdicts_that_git_itself_gives() {
    let commands = [
        "git reset --hard",
        "git checkout -- README.md",
        "git checkout -- src",
        "cd src && git checkout -- .",
        "cd notes && git checkout -- .",
        "git checkout -- ./src//app.py README.md",
        "git checkout -- src/ap sr",
        "git checkout -- src/",
        "git checkout -- '*.py'",
        "git checkout -- . ':!src'",
        "cd notes && git checkout -- ../src",
        "cd notes && git checkout -- src",
        "cd notes && git reset --hard",
        "git stash drop",
        "git branch -D wip",
        "git branch -D gone",
        "git push -f origin main",
        "git push origin :gone",
        "git reset --hard origin/main",
        "git checkout -B wip origin/gone",
        "git clean -fd",
        "rm README.md",
        "rm src/app.py",
        "rm -r dist",
        "rm -r data",
    ];
    let found = |project: &Project| {
        let actions = commands.map(|command| project.judge(command).actions);
        actions.map(|actions| actions.into_iter().map(|action| (action.rule, action.object)).collect::<Vec<_>>())
    };
    for mut project in [Project::in_use(), Project::clean()] {
        let live = found(&project);
        project.surroundings.past = Some(Past::default());
        assert_eq!([found(&project), found(&project)], [live.clone(), live]);
    }
}
