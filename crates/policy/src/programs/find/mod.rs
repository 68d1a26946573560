//! `find`: what it would match, and what it then does with that.

mod expression;
pub mod fd;

use std::time::Instant;

use super::{Call, xargs};
use crate::files::{self, Kind, Reach};
use crate::walk::{Ran, Stream, Walk};
use crate::word;
use expression::{Action, Entry, Expression, Search};

/// More files than anyone would put right again by hand.
const MANY: usize = 20;

pub fn run(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let is_options = |word: &&String| {
        word.strip_prefix('-').is_some_and(|flags| flags.bytes().all(|flag| b"HLPEXdsxf".contains(&flag)))
    };
    let (options, rest) = call.args.split_at(call.args.iter().take_while(is_options).count());
    let is_extended =
        options.concat().contains('E') || rest.iter().any(|word| word::among("posix-extended posix-egrep egrep", word));
    let (roots, words) =
        rest.split_at(rest.iter().take_while(|word| !word.starts_with('-') && !word::among("( !", word)).count());
    let roots: Vec<&str> = if roots.is_empty() { vec!["."] } else { roots.iter().map(String::as_str).collect() };
    let (search, expression) = Search::read(words, is_extended);
    if matches!(search.actions.as_slice(), [Action::Delete]) && !search.has_tests {
        files::delete(walk, call.shell, &roots, Reach::Folders);
        return Some(Ran::default());
    }
    let mut matches: Vec<Vec<String>> = vec![Vec::new(); search.actions.len()];
    for root in &roots {
        let found = if walk.may_look_closer() { visit(walk, call, &search, &expression, root) } else { None };
        let found = found.unwrap_or_else(|| {
            let name = search.only_name.unwrap_or("*");
            vec![vec![format!("{}/{}/{name}", root.trim_end_matches('/'), word::hole(""))]; matches.len()]
        });
        let bytes =
            size_of_val(found.as_slice()) + found.iter().map(|it| crate::walk::size_of_words(it)).sum::<usize>();
        if !walk.spend(call.shell, bytes) {
            break;
        }
        matches.iter_mut().zip(found).for_each(|(all, more)| all.extend(more));
    }
    walk.guesses.make();
    let mut output = Stream::Nothing;
    for (action, paths) in search.actions.iter().zip(matches) {
        let printed = act(walk, call, action, &roots, &paths);
        output = walk.concatenate(output, printed, call.shell);
    }
    Some(Ran { output, ..Ran::default() })
}

/// For each action, the paths below `root` that it may run on. `None` if the search cannot be finished.
fn visit(walk: &Walk, call: &Call, search: &Search, expression: &Expression, root: &str) -> Option<Vec<Vec<String>>> {
    let mut matches = vec![Vec::new(); search.actions.len()];
    let kind = walk.files.kind_of(root, call.shell)?;
    let mut pending = if kind == Kind::Absent { Vec::new() } else { vec![(root.to_owned(), kind == Kind::Folder, 0)] };
    while let Some((path, is_folder, depth)) = pending.pop() {
        if Instant::now() > walk.files.deadline {
            return None;
        }
        let children = || files::glob::list(walk, call.shell, &path);
        let is_empty = || {
            if is_folder {
                Some(children()?.is_empty())
            } else {
                Some(walk.files.read(&path, call.shell).is_some_and(|text| text.is_empty()))
            }
        };
        let mut entry = Entry { path: &path, is_folder, depth, is_empty: &is_empty, pruned: false };
        if depth >= search.min_depth {
            expression.evaluate(&mut entry, true, &mut matches);
        }
        if is_folder && !entry.pruned && search.max_depth.is_none_or(|max| depth < max) {
            let (folder, below) = (path.trim_end_matches('/'), children()?.into_iter().rev());
            pending.extend(below.map(|(name, is_folder)| (format!("{folder}/{name}"), is_folder, depth + 1)));
        }
    }
    Some(matches)
}

/// Carries out an action on the paths that were found below `roots`, and returns what it prints.
fn act(walk: &mut Walk, call: &Call, action: &Action, roots: &[&str], paths: &[String]) -> Stream {
    match action {
        Action::Print(end) => return Stream::Text(paths.iter().flat_map(|path| [path.as_str(), end]).collect()),
        Action::Delete => files::delete(walk, call.shell, paths, Reach::Files),
        // Changing each file that is found is a recursive change.
        Action::Run { words: [program, setting, ..], .. }
            if paths.len() > MANY && word::among("chmod chown chgrp", program) =>
        {
            let words = [program.as_str(), "-R", setting.as_str()].into_iter().chain(roots.iter().copied());
            super::run(walk, &words.map(str::to_owned).collect::<Vec<_>>(), &Stream::Nothing, call.shell);
        }
        Action::Run { words, in_its_folder: false } => return xargs::run_on(walk, call, words, "{}", paths),
        Action::Run { words, in_its_folder: true } => {
            for (folder, name) in paths.iter().map(|path| path.rsplit_once('/').unwrap_or((".", path))) {
                let shell = call.shell.within(folder);
                xargs::run_on(walk, &Call { shell: &shell, ..*call }, words, "{}", &[format!("./{name}")]);
                if walk.is_exhausted() {
                    break;
                }
            }
        }
    }
    Stream::Nothing
}
