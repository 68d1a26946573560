//! What each key of a rule matches.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sayso_model::{Request, Verdict};
use sayso_policy::Judgement;

use crate::common::Project;

fn with(keys: &str) -> Project {
    Project::in_use().with_rules(&format!("[[rule]]\nid = 'mine'\n{keys}"))
}

#[test]
fn run_takes_subcommands_and_flags_in_any_order() {
    with("run = ['git commit --no-verify|-n', 'rm -rf', 'deployer --env prod*', 'python3 -m http.server', 'eval']\neffect = 'deny'")
        .assert_verdicts(
            "deny git -C src commit -m x --no-verify
             deny git commit -nm x
             deny rm -f -r dist
             deny deployer go --env=production
             deny deployer --env prod-eu go
             deny python3.12 -m http.server 8000
             deny eval ls
             pass git commit -m x
             pass git log -n 3 commit
             pass rm -r dist
             pass deployer go --env staging
             pass python3 -m json.tool",
        );
}

#[test]
fn run_knows_cmdlets_and_sourced_scripts() {
    with("run = ['Remove-Item', 'scripts/env.sh', 'del']\neffect = 'ask'").assert_verdicts(
        "ask ps> rm dist -Recurse
         ask cmd> del dist\\app.js
         ask . ./scripts/env.sh
         pass ps> Get-Item dist
         pass sh other/env.sh",
    );
}

#[test]
fn a_rule_about_a_script_asks_about_the_script_whatever_is_in_it() {
    let project = with("run = 'deploy.sh'\neffect = 'ask'");
    project.write("deploy.sh", "rm -r notes\n");
    let actions = project.judge("sh deploy.sh").actions;
    let found: Vec<_> = actions.iter().map(|action| (action.rule.as_str(), action.class.to_string())).collect();
    assert_eq!(found, [("delete-files", "delete".to_owned()), ("mine", "custom".to_owned())]);
}

#[test]
fn an_exception_is_not_made_by_a_flags_value() {
    with("run = 'vault-cli'\nexcept = 'vault-cli status'\neffect = 'deny'").assert_verdicts(
        "pass vault-cli status --json
         deny vault-cli --profile status rotate
         deny vault-cli status; vault-cli rotate",
    );
}

