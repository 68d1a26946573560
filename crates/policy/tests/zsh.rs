//! zsh, and the Mac's programs. `src/bash/differential/zsh.rs` compares words with the real shell's.

mod common;

use common::Project;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sayso_model::{Dialect, Operation};

#[test]
fn labelled_commands_get_their_verdicts() {
    common::cases::check("zsh", include_str!("cases/zsh.txt"));
    common::cases::check("zsh", include_str!("cases/zsh-blind.txt"));
}

#[test]
fn where_the_shell_is_not_known_both_readings_count() {
    let project = Project::in_use();
    let asks = |dialect, command: &str| {
        project.judge_operation(Operation::Shell { dialect, command: command.into() }).actions.len()
    };
    for (command, expected) in [
        ("junk='dist notes'; rm -rf $junk", [1, 0, 1]),
        ("dirs=(dist notes); rm -rf $dirs", [0, 1, 1]),
        ("dirs=(dist notes); rm -rf ${dirs[1]}", [1, 0, 1]),
        ("d=notes; rm -rf $d", [1, 1, 1]),
        ("for d (dist) rm -rf $d", [1, 0, 0]),
        ("f=dist/app.js; rm -rf ${f:h}", [1, 0, 0]),
    ] {
        let found = [Dialect::Bash, Dialect::Zsh, Dialect::BashOrZsh].map(|dialect| asks(dialect, command));
        assert_eq!(found, expected, "{command}");
    }
}

#[test]
fn values_are_split_if_the_profile_says_so() {
    let (project, command) = (Project::in_use(), "zsh> junk='dist notes'; rm -rf $junk");
    project.write("../.zshrc", "# setopt shwordsplit\nunsetopt sh_word_split\n");
    project.assert_passes(&[command]);
    project.write("../.zshenv", "[[ -n $CI ]] || setopt no_nomatch SH_WORD_SPLIT # as in Bash\n");
    project.assert_asks(&[command, "zsh> K='kubectl --context prod'; $K delete namespace shop"]);
}

#[test]
fn what_cannot_be_worked_out_hides_nothing() {
    let commands =
        ["zsh> echo ${a[$(rm -rf notes)]}", "zsh> echo ${(l:3:)$(rm -rf notes)}", "zsh> rm -rf [[:alpha:]]otes"];
    Project::in_use().assert_asks(&commands);
}

#[test]
fn a_script_finds_its_own_folder() {
    let project = Project::in_use();
    project.write("tools/tidy", "#!/bin/zsh -f\ncd ${0:A:h:h}\nrm -rf ${@:-dist}\n");
    project.write("tools/lib.zsh", "root=${${(%):-%x}:a:h:h}\n");
    project.write("tools/tidy.command", "rm -rf ~/project/notes\n");
    project.assert_asks(&[
        "cd src; ../tools/tidy notes",
        "zsh> . tools/lib.zsh; rm -r $root/notes",
        "open tools/tidy.command",
    ]);
    project.assert_passes(&[
        "cd src; ../tools/tidy",
        "zsh> . tools/lib.zsh; rm -r $root/dist",
        "open -e tools/tidy.command",
    ]);
}

#[test]
fn steps_and_private_text_are_as_typed() {
    let project = Project::in_use();
    let action = project.action("zsh> for d (notes) rm -rf ${d:t}/*(.N) $d[1,2](a|b)");
    assert_eq!(action.steps, ["rm -rf ${d:t}/*(.N) $d[1,2](a|b)"]);
    let judgement = project.judge("zsh> print -r \"A=hunter2 ${USER:u}\" >! .env");
    assert!(judgement.private_texts.contains(&"\"A=hunter2 ${USER:u}\"".to_owned()), "{:?}", judgement.private_texts);
}

#[test]
fn deep_or_growing_input_asks() {
    let project = Project::in_use();
    let deep =
        ["{ ", "repeat 2 ", "() ", "$a[", "\"${", "=(", "! ", "if [[ a ]] "].map(|opening| opening.repeat(20_000));
    let growing = [
        "x='${(e)x}'; rm -r ${(e)x}".to_owned(),
        format!("a=(notes); {} rm -r $a", "a=($a $a);".repeat(40)),
        format!("a=(1 2 3 4 5 6 7 8); rm -r {}", "${^a}".repeat(12)),
        format!("a=\"'\"; rm -r ${{a{}}}", ":q".repeat(60)),
        format!("setopt extendedglob; rm -r {}x", "^(*".repeat(60) + &")".repeat(60)),
    ];
    for command in deep.iter().map(|opening| format!("{opening} rm -r notes; )")).chain(growing) {
        assert!(!project.judge(&format!("zsh> {command}")).actions.is_empty(), "{command:.40}");
    }
}

#[test]
fn nesting_is_followed_to_its_limit_and_refused_far_past_it() {
    let project = Project::in_use();
    for (opening, closing) in [("{ ", " }"), ("repeat 1 ", ""), ("for a (1) ", "")] {
        let rule =
            |depth| project.action(&format!("zsh> {}rm .env{}", opening.repeat(depth), closing.repeat(depth))).rule;
        assert_eq!([rule(64), rule(200)], ["delete-files", "too-large"], "{opening}");
    }
}

#[test]
fn any_mixture_of_syntax_gets_a_verdict_and_shows_no_veil() {
    const SYNTAX: &str = "$( ( ) () ${ ${( } { $a $# $(( )) ` \" ' \\ <<E \n E ; ;; && | &! < > <1-2> =( * [ ] [[ ]] , ~ ^ = # :h :s/ \
        / - 日 f s: om e: 1 . N a rm -rf notes for in do repeat if else case function always zmv zargs setopt extendedglob";
    let project = Project::in_use();
    let token = (select(SYNTAX.split(' ').collect::<Vec<_>>()), select(&["", "", " "][..]));
    let config = Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check = |(start, tokens): (&str, Vec<(&str, &str)>)| {
        let rest: String = tokens.into_iter().flat_map(|(token, gap)| [token, gap]).collect();
        for action in project.judge(&format!("zsh> a=(x y); {start}{rest}")).actions {
            let shown = [action.object, action.target, action.steps.concat()].concat();
            prop_assert!(shown.chars().all(|c| c < '\u{FDD0}'), "{start}{rest}: {shown:?}");
        }
        Ok(())
    };
    let starts = select(&["", "rm -r ", "rm -r $a/${"][..]);
    TestRunner::new(config).run(&(starts, prop::collection::vec(token, 1..9)), check).unwrap();
}
