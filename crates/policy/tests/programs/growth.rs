//! Large inputs, of shapes on which work could grow faster than their size. Each is read to its end, where it deletes
//! something, or is refused because it really does multiply.

use sayso_model::Operation;
use serde_json::{Map, Value, json};

use crate::common::Project;

/// `piece` many times, with a counter in the place of each `#`.
fn many(count: usize, piece: &str) -> String {
    (0..count).map(|number| piece.replace('#', &number.to_string())).collect()
}

fn rules(project: &Project, command: &str) -> Vec<String> {
    project.judge(command).actions.into_iter().map(|action| action.rule).collect()
}

/// A line passes a few times, and is refused `count` times.
#[track_caller]
fn assert_is_refused_when_repeated(project: &Project, line: &str, count: usize) {
    assert_end_is_seen(project, &line.repeat(3), &line.repeat(count), "too-complex");
}

/// Each case is a command and the text of the file that it reads.
#[track_caller]
fn assert_rule(rule: &str, file: &str, cases: &[(&str, String)]) {
    let project = Project::in_use();
    for (number, (command, text)) in cases.iter().enumerate() {
        project.write(file, text);
        assert_eq!(rules(&project, command), [rule], "case {number}");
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
        assert_eq!(rules(project, "bash a.sh"), Vec::from_iter(expected), "{end:.80}");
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
    let flags = format!("python3 a.py{}", many(6000, " --b#"));
    let parsed_once = text.replace("p.parse_args()\n", "") + "p.parse_args()";
    assert_rule("too-complex", "a.py", &[("python3 a.py", text), (&flags, parsed_once)]);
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
fn many_appends_to_saysos_own_files_are_read() {
    let project = Project::in_use();
    project.write("../.sayso/log", &"a".repeat(1 << 20));
    assert_eq!(
        rules(&project, &(many(500, "echo # >> ~/.sayso/log\n") + "rm -r notes")),
        ["tamper-files", "delete-files"]
    );
    project.assert_passes(&["printf '' >> ~/.sayso/log"]);
}

#[test]
fn a_large_guarded_file_is_compared_only_so_often() {
    let (project, long) = (Project::in_use(), "a".repeat(200_000));
    project.write(".env", &format!("SAYSO_A=1\n# {long}"));
    project.write("../.claude/settings.json", &format!(r#"{{"model": "{long}"}}"#));
    for change in
        ["printf a >> .env", "echo '\nSAYSO_A=1' >> .env", "sed -i 1d .env", "echo >> ~/.claude/settings.json"]
    {
        assert_is_refused_when_repeated(&project, &format!("{change}\n"), 100);
    }
    assert_eq!(rules(&project, &format!("sed -i 1d{}", " .env".repeat(20_000))), ["too-complex"]);
}

#[test]
fn many_branches_are_deleted_and_pushed() {
    let project = Project::in_use();
    let tip = std::fs::read_to_string(project.root.join(".git/refs/heads/main")).unwrap();
    project.write(".git/packed-refs", &many(2000, &format!("{} refs/heads/b#\n", tip.trim())));
    for deletions in [many(3000, "git branch -D b#\n"), format!("git branch -D{}\n", many(3000, " b#"))] {
        assert_end_is_seen(&project, &deletions, "git branch -D wip", "git-branch-delete");
    }
    let pushes = format!("git push --force-with-lease origin{}", many(3000, " b#"));
    assert_end_is_seen(&project, &pushes, " main", "git-force-push");
    // Git is asked about each branch that has commits of its own, and goes through all the others each time.
    project.git(&["branch", "twin", "wip"]);
    let twins = format!("git branch -D{}\n{}", many(3000, " b#"), "git branch -D wip\n".repeat(20));
    assert!(rules(&project, &twins).contains(&"too-complex".to_owned()));
}

#[test]
fn each_of_many_paths_is_found_in_its_mount() {
    let start =
        format!("docker run{} -v ./notes:/m7/in/ ubuntu rm -r{}", many(5000, " -v ./d#:/m#"), many(5000, " /m#/a"));
    let project = Project::in_use();
    assert_end_is_seen(&project, &start, " /m7/in/todo.md", "delete-files");
    project.assert_passes(&["docker run -v ./notes:/a -v ./dist:/a/todo.md ubuntu rm -r /a/todo.md /ab/todo.md"]);
    project.assert_asks(&["docker run -v .:/ ubuntu rm -r /notes", "docker run -v .:/a/../b ubuntu rm -r /b/notes"]);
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
fn many_commands_share_one_reading_of_their_file_of_tasks() {
    let (project, count) = (Project::in_use(), 1000);
    project.write("justfile", "import 'a.just'\n");
    // The file is a start, a task with its name for `#` and its command for `@` many times, and an end.
    for (command, file, start, task, end) in [
        ("just", "a.just", "", "#:\n  @\n", ""),
        ("pixi run", "pixi.toml", "", "tasks.# = '@'\n", ""),
        ("poe", "pyproject.toml", "", "tool.poe.tasks.# = '@'\n", ""),
        ("cargo make", "Makefile.toml", "", "tasks.#.script = '@'\n", ""),
        ("tox -e", "tox.ini", "", "[testenv:#]\ncommands = @\n", ""),
        ("deno task", "deno.json", r#"{"tasks": {"#, r##""#": "@","##, r#""z": ""}}"#),
        ("composer run", "composer.json", r#"{"scripts": {"#, r##""#": "@","##, r#""z": ""}}"#),
    ] {
        let tasks = many(5 * count, &task.replace('#', "t#").replace('@', "ls"));
        let last = task.replace('#', "last").replace('@', "rm -r notes");
        project.write(file, &format!("{start}{tasks}{last}{end}"));
        let commands = many(count, &format!("{command} t#\n"));
        assert_end_is_seen(&project, &commands, &format!("{command} last"), "delete-files");
    }
}

#[test]
fn a_runner_that_goes_through_its_whole_file_for_each_task_is_refused() {
    let (project, long) = (Project::in_use(), "a".repeat(100_000));
    project.write("Makefile", "include a.mk\n");
    project.write("a.mk", &format!("all:\n# {}\n", long.repeat(5)));
    project.write("package.json", &format!(r#"{{"scripts": {{"{long}": "ls", "b": "ls"}}}}"#));
    project.write("mise.toml", &format!("tasks.{long} = 'ls'\ntasks.b = 'ls'\n"));
    project.write("Taskfile.yml", &format!("tasks:\n  ? {long}*\n  : ls\n  b: ls\n"));
    project.write("justfile", &format!("a := '{long}'\nb c=a:\n"));
    for line in ["make\n", "run-s 'b*'\n", "mise run 'b*'\n", "task b\n", "just b\n"] {
        assert_is_refused_when_repeated(&project, line, 1000);
    }
    assert_is_refused_when_repeated(&project, "echo >> justfile; just b\n", 200);
    project.write("pixi.toml", &(many(3000, "feature.a#.tasks = {}\n") + "feature.z.tasks.b = 'ls'"));
    assert_is_refused_when_repeated(&project, "pixi run b\n", 1500);
}

#[test]
fn a_justfile_is_read_again_once_the_call_has_changed_an_import() {
    let project = Project::in_use();
    project.write("justfile", "import 'a.just'\nimport? 'new.just'\nb:\n  rm -rf {{gone}}\nimport 'justfile'\n");
    project.write("a.just", "import 'inner.just'\ngone := 'dist'\n");
    project.write("inner.just", "c:\n  ls\n");
    project.assert_passes(&["just b; just c; just b"]);
    for command in [
        r#"just b; echo "gone := 'notes'" > new.just; just b"#,
        r#"just b; echo "gone := 'notes'" >> a.just; just b"#,
        r#"just b; echo "gone := 'notes'" >> justfile; just b"#,
        r"just c; printf '  rm -r notes\n' >> inner.just; just c",
        r#"echo "gone := 'notes'" >> a.just; echo "gone := 'dist'" > new.just; just b; rm new.just; just b"#,
    ] {
        assert!(project.action(command).object.starts_with("notes"), "{command}");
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
    let variables = json!({ "a": "a".repeat(200_000) });
    let body = json!({ "variables": variables, "query": format!("mutation {{{}}}", many(500, "createNote# ")) });
    assert_eq!(rules(&project, &format!("curl example.com/graphql -d '{body}'")), ["too-complex"]);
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
