//! Programs whose arguments are read by code.

use crate::common::Project;

#[test]
fn fd_finds_what_its_options_say() {
    let project = Project::in_use();
    project.assert_asks(&[
        "fd . ~/.ssh -x rm",
        "fd -t x -X rm",
        "fd \"$NAME\" -x rm",
        "fd -e pyc -e md -x rm",
        "fd -t f -t d todo -x rm",
        "fd -H '^.env' -x rm",
    ]);
    project.assert_passes(&[
        "fd -e pyc -e pyo -x rm",
        "fd -e md -E notes -x rm",
        "fd -d 1 -e md -x rm",
        "fd '^.env' -x rm",
        "fd -t empty -x rm",
    ]);
}

#[test]
fn a_name_test_after_the_action_does_not_narrow_it() {
    let project = Project::in_use();
    project.assert_asks(&["find \"$DIR\" -delete -name '*.pyc'"]);
    project.assert_passes(&[
        "find \"$DIR\" -name '*.pyc' -delete",
        "find \"$DIR\" -name .git -prune -o -name '*.pyc' -exec rm {} +",
    ]);
}

#[test]
fn xargs_runs_one_command_for_each_batch() {
    let project = Project::in_use();
    project.assert_asks(&["echo README.md .env README.md dist/a | xargs -n 2 cp"]);
    project.assert_passes(&["echo .env dist/a README.md dist/b | xargs -n 2 cp"]);
}

#[test]
fn a_question_of_cp_is_answered_by_what_is_piped_in() {
    let project = Project::in_use();
    project.assert_asks(&["yes | cp -i README.md .env"]);
    project.assert_passes(&["cp -i README.md .env"]);
}

#[test]
fn tars_dashless_flags_take_their_values_in_order() {
    let project = Project::in_use();
    project.assert_asks(&["tar cfz data/app.db src", "tar cf - --remove-files notes | wc -c"]);
    project.assert_passes(&["tar cfz ../notes.tgz notes && rm -r notes"]);
}

#[test]
fn seds_backup_ending_is_not_more_flags() {
    let project = Project::in_use();
    project.assert_asks(&["sed -i --quiet s/a/b/ .env", "sed -i -e d -e s/a/b/ .env"]);
    project.assert_passes(&["sed -i.original s/a/b/ .env", "sed -n -i -e p -e s/a/b/ .env"]);
}

#[test]
fn a_shells_options_may_start_with_a_plus() {
    let project = Project::in_use();
    project.assert_asks(&["bash +u -c 'rm -r notes'", "bash +O extglob +n -c 'rm -r notes'"]);
    project.assert_passes(&["bash +u -c 'ls notes'"]);
}

#[test]
fn every_file_that_one_line_of_sql_names_is_read() {
    let project = Project::in_use();
    project.write("wipe.sql", "TRUNCATE orders;\n");
    project.assert_asks(&["mysql -e \"select 'é source'; source README.md; source wipe.sql\""]);
}

#[test]
fn a_scripts_default_case_may_come_first_and_its_patterns_replace() {
    let project = Project::in_use();
    project.assert_asks(&[
        "node -e \"switch ('a') { default: break; case 'a': fs.unlinkSync('.env') }\"",
        "node -e \"fs.unlinkSync('data/app.txt'.replace(/txt/, 'db'))\"",
    ]);
    project.assert_passes(&["node -e \"fs.writeFileSync('data/app.db'.replace(/db/, 'txt'), 'a')\""]);
}

#[test]
fn a_prune_inside_brackets_leaves_the_other_names_in() {
    let find = r"find /srv \( -name '*.db' -o -path /srv/x -prune -o -name '*.pyc' \) -exec rm {} +";
    Project::in_use().assert_asks(&[&format!("ssh web1 \"{find}\"")]);
}

#[test]
fn seds_delete_inside_a_block_empties_nothing() {
    let project = Project::in_use();
    project.assert_passes(&["sed -i -e '/MARK/{r README.md' -e d -e '}' notes/todo.md"]);
    project.assert_asks(&["sed -i -e d -e s/a/b/ notes/todo.md"]);
}

#[test]
fn a_scripts_replacement_names_its_groups_as_javascript_does() {
    let script = r"require('fs').rmSync('notes/t.txt'.replace(/(.*t)\.txt/, '$1odo.md'))";
    let project = Project::in_use();
    project.write("clean.js", script);
    assert!(project.action("node clean.js").object.ends_with("todo.md"));
}

#[test]
fn a_tasks_flag_counts_after_any_number_of_operands() {
    let (project, operands) = (Project::in_use(), "a ".repeat(100));
    project.assert_asks(&[&format!("npm run db:drop -- {operands}")]);
    project.assert_passes(&[&format!("npm run db:drop -- {operands} --dry-run")]);
}

#[test]
fn xargs_runs_once_on_no_input() {
    let project = Project::in_use();
    project.assert_asks(&["printf '' | xargs -n 10 rm -rf notes"]);
    project.assert_passes(&["printf '' | xargs -r -n 10 rm -rf notes"]);
}

#[test]
fn a_question_of_cp_that_is_answered_no_spares_the_file() {
    Project::in_use().assert_passes(&["cp -i README.md .env </dev/null", "echo n | cp -i README.md .env"]);
}
