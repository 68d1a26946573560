//! `git push`: rewriting or deleting what a remote has, and handing it a credential.

use std::path::Path;
use std::rc::Rc;

use super::Git;
use crate::files::{self, Kind, Tally};
use crate::findings::{self, Finding};
use crate::git::{Repository, address};
use crate::walk::{Details, Walk};
use crate::word;

/// Taken for default branches, beside the one that the remote names.
const MAIN_BRANCHES: &str = "main master trunk";

struct Push<'p> {
    repository: Option<Rc<Repository>>,
    remote: &'p str,
    target: String,
    /// What the flags say of every ref.
    deletes: bool,
    forces: bool,
    leases: bool,
}

pub fn push(walk: &mut Walk, git: &Git) {
    let args = git.args("-o --push-option --repo --receive-pack --exec");
    // Whether a lease is safe depends on the repository, and a folder that is not there has none.
    let is_nowhere = || args.has("--force-with-lease") && walk.files.kind_of(".", git.shell()) == Some(Kind::Absent);
    if args.has("-n --dry-run") || is_nowhere() {
        return;
    }
    let repository = walk.files.repository_of(git.shell());
    let (deletes, forces, leases) = (args.has("-d --delete"), args.has("-f --force"), args.has("--force-with-lease"));
    let has_marked_refspec = args.texts().iter().any(|refspec| refspec.starts_with(['+', ':']));
    let is_plain = !(deletes || forces || leases || has_marked_refspec || args.has("--mirror --prune"));
    let credentials =
        repository.as_ref().filter(|_| !deletes).map(|repository| credentials(walk, repository)).unwrap_or_default();
    if is_plain && credentials.is_empty() {
        return walk.files.overlay.git.save_branches(args.texts().into_iter().skip(1));
    }
    let branch = repository
        .as_ref()
        .and_then(|repository| super::current_branch(walk, repository))
        .unwrap_or_else(|| word::hole("BRANCH"));
    let setting = |key: String| repository.as_ref()?.setting(&key).map(str::to_owned);
    let remote = args
        .operand(0)
        .map(str::to_owned)
        .or_else(|| setting(format!("branch.{branch}.remote")))
        .unwrap_or_else(|| "origin".to_owned());
    let url = setting(format!("remote.{remote}.url"));
    if url.as_deref().unwrap_or(&remote).starts_with("/tmp/") {
        return;
    }
    let target = url.map_or_else(|| address(&remote), |url| format!("{remote} ({})", address(&url)));
    let push = Push { repository, remote: &remote, target, deletes, forces, leases };
    if !credentials.is_empty() {
        push.report(walk, &findings::GIT_PUSH_CREDENTIAL, "push a credential", word::listed(&credentials), None);
    }
    if args.has("--mirror --prune") || args.has("--all --branches --tags") && (forces || leases) {
        return push.report(
            walk,
            &findings::GIT_FORCE_PUSH,
            "make a remote's branches or tags match this clone",
            "every branch or tag".to_owned(),
            None,
        );
    }
    let refspecs = args.texts().split_off(1.min(args.operands.len()));
    for refspec in if refspecs.is_empty() { vec!["HEAD"] } else { refspecs } {
        push.judge(walk, refspec, &branch);
    }
}

