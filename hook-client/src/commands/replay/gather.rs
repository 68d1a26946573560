//! Finds the transcripts, and sorts their calls into sessions.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use rayon::prelude::*;
use sayso_agents::{PastCall, Transcript};
use sayso_consent::directive;
use serde::Serialize;
use walkdir::WalkDir;

use super::progress_bar;
use crate::setting;

const BUFFER_BYTES: usize = 128 << 10;

/// Which calls are wanted.
pub struct Filter {
    since: Option<Timestamp>,
    /// The project's folder as it was typed and as it really is, or none for all projects.
    folders: Vec<PathBuf>,
    /// The same, if it was typed as a bare name.
    name: Option<PathBuf>,
}

/// One session's calls and its subagents', oldest first.
pub struct Session {
    /// The folder that it was started in.
    pub project: PathBuf,
    pub calls: Vec<PastCall>,
}

/// How the reading went.
#[derive(Default, Serialize)]
pub struct Reading {
    pub transcripts: usize,
    pub broken_lines: usize,
    /// Each file or folder that could not be read, with the cause.
    pub unreadable: Vec<String>,
}

impl Filter {
    pub fn new(since: Option<Timestamp>, project: Option<&Path>) -> Result<Self> {
        let folder = project.map(setting::absolute).transpose()?;
        let folders = folder.into_iter().flat_map(|folder| [directive::real(&folder), folder]).collect();
        let name = project.filter(|typed| typed.file_name() == Some(typed.as_os_str())).map(Path::to_owned);
        Ok(Self { since, folders, name })
    }

    pub fn is_narrow(&self) -> bool {
        self.since.is_some() || !self.folders.is_empty()
    }

    fn may_want_from(&self, file: &Metadata) -> bool {
        let changed = file.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        self.since.zip(changed).is_none_or(|(since, changed)| changed >= since)
    }

    fn wants(&self, past: &PastCall, project: &Path) -> bool {
        let holds = |folder: &PathBuf| project.starts_with(folder) || past.call.cwd.starts_with(folder);
        let is_named = || self.name.as_ref().is_some_and(|name| project.ends_with(name));
        self.since.is_none_or(|since| past.time >= since)
            && (self.folders.is_empty() || self.folders.iter().any(holds) || is_named())
    }
}

pub fn sessions(paths: &[PathBuf], filter: &Filter) -> Result<(Vec<Session>, Reading)> {
    let mut reading = Reading::default();
    let mut files = find(paths, &mut reading.unreadable)?;
    reading.transcripts = files.len();
    files.retain(|(_, file)| filter.may_want_from(file));

    let bar = progress_bar("Reading", "{bytes} of {total_bytes}", files.iter().map(|(_, file)| file.len()).sum())?;
    let read = |path: &Path| Transcript::read(BufReader::with_capacity(BUFFER_BYTES, bar.wrap_read(File::open(path)?)));
    let transcripts: Vec<io::Result<Transcript>> =
        files.par_iter().with_max_len(1).map(|(path, _)| read(path)).collect();

    let mut calls = Vec::new();
    for ((path, _), transcript) in files.iter().zip(transcripts) {
        match transcript {
            Ok(transcript) => {
                reading.broken_lines += transcript.broken_lines;
                calls.push(transcript.calls);
            }
            Err(why) => reading.unreadable.push(format!("{}: {why}", path.display())),
        }
    }
    Ok((sort(calls, filter), reading))
}

/// The transcripts at and in `paths`. One that is named must be there, and may have any name.
fn find(paths: &[PathBuf], unreadable: &mut Vec<String>) -> Result<Vec<(PathBuf, Metadata)>> {
    let mut files = Vec::new();
    for path in paths {
        let named = fs::metadata(path).map_err(|why| anyhow!("cannot read `{}`: {why}", path.display()))?;
        let folder = if named.is_dir() { path.clone() } else { Transcript::subagents_of(path) };
        files.extend((!named.is_dir()).then(|| (path.clone(), named)));
        for entry in folder.is_dir().then(|| WalkDir::new(&folder).follow_links(true)).into_iter().flatten() {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok((file, path)) if file.is_file() && path.extension() == Some(Transcript::EXTENSION.as_ref()) => {
                    files.push((path, file));
                }
                Ok(_) => {}
                Err(why) => unreadable.push(why.to_string()),
            }
        }
    }
    files.sort_by(|(one, _), (other, _)| one.cmp(other));
    files.dedup_by(|(one, _), (other, _)| one == other);
    Ok(files)
}

/// Each wanted call once, in its session.
fn sort(transcripts: Vec<Vec<PastCall>>, filter: &Filter) -> Vec<Session> {
    let mut seen = HashSet::with_capacity(transcripts.iter().map(Vec::len).sum());
    let is_new: Vec<bool> = transcripts.iter().flatten().map(|past| seen.insert((&past.id, past.time))).collect();
    let mut sessions: HashMap<String, Vec<PastCall>> = HashMap::new();
    for (past, _) in transcripts.into_iter().flatten().zip(is_new).filter(|(_, is_new)| *is_new) {
        sessions.entry(past.session.clone()).or_default().push(past);
    }
    let session = |mut calls: Vec<PastCall>| {
        calls.sort_by_key(|past| past.time);
        let project = calls.first()?.start.clone();
        calls.retain(|past| filter.wants(past, &project));
        (!calls.is_empty()).then_some(Session { project, calls })
    };
    sessions.into_values().filter_map(session).collect()
}
