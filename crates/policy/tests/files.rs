//! What counts as lost, measured against real files.

mod common;

use std::fs;

use common::{Project, os};
use sayso_model::{Class, Effect, Operation};

#[test]
fn a_deletion_names_and_counts_only_what_has_no_other_copy() {
    let project = Project::in_use();
    let action = project.action("rm -rf README.md dist notes data/app.db");
    assert_eq!((action.class, action.summary.as_str()), (Class::Delete, "delete 2 files"));
    assert_eq!(
        (action.target.as_str(), action.object.as_str()),
        (&*common::native("~/project on this computer"), &*common::native("data/app.db, notes/"))
    );
    let loss = action.loss.unwrap();
    assert_eq!((loss.files, loss.bytes), (2, 15));
    assert!(loss.text.starts_with("15 B. None of it is in git. Last changed "), "{}", loss.text);
}

#[test]
fn a_repository_is_worth_its_unpushed_commits_and_stashes() {
    assert_eq!(Project::in_use().action("rm -rf .git").loss.unwrap().commits, 2);
    Project::clean().assert_passes(&["rm -rf .git", "cd .. && rm -rf project"]);
}

#[test]
fn the_home_folder_is_refused_however_it_is_spelled() {
    let project = Project::in_use();
    for command in
        ["rm -rf ~/", "cd; rm -rf \"$PWD\"", "rm -rf src/../..", "rm -rf ~dev", "rm -rf dist ~", "rm -rf ${HOME}//."]
    {
        assert_eq!(project.action(command).effect, Effect::Deny, "{command}");
    }
}

#[test]
fn a_name_for_build_output_counts_only_where_git_ignores_it() {
    let project = Project::clean();
    project.write("build/release.sh", "echo work in progress\n");
    project.write("src/__pycache__/app.pyc", "cache");
    project.write("dist/app.js", "bundle");
    project.write("env3/pyvenv.cfg", "home = /usr\n");
    project.assert_asks(&["rm -rf build"]);
    project.assert_passes(&["rm -rf src dist env3", "rm dist/app.js", "rm -rf dist/*"]);

    project.git(&["add", "-f", "dist"]);
    project.git(&["commit", "-qm", "Track the bundle"]);
    project.write("dist/app.js", "edited by hand");
    project.assert_asks(&["rm -rf dist", "rm dist/app.js"]);
}

#[test]
fn changes_that_git_is_told_to_overlook_are_still_lost() {
    let project = Project::clean();
    project.git(&["update-index", "--assume-unchanged", "README.md"]);
    project.write("README.md", "private notes\n");
    project.assert_asks(&["rm README.md"]);
}

#[test]
fn a_repository_inside_a_folder_is_measured_as_a_repository() {
    let project = Project::clean();
    project.git(&["clone", "-q", ".", "../Code/copy"]);
    project.assert_passes(&["rm -rf ~/Code"]);
    project.write("../Code/copy/README.md", "changed\n");
    assert_eq!(project.action("rm -rf ~/Code").loss.unwrap().files, 1);
}

#[test]
fn without_git_nothing_counts_as_committed() {
    let mut project = Project::clean();
    project.surroundings.variables.insert("PATH".into(), "/nonexistent".into());
    project.write(".env", "API_KEY=only-copy\n");
    project.assert_asks(&["git add -A && git commit -m all && rm .env"]);
    project.assert_asks(&["rm README.md", "git reset --hard", "git branch -D main", "git stash drop", "git clean -fd"]);
}

#[test]
fn a_link_is_followed_exactly_where_the_system_follows_it() {
    let project = Project::in_use();
    os::link("../../Documents", project.root.join("dist/out"));
    os::link("loop", project.root.join("loop"));
    project.assert_passes(&["rm -rf dist/out", "rm -rf dist", "rm loop"]);
    project.assert_asks(&[
        "rm -rf dist/out/",
        "rm -rf dist/out/*",
        // Windows takes `..` away before it follows a link.
        if cfg!(windows) { "rm -rf dist/out/../../notes" } else { "rm -rf dist/out/../Pictures" },
        "echo x > dist/out/taxes.txt",
        "ln -s ~/Pictures dist/p && rm -rf dist/p/",
        "rm -rf loop/x",
    ]);
}

