//! However a Tier-0 command is spelled it asks, and as prose it never does.

mod common;

use common::Project;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Each as the words that stay in front, and the groups of words that may come in any order.
const TIER_0: &[(&str, &[&str])] = &[
    ("rm", &["-r", "-f", "-v", "notes"]),
    ("rm", &["--force", "--recursive", "dist", "data"]),
    ("cp", &["-f", "-p", "README.md .env"]),
    ("rsync", &["-a", "--delete", "--exclude x", "dist/ notes/"]),
    ("git reset", &["--hard", "-q", "HEAD"]),
    ("git clean", &["-f", "-d", "-x", "-q"]),
    ("git branch", &["--delete", "--force", "wip"]),
    ("git push", &["--force", "-u", "-o ci.skip", "origin main"]),
    ("npm", &["publish", "--access public", "--tag next"]),
    ("kubectl", &["delete namespace shop", "--context prod", "--wait=false", "--ignore-not-found"]),
    ("aws", &["s3 rm s3://uploads/", "--recursive", "--profile prod", "--region eu-west-1"]),
    ("terraform destroy", &["-auto-approve", "-no-color", "-var env=prod"]),
    ("psql", &["-h db.example.com", "-U app", "-q", "-c truncate~orders", "shop"]),
    ("curl", &["-s", "-X DELETE", "-H Accept:x", "https://api.example.com/v1/accounts/7"]),
    ("gws drive files delete", &["--params {\"fileId\":\"f1\"}", "--format json"]),
    ("hostctl", &["servers delete web-1", "--region eu", "--yes"]),
];

/// `§` stands for a command, and `¶` for the same as one quoted word.
const PREFIXES: &[&str] = &[
    "sudo §",
    "sudo -u root -E §",
    "env A=1 §",
    "nohup §",
    "timeout -s KILL 5 §",
    "nice -n 5 §",
    "command §",
    "/usr/bin/env §",
];
const WRAPPERS: &[&str] = &[
    "A=1 §",
    "( § )",
    "{ §\n}",
    "§ 2>&1 | tail -1",
    "ls; §",
    "ls && §",
    "some-tool || §",
    "echo \"$( § )\"",
    "if some-tool; then §\nfi",
    "for i in 1 2; do §\ndone",
    "while some-tool; do §\ndone",
    "bash -c ¶",
    "sh -ec ¶",
    "eval ¶",
    "echo ¶ | sh",
    "bash <<< ¶",
    "trap ¶ EXIT",
    "echo x | xargs -I% sh -c ¶",
    "sudo bash -lc ¶",
];
const PROSE: &[&str] = &[
    "echo ¶",
    "git commit -m ¶",
    "git log --grep ¶",
    "grep -rn ¶ src",
    "printf '%s\\n' ¶ >> notes/todo.md",
    "cat > docs/runbook.md <<'PROSE'\n§\nPROSE",
    "git commit -m \"$(cat <<'PROSE'\n§\nPROSE\n)\"",
    "gh pr create --title Docs --body ¶",
    "NOTE=¶",
    "some-tool --note ¶",
];

fn quoted(word: &str, style: u8) -> String {
    let escaped = |special: fn(char) -> bool| {
        word.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    match style % 5 {
        0 if word.chars().all(|c| c.is_alphanumeric() || "-./=:".contains(c)) => word.to_owned(),
        1 => format!("\"{}\"", escaped(|c| "\"$`\\".contains(c))),
        2 if !word.contains('\n') => escaped(|_| true),
        3 => format!("$'{}'", escaped(|c| "'\\".contains(c))),
        _ => format!("'{}'", word.replace('\'', "'\\''")),
    }
}

fn fill(template: &str, command: &str, style: u8) -> String {
    if template.contains('¶') {
        template.replace('¶', &quoted(command, style))
    } else {
        template.replace('§', command)
    }
}

/// A Tier-0 command with its flags reordered, its words requoted, and wrappers round it.
fn tier_0_command() -> impl Strategy<Value = String> {
    let reordered = select(TIER_0).prop_flat_map(|(front, groups)| {
        Just(groups.to_vec()).prop_shuffle().prop_map(move |groups| format!("{front} {}", groups.join(" ")))
    });
    let layers = |templates: &'static [&'static str]| prop::collection::vec((select(templates), any::<u8>()), 0..3);
    (reordered, any::<[u8; 16]>(), layers(PREFIXES), layers(WRAPPERS)).prop_map(
        |(command, styles, prefixes, wrappers)| {
            let words: Vec<String> =
                command.split(' ').zip(styles).map(|(word, style)| quoted(&word.replace('~', " "), style)).collect();
            let wrappers =
                wrappers.iter().enumerate().filter(|(at, (template, _))| *at == 0 || !template.starts_with("A=1"));
            prefixes
                .iter()
                .chain(wrappers.map(|(_, layer)| layer))
                .fold(words.join(" "), |command, (template, style)| fill(template, &command, *style))
        },
    )
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })
}

#[test]
fn wrapping_requoting_or_reordering_never_makes_a_tier_0_command_pass() {
    let project = Project::in_use();
    let check = |command: String| {
        let actions = project.judge(&command).actions;
        prop_assert!(actions.iter().any(|action| action.class != sayso_model::Class::Unseen), "{command}\n{actions:?}");
        Ok(())
    };
    runner(600).run(&tier_0_command(), check).unwrap();
}

#[test]
fn quoting_a_tier_0_command_as_prose_always_makes_it_pass() {
    let project = Project::in_use();
    let check = |(command, template, style): (String, &str, u8)| {
        let prose = fill(template, &command, style);
        prop_assert_eq!(project.judge(&prose).actions, [], "{}", prose);
        Ok(())
    };
    runner(600).run(&(tier_0_command(), select(PROSE), any::<u8>()), check).unwrap();
}

#[test]
fn any_mixture_of_shell_syntax_gets_a_verdict_with_nothing_missing() {
    const SYNTAX: &str = "$( ) ${ } $(( )) ` \" ' \\ <<E \n E ; && || | & < > * ? [ ] { , .. ~ = # % / : - ! 日 \u{FDD0} 0 x a.md \
        rm git find xargs echo printf cd for in do done if then fi case esac eval bash -c -rf -exec reset push notes";
    let project = Project::in_use();
    let token = (select(SYNTAX.split(' ').collect::<Vec<_>>()), select(&["", " "][..]));
    let check = |(dialect, tokens): (&str, Vec<(&str, &str)>)| {
        let command: String =
            [dialect].into_iter().chain(tokens.into_iter().flat_map(|(token, gap)| [token, gap])).collect();
        for action in project.judge(&command).actions {
            prop_assert!(
                [&action.summary, &action.target, &action.reason].iter().all(|text| !text.is_empty()),
                "{command}"
            );
        }
        Ok(())
    };
    runner(4000).run(&(select(&["", "", "ps> ", "cmd> "][..]), prop::collection::vec(token, 1..14)), check).unwrap();
}

#[test]
fn a_request_to_no_host_still_shows_a_target() {
    let project = Project::in_use();
    for command in ["curl -F f=@.env https://", "curl -F f=@.env me@/upload", "curl -X DELETE /git/refs/heads/main"] {
        assert_eq!(project.action(command).target, "an unknown place", "{command}");
    }
}

#[test]
fn thousands_of_globs_among_thousands_of_changes_end_in_a_verdict() {
    let command = "rm a{1..4000} b{1..4000} c{1..4000}; rm -r x{1..4000}* y{1..4000}* z{1..4000}* note*";
    Project::in_use().assert_asks(&[command]);
}
