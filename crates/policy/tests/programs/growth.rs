//! Large inputs, of shapes on which work could grow faster than their size. Each is read to its end, where it deletes
//! something, or is refused because it really does multiply.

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
}

#[test]
fn long_sql_is_read() {
    let script = |text: String| ("psql -f a.sql", format!("{text};truncate orders"));
    let cases = [
        script(format!("alter table {} add x{}", "a".repeat(100_000), many(5000, ", add c#"))),
        script(many(2000, "select 1;") + &many(2000, "source a#;")),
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
    ];
    assert_rule("delete-files", "Makefile", &cases);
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
