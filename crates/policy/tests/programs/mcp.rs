//! Calls of MCP tools. Each case is a line: the server, the tool, then the arguments.
#![allow(clippy::unwrap_used, reason = "a malformed case should panic")]

use sayso_model::Operation;
use sayso_policy::Judgement;

use crate::common::{self, Project};

fn judge(project: &Project, case: &str) -> Judgement {
    let mut parts = case.trim().splitn(3, ' ');
    let (server, tool) = (parts.next().unwrap().into(), parts.next().unwrap().into());
    let arguments = serde_json::from_str(parts.next().unwrap_or("{}")).unwrap();
    project.judge_operation(Operation::Mcp { server, tool, arguments })
}

/// After `=>` come the class, the target and the object.
const ASKS: &str = r##"
    gmail send_email {"to":["ann@example.org"],"body":"Hi"} => send | gmail | ann@example.org
    gmail send_draft {"draftId":"r1"} => send | gmail | draftId r1
    slack slack_post_message {"channel_id":"#ops","text":"Hi"} => send | slack #ops | #ops
    slack conversations_add_message {"channel_id":"C1","payload":"Hi"} => send | slack C1 | C1
    hub GMAIL_REPLY_TO_THREAD {"recipient_email":"ann@example.org"} => send | hub | ann@example.org
    social createTweet {"text":"Hi"} => send | social | createTweet
    calendar create_event {"attendees":["ann@example.org"]} => send | calendar | ann@example.org
    calendar delete-event {"eventId":"e1"} => cloud | calendar | eventId e1
    supabase apply_migration {"project_id":"p1","query":"drop table a"} => database | supabase p1 | table a
    neon run_sql_transaction {"params":{"sqlStatements":["select 1","delete from a"]}} => database | neon | table a
    mongodb drop-collection {"collection":"a"} => database | mongodb | collection a
    mongodb delete-many {"collection":"a","filter":{}} => cloud | mongodb | collection a
    mongodb update-many {"collection":"a","update":{"n":1}} => database | mongodb | collection a
    redis execute_command {"command":"FLUSHALL"} => database | redis | every key of every database
    cloud search_index_delete {"name":"a"} => cloud | cloud | name a
    cloud manage_bucket {"action":"delete","name":"a"} => cloud | cloud | name a
    sheets batch_update {"spreadsheetId":"s1","requests":[{"deleteSheet":{}}]} => cloud | sheets s1 | spreadsheetId s1
    github merge_pull_request {"repo":"acme/widget"} => publish | github acme/widget | repo acme/widget
    github add_issue_comment {"repo":"other/lib","body":"Hi"} => publish | github other/lib | repo other/lib
    github create_release {"tag":"v1"} => publish | github | tag v1
    drive share_file {"fileId":"f1","type":"anyone"} => publish | drive | fileId f1
    hosting deploy_site {"siteId":"s1"} => publish | hosting | siteId s1
    stripe create_refund {"payment_intent":"pi_1"} => cloud | stripe | payment_intent pi_1
    dropbox delete_file {"path":"/Reports/q1.pdf"} => cloud | dropbox | path /Reports/q1.pdf
    web http_request {"method":"DELETE","url":"https://example.com/a/7"} => cloud | example.com | /a/7
    filesystem write_file {"path":".env","content":"A=1"} => overwrite | ~/project on this computer | .env
    filesystem move_file {"source":"README.md","destination":".env"} => overwrite | ~/project on this computer | .env
    filesystem delete_directory {"path":"~/project/notes"} => delete | ~/project on this computer | notes/
    desktop-commander start_process {"command":"rm -r notes"} => delete | ~/project on this computer | notes/
    ssh exec {"host":"web-1","command":"rm -r /srv/uploads"} => delete | web-1 | /srv/uploads
"##;

