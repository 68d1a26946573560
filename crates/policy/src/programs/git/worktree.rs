//! Subcommands that drop uncommitted work.

use std::path::{Path, PathBuf};

use sayso_model::Extent;

use super::{Git, branches, submodules};
use crate::files::changes::{self, How};
use crate::files::{self, Content, Kept, Kind, Place, Reach, Tally};
use crate::findings::{self, Finding};
use crate::git::{Change, Repository};
use crate::programs::{self, Call};
use crate::walk::{Details, Stream, Walk};
use crate::word;

/// Every file in the repository, from whichever directory.
pub const EVERYTHING: &[&str] = &[":/"];

/// Reports the changes within `pathspecs` that would go: those in the files, and with `staged_too` the index's.
fn drop_changes(walk: &mut Walk, git: &Git, finding: &Finding, pathspecs: &[&str], staged_too: bool) {
    drop_own_changes(walk, git, finding, readable(walk, pathspecs), staged_too);
    if submodules::are_included(walk, git) {
        submodules::drop_changes(walk, git, finding, pathspecs, true);
    }
}

/// The pathspecs, or every file if one of them is unknown.
pub fn readable<'p>(walk: &Walk, pathspecs: &'p [&'p str]) -> &'p [&'p str] {
    let is_readable = pathspecs.iter().all(|pathspec| word::is_known(walk.files.note_unknown(pathspec)));
    if is_readable { pathspecs } else { EVERYTHING }
}

/// `drop_changes` for one repository, without its submodules.
pub fn drop_own_changes(walk: &mut Walk, git: &Git, finding: &Finding, pathspecs: &[&str], staged_too: bool) {
    git.discard_reaching(walk, finding, "uncommitted changes", |walk, repository, directory| {
        let Some(changes) = repository.changes(directory, pathspecs) else {
            return Some((
                Extent::Unknown,
                super::lost_commits("discard uncommitted changes", pathspecs.join(", "), None)?,
            ));
        };
        // In a conflict, what is staged came from the merge, so dropping it only aborts the merge.
        let staged_too = staged_too
            && !walk.files.overlay.git.committed_index
            && !changes.iter().any(Change::is_conflict)
            && !repository.git_folder().join("MERGE_HEAD").exists();
        let is_lost = |change: &&Change| {
            !change.is_conflict()
                && (change.is_unstaged() || staged_too && change.is_staged())
                && !walk.files.is_saved_elsewhere(&change.path)
        };
        details_of(walk, repository, changes.iter().filter(is_lost).map(|change| change.path.clone()).collect())
    });
}

fn details_of(walk: &Walk, repository: &Repository, paths: Vec<PathBuf>) -> Option<(Extent, Details)> {
    let mut tally = Tally::default();
    for (path, metadata) in paths.iter().filter_map(|path| Some((path, path.symlink_metadata().ok()?))) {
        tally.add(path, &metadata, true);
        tally.blame(path);
    }
    let details = || Details {
        summary: format!("discard changes to {}", tally.amount()),
        object: walk.files.name_paths(&paths).1,
        loss: Some(tally.loss()),
        preview: repository.diffstat(&paths),
        ..Details::default()
    };
    (!tally.is_empty()).then(|| (tally.extent(), details()))
}

pub fn reset(walk: &mut Walk, git: &Git) {
    let args = git.args("");
    if args.has("--hard --har --ha") || args.has("--reset") && args.has("-u") {
        let revision = args.operand(0).filter(|revision| *revision != "HEAD" && !args.has("--reset"));
        // A commit that the call has just made goes with the rest.
        if revision.is_some() && walk.files.overlay.git.saved_branches.is_empty() {
            walk.files.overlay.git.undo_commits();
        }
        drop_changes(walk, git, &findings::GIT_RESET_HARD, EVERYTHING, true);
        if let Some(revision) = revision {
            branches::move_branch(walk, git, None, revision);
        }
    }
}

pub fn checkout(walk: &mut Walk, git: &Git) {
    let args = git.args("-b -B -c -C --create --force-create --orphan --conflict --pathspec-from-file");
    if args.has("--ours --theirs -m --merge --conflict -2 -3") {
        return;
    }
    if let Some(branch) = args.value("-B -C --force-create") {
        branches::move_branch(walk, git, Some(branch), args.operand(0).unwrap_or("HEAD"));
    }
    walk.files.overlay.git.save_branches(args.value("-b -c --create").map(|_| args.operand(0).unwrap_or("HEAD")));
    let operands = args.texts();
    let is_path = |operand: &str| {
        operand.contains('*')
            || operand.starts_with(':')
            || walk.files.kind_of(operand, git.shell()).map_or(operand == ".", |kind| kind != Kind::Absent)
    };
    let first_path = match (args.double_dash, operands.as_slice()) {
        _ if git.name == "switch" || args.has("-b -B --orphan") => operands.len(),
        (Some(dashes), _) => args.operands.iter().take_while(|operand| operand.position < dashes).count(),
        // A name that is both a branch and a file is the branch.
        (None, [first, ..]) if is_path(first) => usize::from(
            *first != "."
                && walk.files.repository_of(git.shell()).is_some_and(|repository| repository.commit(first).is_some()),
        ),
        (None, _) => operands.len().min(1),
    };
    let paths = operands.get(first_path..).unwrap_or_default();
    if !paths.is_empty() {
        if first_path > 0 {
            bring_back(walk, git, paths);
        }
        return drop_changes(walk, git, &findings::GIT_RESTORE, paths, first_path > 0);
    }
    if args.has("-f --force --discard-changes --pathspec-from-file") {
        drop_changes(walk, git, &findings::GIT_RESTORE, EVERYTHING, true);
    }
    if let Some(branch) = args.value("-b -B -c -C --create --force-create --orphan").or(args.operand(0)) {
        walk.files.overlay.git.switched_to =
            Some(if branch == "-" { word::hole("PREVIOUS_BRANCH") } else { branch.to_owned() });
    }
}

pub fn restore(walk: &mut Walk, git: &Git) {
    let args = git.args("-s --source --conflict --pathspec-from-file");
    let is_staged = args.has("-S --staged");
    if (!is_staged || args.has("-W --worktree")) && !args.has("--ours --theirs -m --merge --conflict") {
        let paths = if args.has("--pathspec-from-file") { EVERYTHING.to_vec() } else { args.texts() };
        if args.has("-s --source") {
            bring_back(walk, git, &args.texts());
        }
        if !paths.is_empty() {
            drop_changes(walk, git, &findings::GIT_RESTORE, &paths, is_staged);
        }
    }
}

/// Files get the text that they had in some revision.
fn bring_back(walk: &mut Walk, git: &Git, paths: &[&str]) {
    for path in paths {
        let is_folder = walk.files.kind_of(path, git.shell()) == Some(Kind::Folder);
        changes::touch(walk, git.shell(), path, if is_folder { How::Fill(None) } else { How::Write(Content::Unknown) });
    }
}

/// `git diff | git apply -R` undoes the very changes that it is given.
pub fn apply(walk: &mut Walk, git: &Git) {
    programs::editing::patch(walk, &Call { args: git.words, ..git.call });
    let Stream::Text(patch) = git.call.stdin else { return };
    let (args, is_own_diff) = (git.args(""), word::producers(patch).any(|words| words.starts_with(&["git", "diff"])));
    if is_own_diff && args.has("-R --reverse") && !args.has("--cached --check") {
        drop_changes(walk, git, &findings::GIT_RESTORE, EVERYTHING, false);
    }
}

/// `git mv` replaces a file only if forced, and stages the new names.
pub fn rename(walk: &mut Walk, git: &Git) {
    let args = git.args("");
    let flag = if args.has("-f --force") { "-f" } else { "-n" };
    programs::run(walk, &[&["mv".to_owned(), flag.to_owned()], git.words].concat(), git.call.stdin, git.shell());
    let mut sources = args.texts();
    let Some(destination) = sources.pop() else { return };
    let inside =
        sources.iter().filter_map(|source| Some(format!("{destination}/{}", Path::new(source).file_name()?.to_str()?)));
    for path in inside.chain([destination.to_owned()]) {
        if let Place::Local(scope) = walk.files.locate(&path, git.shell())
            && walk.files.overlay.stakes(&scope).next().is_some_and(|stake| stake.place == scope && stake.real != scope)
        {
            walk.files.overlay.git.stage(&[Kept { scope, untracked_too: true }]);
        }
    }
}

/// `git rm` and `git checkout-index` leave a changed file alone unless forced.
pub fn forced(walk: &mut Walk, git: &Git) {
    let args = git.args("--prefix");
    if git.name == "rm" && !args.has("--cached -n --dry-run") {
        let how = How::Delete(if args.has("-r") { Reach::Folders } else { Reach::Files });
        args.texts().iter().for_each(|path| changes::touch(walk, git.shell(), path, how));
    }
    if args.has("-f --force") && !args.has("--cached -n --dry-run --prefix") {
        let paths = if args.has("-a --all") { EVERYTHING.to_vec() } else { args.texts() };
        drop_changes(walk, git, &findings::GIT_RESTORE, &paths, true);
    }
}

/// Without `--force`, git refuses to remove a worktree that has changes.
pub fn worktree(walk: &mut Walk, git: &Git) {
    let args = git.args("-b -B --reason");
    match args.texts().as_slice() {
        ["remove", paths @ ..] if args.has("-f --force") => {
            files::delete_as(walk, git.shell(), paths, Reach::Folders, &findings::GIT_WORKTREE_REMOVE);
        }
        ["add", path, ..] => super::creating::make_repository(walk, git, path),
        _ => {}
    }
}
