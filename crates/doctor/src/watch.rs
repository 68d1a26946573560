//! Notices when another program drops or disables Sayso's entry. It sleeps until a file changes.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use sayso_agents::{AGENTS, Installer};

use crate::{Check, Doctor, Error, Status, Topic};

/// How long a file must lie still to count as written: editors empty it, or move it away, first.
const SETTLING: Duration = Duration::from_millis(300);
const LONGEST_SETTLING: Duration = Duration::from_secs(3);

/// News that an agent which the user connected is not guarded as they chose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lapse {
    /// One line.
    pub title: String,
    /// What happened, and what to do. Plain text.
    pub body: String,
}

/// The failed checks of each install, by its file.
type Failures = BTreeMap<PathBuf, Vec<Check>>;

impl Doctor {
    /// Tells of each lapse once, starting with those that there are now. Returns only on a fault.
    pub fn watch(&self, mut tell: impl FnMut(Lapse)) -> Result<Infallible, Error> {
        self.home.create()?;
        self.follow_upgrade();
        let (sender, changes) = mpsc::channel();
        let mut known: Option<Failures> = None;
        loop {
            let lock = self.receipts.lock()?;
            let installers: Vec<_> =
                AGENTS.iter().flat_map(|agent| Installer::recorded(agent, self.user(), &self.receipts)).collect();
            // Watching starts before reading, so that nothing falls between the two.
            let _watcher = self.watcher(&installers, sender.clone())?;
            let mut failures = Failures::new();
            let mut lapses = Vec::new();
            for installer in &installers {
                let failed = self.failures(installer);
                let before = known.as_ref().map(|known| known.get(&installer.settings_file()));
                let is_news = |check: &&Check| match before {
                    // A setting that only may switch Sayso off is news when it appears, but not at every start.
                    None => check.status == Status::Failed,
                    // Whoever has just installed was told of the step that is left.
                    Some(None) => check.status == Status::Failed && check.topic != Topic::Trusted,
                    Some(Some(before)) => before.iter().all(|it| (it.topic, it.status) != (check.topic, check.status)),
                };
                lapses.extend(failed.iter().find(is_news).map(|check| Lapse {
                    title: format!("Sayso may not be guarding {}", installer.agent.name),
                    body: format!("{}\n{}", check.summary, check.fix.as_deref().unwrap_or_default()),
                }));
                failures.insert(installer.settings_file(), failed);
            }
            drop(lock);
            known = Some(failures);
            lapses.into_iter().for_each(&mut tell);
            settle(&changes);
        }
    }

    /// The checks that fail, and the settings that may switch Sayso off.
    fn failures(&self, installer: &Installer) -> Vec<Check> {
        let mut failed = self.check_settings(installer, &installer.entry(), None);
        failed.retain(|it| it.status == Status::Failed || (it.topic, it.status) == (Topic::Enabled, Status::Warning));
        // After an upgrade, the plugin is of a later release than this app.
        failed.retain(|it| it.topic != Topic::Installed || !installer.has_unaltered_plugin());
        failed
    }

    /// Watches the folders around the files, since a file that is replaced is another file.
    fn watcher(&self, installers: &[Installer], changed: mpsc::Sender<()>) -> Result<RecommendedWatcher, Error> {
        let receipts = self.receipts.folder().to_owned();
        let named = installers.iter().flat_map(Installer::files).chain([self.kept().hook()]);
        let files: Vec<_> = named.flat_map(|file| fs::canonicalize(&file).into_iter().chain([file])).collect();
        let folders: BTreeSet<_> =
            files.iter().flat_map(|file| self.around(file)).chain([receipts.as_path()]).map(Path::to_owned).collect();

        let concerns_us = move |path: &PathBuf| {
            files.iter().any(|file| file.starts_with(path))
                || (path.starts_with(&receipts) && path.extension().is_some_and(|it| it == "json"))
        };
        let handle = move |event: notify::Result<Event>| {
            if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(&concerns_us)) {
                let _ = changed.send(());
            }
        };
        let mut watcher = RecommendedWatcher::new(handle, Config::default().with_event_kinds(EventKindMask::CORE))?;
        for folder in folders {
            // One that is not there shows up in the folder above.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
        Ok(watcher)
    }

    /// A file's folder, and those above it as far as the home folder, any of which may be moved or made.
    fn around<'a>(&self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        let above = file.ancestors().skip(2).take_while(|folder| folder.starts_with(&self.user_home));
        file.parent().into_iter().chain(above)
    }
}

/// Waits for a change, and then for quiet.
fn settle(changes: &Receiver<()>) {
    let _ = changes.recv();
    let end = Instant::now() + LONGEST_SETTLING;
    while changes.recv_timeout(SETTLING).is_ok() && Instant::now() < end {}
}
