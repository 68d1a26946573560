//! Subcommands that give uncommitted work another copy, so that a later part of the call may drop it.

use std::path::PathBuf;

use super::Git;
use crate::files::{Kept, Place};
use crate::git::Repository;
use crate::walk::Walk;

/// The given paths, or else the whole repository. Git is not asked: these run in nearly every session.
pub fn scopes(walk: &Walk, git: &Git, paths: &[&str], untracked_too: bool) -> Vec<Kept> {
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
