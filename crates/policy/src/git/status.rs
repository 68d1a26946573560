//! The working tree against the index.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sayso_paths::System;

use super::Repository;

/// A loop asks about one path after another. After this many, the whole index is read once instead.
const MAX_SCOPED_INDEXES: usize = 3;
/// How many paths git is given at once.
const MAX_SCOPES: usize = 64;

/// A tracked file that differs from the last commit.
#[derive(Debug)]
pub struct Change {
    pub path: PathBuf,
    /// Git's two status letters: for the index, and for the working tree.
    letters: [u8; 2],
}

impl Change {
    pub fn is_conflict(&self) -> bool {
        self.letters.contains(&b'U') || matches!(&self.letters, b"AA" | b"DD")
    }

    /// Whether the index holds content that no commit has.
    pub fn is_staged(&self) -> bool {
        matches!(self.letters, [b'M' | b'A' | b'T', _])
    }

    /// Whether the file holds content that the index has not.
    pub fn is_unstaged(&self) -> bool {
        matches!(self.letters, [_, b'M' | b'A' | b'T'])
    }
}

/// Tracked files, by their path from the root, each with whether it is the same as in the last commit.
#[derive(Debug)]
pub struct Index {
    root: PathBuf,
    system: System,
    files: HashMap<String, bool>,
    /// The same paths, by their folded form.
    spellings: OnceLock<HashMap<String, String>>,
}

impl Index {
    /// `None` for a file that is not tracked.
    pub fn is_committed(&self, path: &Path) -> Option<bool> {
        let name = slashed(self.system, path.strip_prefix(&self.root).ok()?.to_str()?);
        let name =
            if self.system.folds() && !self.files.contains_key(&*name) { self.twin(&name, path)? } else { &*name };
        self.files.get(name).copied()
    }

    /// Git keeps the letter case that a file was added with, and on macOS composes its letters. The disk may not.
    fn twin(&self, name: &str, path: &Path) -> Option<&str> {
        let spelling = |name: &String| (self.system.fold(name).into_owned(), name.clone());
        let spellings = self.spellings.get_or_init(|| self.files.keys().map(spelling).collect());
        let twin = spellings.get(&*self.system.fold(name))?;
        (stored(self.system, &self.root.join(twin)) == path).then_some(twin)
    }
}

/// A path as git writes it.
fn slashed(system: System, path: &str) -> Cow<'_, str> {
    if system.is_windows() { path.replace('\\', "/").into() } else { path.into() }
}

/// A path that git gave, as the disk spells it.
fn stored(system: System, path: &Path) -> PathBuf {
    system.folds().then(|| system.resolve(path, false, &system)).flatten().unwrap_or_else(|| path.to_owned())
}

