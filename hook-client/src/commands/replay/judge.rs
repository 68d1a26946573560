//! Judges each session's calls in order, and the sessions side by side.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use indicatif::ProgressBar;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rayon::prelude::*;
use sayso_agents::{PastCall, Transcript};
use sayso_model::{Operation, Request, Verdict};
use sayso_policy::{Judgement, Past, Surroundings};

use super::gather::Session;
use super::progress_bar;

/// What came of one session.
#[derive(Default)]
pub struct Judged {
    pub commands: usize,
    pub days: BTreeSet<Date>,
    /// Each directory that calls were made in.
    pub folders: HashMap<PathBuf, Folder>,
    pub stops: Vec<Stop>,
}

pub struct Folder {
    pub calls: usize,
    pub is_gone: bool,
}

/// A call that would not pass in silence.
pub struct Stop {
    pub time: Timestamp,
    pub is_folder_gone: bool,
    /// With no secret or private text left in it.
    pub request: Request,
}

impl Stop {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.request.actions)
    }

    pub fn is_by(&self, rule: &str) -> bool {
        self.request.actions.iter().any(|action| action.rule == rule)
    }
}

pub fn sessions(mut sessions: Vec<Session>, own: &Surroundings, zone: &TimeZone) -> Result<Vec<Judged>> {
    let calls = sessions.iter().map(|session| session.calls.len() as u64).sum();
    let bar = progress_bar("Judging", "{human_pos} of {human_len} calls", calls)?;
    let shared = Surroundings { past: Some(Past::default()), ..own.clone() };
    // The longest first, so that no thread is left with one at the end.
    sessions.sort_by_key(|session| Reverse(session.calls.len()));
    Ok(sessions.into_iter().par_bridge().map(|one| session(one, &shared, zone, &bar)).collect())
}

fn session(Session { project, calls }: Session, shared: &Surroundings, zone: &TimeZone, bar: &ProgressBar) -> Judged {
    let mut surroundings = Surroundings { project: Some(project), ..shared.clone() };
    let mut judged = Judged::default();
    for past in calls {
        let cwd = &past.call.cwd;
        let folder = judged.folders.entry(cwd.clone()).or_insert_with(|| Folder { calls: 0, is_gone: !cwd.is_dir() });
        folder.calls += 1;
        judged.commands += usize::from(matches!(past.call.operation, Operation::Shell { .. }));
        judged.days.insert(zone.to_datetime(past.time).date());

        let time = past.time.try_into().unwrap_or(UNIX_EPOCH);
        surroundings.past.iter_mut().for_each(|session| session.advance(time, past.created));
        let judgement = sayso_policy::judge(&past.call, &surroundings);
        // The session went on as it did because the call ran, whatever Sayso would have said.
        surroundings.past.iter_mut().for_each(|session| session.remember(&judgement));
        if !judgement.actions.is_empty() {
            let (time, is_folder_gone) = (past.time, folder.is_gone);
            judged.stops.push(Stop {
                time,
                is_folder_gone,
                request: request(past, judgement, &surroundings).redacted(),
            });
        }
        bar.inc(1);
    }
    judged
}

fn request(past: PastCall, judgement: Judgement, surroundings: &Surroundings) -> Request {
    Request {
        agent: Transcript::AGENT.id.into(),
        agent_name: Transcript::AGENT.name.into(),
        session: past.session,
        host: None,
        tool: past.call.tool,
        cwd: past.call.cwd.display().to_string(),
        project: surroundings.project.as_ref().map(|project| project.display().to_string()),
        branch: judgement.branch,
        command: judgement.command,
        actions: judgement.actions,
        private_texts: judgement.private_texts,
        demo: false,
    }
}