#[test]
fn earlier_parts_of_a_call_change_what_later_parts_lose() {
    let project = Project::in_use();
    project.assert_passes(&[
        "mkdir stage && cp .env stage/ && rm -rf stage",
        "mv notes/todo.md . && rm -rf notes",
        "cp -r notes ~/notes-copy && rm -rf notes",
        "tar czf ~/notes.tgz notes && rm -rf notes",
        "git add notes && git commit -m notes && rm -rf notes",
        "mv .env .env.old && echo A=1 > .env",
    ]);
    project.assert_asks(&[
        "mv notes dist/ && rm -rf dist",
        "mv notes /tmp/sayso-example && rm -rf /tmp/sayso-example",
        "cp -r notes copy && rm -rf notes copy",
        "cp -r notes copy && rm -rf notes && rm -rf copy",
        "cp -r notes copy && rm -rf copy && rm -rf notes",
        "echo new > notes/todo.md; rm -r notes",
        "[ -n \"$KEEP\" ] && mv notes ~/kept; rm -rf notes",
        "git add -A && git commit -m all && rm .env",
        "git stash && rm -rf notes",
        "mkdir -p notes && rm -rf notes",
        "touch .env && rm .env",
    ]);
}

#[test]
fn a_copy_stands_in_only_for_what_was_copied() {
    let project = Project::in_use();
    project.assert_passes(&[
        "cp -r notes a && mv a b && rm -rf notes",
        "cp -r notes a && touch a/new && rm -rf notes",
        "cp -r notes a && cp -r a b && rm -rf notes a",
        "cp .env .env.old && echo B=2 >> .env.old && rm .env",
    ]);
    for (command, lost) in [
        ("cp -r notes copy && mv .env notes/ && rm -rf notes", ".env"),
        ("cp README.md a && cp README.md b && mv .env README.md && rm README.md", ".env"),
        ("cp -r notes copy && rm copy/todo.md && rm -rf notes", "notes/todo.md"),
        ("cp -r notes copy && echo x > copy/todo.md && rm -rf notes", "notes/todo.md"),
    ] {
        assert_eq!(project.action(command).object, common::native(lost), "{command}");
    }
}

#[test]
fn a_copy_that_may_not_be_there_stands_in_for_nothing() {
    let project = Project::in_use();
    project.assert_passes(&["tar czf notes.tgz notes && rm -rf notes", "if some-tool; then cp .env a && rm .env; fi"]);
    project.assert_asks(&[
        "if some-tool; then cp .env .env.old; fi; rm .env",
        "some-tool || cp -r notes a; rm -rf notes",
        "some-tool || cp -r notes a; mv a b; rm -rf notes",
        "some-tool || tar czf notes.tgz notes; rm -rf notes",
        "some-tool || cp src/app.py app.old; git checkout src/app.py",
        "tar czf notes.tgz notes && mv notes.tgz /tmp/ && rm -rf notes",
    ]);
}

#[test]
fn a_script_is_read_as_the_call_has_left_it() {
    let project = Project::in_use();
    project.write("run.sh", "echo hello\n");
    project.write("fine.sh", "echo fine\n");
    project.commit("Scripts");
    project.assert_asks(&[
        "echo 'rm .env' >> run.sh; sh run.sh",
        "echo 'rm .env' > new && mv new run.sh && sh run.sh",
        "echo 'rm .env' > run.sh && mv run.sh moved.sh && sh moved.sh",
        "cat <(echo 'rm .env') >> run.sh; sh run.sh",
    ]);
    project.assert_passes(&[
        "echo 'rm .env' > run.sh && cp fine.sh run.sh && sh run.sh",
        "echo \"echo $(date)\" >> run.sh; sh run.sh",
        "sed s/hello/bye/ run.sh > new && mv new run.sh && sh run.sh",
    ]);
}

#[test]
fn a_pipe_is_judged_by_its_text_however_it_gets_into_a_file() {
    Project::in_use()
        .assert_asks(&["cp <(git show HEAD:src/app.py) src/app.py", "cat <(git show HEAD:src/app.py) > src/app.py"]);
}

