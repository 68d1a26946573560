//! Subcommands that make a new repository.

use super::Git;
use crate::files::changes::{self, How};
use crate::files::{self, Kind};
use crate::walk::Walk;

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
