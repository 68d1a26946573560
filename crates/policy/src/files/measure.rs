//! Finds the files that have no other copy.
//!
//! The disk says what is there, and git is asked only what is safe. So when git fails, more is lost, never less.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::kinds::{self, Disposable};
use super::overlay::Stake;
use super::{Files, Tally};
use crate::git::{Index, Repository};

/// Once something is known to be lost the human will be asked anyway, so counting the rest may take only this long.
const COUNTING_TIME: Duration = Duration::from_millis(20);
/// How many files are gathered before git is asked about them.
const BATCH: usize = 2000;
/// Telling a compiled program means opening it, which is not worth while once this many files are lost anyway.
const MAX_OPENED: u64 = 16;

/// Something still to look at.
#[derive(Clone)]
struct Item<'f> {
    path: PathBuf,
    is_folder: bool,
    /// The stake that it is part of.
    stake: &'f Stake,
    repository: Option<Rc<Repository>>,
    /// Whether it is an only copy that was moved to a disposable place, so that names mean nothing.
    parked: bool,
}

struct Survey<'f, 'a> {
    files: &'f Files<'a>,
    stakes: &'f [Stake],
    /// What each repository tracks of the stakes, by its root.
    indexes: BTreeMap<PathBuf, Arc<Index>>,
    /// The roots of those whose unpushed commits are in the tally.
    counted_histories: BTreeSet<PathBuf>,
    folders: Vec<Item<'f>>,
    leaves: Vec<Item<'f>>,
    /// Items that are disposable if git ignores the path beside them.
    doubtful: Vec<(Item<'f>, PathBuf, Disposable)>,
    /// How many names have been listed.
    seen: usize,
    tally: Tally,
    deadline: Instant,
}

impl Files<'_> {
    /// What would be lost with these located paths.
    pub fn measure(&self, paths: &[PathBuf]) -> Tally {
        let stakes: Vec<Stake> = paths.iter().flat_map(|path| self.overlay.stakes(path)).collect();
        let mut survey = Survey {
            files: self,
            stakes: &stakes,
            indexes: BTreeMap::new(),
            counted_histories: BTreeSet::new(),
            folders: Vec::new(),
            leaves: Vec::new(),
            doubtful: Vec::new(),
            seen: 0,
            tally: Tally::default(),
            deadline: self.deadline,
        };
        stakes.iter().for_each(|stake| survey.start(stake));
        survey.run();
        let mut tally = survey.tally;
        tally.holders.sort();
        tally.holders.dedup();
        let holds_loss = |stake: &Stake| tally.holders.binary_search(&stake.real).is_ok();
        let took_in = |path: &&PathBuf| {
            self.overlay.stakes(path).any(|stake| !stake.real.starts_with(path) && holds_loss(&stake))
        };
        tally.moved_to = paths.iter().filter(took_in).cloned().collect();
        tally
    }

    /// Whether the call has committed, stashed, copied or moved a tracked file, so that git cannot lose its changes.
    pub fn is_saved_elsewhere(&self, path: &Path) -> bool {
        let is_generated =
            path.file_name().is_some_and(|name| kinds::disposable(&name.to_string_lossy()) == Some(Disposable::Always));
        is_generated || self.overlay.git.keeps(path, true) || self.overlay.is_copied(path)
    }
}