/// One line for each number, which stands in place of `#`.
fn lines(count: usize, line: &str) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn a_call_with_thousands_of_changes_is_followed_to_its_end() {
    let project = Project::in_use();
    for line in [
        "cp README.md copy-#",
        "if test -n \"$X\"; then touch new-#; fi",
        "echo KEY_#=value >> new/.env",
        "mkdir -p new/# && rm -f new/$X#",
        "git add notes/# && git checkout -- README.md",
    ] {
        let actions = project.judge(&(lines(3000, line) + "rm .env")).actions;
        assert_eq!(actions.iter().map(|action| &*action.object).collect::<Vec<_>>(), [".env"], "{line}");
    }
}

#[test]
fn copies_that_double_without_end_are_unseen() {
    let command = "mkdir a\n".to_owned() + &lines(60, "cp -r a b; mv b a/#");
    assert_eq!(Project::clean().action(&command).object, "more copies and moves than Sayso follows");
}

#[test]
fn the_sessions_own_scratch_passes_and_nothing_else_does() {
    let mut project = Project::in_use();
    project.surroundings.journal = Some(project.scratch().join("sessions/one"));
    // File times are coarse, so the fixture must be clearly older than the session.
    std::thread::sleep(std::time::Duration::from_millis(50));
    project.judge("mkdir -p try/deep notes && echo x > probe.py").remember().unwrap();
    project.write("try/deep/result.json", "{}");
    project.write("probe.py", "x");
    project.assert_passes(&["rm -rf try probe.py", "cp probe.py src/app.py"]);
    project.assert_asks(&["rm -rf notes", "cp probe.py .env"]);

    fs::rename(project.root.join("../Documents/taxes.txt"), project.root.join("try/taxes.txt")).unwrap();
    project.assert_asks(&["rm -rf try"]);

    project.surroundings.journal = Some(project.scratch().join("sessions/another"));
    project.assert_asks(&["rm probe.py"]);
}

#[test]
fn a_copy_whose_original_the_session_deleted_is_no_scratch() {
    for (command, made, later) in [
        ("cp -r notes copy && rm -rf notes", "copy/todo.md", "rm -rf copy"),
        ("tar czf ../notes.tar.gz notes && rm -rf notes", "../notes.tar.gz", "rm ../notes.tar.gz"),
        ("mkdir old && mv notes old/", "old/notes/todo.md", "rm -rf old"),
    ] {
        let mut project = Project::in_use();
        project.surroundings.journal = Some(project.scratch().join("journal"));
        project.assert_passes(&[command]);
        project.judge(command).remember().unwrap();
        project.write(made, "- ship it\n");
        project.assert_asks(&[later]);
    }
}

#[test]
fn work_that_was_moved_to_a_name_with_a_date_is_found_by_a_later_call() {
    let mut project = Project::in_use();
    project.surroundings.journal = Some(project.scratch().join("journal"));
    project.judge("mv notes dist/notes-$(date +%s).bak").remember().unwrap();
    fs::rename(project.root.join("notes"), project.root.join("dist/notes-1700000000.bak")).unwrap();
    project.assert_asks(&["rm -rf dist", "rm -rf dist/notes-*", "rm dist/notes-1700000000.bak/todo.md"]);
    project.assert_passes(&["rm dist/app.js"]);
}

#[test]
fn a_temporary_folder_that_the_agent_has_only_stepped_into_is_no_project() {
    let (mut project, visited) = (Project::clean(), tempfile::tempdir().unwrap());
    let started_in = std::mem::replace(&mut project.root, visited.path().to_owned());
    project.write("result.txt", "text");
    project.assert_asks(&["rm result.txt"]);
    project.surroundings.project = Some(started_in);
    project.assert_passes(&["rm result.txt"]);
}

#[test]
fn scratch_ends_after_half_an_hour() {
    let mut project = Project::clean();
    let journal = project.scratch().join("journal");
    project.surroundings.journal = Some(journal.clone());
    project.write("probe.py", "x");
    for (minutes, asks) in [(29, false), (31, true)] {
        let then = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() - minutes * 60_000;
        fs::write(&journal, serde_json::json!({"made": [project.root.join("probe.py"), then]}).to_string()).unwrap();
        assert_eq!(!project.judge("rm probe.py").actions.is_empty(), asks, "after {minutes} minutes");
    }
}