impl Repository {
    /// The changes within pathspecs, which are read from `directory`. `None` if git fails.
    pub fn changes(&self, directory: &Path, pathspecs: &[&str]) -> Option<Vec<Change>> {
        let (system, mut folders) = (self.system, HashMap::new());
        let located = |change: Change| {
            let mut path = self.root.join(&change.path);
            if let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| system.folds()) {
                let inside = folders.entry(folder.to_owned()).or_insert_with(|| stored(system, folder)).join(name);
                path = (system.stored_name)(&inside).map_or_else(|| inside.clone(), |name| inside.with_file_name(name));
            }
            Change { path, ..change }
        };
        Some(self.status(directory, pathspecs)?.into_iter().map(located).collect())
    }

    /// The same with each path as git spells it, from the root.
    fn status(&self, directory: &Path, pathspecs: &[&str]) -> Option<Vec<Change>> {
        // For past calls, one shared answer serves every plain path, and where nothing has changed, every pathspec.
        if !pathspecs.is_empty() && self.answers().is_some() {
            let mut all = self.status(&self.root, &[])?;
            let scopes: Option<Vec<_>> = pathspecs.iter().map(|pathspec| self.scope(directory, pathspec)).collect();
            if scopes.is_some() || all.is_empty() {
                all.retain(|change| {
                    scopes.iter().flatten().any(|scope| self.root.join(&change.path).starts_with(scope))
                });
                return Some(all);
            }
        }
        // Looking inside a submodule would run that one's filters.
        let status = ["status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=all", "--"];
        let output = self.ask_about_files(directory, &[&status, pathspecs].concat())?;
        let change =
            |entry: &str| Some(Change { path: entry.get(3..)?.into(), letters: *entry.as_bytes().first_chunk()? });
        Some(output.split_terminator('\0').filter_map(change).collect())
    }

    /// The file or folder that a pathspec stands for, if it has no wildcard or magic and only one spelling.
    fn scope(&self, directory: &Path, pathspec: &str) -> Option<PathBuf> {
        let is_plain = !pathspec.starts_with([':', '/']) && !pathspec.contains(['*', '?', '[', '\\']);
        match pathspec {
            ":/" => Some(self.root.clone()),
            _ if self.system.folds() || pathspec.is_empty() || pathspec.contains("..") => None,
            _ => is_plain.then(|| directory.join(pathspec)),
        }
    }

    /// The tracked files in at least these paths. Empty if git fails, so that nothing counts as committed.
    pub fn index(&self, scopes: &[&Path]) -> Arc<Index> {
        let read_whole = || self.read_index(&[]);
        if let Some(answers) = self.answers() {
            return answers.indexes.get(self.root.clone(), read_whole);
        }
        let inside: Vec<&Path> = scopes.iter().copied().filter(|scope| scope.starts_with(&self.root)).collect();
        let is_whole = scopes.iter().any(|scope| self.root.starts_with(scope)) || inside.len() > MAX_SCOPES;
        if is_whole || self.scoped_indexes.replace(self.scoped_indexes.get() + 1) >= MAX_SCOPED_INDEXES {
            return Arc::clone(self.whole_index.get_or_init(read_whole));
        }
        self.read_index(&inside)
    }

    fn read_index(&self, scopes: &[&Path]) -> Arc<Index> {
        let files = self.tracked(scopes).unwrap_or_default();
        Arc::new(Index { root: self.root.clone(), system: self.system, files, spellings: OnceLock::new() })
    }

    fn tracked(&self, scopes: &[&Path]) -> Option<HashMap<String, bool>> {
        let pathspecs: Vec<String> = scopes.iter().map(|scope| self.literal(scope)).collect();
        let pathspecs: Vec<&str> = pathspecs.iter().map(String::as_str).collect();
        let listing = self.ask(&[&["ls-files", "-z", "-v", "--"], pathspecs.as_slice()].concat())?;
        // Any tag but `H` marks a file whose changes git has been told not to look for.
        let tagged = listing.split_terminator('\0').filter_map(|entry| entry.split_once(' '));
        let mut files: HashMap<String, bool> = tagged.map(|(tag, path)| (path.to_owned(), tag == "H")).collect();
        if !files.is_empty() {
            for change in self.status(&self.root, &pathspecs)? {
                files.insert(change.path.to_string_lossy().into_owned(), false);
            }
        }
        Some(files)
    }

    /// Those of `paths` that git's patterns ignore. `None` if git fails.
    pub fn ignored(&self, paths: &[&Path]) -> Option<HashSet<PathBuf>> {
        self.check_ignore(paths, "--no-index")
    }

    /// The same without those that hold a tracked file, for which git must read its index.
    pub fn ignored_and_untracked(&self, paths: &[&Path]) -> Option<HashSet<PathBuf>> {
        self.check_ignore(paths, "--index")
    }

    fn check_ignore(&self, paths: &[&Path], flag: &str) -> Option<HashSet<PathBuf>> {
        let input = paths.iter().map(|path| format!("{}\0", slashed(self.system, &path.to_string_lossy()))).collect();
        let (code, output) = self.run(&self.root, &[], &["check-ignore", "-z", "--stdin", flag], Some(input))?;
        // It exits with 1 if none is ignored.
        matches!(code, 0 | 1).then(|| output.split_terminator('\0').map(PathBuf::from).collect())
    }

    pub fn tracks_any(&self, path: &Path) -> bool {
        self.ask(&["ls-files", "--", &self.literal(path)]).is_none_or(|listing| !listing.is_empty())
    }

    /// How files differ from a commit, as `git diff --stat` shows it. It is for the dialog, so a past call has none.
    pub fn diffstat(&self, paths: &[PathBuf]) -> Option<String> {
        if self.answers().is_some() {
            return None;
        }
        let pathspecs: Vec<String> = paths.iter().take(MAX_SCOPES).map(|path| self.literal(path)).collect();
        let diff = "-c core.quotePath=false diff-index --stat=72,48,12 --no-ext-diff --no-textconv HEAD --".split(' ');
        let arguments: Vec<&str> = diff.chain(pathspecs.iter().map(String::as_str)).collect();
        let stat = self.ask_about_files(&self.root, &arguments)?;
        Some(stat.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")).filter(|stat| !stat.is_empty())
    }

    /// A pathspec for one path, however git spells it.
    pub(super) fn literal(&self, path: &Path) -> String {
        let magic = if self.system.folds() { "literal,icase" } else { "literal" };
        format!(":({magic}){}", slashed(self.system, &path.to_string_lossy()))
    }
}
