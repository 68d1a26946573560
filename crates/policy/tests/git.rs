//! Git commands, judged against real repositories.

mod common;

use common::{Project, os};

/// A project on the pushed branch `feature`, which has one commit of its own.
fn on_feature() -> Project {
    let project = Project::clean();
    project.git(&["switch", "-qc", "feature"]);
    project.write("src/feature.py", "pass\n");
    project.commit("Add the feature");
    project.pretend_pushed("feature");
    project
}

#[test]
fn the_same_command_passes_when_nothing_would_be_lost() {
    let commands = [
        "git reset --hard",
        "git checkout .",
        "git restore src",
        "git clean -fdx",
        "git stash clear",
        "git branch -D wip",
    ];
    Project::clean().assert_passes(&commands);
    Project::in_use().assert_asks(&commands);
}

#[test]
fn a_discard_shows_its_files_and_diffstat() {
    let action = Project::in_use().action("cd src && git reset --hard");
    assert_eq!(
        (action.summary.as_str(), action.object.as_str()),
        ("discard changes to 1 file", &*common::native("src/app.py"))
    );
    assert_eq!(action.preview.unwrap(), "src/app.py | 2 +-\n1 file changed, 1 insertion(+), 1 deletion(-)");
}

#[test]
fn staged_work_is_lost_only_by_commands_that_touch_the_index() {
    let project = Project::in_use();
    project.git(&["add", "src"]);
    project.assert_passes(&["git checkout -- src", "git restore src", "git commit -m done && git reset --hard"]);
    project.assert_asks(&["git checkout HEAD -- src", "git restore --staged --worktree src", "git reset --hard"]);
}

#[test]
fn a_reset_asks_about_commits_that_nothing_else_has() {
    let project = on_feature();
    project.assert_passes(&["git reset --hard HEAD~1"]);
    project.write("src/more.py", "pass\n");
    project.commit("Only here");
    let action = project.action("git reset --hard origin/feature");
    assert_eq!((action.object.as_str(), action.loss.unwrap().commits), ("branch feature", 1));
    assert!(action.preview.unwrap().ends_with(" Only here"));
    project.assert_passes(&["git branch backup && git reset --hard origin/feature", "git reset --soft HEAD~1"]);
}

#[test]
fn a_squashed_branch_may_be_deleted() {
    let project = Project::in_use();
    project.git(&["merge", "-q", "--squash", "wip"]);
    project.git(&["commit", "-qm", "Squashed"]);
    project.assert_passes(&["git branch -D wip"]);
}

#[test]
fn two_branches_are_not_each_others_copy() {
    let project = Project::in_use();
    project.git(&["branch", "twin", "wip"]);
    project.assert_passes(&["git branch -D wip"]);
    project.assert_asks(&["git branch -D wip twin", "git branch -D wip; git branch -D twin"]);
}

#[test]
fn a_call_that_names_many_branches_is_judged_like_one_that_names_few() {
    let project = Project::in_use();
    project.git(&["switch", "-qc", "local"]);
    project.git(&["commit", "-qm", "Only here", "--allow-empty"]);
    project.git(&["branch", "merged"]);
    project.git(&["branch", "twin", "wip"]);
    project.git(&["tag", "-am", "One", "v1", "main"]);
    project.git(&["tag", "v2", "main"]);
    let many: String = (0..40).map(|number| format!("git branch -D gone{number}; ")).collect();
    let assert_alike = |command: &str, is_held: bool| {
        let found = |start: &str| -> Vec<_> {
            let actions = project.judge(&format!("{start}{command}")).actions.into_iter();
            actions.map(|action| (action.rule, action.object, action.loss)).collect()
        };
        assert_eq!((found(&many), !found("").is_empty()), (found(""), is_held), "{command}");
    };
    assert_alike("git branch -D merged main wip", false);
    assert_alike("git branch -D wip twin", true);
    assert_alike("git switch main; git branch -D merged local", true);
    assert_alike("git branch -D merged; git reset --keep main; git branch -f local main", true);
    assert_alike("git push --force-with-lease origin merged", false);
    assert_alike("git push --force-with-lease origin v1 v2", true);
    // Git finds it where the disk ignores case.
    assert_alike("git branch -D twin wip WIP", true);
    project.git(&["switch", "-q", "--detach"]);
    project.git(&["commit", "-qm", "Detached", "--allow-empty"]);
    assert_alike("git branch -D merged local", true);
}