#[test]
fn an_only_copy_stays_guarded_after_a_move_to_a_disposable_place() {
    let mut project = Project::in_use();
    project.surroundings.journal = Some(project.scratch().join("journal"));
    let judgement = project.judge("mv notes dist/");
    assert!(judgement.actions.is_empty());
    judgement.remember().unwrap();
    fs::rename(project.root.join("notes"), project.root.join("dist/notes")).unwrap();
    project.assert_asks(&["rm -rf dist", "rm dist/notes/todo.md"]);
    project.assert_passes(&["rm dist/app.js"]);

    let made = serde_json::json!({"made": [project.root.join("new-#"), 0]}).to_string();
    let journal = project.surroundings.journal.as_ref().unwrap();
    fs::write(journal, fs::read_to_string(journal).unwrap() + &lines(30_000, &made)).unwrap();
    project.assert_asks(&["rm -rf dist"]);
}

#[test]
fn the_temporary_folder_is_disposable_but_real_work_in_it_is_not() {
    let project = Project::in_use();
    let other = tempfile::tempdir().unwrap();
    let folder = &*common::slashed(other.path());
    fs::write(other.path().join("file"), "text").unwrap();
    project.git(&["init", "-q", folder]);
    let (delete, reset) = (format!("rm -rf {folder}"), format!("cd {folder} && git reset --hard"));
    project.git(&["-C", folder, "add", "file"]);
    project.assert_passes(&[&delete, &reset]);
    project.git(&["-C", folder, "remote", "add", "origin", "git@github.com:acme/other.git"]);
    project.assert_asks(&[&delete, &reset, &format!("rm -rf {}", common::slashed(project.scratch()))]);
}

#[test]
fn file_tools_ask_only_before_replacing_what_is_not_source() {
    let project = Project::in_use();
    let rule = |operation| project.judge_operation(operation).actions.first().map(|action| action.rule.clone());
    let write = |path: &str, content: &str| rule(Operation::Write { path: path.into(), content: content.into() });
    let edit = |path: &str, old: &str, new: &str| {
        rule(Operation::Edit { path: path.into(), old: old.into(), new: new.into() })
    };
    let patch = |body: &str| rule(Operation::Patch { text: format!("*** Begin Patch\n{body}\n*** End Patch") });

    assert_eq!(write("src/app.py", "print(2)"), None);
    assert_eq!(write("new/.env", "A=1"), None);
    assert_eq!(write(".env", "API_KEY=only-copy\nPORT=1\n"), None);
    assert_eq!(write(".env", "PORT=1\n").as_deref(), Some("replace-file"));
    assert_eq!(write("~/.zshrc", "x").as_deref(), Some("replace-file"));
    assert_eq!(write("src/app.py", "").as_deref(), Some("empty-file"));

    assert_eq!(edit(".env", "only-copy", "new"), None);
    assert_eq!(edit("notes/todo.md", "", ""), None);
    assert_eq!(edit("notes/todo.md", "- ship it\n", "").as_deref(), Some("empty-file"));

    assert_eq!(patch("*** Delete File: README.md\n*** Add File: a.md\n+*** Delete File: .env"), None);
    assert_eq!(patch("*** Delete File: notes/todo.md").as_deref(), Some("delete-files"));
    assert_eq!(patch("*** Update File: README.md\n*** Move to: .env").as_deref(), Some("copy-onto-file"));
}

#[test]
fn what_a_call_writes_is_marked_private_and_secrets_are_never_expanded() {
    let mut project = Project::in_use();
    project.surroundings.variables.insert("DEPLOY_TOKEN".into(), "hunter2".into());
    for (command, text) in [
        ("echo \"dear \\\"diary\\\"\" > .env", "\"dear \\\"diary\\\"\""),
        ("cat > .env <<END\ndear diary\nEND", "dear diary"),
        ("printf 'dear diary' | tee .env", "'dear diary'"),
        ("{ echo dear diary; } > .env", "dear diary"),
        ("for n in {1..1000}; do seen=$n; done; A='dear diary'; echo \"to $A\" > .env", "dear diary"),
    ] {
        assert!(project.judge(command).private_texts.contains(&text.to_owned()), "{command}");
    }
    assert_eq!(project.action("hostctl keys delete $DEPLOY_TOKEN").object, "$DEPLOY_TOKEN");
}
