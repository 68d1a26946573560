//! Subcommands whose output often becomes a path or a branch name.

use super::Git;
use crate::files::Place;
use crate::git::Repository;
use crate::walk::{Ran, Walk};
use crate::word;

fn directory(walk: &Walk, git: &Git) -> Option<std::path::PathBuf> {
    let Place::Local(directory) = walk.files.locate(".", git.shell()) else { return None };
    let is_new = walk.files.overlay.is_in_new_repository(&directory);
    (!is_new).then_some(directory)
}

pub fn branch(walk: &Walk, git: &Git) -> Option<Ran> {
    let directory = walk.may_look_closer().then(|| directory(walk, git))??;
    Some(Ran::printing(super::current_branch(walk, &*walk.files.repository(&directory)?)? + "\n"))
}

pub fn of(walk: &Walk, git: &Git) -> Option<Ran> {
    const LISTING: &str =
        "-z -o --others -i --ignored -c --cached -m --modified -d --deleted --exclude-standard --directory";
    let words: Vec<&str> = git.words.iter().map(String::as_str).collect();
    let printed = |path: &std::path::Path| Ran::printing(crate::windows::text(walk.surroundings, path) + "\n");
    match (git.name, words.as_slice()) {
        ("rev-parse", ["--show-toplevel"]) => Some(printed(&Repository::around(&directory(walk, git)?)?.root)),
        ("rev-parse", ["--git-dir"]) => Some(printed(&Repository::around(&directory(walk, git)?)?.git_folder())),
        ("rev-parse", ["--abbrev-ref", "HEAD"]) => branch(walk, git),
        ("ls-files", _) => {
            let is_plain = git.args("").flags.iter().all(|flag| word::among(LISTING, &flag.name))
                && words.iter().all(|word| word::is_known(word));
            let directory = (is_plain && walk.may_look_closer()).then(|| directory(walk, git))??;
            let arguments = [&["-c", "core.quotePath=false", "ls-files"], words.as_slice()].concat();
            walk.files.repository(&directory)?.ask_about_files(&directory, &arguments).map(Ran::printing)
        }
        _ => None,
    }
}