#[test]
fn a_stash_that_has_been_applied_may_be_dropped() {
    let project = Project::in_use();
    project.git(&["stash", "apply", "-q"]);
    project.assert_passes(&["git stash drop"]);
}

#[test]
fn resolving_or_aborting_a_conflict_passes() {
    let project = on_feature();
    project.write("README.md", "theirs\n");
    project.commit("Theirs");
    project.git(&["switch", "-q", "main"]);
    project.write("README.md", "ours\n");
    project.commit("Ours");
    assert!(!project.try_git(&["merge", "feature"]));
    project.assert_passes(&[
        "git merge --abort",
        "git reset --hard",
        "git checkout HEAD -- README.md",
        "git checkout --ours .",
    ]);
    project.write("src/app.py", "unrelated work\n");
    project.assert_asks(&["git reset --hard"]);
}

#[test]
fn a_lease_passes_only_over_the_users_own_commits_off_the_default_branch() {
    let project = on_feature();
    project.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    project.assert_passes(&[
        "git push --force-with-lease",
        "git push --force-with-lease origin \"$(git branch --show-current)\"",
    ]);
    project.assert_asks(&[
        "git push --force",
        "git push --force-with-lease origin HEAD:main",
        "git checkout main && git push --force-with-lease",
    ]);

    project.git(&["commit", "-q", "--allow-empty", "-m", "A colleague's", "--author", "Other <other@example.com>"]);
    project.pretend_pushed("feature");
    project.git(&["reset", "-q", "HEAD~1"]);
    let action = project.action("git push --force-with-lease");
    assert_eq!((action.target.as_str(), action.object.as_str()), ("origin (github.com/acme/widget)", "branch feature"));
    assert_eq!(action.loss.unwrap().commits, 1);
}

#[test]
fn a_remote_branch_may_be_deleted_once_it_is_merged() {
    let project = on_feature();
    project.assert_asks(&["git push origin --delete feature"]);
    project.git(&["update-ref", "refs/remotes/origin/main", "feature"]);
    project.assert_passes(&["git push origin --delete feature", "git push origin :feature"]);
}

#[test]
fn a_committed_credential_is_not_pushed_unasked() {
    let project = Project::in_use();
    project.git(&["add", "-f", ".env"]);
    project.git(&["commit", "-qm", "Oops"]);
    assert_eq!(project.action("git push").object, ".env");
}

#[test]
fn a_credential_that_a_call_may_commit_is_not_pushed_unasked() {
    Project::in_use().assert_asks(&[
        "git add -f .env; git diff --cached --quiet || git commit -m Save; git push",
        "if check; then git add -f .env; fi; git commit -m Save; git push",
    ]);
}

#[test]
fn an_alias_is_judged_by_what_it_stands_for() {
    let project = Project::in_use();
    project.git(&["config", "alias.undo", "reset --hard"]);
    project.git(&["config", "alias.tidy", "!rm -rf notes"]);
    project.assert_asks(&["git undo", "git tidy"]);
}

#[test]
fn measuring_runs_none_of_the_repositorys_programs() {
    let project = Project::in_use();
    let (spy, trace) = (project.root.join(".git/hooks/post-index-change"), project.scratch().join("ran"));
    project.write(".git/hooks/post-index-change", &format!("#!/bin/sh\ntouch '{}'\n", common::slashed(&trace)));
    os::make_executable(&spy);
    project.write(".git/info/attributes", "* filter=spy diff=spy\n");
    // The same size as what is committed, so that git must read the file to see that it has changed.
    project.write("README.md", "# Gadget\n");
    for key in [
        "core.fsmonitor",
        "filter.spy.clean",
        "filter.spy.process",
        "diff.spy.textconv",
        "diff.external",
        "core.pager",
        "gpg.program",
    ] {
        project.git(&["config", key, &common::slashed(&spy)]);
    }
    project.git(&["config", "filter.spy.required", "true"]);
    project.assert_asks(&[
        "git reset --hard",
        "rm -rf .",
        "git stash drop",
        "git branch -D wip",
        "git clean -fdx",
        "git ls-files -m | xargs rm",
    ]);
    assert_eq!(project.action("git reset --hard").loss.unwrap().files, 2);
    assert!(!trace.exists());

    project.try_git(&["status"]);
    assert!(trace.exists(), "the spy does not work");
}
