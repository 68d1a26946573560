//! Finding files by wildcard, whatever their letter case.

use sayso_paths::text::has_drive;

use super::split;
use crate::files::{Kind, glob};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

/// Which of the things in a folder are wanted.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// Patterns of which a name must fit one, if there are any.
    pub names: Vec<String>,
    /// A pattern that it must fit as well.
    pub filter: Option<String>,
    pub excluded: Vec<String>,
    pub kind: Option<Kind>,
    pub recurses: bool,
    /// Git marks its folder as hidden, which most listings leave out.
    pub skips_git: bool,
}

/// Whether text fits a wildcard pattern. `*.*` fits a name without a dot too.
pub fn fits(pattern: &str, text: &str) -> bool {
    pattern == "*.*"
        || pattern.eq_ignore_ascii_case(text)
        || glob::matches(&pattern.to_lowercase(), &text.to_lowercase())
}

/// The paths that a pattern names.
pub fn expand(walk: &Walk, shell: &Shell, pattern: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    for piece in pattern.split_inclusive('/') {
        let name = piece.trim_end_matches('/');
        if !glob::has_wildcard(name) {
            found.iter_mut().for_each(|path| path.push_str(piece));
            continue;
        }
        let slash = if name == piece { "" } else { "/" };
        let search = Search { filter: Some(name.to_owned()), ..Search::default() };
        found = found.iter().flat_map(|folder| search.below(walk, shell, folder)).map(|path| path + slash).collect();
    }
    found
}

impl Search {
    /// Whether a path's last name may be wanted.
    pub fn admits(&self, path: &str) -> bool {
        let name = split(path).1;
        let may_fit = |pattern: &String| !word::is_known(pattern) || fits(pattern, name);
        !word::is_known(path)
            || self.filter.iter().all(may_fit)
                && (self.names.is_empty() || self.names.iter().any(may_fit))
                && !self.excluded.iter().any(|pattern| fits(pattern, name))
                && !(self.skips_git && name == ".git")
    }

    /// The wanted paths in a folder. If it cannot be listed, a path for each pattern stands for them.
    pub fn below(&self, walk: &Walk, shell: &Shell, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) };
        walk.may_look_closer().then(|| self.list(walk, shell, &prefix)).flatten().unwrap_or_else(|| {
            let is_all = |pattern: &&String| word::among("* *.*", pattern);
            let patterns: Vec<&String> =
                self.names.iter().chain(&self.filter).filter(|pattern| !is_all(pattern)).collect();
            let absolute = shell.absolute(&prefix);
            let is_listable = shell.host.is_none() && (!has_drive(&absolute) || walk.files.is_here(&absolute));
            let hole = if is_listable { word::hole("") } else { String::new() };
            if patterns.is_empty() {
                return vec![format!("{prefix}{hole}*")];
            }
            patterns.iter().map(|pattern| format!("{prefix}{}/{pattern}", word::hole(""))).collect()
        })
    }

    fn list(&self, walk: &Walk, shell: &Shell, prefix: &str) -> Option<Vec<String>> {
        let (mut found, mut folders) = (Vec::new(), vec![prefix.to_owned()]);
        while let Some(folder) = folders.pop() {
            for (name, is_folder) in glob::list_in_time(walk, shell, &folder)? {
                if is_folder && self.recurses && !(self.skips_git && name == ".git") {
                    folders.push(format!("{folder}{name}/"));
                }
                if self.kind.is_none_or(|kind| is_folder == (kind == Kind::Folder)) && self.admits(&name) {
                    found.push(format!("{folder}{name}"));
                }
            }
        }
        Some(found)
    }
}
