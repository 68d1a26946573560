//! Making, applying and dropping stashes.

use super::saving::scopes;
use super::{Git, lost_commits};
use crate::findings;
use crate::walk::Walk;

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
