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

#[test]
fn a_pdm_script_is_a_subcommand_unless_pdm_has_one_of_that_name() {
    let project = Project::in_use();
    project.write("pyproject.toml", "[tool.pdm.scripts]\ntidy = 'rm -rf'\nsync = 'rm -rf data'\npurge = 'ls'\n");
    project.assert_asks(&["pdm tidy data", "pdm -v tidy notes", "pdm run sync"]);
    project.assert_passes(&["pdm tidy dist", "pdm sync", "pdm purge"]);
}

/// A clean project with the submodules `lib`, `other` and `lib/inner`.
fn with_submodules() -> Project {
    let project = Project::clean();
    for (parent, name) in [("lib", "inner"), (".", "lib"), (".", "other")] {
        let folder = format!("{parent}/{name}");
        project.write(&format!("{folder}/code.c"), "int a;\n");
        project.git(&["init", "-q", parent]);
        project.git(&["init", "-q", &folder]);
        project.git(&["-C", &folder, "add", "-A"]);
        project.git(&["-C", &folder, "commit", "-qm", "Start"]);
        project.git(&["-C", parent, "submodule", "-q", "add", "https://example.com/part.git", name]);
    }
    project.commit("Add submodules");
    project.git(&["submodule", "-q", "absorbgitdirs"]);
    project
}

#[test]
fn a_forced_checkout_of_submodules_asks_about_their_changes() {
    let project = with_submodules();
    let (update, recursive) = ("git submodule update --init --force", "git submodule update -f --recursive");
    project.assert_passes(&[update, recursive, "git reset --hard --recurse-submodules"]);

    project.write("lib/inner/code.c", "int changed;\n");
    project.assert_passes(&[update]);
    project.assert_asks(&[recursive, "git reset --hard --recurse-submodules"]);

    project.write("lib/code.c", "int changed;\n");
    assert!(project.action(update).object.ends_with("code.c"));
    project.assert_asks(&[
        "git -C src submodule --quiet update -f",
        "git submodule update --depth 1 -f -- lib",
        "git submodule update -f \"$PART\"",
        "git checkout -f --recurse-submodules main",
        "git restore --recurse-submodules lib",
    ]);
    project.assert_passes(&[
        "git submodule update --init --recursive",
        "git submodule update --force other",
        "git submodule update --force --rebase",
        "git restore --recurse-submodules src",
        "git reset --hard",
    ]);

    project.git(&["config", "submodule.recurse", "true"]);
    project.assert_asks(&["git reset --hard"]);
    project.assert_passes(&["git reset --hard --no-recurse-submodules", "git checkout main"]);
}

#[test]
fn emptying_every_submodule_asks_about_what_only_they_hold() {
    let project = with_submodules();
    project.assert_passes(&["git submodule deinit -f --all"]);
    project.write("other/new.c", "int new;\n");
    project.assert_asks(&["git submodule deinit -f --all"]);
    project.assert_passes(&["git submodule deinit --all"]);
}

#[test]
fn measuring_a_submodule_runs_none_of_its_filters() {
    let project = with_submodules();
    let mark = project.scratch().join("filter-ran");
    let filter = format!("touch '{}'; cat", crate::common::slashed(&mark));
    project.git(&["-C", "lib", "config", "filter.mark.clean", &filter]);
    project.write("lib/.gitattributes", "*.c filter=mark\n");
    project.write("lib/code.c", "int b;\n");
    project.assert_asks(&["git submodule update --force", "git reset --hard --recurse-submodules"]);
    assert!(!mark.exists());
    project.git(&["-C", "lib", "diff"]);
    assert!(mark.exists());
}
