//! `git clean`.

use std::path::{Path, PathBuf};

use super::{Git, Site};
use crate::args::Args;
use crate::files::{self, Kind, Place, Reach, glob};
use crate::git::Repository;
use crate::walk::Walk;
use crate::{findings, windows, word};

pub fn clean(walk: &mut Walk, git: &Git) {
    let args = git.args("-e --exclude");
    if args.has("-n --dry-run") {
        return;
    }
    let Site::Here(repository, directory) = git.site(walk) else {
        return git.discard(walk, &findings::GIT_CLEAN, "untracked files", |_, _, _| None);
    };
    let excluded: Vec<String> = args.values("-e --exclude").map(|pattern| format!("--exclude={pattern}")).collect();
    let pathspecs: Vec<&str> = args
        .texts()
        .into_iter()
        .map(|path| if word::is_known(walk.files.note_unknown(path)) { path } else { "." })
        .collect();
    let enters_folders = args.has("-d") || !pathspecs.is_empty();
    let selection: &[&str] = match (args.has("-x"), args.has("-X")) {
        (true, _) if excluded.is_empty() => &["--directory"],
        (true, _) => &[],
        (_, true) => &["--directory", "--ignored", "--exclude-standard"],
        _ if enters_folders => &["--exclude-standard"],
        _ => &["--directory", "--exclude-standard"],
    };
    let excluded: Vec<&str> = excluded.iter().map(String::as_str).collect();
    let arguments = [&["ls-files", "-z", "--others"], selection, &excluded, &["--"], &pathspecs].concat();
    let listing = repository.ask_about_files(&directory, &arguments).unwrap_or_else(|| "./".to_owned());
    let removes_repositories = args.named("-f --force").count() > 1;
    let is_removed = |path: &&str| {
        (enters_folders || !path.contains('/') || *path == "./")
            && (removes_repositories || *path == "./" || !Path::new(&directory).join(path).join(".git").exists())
    };
    let mut paths: Vec<&str> =
        listing.split_terminator('\0').filter(is_removed).map(|path| path.trim_end_matches('/')).collect();
    let moved = newly_untracked(walk, git, &args, &repository, &pathspecs);
    let moved = Vec::from_iter(
        moved.iter().filter_map(|place| Some(windows::text(walk.surroundings, place.strip_prefix(&directory).ok()?))),
    );
    let is_excluded = |path: &str| {
        let fits =
            |pattern: &str| path.split('/').chain([path]).any(|part| glob::matches(pattern.trim_matches('/'), part));
        args.values("-e --exclude").any(fits)
    };
    let is_file = |path: &str| !word::is_known(path) || walk.files.kind_of(path, git.shell()) == Some(Kind::File);
    let goes = |path: &&str| !is_excluded(path) && (enters_folders || !path.contains('/') && is_file(path));
    paths.extend(moved.iter().map(String::as_str).filter(goes));
    files::delete_as(walk, git.shell(), &paths, Reach::Folders, &findings::GIT_CLEAN);
}

/// Where the call has moved things to that git's listing cannot show yet, and that these options select.
fn newly_untracked(walk: &Walk, git: &Git, args: &Args, repository: &Repository, pathspecs: &[&str]) -> Vec<PathBuf> {
    let overlay = &walk.files.overlay;
    let mut places = Vec::new();
    for pathspec in if pathspecs.is_empty() { &["."] } else { pathspecs } {
        if let Place::Local(scope) = walk.files.locate(pathspec, git.shell()) {
            places.extend(overlay.stakes(&scope).filter(|stake| stake.place != stake.real).map(|stake| stake.place));
        }
    }
    places.retain(|place| !place.exists() && !overlay.git.has_staged(place) && !overlay.git.keeps(place, false));
    if !places.is_empty() && !args.has("-x") {
        let ignored = repository.ignored(&Vec::from_iter(places.iter().map(PathBuf::as_path)));
        places.retain(|place| ignored.as_ref().is_none_or(|ignored| ignored.contains(place) == args.has("-X")));
    }
    places.into_iter().map(|place| files::stand_in_of(&place).map_or(place.clone(), Path::to_owned)).collect()
}
