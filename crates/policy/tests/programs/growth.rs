//! Large inputs, of shapes on which work could grow faster than their size. Each is read to its end, where it deletes
//! something, or is refused because it really does multiply.

use sayso_model::Operation;
use serde_json::{Map, Value, json};

use crate::common::Project;

/// `piece` many times, with a counter in the place of each `#`.
fn many(count: usize, piece: &str) -> String {
    (0..count).map(|number| piece.replace('#', &number.to_string())).collect()
}

/// Each case is a command and the text of the file that it reads.
#[track_caller]
fn assert_rule(rule: &str, file: &str, cases: &[(&str, String)]) {
    let project = Project::in_use();
    for (number, (command, text)) in cases.iter().enumerate() {
        project.write(file, text);
        let rules: Vec<String> = project.judge(command).actions.into_iter().map(|action| action.rule).collect();
        assert_eq!(rules, [rule], "case {number}");
    }
}

/// Each command is the text of a script, followed by `end`.
#[track_caller]
fn assert_commands(rule: &str, end: &str, commands: &[String]) {
    let cases: Vec<_> = commands.iter().map(|command| ("bash a.sh", format!("{command}\n{end}"))).collect();
    assert_rule(rule, "a.sh", &cases);
}

/// A script with these commands passes, and with `end` after them falls under the rule.
#[track_caller]
fn assert_end_is_seen(project: &Project, commands: &str, end: &str, rule: &str) {
    for (end, expected) in [("", None), (end, Some(rule))] {
        project.write("a.sh", &format!("{commands}{end}"));
        let rules: Vec<String> = project.judge("bash a.sh").actions.into_iter().map(|action| action.rule).collect();
        assert_eq!(rules, Vec::from_iter(expected), "{end}");
    }
}

#[test]
fn many_flags_and_operands_are_read() {
    let (flags, count) = (many(5000, " -v"), 5000);
    let commands = [
        format!("tool {}b", many(20_000, "a-")),
        format!("tool{}", many(count, " -x a")),
        format!("docker run{} ubuntu ls", many(count, " --label# a")),
        format!("tee{flags}{}", many(count, " /dev/null")),
        format!("sed{}{flags}", many(count, " -n .a")),
        format!("psql{}", many(2000, " -f a#.sql")),
        format!("killall{flags}{}", many(count, " a#")),
        format!("curl{}", many(1500, " -o dist/a# example.com/a#")),
        format!("find{} -name a -exec rm {{}} +", many(2000, " gone")),
    ];
    assert_commands("delete-files", "rm -r notes", &commands);
}

#[test]
fn a_command_that_multiplies_is_refused() {
    let (long, count) = ("a".repeat(50_000), 5000);
    let commands = [
        format!("echo {long} | xargs -I{{}} echo {}", "{}".repeat(count)),
        format!("parallel echo {} ::: {long}", "{}".repeat(count)),
        format!("printf '%s{long}'{}", many(count, " a")),
        format!("curl -d {long}{}", many(count, " localhost/a")),
    ];
    assert_commands("too-complex", "", &commands);
}

