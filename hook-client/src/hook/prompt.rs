//! The granter: reads the directives at the start of a prompt, and asks the app for what they name.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use sayso_agents::Agent;
use sayso_consent::directive::{self, Misread};
use sayso_consent::{Grant, Holder, Terms};
use sayso_model::{clip, mask_secrets, visible};
use sayso_protocol::{Chosen, Granting, Message};

use super::caller::{Caller, Leave};
use super::sessions;
use crate::asking::{self, Deadline};
use crate::{ExitCode, granting};

/// How much of each piece of news the agent is told.
const NEWS_CHARS: usize = 4000;
const STILL_ASKS: &str = "That needs no further click. Anything else that is irreversible still asks.";

/// Answers a prompt. Whatever happens, the prompt goes on to the agent.
pub fn answer(caller: &Caller, text: &str, cwd: Option<PathBuf>, deadline: Deadline) -> Result<ExitCode> {
    let (agent, session) = (caller.agent, caller.session.clone());
    sessions::clear_denial(agent, &session);
    sessions::abandon_calls(agent, &session);
    if !directive::may_start(text) {
        return Ok(caller.let_through(Leave::Unasked));
    }
    let project = caller.project().or(cwd).map_or_else(env::current_dir, Ok)?;
    let directives = directive::read(text, &granting::place(project)?);
    let is_mere_prose = !directives.revoke && directives.allow.as_ref().is_ok_and(Vec::is_empty);
    if is_mere_prose || caller.is_second_to_hear(text) {
        return Ok(caller.let_through(Leave::Unasked));
    }
    caller.stop_when_abandoned();
    let holder = Holder { agent: agent.id.into(), agent_name: agent.name.into(), session };

    let mut news = Vec::new();
    if directives.revoke {
        news.push(revoke(&holder, deadline));
    }
    match directives.allow {
        Ok(all) if all.is_empty() => {}
        Ok(all) => news.push(propose(all, &holder, deadline)),
        Err(misread) => news.push(correct(agent, misread, deadline)),
    }
    let news: Vec<String> = news.iter().map(|line| visible(&mask_secrets(&clip(line, NEWS_CHARS)))).collect();
    Ok(caller.tell(&news.join("\n")))
}

fn revoke(Holder { agent, session, .. }: &Holder, deadline: Deadline) -> String {
    let chosen = Chosen::OpenTo { agent: agent.clone(), session: session.clone() };
    match granting::grants(&Message::Revoke(chosen), deadline.for_client()) {
        Ok(ended) if ended.is_empty() => "Sayso: there was no grant to revoke.".into(),
        Ok(ended) => {
            let summaries: Vec<String> = ended.iter().map(|grant| grant.summary(None)).collect();
            format!("Sayso: revoked {}.", summaries.join("; "))
        }
        Err(why) => format!("Sayso: nothing was revoked, because {why}. Quitting `sayso-app` ends every grant."),
    }
}

fn propose(all: Vec<Terms>, holder: &Holder, deadline: Deadline) -> String {
    let all = all.into_iter().map(|terms| Terms { holder: Some(holder.clone()), ..terms }).collect();
    match asking::propose(all, deadline) {
        Granting::Granted(grants) => {
            let each = |grant: &Grant| format!("{}, until {}", grant.summary(None), granting::end_time(grant));
            let granted: Vec<String> = grants.iter().map(each).collect();
            format!("Sayso: granted to this session: {}. {STILL_ASKS}", granted.join("; "))
        }
        Granting::Refused(decision) => format!("Sayso: {}.", granting::not_granted(&decision)),
    }
}

/// An agent that shows nothing of a hook's answer leaves it to the app.
fn correct(agent: &Agent, misread: Misread, deadline: Deadline) -> String {
    let line = format!("Sayso: {misread}");
    if !agent.shows_prompt_reply() {
        let _ = asking::reach_app(deadline.for_client()).map(|mut app| app.tell(&Message::Correct(misread)));
    }
    line
}
