//! Subcommands that give uncommitted work another copy, so that a later part of the call may drop it, and stashes.

use std::path::PathBuf;

use super::{Git, lost_commits};
use crate::files::changes::{self, How};
use crate::files::{self, Kept, Kind, Place};
use crate::findings;
use crate::git::Repository;
use crate::walk::Walk;

/// The given paths, or else the whole repository. Git is not asked: these run in nearly every session.
fn scopes(walk: &Walk, git: &Git, paths: &[&str], untracked_too: bool) -> Vec<Kept> {
    let located =
        |path: &&str| if let Place::Local(path) = walk.files.locate(path, git.shell()) { Some(path) } else { None };
    let root = || Some(Repository::around(&located(&".")?)?.root);
    let scopes: Vec<PathBuf> =
        if paths.is_empty() { root().into_iter().collect() } else { paths.iter().filter_map(located).collect() };
    scopes.into_iter().map(|scope| Kept { scope, untracked_too }).collect()
}

pub fn add(walk: &mut Walk, git: &Git) {
    let args = git.args("--chmod --pathspec-from-file");
    if !args.has("-n --dry-run -p --patch -i -N --intent-to-add")
        && (args.has("-A --all -u --update") || !args.operands.is_empty())
    {
        let staged = scopes(walk, git, &args.texts(), !args.has("-u --update"));
        walk.files.overlay.git.stage(&staged);
    }
}

pub fn commit(walk: &mut Walk, git: &Git) {
    let args = git.args("-m --message -F --file -C -c --author --date --fixup --squash --trailer -t");
    walk.private_texts.extend(args.values("-m --message").filter(|text| text.contains('\n')).map(str::to_owned));
    if args.has("--dry-run") {
        return;
    }
    let named = if args.has("-a --all") || !args.operands.is_empty() {
        scopes(walk, git, &args.texts(), false)
    } else {
        Vec::new()
    };
    walk.files.overlay.git.commit(&named);
    walk.files.overlay.git.committed_index |= args.operands.is_empty();
}

pub fn merge(walk: &mut Walk, git: &Git) {
    walk.files.overlay.git.save_branches(git.args("-m -s -X -F").texts());
}

pub fn stash(walk: &mut Walk, git: &Git) {
    let args = git.args("-m --message");
    let operands = args.texts();
    let is_subcommand =
        args.operands.first().is_some_and(|first| args.double_dash.is_none_or(|dashes| first.position < dashes));
    match if is_subcommand { operands.split_first() } else { Some((&"push", operands.as_slice())) } {
        Some((name @ (&"push" | &"save"), paths)) if !args.has("-p --patch -S --staged") => {
            let kept = scopes(
                walk,
                git,
                if *name == "save" { &[] } else { paths },
                args.has("-u --include-untracked -a --all"),
            );
            walk.files.overlay.git.stash(&kept);
        }
        Some((&"pop", _)) => walk.files.overlay.git.drop_stash(),
        Some((&"apply" | &"branch", _)) => walk.files.overlay.git.stash_applied = true,
        Some((&"drop", _)) if walk.files.overlay.git.stash_applied => walk.files.overlay.git.drop_stash(),
        Some((&"drop", which)) => drop_stashes(walk, git, Some(which.first().unwrap_or(&"0"))),
        Some((&"clear", _)) => drop_stashes(walk, git, None),
        _ => {}
    }
}

/// Drops one stash, given as `stash@{1}` or `1`, or all.
pub fn drop_stashes(walk: &mut Walk, git: &Git, which: Option<&str>) {
    /// How many lost stashes are counted.
    const MOST: usize = 1000;
    let number =
        which.and_then(|which| which.trim_start_matches("stash@{").trim_end_matches('}').parse::<usize>().ok());
    git.discard(walk, &findings::GIT_STASH_DROP, "a stash", |walk, repository, directory| {
        let has_changes = || repository.changes(directory, &[]).is_none_or(|changes| !changes.is_empty());
        // Where nothing has changed, only a stash of untracked files is made.
        let work = &walk.files.overlay.git;
        let all = work.stash_count() + work.doubted_stashes.0;
        let with_untracked = work.stashes_with_untracked() + work.doubted_stashes.1;
        let made = if all > with_untracked && has_changes() { all } else { with_untracked };
        let is_applied = |stash: &str| {
            stash.split(' ').next().is_some_and(|name| name.starts_with("stash@") && repository.holds_stash(name))
        };
        let stashes: Option<Vec<String>> = repository.stashes().map(|old| {
            let own = std::iter::repeat_n("the changes that this call stashes", made);
            let mut all = own.chain(old.iter().map(String::as_str));
            match number {
                Some(number) => {
                    all.nth(number).filter(|stash| !is_applied(stash)).map(str::to_owned).into_iter().collect()
                }
                None => all.take(MOST).map(str::to_owned).collect(),
            }
        });
        let count = sayso_model::counted(stashes.as_ref().map_or(1, Vec::len), "stash");
        let object = match (which, number) {
            (_, Some(number)) => format!("stash@{{{number}}}"),
            (which, _) => which.unwrap_or("every stash").to_owned(),
        };
        lost_commits(&format!("drop {count}"), object, stashes)
    });
    walk.files.overlay.git.drop_stash();
}

pub fn new_repository(walk: &mut Walk, git: &Git) {
    let is_clone = git.name == "clone";
    let args =
        git.args("-b --branch --initial-branch --depth -o --origin -c --config --reference --filter --template -j");
    let from_url =
        || args.operand(0)?.trim_end_matches('/').rsplit(['/', ':']).next().map(|name| name.trim_end_matches(".git"));
    if let Some(path) = if is_clone { args.operand(1).or_else(from_url) } else { args.operand(0).or(Some(".")) } {
        if is_clone {
            changes::touch(walk, git.shell(), path, How::Fill(None));
        }
        make_repository(walk, git, path);
    }
}

pub fn make_repository(walk: &mut Walk, git: &Git, path: &str) {
    files::create(walk, git.shell(), &format!("{path}/.git"), Kind::Folder);
}
