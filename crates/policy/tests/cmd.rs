//! `cmd` and batch files, and starting them from other shells.

mod common;

use common::Project;

#[test]
fn labelled_commands_get_their_verdicts() {
    common::cases::check("cmd", include_str!("cases/cmd.txt"));
}

#[test]
fn other_shells_start_it() {
    let project = Project::in_use();
    project.assert_asks(&[
        "cmd //c rd //s //q notes",
        "cmd.exe /d /s /C 'del .env'",
        "cmd //c 'cd notes && del todo.md'",
    ]);
    project.assert_passes(&["cmd //c rd //s //q dist", "cmd /c echo del .env"]);
}

#[test]
fn batch_files_are_read_with_their_arguments() {
    let project = Project::in_use();
    let script = "@echo off\r\ncd /d \"%~dp0..\"\r\nif \"%1\"==\"all\" goto all\r\n\
        for %%d in (dist target) do (\r\n  rd /s /q %%d\r\n)\r\ngoto :eof\r\n:all\r\nrd /s /q ^\r\n data\r\n";
    project.write("tools/tidy.bat", script);
    project.assert_asks(&[r"cmd> tools\tidy.bat all", r"cmd> cd tools && call tidy all", r"ps> .\tools\tidy.bat all"]);
    project.assert_passes(&[r"cmd> tools\tidy.bat"]);
}

#[test]
fn written_text_is_private() {
    assert_eq!(Project::in_use().judge("cmd> echo A=hunter2 > .env").private_texts, ["A=hunter2"]);
}

#[test]
fn nesting_is_followed_to_its_limit_and_refused_past_it() {
    let project = Project::in_use();
    for (opening, closing) in [("(", ")"), ("if a==a ", ""), ("for %a in (1) do ", "")] {
        let rule =
            |depth| project.action(&format!("cmd> {}del .env{}", opening.repeat(depth), closing.repeat(depth))).rule;
        assert_eq!([rule(64), rule(65), rule(20_000)], ["delete-files", "too-large", "too-large"], "{opening}");
    }
}

#[test]
fn a_long_script_is_read_to_its_end() {
    let project = Project::in_use();
    for line in ["(echo #)", "set v#=1& if %Q%==1 set w#=2", "call :#"] {
        let lines: Vec<_> = (0..10_000).map(|number| line.replace('#', &number.to_string())).collect();
        assert_eq!(
            project.action(&format!("cmd> (\n{}\n)\ndel .env", lines.join("\n"))).rule,
            "delete-files",
            "{line}"
        );
    }
}

#[test]
fn a_script_of_many_jumps_is_read_to_its_end() {
    let project = Project::in_use();
    for piece in [
        "if %Q%==1 goto a#\necho #\n:a#",
        "if %Q%==1 goto a#\nset v#=1\n:a#",
        ":a#\nif errorlevel 1 goto a#",
        "set v#=1\nif errorlevel 1 goto end",
    ] {
        let pieces: Vec<_> = (0..2000).map(|number| piece.replace('#', &number.to_string())).collect();
        let action = project.action(&format!("cmd> {}\n:end\ndel .env", pieces.join("\n")));
        assert_eq!(action.rule, "delete-files", "{piece}");
    }
}

#[test]
fn a_line_that_does_not_parse_hides_no_other() {
    let actions = Project::in_use().judge("cmd> for x\ndel .env").actions;
    assert_eq!(Vec::from_iter(actions.iter().map(|action| &action.rule)), ["unparsed-shell", "delete-files"]);
}