#[test]
fn an_edit_that_multiplies_a_settings_file_is_not_followed() {
    let project = Project::in_use();
    project.write("../.claude/settings.json", r#"{"model": "small"}"#);
    for filter in [
        format!("sed '{}'", "s/./&&/g;".repeat(60)),
        format!("jq '{}.'", "[.,.]|".repeat(60)),
        "jq '\"a\" * 400000000000'".to_owned(),
    ] {
        assert_eq!(project.action(&format!("{filter} ~/.claude/settings.json; rm -r notes")).rule, "delete-files");
    }
}

#[test]
fn a_replacement_that_multiplies_its_match_is_not_followed() {
    let project = Project::in_use();
    project.write(".env", &many(20_000, "A#=1\n"));
    assert_end_is_seen(
        &project,
        &format!("sd '(?s).+' '{}' .env\n", "$0".repeat(200_000)),
        "rm -r notes",
        "delete-files",
    );
}

#[test]
fn a_long_script_is_read() {
    let script = |text: String| ("python3 a.py", format!("import os, shutil\n{text}\nshutil.rmtree('notes')"));
    let cases = [
        script(format!("from {}a import z{}", many(3000, "a."), many(3000, ", b#"))),
        script(format!("x = {}\n{}", "a".repeat(100_000), many(2000, "y# = x.b\n"))),
    ];
    assert_rule("delete-files", "a.py", &cases);
}

#[test]
fn a_script_that_multiplies_is_refused() {
    let script = |text: String| ("node a.js", format!("fs.unlinkSync('dist/app.js'); {text}"));
    let cases = [
        script(format!("{}0{}", "a[".repeat(60), "] += 1".repeat(60))),
        script(format!("const s = '{}'; {}", "a".repeat(200_000), many(2000, "a# = s + 'b';"))),
    ];
    assert_rule("too-complex", "a.js", &cases);
    let options = many(2000, "p.add_argument('--a#')\np.parse_args()\n");
    let text = format!("import argparse, os\nos.remove('dist/app.js')\np = argparse.ArgumentParser()\n{options}");
    assert_rule("too-complex", "a.py", &[("python3 a.py", text)]);
}

#[test]
fn long_sql_is_read() {
    let script = |text: String| ("psql -f a.sql", format!("{text};truncate orders"));
    let cases = [
        script(format!("alter table {} add x{}", "a".repeat(100_000), many(5000, ", add c#"))),
        script(many(2000, "select 1;") + &many(2000, "source a#;")),
        script(many(20_000, "use a ")),
    ];
    assert_rule("sql-truncate", "a.sql", &cases);
}

#[test]
fn a_long_makefile_is_read() {
    let makefile = |text: String| ("make", format!("all:{}\n\trm -r notes\n{text}", many(2000, " t#")));
    let cases = [
        makefile(format!("all: A = 1\n{}", many(2000, ".PHONY: t#\nV# = 1\nt#:\n"))),
        makefile(format!("A = $(info {})\nB := {}\n", "a".repeat(100_000), many(20_000, "$A"))),
        makefile("A = $(eval $$(A))\n$(A)\n".to_owned()),
        makefile(many(2000, "p#%:\n\tls\nt#:\n")),
    ];
    assert_rule("delete-files", "Makefile", &cases);
}

#[test]
fn a_recipe_is_followed_after_a_make_variable_that_refers_to_itself() {
    let rules = "all: tidy\n\tls\ntidy:\n\t$(TIDY)\n";
    let cases = [
        format!("A = $(wildcard a $(A)) $(A)\nB := $(A)\nGONE := notes\nTIDY := rm -r $(GONE)\n{rules}"),
        format!("A = $(call A)$(call A)\nB := $(A)\nTIDY = rm -r notes\n{rules}"),
        format!("A = $(if $1,$(call A,,$1),rm -r $2)\nTIDY = $(call A,notes)\n{rules}"),
    ];
    assert_rule("delete-files", "Makefile", &cases.map(|text| ("make", text)));
}

#[test]
fn many_appends_to_a_file_of_variables_are_read() {
    let project = Project::in_use();
    for file in [".env", "new/.env", "~/.zshrc"] {
        let appends = many(1500, &format!("echo A#=1 >> {file}\n"));
        let end = format!("printf SAY >> {file}; printf SO_ >> {file}; echo HOME=/tmp/a >> {file}");
        assert_end_is_seen(&project, &appends, &end, "tamper-variable");
    }
}

#[test]
fn many_commits_pushes_and_stashes_are_read() {
    let project = Project::in_use();
    let pushes = many(1000, "git add a#; git commit -m a; git push\n");
    assert_end_is_seen(&project, &pushes, "git add -f .env; git commit -m a; git push", "git-push-credential");
    // With nothing to stash, the first stash that can be lost is one of untracked files.
    let stashes = many(500, "git stash\n") + &many(250, "git stash drop\n");
    assert_end_is_seen(&Project::clean(), &stashes, "git stash -u; git stash drop", "git-stash-drop");
}

#[test]
fn many_tasks_of_one_file_are_read() {
    let (project, count) = (Project::in_use(), 1500);
    let scripts = many(count, r#""t#": "ls","#);
    project.write("package.json", &format!(r#"{{"scripts": {{{scripts} "last": "rm -r notes"}}}}"#));
    project
        .write("mise.toml", &(many(count, "tasks.t# = 'ls'\n") + "tasks.z = { alias = 'last', run = 'rm -r notes' }"));
    let tasks = many(count, "  t#: ls\n");
    project.write("Taskfile.yml", "includes:\n  a: a.yml\n");
    project.write("a.yml", &format!("tasks:\n{tasks}  z:\n    aliases: [last]\n    cmd: rm -r notes\n"));
    for (start, each, end) in [
        ("run-s", " t#", " last"),
        ("true", "; npm run t#", "; npm run last"),
        ("mise run t0", " ::: t#", " ::: last"),
        ("task", " a:t#", " a:last"),
    ] {
        assert_end_is_seen(&project, &format!("{start}{}", many(count, each)), end, "delete-files");
    }
}

#[test]
fn a_file_of_tasks_is_read_again_once_the_call_has_changed_it() {
    let project = Project::in_use();
    project.write("package.json", r#"{"scripts": {"a": "cp other.json package.json", "b": "ls"}}"#);
    project.write("other.json", r#"{"scripts": {"b": "rm -r notes"}}"#);
    project.write("Makefile", "b:\n\tls\n");
    project.git(&["add", "package.json", "other.json", "Makefile"]);
    project.git(&["commit", "-qm", "Tasks"]);
    project.assert_passes(&["run-s b a", "make b; make b"]);
    for command in [
        "run-s b a b",
        "npm run b; mv other.json package.json; npm run b",
        "npm run b; ln -sf other.json package.json; npm run b",
        "make b; printf '\\trm -r notes\\n' >> Makefile; make b",
        "printf 'b:\\n\\tls\\n' > Makefile; make b; printf 'b:\\n\\trm -r notes\\n' > Makefile; make b",
    ] {
        assert!(project.action(command).object.starts_with("notes"), "{command}");
    }
}

#[test]
fn many_graphql_mutations_are_read() {
    let project = Project::in_use();
    let variables: Map<String, Value> = (0..2000).map(|number| (format!("v{number}"), json!({ "a": 1 }))).collect();
    let start = format!(
        r#"curl example.com/graphql -d '{{"variables": {}, "query": "mutation {{{}"#,
        Value::from(variables),
        many(2000, "a#: createNote(input: $v#) { id } ")
    );
    for (end, is_held) in [("", false), ("deleteProject(id: 1) { id }", true)] {
        assert_eq!(project.judge(&format!("{start}{end}}}\"}}'")).actions.len(), usize::from(is_held));
    }
}

#[test]
fn the_last_of_a_tools_many_arguments_is_read() {
    let project = Project::in_use();
    for (command, is_held) in [("ls", false), ("rm -r notes", true)] {
        let fields = (0..20_000).map(|number| (format!("a_{number}"), json!(1)));
        let arguments = fields.chain([("command_line".to_owned(), json!(command))]).collect();
        let operation = Operation::Mcp { server: "shell".into(), tool: "run".into(), arguments };
        assert_eq!(project.judge_operation(operation).actions.len(), usize::from(is_held));
    }
}

#[test]
fn a_long_justfile_is_read_unless_it_multiplies() {
    let recipes = format!("all:{}\n  rm -r notes\n{}", many(5000, " t#"), many(5000, "t#:\n"));
    assert_rule("delete-files", "justfile", &[("just", recipes)]);
    let copies = format!("set export\ns := '{}'\n{}all:\n  ls\n", "a".repeat(100_000), many(5000, "a# := s\n"));
    assert_rule("too-complex", "justfile", &[("just", copies)]);
}

#[test]
fn a_task_is_judged_by_its_name_if_its_yaml_nests_or_multiplies_too_much() {
    let aliases: String = (0..60).map(|at| format!("a{}: &a{0} [*a{at}, *a{at}]\n", at + 1)).collect();
    let texts = [format!("tasks:\n  {}a\n", "- ".repeat(100_000)), format!("a0: &a0 a\n{aliases}")];
    assert_rule("verb-database", "Taskfile.yml", &texts.map(|text| ("task db:drop", text)));
}