impl<'f> Survey<'f, '_> {
    fn start(&mut self, stake: &'f Stake) {
        let (files, path) = (self.files, &stake.real);
        let is_folder = match fs::symlink_metadata(path) {
            Err(error) if files.means_absent(&error) => return,
            Ok(metadata) if Instant::now() < files.deadline => metadata.is_dir(),
            _ => return self.give_up(stake),
        };
        let item = Item { path: path.clone(), is_folder, stake, repository: None, parked: true };
        let parked = &files.journal().parked;
        for (place, ()) in parked.below(path).filter(|(place, ())| place.exists()) {
            self.queue(Item { path: place.to_owned(), is_folder: place.is_dir(), ..item.clone() });
        }
        if parked.covers(path) {
            self.queue(item);
        } else if !files.is_temporary(path) && !files.is_download_cache(path) {
            self.sort_start(Item { repository: files.repository(path), parked: false, ..item });
        }
    }

    /// Sorts a stake by the names of the folders above it, as far up as its project, and by its own.
    fn sort_start(&mut self, item: Item<'f>) {
        let project = self.files.projects().iter().find(|project| item.path.starts_with(project));
        let top = item.repository.as_ref().map(|repository| &repository.root).or(project);
        let above: Vec<&Path> =
            item.path.ancestors().take_while(|above| Some(*above) != top.map(PathBuf::as_path)).collect();
        if let Some(repository) =
            item.repository.as_ref().filter(|repository| item.path.starts_with(repository.root.join(".git")))
        {
            return self.count_git_folder(&item, repository);
        }
        let named = above
            .iter()
            .rev()
            .filter_map(|path| Some((*path, kinds::disposable(&path.file_name()?.to_string_lossy())?)));
        let named: Vec<(&Path, Disposable)> = named.collect();
        if named.iter().any(|(_, kind)| *kind == Disposable::Always)
            || above.iter().any(|path| kinds::is_marked_cache(path))
        {
            return;
        }
        // What is below an ignored folder is ignored too, so the deepest name speaks for those above it.
        match named.iter().find(|(_, kind)| *kind == Disposable::Dependencies).or(named.last()) {
            Some((path, kind)) => self.doubtful.push((item.clone(), path.to_path_buf(), *kind)),
            None => self.queue(item),
        }
    }

    fn queue(&mut self, item: Item<'f>) {
        if item.is_folder { self.folders.push(item) } else { self.leaves.push(item) }
    }

    fn give_up(&mut self, stake: &Stake) {
        self.tally.incomplete = true;
        self.blame(stake);
    }

    fn blame(&mut self, stake: &Stake) {
        self.tally.blame(&stake.real);
        if !self.files.counts_to_the_end {
            self.deadline = self.deadline.min(Instant::now() + COUNTING_TIME);
        }
    }

    /// A small folder is counted to its end even on a busy machine, so that its figures are exact.
    fn is_out_of_time(&self) -> bool {
        Instant::now() >= if self.seen < BATCH { self.files.deadline } else { self.deadline }
    }

    fn run(&mut self) {
        while !(self.folders.is_empty() && self.doubtful.is_empty() && self.leaves.is_empty()) {
            while self.leaves.len() < BATCH && !self.is_out_of_time() {
                let Some(folder) = self.folders.pop() else { break };
                self.open(folder);
            }
            let asked = Instant::now();
            self.settle_doubts();
            self.count_leaves();
            // Waiting for git is not counting.
            self.deadline = (self.deadline + asked.elapsed().min(COUNTING_TIME / 2)).min(self.files.deadline);
            if self.is_out_of_time() && !self.folders.is_empty() {
                return std::mem::take(&mut self.folders).iter().for_each(|folder| self.give_up(folder.stake));
            }
        }
    }

    fn open(&mut self, mut folder: Item<'f>) {
        let Ok(entries) = fs::read_dir(&folder.path).and_then(Iterator::collect::<Result<Vec<_>, _>>) else {
            return self.give_up(folder.stake);
        };
        self.seen += entries.len();
        let names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
        let holds = |wanted: &str| names.iter().any(|name| name == wanted);
        if !folder.parked && kinds::CACHE_MARKERS.into_iter().any(holds) {
            return;
        }
        if holds(".git") {
            folder.repository = self.files.repository(&folder.path);
        }
        for (entry, name) in entries.iter().zip(&names) {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let item = Item { path: entry.path(), is_folder, repository: folder.repository.clone(), ..folder };
            // What is parked has been queued from the start.
            if self.files.overlay.hides(item.stake, &item.path) || self.files.journal().parked.has(&item.path) {
                continue;
            }
            match (kinds::disposable(&name.to_string_lossy()), &folder.repository) {
                (_, Some(repository)) if name == ".git" => self.count_git_folder(&item, repository),
                (Some(Disposable::Always), _) => {}
                (Some(kind), _) if !item.parked => self.doubtful.push((item, entry.path(), kind)),
                _ => self.queue(item),
            }
        }
    }

    /// `.git` is worth its unpushed commits and stashes. The rest of it is settings, locks and state.
    fn count_git_folder(&mut self, item: &Item, repository: &Repository) {
        self.tally.guarded.push(repository.root.join(".git"));
        let inside = item.path.strip_prefix(repository.root.join(".git")).unwrap_or(&item.path);
        let top = inside.iter().next().and_then(|name| name.to_str());
        let holds_history = top.map_or(item.is_folder, |top| {
            matches!(top, "objects" | "refs" | "logs" | "packed-refs" | "HEAD" | "modules")
        });
        let is_lock = inside.extension().is_some_and(|ending| ending == "lock") || inside.starts_with("refs/remotes");
        let is_scratch =
            fs::metadata(&item.path).is_ok_and(|metadata| self.files.journal().is_scratch(&item.path, &metadata));
        if !holds_history || is_lock || is_scratch {
            return;
        }
        match repository.unpushed_commits() {
            Some(commits) if commits.is_empty() => {}
            Some(commits) => {
                if self.counted_histories.insert(repository.root.clone()) {
                    self.tally.commits.extend(commits);
                }
                self.blame(item.stake);
            }
            None => self.give_up(item.stake),
        }
    }

    fn settle_doubts(&mut self) {
        let doubtful = std::mem::take(&mut self.doubtful);
        for group in doubtful.chunk_by(|(a, _, a_kind), (b, _, b_kind)| same_repository(a, b) && a_kind == b_kind) {
            let Some((first, _, kind)) = group.first() else { continue };
            let paths: Vec<&Path> = group.iter().map(|(_, named, _)| named.as_path()).collect();
            // A folder of dependencies can be huge, and so can the index that would say whether any of it is tracked.
            let ask = |repository: &Rc<Repository>| match kind {
                Disposable::IfIgnored => repository.ignored_and_untracked(&paths),
                _ => repository.ignored(&paths),
            };
            let ignored = first.repository.as_ref().map(|repository| ask(repository).unwrap_or_default());
            for (item, named, kind) in group {
                let is_disposable = match &ignored {
                    Some(ignored) if ignored.contains(named) => true,
                    Some(_) => {
                        *kind == Disposable::Dependencies
                            && item.repository.as_ref().is_some_and(|repository| !repository.tracks_any(named))
                    }
                    None => *kind == Disposable::Dependencies || named.parent().is_some_and(kinds::has_manifest),
                };
                if !is_disposable {
                    self.queue(item.clone());
                }
            }
        }
    }

    fn count_leaves(&mut self) {
        let leaves = std::mem::take(&mut self.leaves);
        for group in leaves.chunk_by(same_repository) {
            let repository = group.first().and_then(|item| item.repository.as_deref());
            let index = repository.map(|repository| self.index_of(repository));
            // Those that the call has staged as new files, which git does only if it does not ignore them.
            let mut added = Vec::new();
            for item in group {
                let is_committed = index.as_ref().and_then(|index| index.is_committed(&item.path));
                let is_tracked = is_committed.is_some();
                match is_committed {
                    Some(true) => {}
                    _ if !self.files.overlay.git.keeps(&item.path, is_tracked) => self.count(item, is_tracked),
                    Some(false) => {}
                    None => added.push(item),
                }
            }
            if let Some(repository) = repository.filter(|_| !added.is_empty()) {
                let ignored = repository.ignored(&added.iter().map(|item| item.path.as_path()).collect::<Vec<_>>());
                added.retain(|item| ignored.as_ref().is_none_or(|ignored| ignored.contains(&item.path)));
                added.into_iter().for_each(|item| self.count(item, false));
            }
        }
    }

    fn index_of(&mut self, repository: &Repository) -> Arc<Index> {
        let read = || repository.index(&self.stakes.iter().map(|stake| stake.real.as_path()).collect::<Vec<_>>());
        Arc::clone(self.indexes.entry(repository.root.clone()).or_insert_with(read))
    }

    fn count(&mut self, item: &Item, tracked: bool) {
        let Ok(metadata) = fs::symlink_metadata(&item.path) else { return self.give_up(item.stake) };
        // In a repository, a compiled program has its source beside it.
        let is_built = || item.repository.is_some() && self.tally.files < MAX_OPENED && kinds::is_compiled(&item.path);
        let is_scratch = || !tracked && !item.parked && self.files.journal().is_scratch(&item.path, &metadata);
        // Where a volume cannot hold a file's attributes, macOS puts them beside it.
        let is_sidecar = item.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
        if metadata.is_file() && metadata.len() > 0 && !is_sidecar && !is_scratch() && !is_built() {
            self.tally.add(&item.path, &metadata, tracked);
            self.blame(item.stake);
        }
    }
}

fn same_repository(a: &Item, b: &Item) -> bool {
    a.repository.as_ref().map(Rc::as_ptr) == b.repository.as_ref().map(Rc::as_ptr)
}