impl Push<'_> {
    fn judge(&self, walk: &mut Walk, refspec: &str, current_branch: &str) {
        let bare = walk.files.note_unknown(refspec).trim_start_matches('+');
        let (source, destination) = bare.split_once(':').unwrap_or((bare, bare));
        let name = if destination == "HEAD" { current_branch } else { destination.trim_start_matches("refs/heads/") };
        let repository = self.repository.as_deref();
        let is_tag = || {
            name.starts_with("refs/tags/")
                || repository.is_some_and(|repository| repository.commit(&format!("refs/tags/{name}")).is_some())
        };
        let object = || {
            if is_tag() { format!("tag {}", name.trim_start_matches("refs/tags/")) } else { format!("branch {name}") }
        };
        let theirs = || repository?.commit(&format!("refs/remotes/{}/{name}", self.remote));
        let default = || repository?.default_branch(self.remote);
        let is_shared = || {
            word::among(MAIN_BRANCHES, name) || !word::is_known(name) || is_tag() || default().as_deref() == Some(name)
        };

        if self.deletes || source.is_empty() {
            let unmerged = || {
                let (repository, theirs) = (repository?, theirs()?);
                let mut bases = default().into_iter().chain(MAIN_BRANCHES.split(' ').map(str::to_owned));
                let base = bases.find_map(|base| repository.commit(&format!("refs/remotes/{}/{base}", self.remote)))?;
                let commits = repository.commits(&[&theirs, "--not", &base])?;
                Some(if commits.is_empty() || repository.has_changes_of(&base, &theirs) { Vec::new() } else { commits })
            };
            let (unmerged, just_merged) = (unmerged(), walk.files.overlay.git.saved_branches.contains(name));
            if is_shared() || !just_merged && unmerged.as_ref().is_none_or(|commits| !commits.is_empty()) {
                self.report(walk, &findings::GIT_PUSH_DELETE, "delete a remote branch or tag", object(), unmerged);
            }
        } else if self.forces || self.leases || refspec.starts_with('+') {
            let rewritten = |format: &str| {
                let (repository, theirs) = (repository?, theirs()?);
                repository
                    .log(format, &[&theirs, "--not", &repository.commit(source).unwrap_or_else(|| theirs.clone())])
            };
            let is_own = |author: &String| {
                repository
                    .and_then(|repository| repository.setting("user.email"))
                    .is_some_and(|own| own.eq_ignore_ascii_case(author))
            };
            let is_leased = !self.forces && !refspec.starts_with('+');
            if !is_leased || is_shared() || !rewritten("--format=%ae").unwrap_or_default().iter().all(is_own) {
                self.report(walk, &findings::GIT_FORCE_PUSH, "force-push", object(), rewritten("--format=%h %s"));
            }
        }
    }

    fn report(&self, walk: &mut Walk, finding: &Finding, summary: &str, object: String, commits: Option<Vec<String>>) {
        let tally = commits.filter(|commits| !commits.is_empty()).map(|commits| Tally::of_commits(Some(commits)));
        let loss = tally.as_ref().map(|tally| sayso_model::Loss {
            text: format!("{} that the remote has.", tally.amount()),
            ..tally.loss()
        });
        let preview = tally.and_then(|tally| tally.commit_lines());
        walk.report(
            finding,
            Details { summary: summary.to_owned(), target: self.target.clone(), object, loss, preview },
        );
    }
}

/// The credentials that unpushed commits add, or that this call is about to commit.
fn credentials(walk: &Walk, repository: &Repository) -> Vec<String> {
    let mut added = repository
        .log("--format=", &["--name-only", "--diff-filter=A", "--no-renames", "HEAD", "--not", "--remotes"])
        .unwrap_or_default();
    for scope in walk.files.overlay.git.new_files.committed() {
        if scope.is_dir() {
            let listing =
                repository.ask(&["ls-files", "-z", "--others", "--exclude-standard", "--", &scope.to_string_lossy()]);
            added.extend(listing.unwrap_or_default().split_terminator('\0').map(str::to_owned));
        } else if !repository.tracks_any(scope) {
            added.extend(scope.strip_prefix(&repository.root).ok().map(|path| path.to_string_lossy().into_owned()));
        }
    }
    // Projects commit keys for their tests, and settings for development that only look like secrets.
    let is_routine = |path: &str| {
        path.split(['/', '.'])
            .any(|part| word::among("test tests testdata fixtures spec examples development envrc docker", part))
    };
    added.retain(|path| files::is_credential(Path::new(path)) && !is_routine(path));
    added.sort();
    added.dedup();
    added
}
