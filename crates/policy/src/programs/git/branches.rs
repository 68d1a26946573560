//! Subcommands that leave commits with no branch.

use std::time::Instant;

use super::{Git, current_branch, lost_commits};
use crate::git::Repository;
use crate::walk::{WORD_BYTES, Walk};
use crate::{findings, word};

pub fn branch(walk: &mut Walk, git: &Git) {
    let args = git.args("-u --set-upstream-to --sort --format --contains --points-at");
    let is_forced = args.has("-f --force");
    match args.texts().as_slice() {
        _ if args.has("-r --remotes") => {}
        names if args.has("-D") || is_forced && args.has("-d --delete") => delete(walk, git, names),
        [.., new] if args.has("-M -C") || is_forced && args.has("-m -c --move --copy") => {
            move_branch(walk, git, Some(new), args.operand(0).filter(|old| old != new).unwrap_or("HEAD"));
        }
        [name, start @ ..] if is_forced => move_branch(walk, git, Some(name), start.first().unwrap_or(&"HEAD")),
        [_, start @ ..] if args.flags.is_empty() => {
            walk.files.overlay.git.save_branches([*start.first().unwrap_or(&"HEAD")])
        }
        _ => {}
    }
}

pub fn update_ref(walk: &mut Walk, git: &Git) {
    let args = git.args("-m");
    match (args.operand(0).and_then(|name| name.strip_prefix("refs/heads/")), args.operand(1)) {
        (Some(name), _) if args.has("-d") => delete(walk, git, &[name]),
        (Some(name), Some(revision)) => move_branch(walk, git, Some(name), revision),
        (None, _) if args.has("-d") && args.operand(0) == Some("refs/stash") => {
            super::stashes::drop_stashes(walk, git, None)
        }
        _ => {}
    }
}

/// A forced fetch into a local branch moves it.
pub fn fetch(walk: &mut Walk, git: &Git) {
    let args = git.args("--depth --filter -j");
    let is_forced = args.has("-f --force");
    let forced = args.texts().into_iter().skip(1).filter(|refspec| is_forced || refspec.starts_with('+'));
    for (source, branch) in forced.filter_map(|refspec| refspec.trim_start_matches('+').split_once(':')) {
        let theirs = format!("{}/{source}", args.operand(0).unwrap_or_default());
        move_branch(walk, git, Some(branch.trim_start_matches("refs/heads/")), &theirs);
    }
}

fn delete(walk: &mut Walk, git: &Git, names: &[&str]) {
    // `git branch --merged | xargs git branch -D` deletes only what is merged.
    let is_merged = |name: &&str| word::producers(name).any(|words| words.contains(&"--merged"));
    let names: Vec<&str> = names.iter().copied().filter(|name| !is_merged(name)).collect();
    walk.files.overlay.git.delete_branches(names.iter().copied());
    git.discard(walk, &findings::GIT_BRANCH_DELETE, "a branch", |walk, repository, _| {
        let (mut lost, mut commits) = (Vec::new(), Some(Vec::new()));
        for name in &names {
            let can_look = word::is_known(walk.files.note_unknown(name)) && Instant::now() < walk.files.deadline;
            let orphans = can_look.then(|| orphans(walk, git, repository, name, None)).flatten();
            if orphans.as_ref().is_none_or(|orphans| !orphans.is_empty()) {
                lost.push(*name);
                commits = commits.zip(orphans).map(|(mut all, more)| {
                    all.extend(more);
                    all
                });
            }
        }
        let summary = format!("delete {}", sayso_model::counted(lost.len(), "unmerged branch"));
        lost_commits(&summary, format!("branch {}", word::listed(&lost)), commits)
    });
}

/// Points a branch, by default the current one, at another revision.
pub fn move_branch(walk: &mut Walk, git: &Git, name: Option<&str>, revision: &str) {
    if !matches!(git.site(walk), super::Site::Here(..)) {
        return;
    }
    git.discard(walk, &findings::GIT_BRANCH_MOVE, "commits", |walk, repository, _| {
        let name = name.map(str::to_owned).or_else(|| current_branch(walk, repository))?;
        let commits = orphans(walk, git, repository, &name, Some(revision));
        lost_commits("drop commits that are on no other branch", format!("branch {name}"), commits)
    });
}

/// The commits of a branch that only it and the deleted ones reach. `None` if that cannot be measured.
fn orphans(
    walk: &mut Walk,
    git: &Git,
    repository: &Repository,
    name: &str,
    new_tip: Option<&str>,
) -> Option<Vec<String>> {
    let current = repository.branch();
    let is_current = current.as_deref() == Some(name);
    let so_far = &walk.files.overlay.git;
    if so_far.saved_branches.contains(name) || is_current && so_far.saved_branches.contains("HEAD") {
        return Some(Vec::new());
    }
    let Some(tip) = repository.commit(&format!("refs/heads/{name}")) else {
        return repository.is_readable().then(Vec::new);
    };
    let deleted = so_far.deleted_branches.clone();
    let head_stays = !is_current && current.is_some_and(|current| !deleted.contains(&current));
    if head_stays && repository.is_surely_shared(&tip) {
        return Some(Vec::new());
    }
    // Git compares each branch with each that is left out.
    if !walk.spend(git.shell(), deleted.size() * (WORD_BYTES + repository.branch_count())) {
        return None;
    }
    let new_tip = new_tip.and_then(|revision| repository.commit(revision));
    let doomed: Vec<&str> = deleted.iter().map(String::as_str).chain([name]).collect();
    let commits = repository.orphans(&tip, &doomed, new_tip.as_deref().as_slice())?;
    let mut heirs = new_tip.iter().map(String::as_str).chain((!is_current).then_some("HEAD")).chain(["origin/HEAD"]);
    Some(if commits.is_empty() || heirs.any(|heir| repository.has_changes_of(heir, &tip)) {
        Vec::new()
    } else {
        commits
    })
}