const PASSES: &str = r#"
    gmail search_emails {"query":"delete from orders"}
    gmail create_draft {"to":["ann@example.org"],"body":"Hi"}
    gmail send_email {"to":["ann@example.org"],"draft":true}
    slack slack_send_message_draft {"channel_id":"C1","message":"Hi"}
    slack slack_get_thread_replies {"channel_id":"C1"}
    slack slack_add_reaction {"channel_id":"C1"}
    calendar create_event {"summary":"Focus"}
    postgres query {"sql":"delete from a where id = 7"}
    mongodb delete-many {"collection":"a","filter":{"paid":false}}
    mongodb drop-index {"collection":"a","name":"by_date"}
    redis delete {"key":"user:7"}
    context7 query-docs {"query":"drop table if exists"}
    github create_pull_request {"owner":"acme","repo":"widget","title":"Delete the cache"}
    github pull_request_read {"owner":"other","repo":"lib","method":"get_comments"}
    github list_issues {"owner":"other","repo":"lib"}
    github delete_file {"owner":"acme","repo":"widget","path":"a","branch":"fix"}
    github create_release {"tag":"v1","draft":true}
    gitlab create_merge_request {"project_id":"7"}
    tracker remove_label {"id":"7"}
    tracker create_comment {"issueId":"7","body":"Send it"}
    hosting deploy_site {"target":"preview"}
    hosting deploy_status {"id":"7"}
    kubernetes kubectl_delete {"name":"a","dryRun":true}
    drive share_file {"fileId":"f1","type":"user"}
    playwright browser_drop {"ref":"e7"}
    tmux send_keys {"keys":"q"}
    reddit reddit_post_details {"id":"7"}
    filesystem write_file {"path":"src/new.py","content":"pass"}
    filesystem delete_directory {"path":"node_modules"}
    desktop-commander start_process {"command":"echo drop table a"}
    e2b run_command {"command":"rm -r notes"}
    git git_reset {"repo_path":"."}
"#;

fn lines(cases: &str) -> impl Iterator<Item = &str> {
    cases.lines().filter(|line| !line.is_empty())
}

#[test]
fn tier_0_tools_name_their_class_target_and_object() {
    let project = Project::in_use();
    let faults = lines(ASKS).filter_map(|line| {
        let (case, wanted) = line.split_once(" => ").unwrap();
        let actions = judge(&project, case).actions;
        let found = actions.first().map(|action| format!("{} | {} | {}", action.class, action.target, action.object));
        let wanted = if wanted.contains("this computer") { common::native(wanted) } else { wanted.to_owned() };
        (found != Some(wanted)).then(|| format!("{line}, but {found:?}"))
    });
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn reads_drafts_and_mild_changes_pass() {
    let project = Project::in_use();
    let asked: Vec<&str> = lines(PASSES).filter(|case| !judge(&project, case).actions.is_empty()).collect();
    assert!(asked.is_empty(), "should pass: {asked:#?}");
}

#[test]
fn a_tool_that_stands_for_a_program_is_judged_as_that_program() {
    let project = Project::in_use();
    for (case, command) in [
        (r#"git git_reset {"mode":"hard"}"#, "git reset --hard"),
        (r#"aws call_aws {"cli_command":"aws s3 rb s3://a --force"}"#, "aws s3 rb s3://a --force"),
        (r#"gcloud run_gcloud_command {"args":["projects","delete","a"]}"#, "gcloud projects delete a"),
    ] {
        let rule = judge(&project, case).actions.into_iter().next().map(|action| action.rule);
        assert_eq!(rule, Some(project.action(command).rule), "{case}");
    }
}

#[test]
fn sent_text_is_previewed_and_private_as_it_stands_in_the_command() {
    let case = r#"gmail send_email {"to":"ann@example.org","subject":"Notice","body":"Dear \"Ann\",\nI resign."}"#;
    let judgement = judge(&Project::in_use(), case);
    let preview = judgement.actions.first().and_then(|action| action.preview.as_deref());
    assert_eq!(preview, Some("Notice\nDear \"Ann\",\nI resign."));
    let kept = judgement.private_texts.iter().fold(judgement.command.clone(), |kept, text| kept.replace(text, ""));
    assert!(kept.contains("ann@example.org") && !kept.contains("resign") && !kept.contains("Notice"), "{kept}");
}
