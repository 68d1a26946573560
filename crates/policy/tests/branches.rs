//! What a call's files and variables hold after parts of it that may not have run.

mod common;

use common::Project;

fn with_scripts() -> Project {
    let project = Project::in_use();
    project.write("bad.sh", "rm -rf data\n");
    project.write("good.sh", "ls\nexit 0\n");
    project.write("old/run.sh", "ls\n");
    project.write("new/run.sh", "rm -rf data\n");
    project.write("package.json", r#"{"scripts": {"go": "rm -rf data"}}"#);
    project.git(&["add", "bad.sh", "good.sh", "old", "new", "package.json"]);
    project.git(&["commit", "-qm", "Add scripts"]);
    project
}

#[test]
fn a_script_that_a_branch_writes_over_is_read_with_each_text() {
    let project = with_scripts();
    let nine_ways: String = (1..=9).map(|way| format!("{way}) echo 'ls {way}' > new.sh;; ")).collect();
    project.assert_asks(&[
        "if probe; then echo ls > bad.sh; fi; sh bad.sh",
        "probe || echo ls > bad.sh; cat bad.sh | sh",
        "probe || echo ls > bad.sh; echo pwd >> bad.sh; mv bad.sh new.sh; sh new.sh",
        "if probe; then if probe; then echo ls > bad.sh; fi; fi; sh bad.sh",
        "if probe; then echo 'rm -rf data' > good.sh; fi; sh good.sh",
        "if probe; then cp bad.sh good.sh; fi; sh good.sh",
        "if probe; then if probe; then cp bad.sh good.sh; fi; fi; sh good.sh",
        "if probe; then cp good.sh bad.sh; fi; sh bad.sh",
        "if probe; then rm good.sh; echo 'rm -rf data' > good.sh; fi; sh good.sh",
        "if probe; then echo 'rm -rf data' > new.sh; else echo exit > new.sh; fi; sh new.sh",
        "case $(probe) in a) echo ls > new.sh;; b) echo 'rm -rf data' > new.sh;; *) echo pwd > new.sh;; esac; sh new.sh",
        &format!("case $(probe) in 0) echo 'rm -rf data' > new.sh;; {nine_ways} esac; sh new.sh"),
        r#"probe || echo '{"scripts": {"go": "ls"}}' > package.json; npm run go"#,
        "ps> if (probe) { Set-Content bad.sh ls }; sh bad.sh",
    ]);
    project.assert_passes(&[
        "echo ls > bad.sh; sh bad.sh",
        "if probe; then echo pwd > bad.sh; fi; echo ls > bad.sh; sh bad.sh",
        "if probe; then echo ls > bad.sh; sh bad.sh; fi",
        "if probe; then echo ls > new.sh; else echo pwd > new.sh; fi; sh new.sh",
        &format!("{}sh good.sh", "probe || echo pwd >> good.sh; ".repeat(20)),
    ]);
}

#[test]
fn a_text_goes_with_its_file_and_stays_if_that_may_not_have_gone() {
    let project = with_scripts();
    project.assert_asks(&[
        "echo ls >> old/run.sh; mv old older; mv new old; sh old/run.sh",
        "echo ls > old/run.sh; mv old older; cp -r new old; sh old/run.sh",
        "if probe; then echo ls > bad.sh; mv bad.sh other.sh; fi; sh bad.sh",
        "echo 'rm -rf data' > good.sh; probe || mv good.sh other.sh; sh good.sh",
        "probe || { echo 'rm -rf data' > old/run.sh; mv old older; }; sh older/run.sh",
    ]);
    project.assert_passes(&["echo ls > bad.sh; probe || mv bad.sh other.sh; sh bad.sh"]);
}

#[test]
fn a_file_that_every_way_writes_over_has_lost_its_earlier_text() {
    let project = with_scripts();
    project.assert_passes(&[
        "if probe; then echo ls > bad.sh; else echo pwd > bad.sh; fi; sh bad.sh",
        "case $(probe) in a) echo ls > bad.sh;; *) echo pwd > bad.sh;; esac; sh bad.sh",
        "t=$(mktemp); if probe; then sed s/a/b/ .env > $t; else sed s/a/c/ .env > $t; fi; mv $t .env",
    ]);
    project.assert_asks(&[
        "if probe; then echo ls > bad.sh; elif probe; then echo pwd > bad.sh; fi; sh bad.sh",
        "if probe; then echo ls > bad.sh; else echo pwd >> bad.sh; fi; sh bad.sh",
        "if probe; then echo ls > bad.sh; else probe || echo pwd > bad.sh; fi; sh bad.sh",
        "f() { if probe; then echo 'rm -rf data' > good.sh; return; else echo ls > good.sh; fi; }; f; sh good.sh",
        "f() { if probe; then return; else echo ls > bad.sh; fi; }; f; sh bad.sh",
    ]);
}

#[test]
fn a_move_that_only_one_text_makes_is_remembered() {
    let mut project = with_scripts();
    project.surroundings.journal = Some(project.scratch().join("journal"));
    project.write("good.sh", "mv notes dist/\n");
    let judgement = project.judge("probe || echo ls > good.sh; sh good.sh");
    assert!(judgement.actions.is_empty());
    judgement.remember().unwrap();
    std::fs::rename(project.root.join("notes"), project.root.join("dist/notes")).unwrap();
    project.assert_asks(&["rm -rf dist"]);
}

#[test]
fn a_stash_that_may_have_been_made_may_be_the_one_that_is_dropped() {
    let project = Project::clean();
    project.assert_asks(&[
        "probe || git stash -u; git stash drop",
        "f() { probe && return; git stash -u; }; f; git stash clear",
    ]);
    project.assert_passes(&[
        "probe || git stash; git stash drop",
        "probe || git stash -u; git stash apply && git stash drop",
    ]);
}

#[test]
fn deep_and_long_branches_are_read_to_their_end() {
    let project = Project::in_use();
    let deep = format!("echo a > n; {}{}", "if probe; then ".repeat(40), "echo a > n; fi; ".repeat(40));
    let long = format!("if probe; then {} fi; ", "echo a >> README.md; ".repeat(10_000));
    for start in [deep, long] {
        assert_eq!(project.action(&format!("{start}rm -r notes")).rule, "delete-files");
    }
}

#[test]
fn every_way_through_branches_loops_and_jumps_is_followed() {
    common::cases::check_in(&Project::in_use(), "", include_str!("cases/jumps.txt"));
}
