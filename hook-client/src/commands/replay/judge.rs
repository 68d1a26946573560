//! Judges each session's calls as its hook would have, on every core.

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

/// The fewest calls that are worth handing to another thread.
const BATCH: usize = 64;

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

#[derive(Clone)]
pub struct Folder {
    pub calls: usize,
    pub is_gone: bool,
    /// The rules that hold there.
    pub config: Arc<Config>,
}

/// A call that would not pass in silence.
pub struct Stop {
    pub time: Timestamp,
    pub folder: Folder,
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

pub fn sessions(sessions: Vec<Session>, sources: &Sources, zone: &TimeZone) -> Result<Vec<Judged>> {
    let calls = sessions.iter().map(|session| session.calls.len() as u64).sum();
    let bar = progress_bar("Judging", "{human_pos} of {human_len} calls", calls)?;
    let surroundings = Surroundings { past: Some(Past::default()), ..Surroundings::of_this_process(sources, &[]) };
    let replay = Replay { sources, zone, surroundings, configs: Mutex::default(), bar };
    Ok(sessions.into_par_iter().map(|session| replay.session(session)).collect())
}

impl Replay<'_> {
    fn session(&self, Session { project, calls }: Session) -> Judged {
        let calls: Vec<PastCall> =
            calls.into_iter().map(|past| past.with_its_shell(|name| std::env::var(name).ok())).collect();
        let mut judged = Judged::default();
        let mut folders = Vec::with_capacity(calls.len());
        for past in &calls {
            let folder =
                judged.folders.entry(past.call.cwd.clone()).or_insert_with_key(|cwd| self.folder(&project, cwd));
            folder.calls += 1;
            folders.push(folder.clone());
            judged.commands += usize::from(matches!(past.call.operation, Operation::Shell { .. }));
            judged.days.insert(self.zone.to_datetime(past.time).date());
        }

        // Few verdicts depend on earlier calls. So all are first found side by side without them, and those few again.
        let mut surroundings = Surroundings { project: Some(project.clone()), ..self.surroundings.clone() };
        let drafts = self.each_alone(&calls, &folders, surroundings.clone());
        for ((past, folder), mut judgement) in calls.into_iter().zip(folders).zip(drafts) {
            if turn_to(&past, &folder, &mut surroundings).bears_on(&judgement) {
                judgement = sayso_policy::judge(&past.call, &surroundings);
            }
            // The session went on as it did because the call ran, whatever Sayso would have said.
            surroundings.past.get_or_insert_default().remember(&judgement);
            judged.unchecked += usize::from(!judgement.conditional.is_empty());
            if !judgement.actions.is_empty() {
                judged.stops.push(Stop {
                    time: past.time,
                    folder,
                    request: request(past, judgement, &project).redacted(),
                });
            }
        }
        judged
    }

    fn each_alone(&self, calls: &[PastCall], folders: &[Folder], surroundings: Surroundings) -> Vec<Judgement> {
        let mut drafts = Vec::from_iter(calls.iter().map(|_| Judgement::default()));
        let mut jobs = Vec::from_iter(calls.iter().zip(folders).zip(&mut drafts));
        // Like calls in a row find the policy's code still in the processor's cache.
        jobs.sort_by_key(|((past, _), _)| (&past.call.tool, past.call.operation.command_line().map(|(_, line)| line)));
        let side_by_side = jobs.into_par_iter().with_min_len(BATCH).with_max_len(2 * BATCH);
        side_by_side.for_each_with(surroundings, |surroundings, ((past, folder), draft)| {
            turn_to(past, folder, surroundings);
            self.bar.inc(1);
            *draft = sayso_policy::judge(&past.call, surroundings);
        });
        drafts
    }

    fn folder(&self, project: &Path, cwd: &Path) -> Folder {
        let mut configs = self.configs.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || Arc::new(Config::load(self.sources, &[cwd, project]));
        let config = Arc::clone(configs.entry([project, cwd].map(Path::to_owned)).or_insert_with(load));
        Folder { calls: 0, is_gone: !cwd.is_dir(), config }
    }
}

/// Makes the surroundings those of a call.
fn turn_to<'a>(past: &PastCall, folder: &Folder, surroundings: &'a mut Surroundings) -> &'a Past {
    surroundings.config = Arc::clone(&folder.config);
    let session = surroundings.past.get_or_insert_default();
    session.advance(past.time.try_into().unwrap_or(UNIX_EPOCH), past.created);
    session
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
