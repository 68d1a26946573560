//! Which commits have no other copy. Revisions come from the agent, so they are resolved before any other use.

use std::collections::HashSet;

use super::Repository;

/// How many lost commits are counted.
const MOST: &str = "--max-count=1000";

impl Repository {
    /// The commit that a revision names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        if let Some(listed) = self.refs_for(revision).and_then(|refs| refs.commit(revision)) {
            return listed;
        }
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// Commits as `hash subject`, newest first. `None` if git fails.
    pub fn commits(&self, revisions: &[&str]) -> Option<Vec<String>> {
        self.log("--format=%h %s", revisions)
    }

    pub fn log(&self, format: &str, revisions: &[&str]) -> Option<Vec<String>> {
        let output = self.ask(&[&["-c", "core.quotePath=false", "log", MOST, format], revisions, &["--"]].concat())?;
        Some(output.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect())
    }

    /// The commits and stashes that no remote has.
    pub fn unpushed_commits(&self) -> Option<Vec<String>> {
        let mut commits = self.commits(&["--ignore-missing", "HEAD", "--branches", "--not", "--remotes"])?;
        commits.extend(self.stashes()?);
        Some(commits)
    }

    /// Each stash as `stash@{0} subject`.
    pub fn stashes(&self) -> Option<Vec<String>> {
        let stashes = self.log("--format=%gd %gs", &["--walk-reflogs", "--ignore-missing", "--glob=refs/stas[h]"])?;
        Some(stashes.iter().map(|stash| stash.trim_start_matches("refs/").to_owned()).collect())
    }

    /// The commits of `tip` that nothing would reach without the `doomed` branches, apart from `kept` commits.
    pub fn orphans(&self, tip: &str, doomed: &[&str], kept: &[&str]) -> Option<Vec<String>> {
        let exclusions: Vec<String> = doomed.iter().map(|branch| format!("--exclude={branch}")).collect();
        let exclusions: Vec<&str> = exclusions.iter().map(String::as_str).collect();
        self.commits(&[&[tip, "--not"], exclusions.as_slice(), &["--branches", "--remotes", "--tags"], kept].concat())
    }

    /// Whether `into` has every file that `tip` changed just as `tip` has it, as after a squash or a cherry-pick.
    pub fn has_changes_of(&self, into: &str, tip: &str) -> bool {
        let changed = |from: &str| self.ask(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, tip]);
        let compare = || Some((changed(&self.line(&["merge-base", into, tip])?)?, changed(into)?));
        compare().is_some_and(|(own, differing)| {
            let differing: HashSet<&str> = differing.split('\0').collect();
            !own.is_empty() && own.split_terminator('\0').all(|path| !differing.contains(path))
        })
    }

    /// Whether the working tree already holds all that a stash changed.
    pub fn holds_stash(&self, name: &str) -> bool {
        let Some(stash) = &self.commit(name) else { return false };
        let compare = || {
            let changed = self.ask(&["diff-tree", "-r", "-z", "--name-only", &format!("{stash}^"), stash])?;
            let pathspecs: Vec<String> =
                changed.split_terminator('\0').map(|path| self.literal(path.as_ref())).collect();
            let diff = ["diff-index", "--patch", "--no-ext-diff", "--no-textconv", stash, "--"];
            self.ask_about_files(
                &self.root,
                &diff.into_iter().chain(pathspecs.iter().map(String::as_str)).collect::<Vec<_>>(),
            )
        };
        let has_untracked_part = self.commit(&format!("{stash}^3")).is_some();
        !has_untracked_part && compare().is_some_and(|difference| difference.is_empty())
    }

    /// A remote's default branch, if the clone knows it.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let prefix = format!("refs/remotes/{remote}/");
        Some(self.line(&["symbolic-ref", "--quiet", &format!("{prefix}HEAD")])?.strip_prefix(&prefix)?.to_owned())
    }
}
