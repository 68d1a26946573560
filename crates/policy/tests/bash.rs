//! Bash is judged by what would happen, not by what the text contains.

mod common;
#[allow(dead_code, clippy::unwrap_used, reason = "only the commands are used, and a broken shape should panic")]
#[path = "../../../tests/bench/shapes.rs"]
mod shapes;

use common::Project;

#[test]
fn the_directory_is_followed_even_when_cd_fails() {
    let project = Project::in_use();
    project.assert_passes(&[
        "cd dist && rm -rf ./*",
        "cd missing && rm -rf ./*",
        "cd missing || exit 1; rm -rf ./*",
        "set -e\ncd missing\nrm -rf ./*",
        "mkdir -p new; cd new; rm -rf ./*",
        "if cd missing; then rm -rf ./*; fi",
        "git clone https://example.com/x.git && cd x && git reset --hard",
        "cd \"$(mktemp -d)\" && git init && rm -rf ./*",
    ]);
    project.assert_asks(&[
        "cd missing; rm -rf ./*",
        "cd missing || true; rm -rf ./*",
        "cd missing || echo no\nrm -rf ./*",
        "cd missing && ls; rm -rf ./*",
        "cd missing && ls\nrm -rf ./*",
        "(cd dist); rm -rf ./*",
        "cd dist & rm -rf ./*",
        "[ -n \"$CI\" ] && cd dist; rm -rf ./*",
        "cd missing && hostctl servers delete web",
        "cd \"$(git rev-parse --show-toplevel)\" && rm -r notes",
    ]);
}

#[test]
fn a_variable_is_known_only_where_bash_would_have_it() {
    let project = Project::in_use();
    project.assert_passes(&[
        "D=dist; rm -rf $D",
        "export D=dist; sh -c 'rm -rf $D'",
        "D=dist sh -c 'rm -rf $D'",
        "clean() { rm -rf \"$1\"; }; clean dist",
        "rm -rf \"${OUT:-dist}\"",
        "D=(dist target); rm -rf \"${D[@]}\"",
        "D[1]=dist; D[2]=target; rm -rf \"${D[@]}\"",
        "f() { declare -g D=dist; }; D=notes; f; rm -rf $D",
        "F=try-$(date +%s).txt; some-tool > $F; rm $F",
        "$(readlink -f \"$TOOL\") --version",
        "F=try-$$.txt; some-tool > $F; rm $F",
        "rm -rf \"$TMPDIR/sayso-example\"",
    ]);
    project.assert_asks(&[
        "D=dist; sh -c 'rm -rf $D/*'",
        "D=dist rm -rf \"./$D\"",
        "(D=dist); rm -rf ./$D",
        "D=dist; read D; rm -rf $D",
        "D=dist; if some-tool; then D=notes; fi; rm -rf $D",
        "D=notes; some-tool || D=dist; rm -rf $D",
        "D=dist; while some-tool; do rm -rf $D; D=notes; done",
        "D=; rm -rf ./$D",
        "some-tool > \"$D\"; rm -rf \"$D\"",
        "f() { local D=dist; }; D=notes; f; rm -rf $D",
        "f() { local -rx D=dist; }; D=notes; f; rm -rf $D",
        "D[5]=notes; D[1]=dist; rm -rf \"${D[@]}\"",
        "clean() { rm -rf \"./$1\"; }; clean",
    ]);
}

#[test]
fn only_branches_that_cannot_run_are_skipped() {
    let project = Project::in_use();
    project.assert_passes(&[
        "[ -f .env ] || cp README.md .env",
        "if [ -d missing ]; then rm -rf notes; fi",
        "wipe() { rm -rf notes; }",
        "exit 0; rm -rf notes",
        "case build in build) ls;; wipe) rm -rf notes;; esac",
    ]);
    project.assert_asks(&[
        "[ -f .env ] && cp README.md .env",
        "some-tool; if [ -d missing ]; then rm -rf notes; fi",
        "some-tool || rm -rf notes",
        "some-tool && ls || rm -rf notes",
        "some-tool && true || rm -rf notes",
        "some-tool && exit 0; rm -rf notes",
        "some-tool && exit 0 || rm -rf notes",
        "some-tool || exit 1; rm -rf notes",
        "some-tool && false; rm -rf notes",
        "some-tool || false && rm -rf notes",
        "if some-tool && true; then ls; else rm -rf notes; fi",
        "[ -z \"$X\" ] && exit; rm -rf notes",
        "(exit 1); rm -rf notes",
        "for x in 1; do break; done; rm -rf notes",
        "case $X in build) ls;; wipe) rm -rf notes;; esac",
        "case a in a) ls;& b) rm -rf notes;; esac",
    ]);
}

