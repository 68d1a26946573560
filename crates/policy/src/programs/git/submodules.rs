//! Changes in submodules. Each is asked as a repository of its own, which keeps its filters from running.

use super::{Git, Site, worktree};
use crate::files::{self, Reach};
use crate::findings::{self, Finding};
use crate::programs::Call;
use crate::walk::Walk;
use crate::word;

/// With `--force`, `git submodule update` checks each one out afresh, and `deinit --all` empties each.
pub fn force(walk: &mut Walk, git: &Git) {
    let args = git.args("--reference --depth -j --jobs --filter --ref-format");
    match args.texts().as_slice() {
        _ if !args.has("-f --force") => {}
        ["update", paths @ ..] if !args.has("-m --merge -r --rebase") => {
            drop_changes(walk, git, &findings::GIT_RESTORE, paths, args.has("--recursive"));
        }
        ["deinit"] if args.has("--all") => {
            let folders = folders(walk, git, &[]).unwrap_or_else(|| vec![word::hole("SUBMODULES")]);
            files::delete(walk, git.shell(), &folders, Reach::Folders);
        }
        _ => {}
    }
}

/// Whether a subcommand does in the submodules what it does in the repository.
pub fn are_included(walk: &Walk, git: &Git) -> bool {
    let is_on = |value: &str| word::among("true yes on 1", &value.to_ascii_lowercase());
    let by_setting = || {
        let repository = walk.files.repository_of(git.shell());
        repository.is_some_and(|repository| repository.setting("submodule.recurse").is_some_and(is_on))
    };
    let args = git.args("");
    let flag = args.named("--recurse-submodules --no-recurse-submodules").last();
    word::among("reset read-tree checkout switch restore", git.name)
        && flag.map_or_else(by_setting, |flag| flag.name == "--recurse-submodules" && flag.value.is_none_or(is_on))
}

/// Reports the changes in the submodules within `pathspecs`, and if `recursive` in theirs too.
pub fn drop_changes(walk: &mut Walk, git: &Git, finding: &Finding, pathspecs: &[&str], recursive: bool) {
    let Some(folders) = folders(walk, git, pathspecs) else {
        let unknown = super::lost_commits("discard uncommitted changes", "every submodule".to_owned(), None);
        return git.discard(walk, finding, "uncommitted changes", |_, _, _| unknown);
    };
    for folder in folders {
        let shell = git.shell().within(&folder);
        let inner = Git { call: Call { shell: &shell, ..git.call }, ..*git };
        walk.nested(&shell, |walk| {
            worktree::drop_own_changes(walk, &inner, finding, worktree::EVERYTHING, true);
            if recursive {
                drop_changes(walk, &inner, finding, &[], true);
            }
        });
    }
}

/// The submodules within `pathspecs` that are checked out, or `None` if git does not say.
fn folders(walk: &mut Walk, git: &Git, pathspecs: &[&str]) -> Option<Vec<String>> {
    // Where the repository cannot be seen, neither can whether it has submodules.
    let Site::Here(repository, directory) = git.site(walk) else { return Some(Vec::new()) };
    if !repository.root.join(".gitmodules").exists() {
        return Some(Vec::new());
    }
    let pathspecs = if pathspecs.is_empty() { worktree::EVERYTHING } else { worktree::readable(walk, pathspecs) };
    let listing =
        repository.ask_about_files(&directory, &[&["ls-files", "-z", "--stage", "--"], pathspecs].concat())?;
    let links = listing.split_terminator('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once('\t'));
    let is_checked_out = |path: &&str| !directory.join(path).is_symlink() && directory.join(path).join(".git").exists();
    Some(links.map(|(_, path)| path).filter(is_checked_out).map(|path| format!("./{path}")).collect())
}
