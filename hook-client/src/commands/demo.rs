//! `sayso demo`: a request that takes the real path, and runs nothing whatever the answer.

use std::env;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use sayso_model::{Action, Class, Effect, Extent, Loss, Request};
use sayso_protocol::Decision;

use crate::asking::{self, Deadline, LONGEST_WAIT};
use crate::record;

pub fn run() -> Result<()> {
    writeln!(io::stdout(), "Answer Sayso's dialog. This is a demo: nothing runs, whichever button you press.")?;
    let call = record::new_call(request());
    let asked = asking::ask(&call, false, Deadline { start: Instant::now(), wait: LONGEST_WAIT });
    if let Err(error) = asked.record(&call) {
        super::report(&error);
    }
    let meaning = match &asked.decision {
        Decision::Approved | Decision::Consented(_) => "An agent's call would run now.",
        Decision::Denied | Decision::DeniedBefore | Decision::Dismissed => "An agent would be told that you said no.",
        Decision::TimedOut => "An agent's call would be refused, since nobody answered.",
        Decision::Unavailable(why) => bail!("unavailable: {why}"),
        Decision::Cancelled | Decision::Interrupted => bail!("interrupted: the app stopped before you answered"),
    };
    writeln!(io::stdout(), "{}: {meaning} See it in `sayso log`.", asked.decision.outcome())?;
    Ok(())
}

fn request() -> Request {
    let cwd = env::current_dir().unwrap_or_default().display().to_string();
    let command = "rm -rf imaginary-notes".to_owned();
    let action = Action {
        class: Class::Delete,
        effect: Effect::Ask,
        rule: "demo".into(),
        summary: "delete 3 imaginary files".into(),
        target: cwd.clone(),
        object: "imaginary-notes/".into(),
        loss: Some(Loss { text: "Nothing. A real request says here what would be gone.".into(), ..Loss::default() }),
        steps: vec![command.clone()],
        preview: None,
        reason: "This is a demo: nothing runs, whichever button you press.".into(),
        safer: "Nothing needs doing.".into(),
        extent: Extent::Unknown,
    };
    Request {
        agent: "demo".into(),
        agent_name: "Sayso's demo".into(),
        session: "demo".into(),
        tool: "demo".into(),
        cwd,
        project: None,
        branch: None,
        command,
        actions: vec![action],
        private_texts: Vec::new(),
        host: None,
        demo: true,
    }
}