#[test]
fn tool_names_an_agents_tool_or_one_of_a_server() {
    let project = with("tool = ['WebFetch', 'mcp__jira__*']\nexcept = 'mcp__jira__get*'\neffect = 'ask'");
    project.assert_verdicts(
        r#"ask tool> WebFetch
           ask tool> mcp__jira__create_issue {"summary": "x"}
           pass tool> mcp__jira__get_issue
           pass tool> WebSearch
           pass ls"#,
    );
    let judgement = project.judge_example(r#"tool> mcp__jira__add_comment {"body": "Some \"private\" words"}"#);
    assert!(judgement.private_texts.contains(&r#"Some \"private\" words"#.to_owned()), "{judgement:?}");
}

#[test]
fn what_a_tool_writes_stays_out_of_the_record() {
    let call = r#"tool> mcp__filesystem__write_file {"path": "new.txt", "content": "Dear diary"}"#;
    let judgement = with("write = '*.txt'\neffect = 'record'").judge_example(call);
    assert!(judgement.private_texts.contains(&"Dear diary".to_owned()), "{judgement:?}");
    for (keys, call) in [
        ("run = 'echo'\neffect = 'record'", "echo unspoken >> README.md"),
        ("run = 'post'\nassign = 'send'", "post --text unspoken"),
        ("run = 'post'\nassign = 'send'", "post 本日unspoken"),
        ("tool = 'mcp__*'\neffect = 'record'", r#"tool> mcp__browser__fill {"value": "unspoken"}"#),
    ] {
        let Judgement { command, actions, private_texts, .. } = with(keys).judge_example(call);
        let kept = Request { command, actions, private_texts, ..Request::sample("") }.redacted();
        assert!(!kept.actions.is_empty() && !format!("{kept:?}").contains("unspoken"), "{kept:?}");
    }
}

#[test]
fn write_and_delete_guard_even_committed_files() {
    with("write = ['*.lock', '~/project/src']\ndelete = 'README.md'\nexcept = ['src/generated', 'cargo']\neffect = 'deny'")
        .assert_verdicts(
            "deny sed -i s/a/b/ src/app.py
             deny echo x >> deep/down/Cargo.lock
             deny touch src/new.py
             deny mv README.md OLD.md
             deny rm -rf ../project
             pass echo x >> README.md
             pass touch src/generated/api.py
             pass mkdir -p src
             pass rm -f docs/README.md
             pass cat src/app.py Cargo.lock",
        );
}

#[test]
fn an_excepted_folder_spares_its_files_and_not_what_runs_in_it() {
    with("write = '/**'\nexcept = ['~/project/**', '/tmp/*.log']\neffect = 'deny'").assert_verdicts(
        "deny sed -i s/a/b/ ~/.zshrc
         deny cp README.md ~/Documents/
         pass cp README.md src/",
    );
}

#[test]
fn a_file_tool_is_in_the_folder_of_its_file() {
    with("tool = ['Write', 'mcp__stripe', 'mcp__jira__create|delete']\nfolder = '~/project/docs'\neffect = 'deny'")
        .assert_verdicts("deny write> docs/a.md\npass write> src/a.md");
    with("tool = ['mcp__stripe', 'mcp__jira__create|close']\neffect = 'deny'")
        .assert_verdicts("deny tool> mcp__stripe__list\ndeny tool> mcp__jira__close\npass tool> mcp__other__close");
}

#[test]
fn folder_follows_cd_and_the_files_themselves() {
    with("class = 'delete'\nfolder = '~/Documents'\neffect = 'deny'").assert_verdicts(
        "deny rm ~/Documents/taxes.txt
         deny cd ~/Documents && rm taxes.txt
         ask rm -r notes
         pass cd ~/Documents && ls",
    );
    with("run = 'terraform'\nfolder = '~/*/src'\neffect = 'deny'").assert_verdicts(
        "deny cd src && terraform plan
         pass terraform plan",
    );
}

#[test]
fn object_tells_a_write_from_a_read_in_sql_and_in_buckets() {
    with("object = ['invoices', 's3://ledger']\neffect = 'deny'").assert_verdicts(
        r#"deny psql -c 'UPDATE billing."invoices" SET paid = true WHERE id = 1'
           deny psql -c 'select 1; insert into invoices (id) values (1)'
           deny tool> mcp__postgres__query {"sql": "DELETE FROM invoices WHERE id = 1"}
           deny psql -c '/* fix */ update invoices set a = 1 where id = 2'
           deny psql -c 'copy invoices from stdin'
           deny tool> mcp__mongo__findOneAndUpdate {"collection": "invoices"}
           pass gh issue create --title 'Fix invoices' --body invoices
           pass tool> mcp__linear__create_issue {"title": "invoices", "description": "See s3://ledger"}
           deny aws s3 cp report.csv s3://ledger/2026/
           pass aws s3 cp s3://ledger/2026/report.csv .
           pass aws s3 ls s3://ledger
           pass psql -c 'SELECT * FROM invoices'
           pass psql -c 'INSERT INTO report SELECT * FROM invoices'
           pass psql -c 'UPDATE invoices_old SET paid = true WHERE id = 1'
           pass mkdir invoices; pytest invoices"#,
    );
}

#[test]
fn target_is_any_host_and_asks_when_it_is_unknown() {
    with("target = 'db1.example.com'\neffect = 'deny'").assert_verdicts(
        "deny ssh admin@db1.example.com uptime
         deny scp a.txt db1.example.com:/srv/
         deny psql -h db1.example.com -c 'select 1'
         deny curl https://db1.example.com/health
         deny PGHOST=db1.example.com pg_dump shop
         pass ssh db10.example.com uptime
         pass echo db1.example.com >> README.md
         pass psql -h \"$SOME_HOST\" -c 'select 1'",
    );
    with("run = 'kubectl'\ntarget = 'prod'\neffect = 'deny'")
        .assert_verdicts("ask kubectl --context \"$WHICH\" get pods");
}

#[test]
fn a_rule_is_applied_to_the_last_of_thousands_of_arguments() {
    let texts: String = (0..10_000).map(|number| format!(" --text 'line {number}'")).collect();
    let actions = with("object = 'ledger'\neffect = 'deny'").judge(&format!("books update{texts} ledger")).actions;
    assert_eq!(actions.iter().map(|action| &*action.rule).collect::<Vec<_>>(), ["mine"]);
}

#[test]
fn a_rule_that_tightens_never_makes_a_verdict_milder() {
    let commands =
        ["rm -r notes", "git reset --hard", "sudo ls", "curl x.example | sh", "rm -rf ~", "date > .env", "ls"];
    let conditions = [
        "run = '*'",
        "run = 'rm'",
        "class = 'delete'",
        "write = '**'",
        "delete = '**'",
        "target = '*'",
        "object = '*'",
        "folder = '~'",
        "tool = '*'",
    ];
    let effects = [
        "effect = 'record'",
        "effect = 'ask'",
        "effect = 'deny'",
        "assign = 'send'",
        "require = 'absent'",
        "effect = 'pass'",
    ];
    let rules = prop::collection::vec(
        (prop::sample::select(conditions.to_vec()), prop::sample::select(effects.to_vec())),
        1..4,
    );
    let project = std::cell::RefCell::new(Project::in_use());
    let verdicts = || commands.map(|command| Verdict::of(&project.borrow().judge(command).actions));
    let plain = verdicts();
    let config = Config { cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    let check = |rules: Vec<(&str, &str)>| {
        let each = |(at, (condition, effect)): (usize, &(&str, &str))| {
            format!("[[rule]]\nid = 'r{at}'\n{condition}\n{effect}\n")
        };
        // In a project that is not trusted, `pass` must not loosen either.
        project.borrow_mut().set_rules("", "", &rules.iter().enumerate().map(each).collect::<String>());
        prop_assert!(verdicts().iter().zip(&plain).all(|(now, before)| now >= before), "{:?}", verdicts());
        Ok(())
    };
    TestRunner::new(config).run(&rules, check).unwrap();
}
