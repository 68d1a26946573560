//! One listing of a repository's references, which stands in for a process each when a call names many.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sayso_paths::System;

use super::{Answers, Repository};

/// How many revisions git is asked about one by one.
const MAX_SINGLE_LOOKUPS: usize = 16;

#[derive(Debug)]
pub struct Refs {
    system: System,
    /// By the full name of each that points straight at a commit.
    commits: HashMap<String, String>,
    /// Each name that may stand for one of them, such as `origin/main`, in its folded form.
    spellings: HashSet<String>,
    branch_count: usize,
}

impl Refs {
    /// The commit that a revision names or does not, or `None` if only git can tell.
    pub(super) fn commit(&self, revision: &str) -> Option<Option<String>> {
        if let Some(commit) = self.commits.get(revision) {
            return Some(Some(commit.clone()));
        }
        (!self.spellings.contains(&folded(self.system, revision))).then_some(None)
    }
}

/// A reference may be a file, and any system may keep it on a disk that ignores case.
fn folded(system: System, name: &str) -> String {
    system.fold(name).to_lowercase()
}

impl Repository {
    /// The listing, if it can tell something of a revision and is worth reading by now.
    pub(super) fn refs_for(&self, revision: &str) -> Option<Arc<Refs>> {
        self.lookups.set(self.lookups.get() + 1);
        let is_ref = revision.contains('/') && !revision.contains(['^', '~', '@', ':']) && !revision.contains("HEAD");
        match self.answers() {
            // Past calls name many branches that are gone.
            Some(answers) if is_ref => answers.refs.get(self.root.clone(), || self.read_refs()),
            _ if is_ref && revision.starts_with("refs/") => self.refs().cloned(),
            _ => None,
        }
    }

    fn refs(&self) -> Option<&Arc<Refs>> {
        (self.lookups.get() > MAX_SINGLE_LOOKUPS).then(|| self.refs.get_or_init(|| self.read_refs()))?.as_ref()
    }

    fn read_refs(&self) -> Option<Arc<Refs>> {
        let listing = self.ask(&["for-each-ref", "--format=%(objecttype) %(objectname) %(refname)"])?;
        let mut refs =
            Refs { system: self.system, commits: HashMap::new(), spellings: HashSet::new(), branch_count: 0 };
        for line in listing.lines() {
            let (kind, rest) = line.split_once(' ')?;
            let (object, name) = rest.split_once(' ')?;
            refs.commits.extend((kind == "commit").then(|| (name.to_owned(), object.to_owned())));
            refs.branch_count += usize::from(name.starts_with("refs/heads/"));
            let short =
                ["", "refs/", "refs/heads/", "refs/tags/", "refs/remotes/"].map(|start| name.strip_prefix(start));
            let short = short.into_iter().flatten().map(|name| name.strip_suffix("/HEAD").unwrap_or(name));
            refs.spellings.extend(short.map(|name| folded(self.system, name)));
        }
        Some(Arc::new(refs))
    }

    /// Whether git works here at all, so that a revision which it does not find is really missing.
    pub fn is_readable(&self) -> bool {
        let is_listed = |answers: &Answers| answers.refs.get(self.root.clone(), || self.read_refs()).is_some();
        self.answers().is_some_and(is_listed) || self.ask(&["rev-parse", "--git-dir"]).is_some()
    }

    /// How many branches there are, or 0 if the call has named too few to find out.
    pub fn branch_count(&self) -> usize {
        self.refs().map_or(0, |refs| refs.branch_count)
    }

    /// Whether a remote, a tag or `HEAD` is known to have the tip of a branch. Only a call that names many finds out.
    pub fn is_surely_shared(&self, tip: &str) -> bool {
        let read = || {
            let listing = self.ask(&["rev-list", "--branches", "--not", "--remotes", "--tags", "HEAD", "--"])?;
            Some(listing.lines().map(str::to_owned).collect())
        };
        let unshared = self.refs().and_then(|_| self.unshared.get_or_init(read).as_ref());
        unshared.is_some_and(|unshared| !unshared.contains(tip))
    }
}
