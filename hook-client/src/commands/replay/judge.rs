//! Judges each session's calls in order, and the sessions side by side.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use indicatif::ProgressBar;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rayon::prelude::*;
use sayso_agents::{PastCall, Transcript};
use sayso_config::{Config, Sources};
use sayso_model::{Operation, Request, Verdict};
use sayso_policy::{Judgement, Past, Surroundings};

use super::gather::Session;
use super::progress_bar;

/// What came of one session.
#[derive(Default)]
pub struct Judged {
    pub commands: usize,
    /// The calls for which a rule would have run its script.
    pub unchecked: usize,
    pub days: BTreeSet<Date>,
    /// Each directory that calls were made in.
    pub folders: HashMap<PathBuf, Folder>,
    pub stops: Vec<Stop>,
}

pub struct Folder {
    pub calls: usize,
    pub is_gone: bool,
    pub config: Arc<Config>,
}

/// A call that would not pass in silence.
pub struct Stop {
    pub time: Timestamp,
    pub is_folder_gone: bool,
    /// The rules that it was judged by.
    pub config: Arc<Config>,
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

/// What all sessions share.
struct Replay<'a> {
    sources: &'a Sources,
    zone: &'a TimeZone,
    surroundings: Surroundings,
    /// The rules, by the project and the directory that they hold in.
    configs: Mutex<HashMap<[PathBuf; 2], Arc<Config>>>,
    bar: ProgressBar,
}

pub fn sessions(mut sessions: Vec<Session>, sources: &Sources, zone: &TimeZone) -> Result<Vec<Judged>> {
    let calls = sessions.iter().map(|session| session.calls.len() as u64).sum();
    let bar = progress_bar("Judging", "{human_pos} of {human_len} calls", calls)?;
    let surroundings = Surroundings { past: Some(Past::default()), ..Surroundings::of_this_process(sources, &[]) };
    let replay = Replay { sources, zone, surroundings, configs: Mutex::default(), bar };
    // The longest first, so that no thread is left with one at the end.
    sessions.sort_by_key(|session| Reverse(session.calls.len()));
    Ok(sessions.into_iter().par_bridge().map(|session| replay.judge(session)).collect())
}

impl Replay<'_> {
    fn judge(&self, Session { project, calls }: Session) -> Judged {
        let mut surroundings = Surroundings { project: Some(project.clone()), ..self.surroundings.clone() };
        let mut judged = Judged::default();
        for past in calls {
            let folder =
                judged.folders.entry(past.call.cwd.clone()).or_insert_with_key(|cwd| self.folder(&project, cwd));
            folder.calls += 1;
            judged.commands += usize::from(matches!(past.call.operation, Operation::Shell { .. }));
            judged.days.insert(self.zone.to_datetime(past.time).date());

            surroundings.config = Arc::clone(&folder.config);
            let judgement = judge(&past, &mut surroundings);
            judged.unchecked += usize::from(!judgement.conditional.is_empty());
            if !judgement.actions.is_empty() {
                let (time, is_folder_gone, config) = (past.time, folder.is_gone, Arc::clone(&folder.config));
                judged.stops.push(Stop {
                    time,
                    is_folder_gone,
                    config,
                    request: request(past, judgement, &project).redacted(),
                });
            }
            self.bar.inc(1);
        }
        judged
    }

    fn folder(&self, project: &Path, cwd: &Path) -> Folder {
        let mut configs = self.configs.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || Arc::new(Config::load(self.sources, &[cwd, project]));
        let config = Arc::clone(configs.entry([project, cwd].map(Path::to_owned)).or_insert_with(load));
        Folder { calls: 0, is_gone: !cwd.is_dir(), config }
    }
}

/// Judges a session's next call. The session went on as it did because the call ran, so it counts as let through.
fn judge(past: &PastCall, surroundings: &mut Surroundings) -> Judgement {
    surroundings.past.get_or_insert_default().advance(past.time.try_into().unwrap_or(UNIX_EPOCH), past.created);
    let judgement = sayso_policy::judge(&past.call, surroundings);
    surroundings.past.get_or_insert_default().remember(&judgement);
    judgement
}

fn request(past: PastCall, judgement: Judgement, project: &Path) -> Request {
    Request {
        agent: Transcript::AGENT.id.into(),
        agent_name: Transcript::AGENT.name.into(),
        session: past.session,
        host: None,
        tool: past.call.tool,
        cwd: past.call.cwd.display().to_string(),
        project: Some(project.display().to_string()),
        branch: judgement.branch,
        command: judgement.command,
        actions: judgement.actions,
        private_texts: judgement.private_texts,
        demo: false,
    }
}