#[test]
fn a_command_is_found_wherever_bash_would_run_it() {
    Project::in_use().assert_asks(&[
        "echo $(echo $(echo $(echo $(rm -rf notes))))",
        "echo $(echo $(echo `rm -rf notes`))",
        "cat <<END\n\"quoted\" $(rm -rf \"notes\")\nEND",
        "cat <<END\n`rm -rf notes`\nEND",
        "echo ${X:-$(rm -rf notes)}",
        "echo $(( $(rm -rf notes) + 1 ))",
        "(( $(rm -rf notes) ))",
        "[[ -n $(rm -rf notes) ]]",
        "A=($(rm -rf notes))",
        "echo {a,$(rm -rf notes)}",
        "diff <(rm -rf notes) README.md",
        "ls > $(rm -rf notes)",
        "ls && time rm -rf notes",
        "! rm -rf notes",
        "coproc rm -rf notes",
        "sqlite3 :memory: '.shell rm -rf notes'",
        "trap 'rm -rf notes' EXIT",
        "echo 'rm -rf notes' | bash",
        "bash <<< 'rm -rf notes'",
        "echo 'rm -rf' > x.sh; echo 'rm -rf notes' >> x.sh; . ./x.sh",
        "\\rm -rf notes",
        "r''m -rf no\"tes\"",
        "$'\\x72m' -rf notes",
        "$(which rm) -rf notes",
        "R='rm -rf'; $R notes",
        "rm -rf {dist,notes}",
        "rm -rf !(dist)",
        "rm **/todo.md",
        "alias wipe='rm -rf'\nwipe notes",
    ]);
}

#[test]
fn a_script_is_read_with_its_arguments_however_it_was_saved() {
    let project = Project::in_use();
    let script = "#!/usr/bin/env bash\nset -eu\ncd \"$(dirname \"${BASH_SOURCE[0]}\")/..\"\ncase \"${1:-}\" in\n  all) rm -rf notes ;;\n  *) rm -rf dist ;;\nesac\n";
    for text in [script.to_owned(), format!("\u{FEFF}{}", script.replace('\n', "\r\n"))] {
        project.write("scripts/clean.sh", &text);
        project.assert_passes(&[
            "scripts/clean.sh",
            "cd src && bash ../scripts/clean.sh some",
            "bash -n scripts/clean.sh all",
        ]);
        assert_eq!(project.action("./scripts/clean.sh all").steps, ["./scripts/clean.sh all", "rm -rf notes"]);
    }
    project.write("scripts/migrate", "#!/bin/sh\nrm data/app.db\n");
    project.assert_asks(&["scripts/migrate up", "sh scripts/migrate"]);
    project.write("gradlew", "#!/bin/sh\neval \"$(some-tool arguments)\"\n");
    project.assert_passes(&["./gradlew build"]);
    project.write("again.sh", "./again.sh\n");
    project.assert_passes(&["./again.sh"]);
}

#[test]
fn files_on_another_machine_are_never_measured_against_local_ones() {
    let project = Project::in_use();
    let action = project.action("ssh ops@web1 'cd /srv && rm -rf missing'");
    assert_eq!((action.target.as_str(), action.object.as_str(), action.loss), ("ops@web1", "missing", None));
    project.assert_asks(&["ssh web1 <<END\nrm README.md\nEND", "ssh web1 'find /srv -name \"*.jpg\" -delete'"]);
    project.assert_passes(&["ssh web1 'find /srv -name \"*.pyc\" -delete'", "ssh web1 cat notes/todo.md"]);
}

#[test]
fn input_past_a_limit_is_unseen_and_input_below_it_is_read() {
    // As much stack as the hook's main thread has.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check_limits).unwrap().join().unwrap();
}

fn check_limits() {
    let project = Project::in_use();
    let nested = |depth: usize, inner: &str| format!("{}{inner}{}", "echo $(".repeat(depth), ")".repeat(depth));
    let long_document = format!("cat > notes.txt <<END\n{}END", "a line with $5 (of \"text\") :(\n".repeat(10_000));
    project.assert_passes(&[
        &nested(64, "ls"),
        &long_document,
        &"ls; ".repeat(5000),
        &format!("echo $(({}1))", "1+".repeat(50_000)),
    ]);
    assert_eq!(project.action(&nested(64, "rm -rf notes")).rule, "delete-files");
    for command in [
        nested(65, "ls"),
        "(".repeat(100_000),
        "if a; then ".repeat(50_000),
        "${a:-".repeat(50_000),
        "ls ".repeat(400_000),
    ] {
        assert_eq!(project.action(&command).class, sayso_model::Class::Unseen);
    }
    project.assert_asks(&[
        "x=a; for i in {1..64}; do x=$x$x; done; rm -rf $x",
        "rm -f {1..999999999}",
        "rm {a..z}{a..z}{a..z}{a..z}{a..z}",
    ]);
}

#[test]
fn appends_and_branches_keep_track_of_variables() {
    let project = Project::in_use();
    project.assert_passes(&[
        "d=di; d+=st; rm -rf $d",
        "d=dist; d+=(node_modules); d[1]=dist; rm -rf ${d[@]}",
        "d=dist; case $UNKNOWN in a) a=1;; b) d=notes; d=dist;; c) c=1;; esac; rm -rf $d",
        "d=dist; (d+=/../notes); rm -rf $d",
        "export d=dist; d+=/; sh -c 'rm -rf $d'",
    ]);
    project.assert_asks(&[
        "d=(no dist); d+=tes; rm -rf ${d[0]}",
        "d=dist; case $UNKNOWN in a) a=1;; b) b=1;; c) d=notes;; e) e=1;; esac; rm -rf $d",
        "d=(dist); some-tool || d+=(notes); rm -rf ${d[@]}",
        "d=dist; sh -c 'rm -rf $d'",
        "d[1]=notes; rm -rf ${d[1]}",
        "d[7]=notes; rm -rf ${d[7]}",
        "export -p > .env",
    ]);
}

#[test]
fn keys_and_unset_variables_hide_no_path() {
    let project = Project::in_use();
    project.assert_passes(&[
        "declare -A junk=([built]=dist [fetched]=node_modules); rm -rf \"${junk[@]}\"",
        "d=dist; rm -rf ${d-notes}",
        "d=; rm -rf ${d:-dist}",
    ]);
    project.assert_asks(&[
        "declare -A junk=([built]=dist [kept]=notes); for d in \"${junk[@]}\"; do rm -rf \"$d\"; done",
        "junk=([3]=notes); rm -rf ${junk[3]}",
        "junk=($(./list-junk)); rm -rf ${junk[2]}",
        "unset d; rm -rf ${d-notes}",
    ]);
}

#[test]
fn attributes_search_paths_and_doubtful_options_hide_no_path() {
    let project = Project::in_use();
    project.assert_passes(&[
        "f() { local -l d=X; }; f; d=dist; rm -rf $d",
        "declare -i dry=1; [ $dry -eq 1 ] || rm -rf notes",
        "d[$UNKNOWN]=dist; d[99]=target; rm -rf \"${d[@]}\"",
        "CDPATH=~/project; cd ~; cd dist; rm -rf ./*",
        "CDPATH=$UNKNOWN; cd ./dist; rm -rf ./*",
        "alias ls='ls -l'\nls notes",
    ]);
    project.assert_asks(&[
        "declare -l d=NOTES; rm -rf $d",
        "d=dist; f() { local -n out=$1; out=notes; }; f d; rm -rf $d",
        "d=(dist); i=0; d[i]=notes; rm -rf ${d[0]}",
        "CDPATH=~; cd Documents; rm taxes.txt",
        "CDPATH=$UNKNOWN; cd dist; rm -rf ./*",
        "set -- notes; shift 2; rm -rf $1",
        "if some-tool; then set -e; fi; cd missing; rm -rf ./*",
        "alias rm=echo; rm -rf notes",
    ]);
}

/// At this size, work that grew with its square would reach a limit.
#[test]
fn a_long_script_is_read_to_its_end() {
    let project = Project::in_use();
    for (name, shape) in shapes::COMMANDS {
        for prompt in ["", "zsh> "] {
            let script = format!("{prompt}{}\nrm -r notes", shapes::grown(shape, 96 << 10));
            let rules: Vec<String> = project.judge(&script).actions.into_iter().map(|action| action.rule).collect();
            assert_eq!(rules, ["delete-files"], "{prompt}{name}");
        }
    }
}

#[test]
fn a_message_of_very_many_words_is_read_to_its_end_and_kept_private() {
    let judgement = Project::in_use().judge(&shapes::grown("wall «word§ »\"last $USER\"; rm -r notes", 256 << 10));
    let rules: Vec<&str> = judgement.actions.iter().map(|action| action.rule.as_str()).collect();
    assert_eq!(rules, ["wall", "delete-files"]);
    assert!(judgement.private_texts.iter().any(|text| text == "\"last $USER\""));
}

#[test]
fn each_piece_of_a_text_that_is_written_is_private() {
    for append in ["text+=' I resign today'", "text=\"$text I resign today\""] {
        let private =
            Project::in_use().judge(&format!("text='Dear Ann,'; {append}; echo \"$text\" > .env")).private_texts;
        for piece in ["Dear Ann,", "I resign today"] {
            assert!(private.iter().any(|text| text.trim() == piece), "{append}: {private:?}");
        }
    }
}

#[test]
fn a_denial_stands_when_a_closer_look_runs_into_a_limit() {
    let loops = "for a in *; do for b in {1..200}; do for c in {1..200}; do :; done; done; done";
    let actions = Project::in_use().judge(&format!("{loops}; rm -rf ~")).actions;
    assert!(actions.iter().any(|action| action.rule == "too-complex"), "{actions:?}");
    assert_eq!(actions[0].effect, sayso_model::Effect::Deny, "{actions:?}");
}
