//! Creating files, and replacing what they hold.

use std::path::{Path, PathBuf};

use super::changes::{self, Change, How};
use super::overlay::{Entry, Written};
use super::{Files, Kind, PIPES, Place, kinds};
use crate::findings::{self, Finding};
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use crate::{windows, word};

/// The longest text that is remembered as a file's content, in case the call goes on to run it.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// The same for all of a call's texts together.
const MAX_REMEMBERED_BYTES: usize = 32 << 20;

/// What is written to a file.
#[derive(Debug, Clone, Copy)]
pub enum Content<'a> {
    /// Text, which may have holes.
    Text(&'a str),
    /// The content of the file at this path.
    CopyOf(&'a str),
    Unknown,
}

impl Content<'_> {
    /// The text, where it can be told. It may have holes.
    pub fn read(self, walk: &Walk, shell: &Shell) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.to_owned()),
            Self::CopyOf("/dev/null") => Some(String::new()),
            Self::CopyOf(source) => walk.files.read(source, shell),
            Self::Unknown => None,
        }
    }

    fn is_empty(self) -> bool {
        match self {
            Self::Text(text) => text.trim().is_empty(),
            Self::CopyOf(path) => matches!(path, "/dev/null" | "/dev/zero" | "/dev/urandom" | "/dev/random"),
            Self::Unknown => false,
        }
    }

    /// Whether it is a file's old version, so that writing it discards work as a checkout would.
    fn is_from_history(self) -> bool {
        let shows = |words: Vec<&str>| matches!(words.as_slice(), ["git", "show" | "cat-file", ..]);
        matches!(self, Self::Text(text) if word::is_hole(text) && word::producers(text).any(shows))
    }

    /// What flows through the pipe that this is a copy of, as in `cp <(…) file`. A pipe is no file to copy.
    fn piped(self, walk: &Walk, shell: &Shell) -> Option<String> {
        matches!(self, Self::CopyOf(source) if source.starts_with(PIPES)).then(|| self.read(walk, shell))?
    }
}

/// Creates a file or replaces its content.
pub fn write(walk: &mut Walk, shell: &Shell, path: &str, content: Content) {
    if let Some(text) = content.piped(walk, shell) {
        return write(walk, shell, path, Content::Text(&text));
    }
    if !word::is_known(path) && shell.host.is_none() {
        walk.files.overlay.written_blind.insert_mut(super::tidy(&shell.absolute(path)));
    }
    let finding = if content.is_empty() { findings::EMPTY_FILE } else { findings::REPLACE_FILE };
    let guards = |path: &Path| content.is_empty() || is_precious_by_name(path);
    let Some(located) = writable(walk, shell, path, How::Write(content), guards, &finding) else { return };
    walk.files.rewind(&located);
    let is_unchanged = |files: &Files| match content {
        Content::Text(text) => files.read(path, shell).is_some_and(|old| text.starts_with(old.trim_end())),
        _ => false,
    };
    if walk.files.kind(&located) != Some(Kind::Absent) {
        let is_guarded = !kinds::is_log(&located)
            && (content.is_empty() || content.is_from_history() || walk.files.is_precious(&located));
        if !is_guarded || is_unchanged(&walk.files) || crate::tamper::is_edit_of_settings(walk, shell, path, content) {
            // Still the user's file, so deleting it later must still ask. Only a script's new text matters.
            let text = Written::new(&walk.files.remember(content));
            return walk.files.overlay.rewrite(&located, text);
        }
        replace(walk, &located, &finding);
    }
    put_new(walk, shell, &located, content);
}

fn put_new(walk: &mut Walk, shell: &Shell, located: &Path, content: Content) {
    walk.files.note_new(located);
    match content {
        Content::CopyOf(source) if !content.is_empty() => {
            if let Place::Local(source) = walk.files.locate(source, shell) {
                walk.files.overlay.copy(&source, located);
            }
        }
        _ => {
            let text = Written::new(&walk.files.remember(content));
            walk.files.overlay.put(located, Entry::File(text));
        }
    }
}

pub fn append(walk: &mut Walk, shell: &Shell, path: &str, content: Content) {
    let piped = content.piped(walk, shell);
    let content = piped.as_deref().map_or(content, Content::Text);
    keep_and_write(walk, shell, path, content, How::Append(content));
}

/// Writes a text that was made from the file's own, which is an edit and so loses nothing.
pub fn write_back(walk: &mut Walk, shell: &Shell, path: &str, content: Content) {
    keep_and_write(walk, shell, path, content, How::Write(content));
}

fn keep_and_write(walk: &mut Walk, shell: &Shell, path: &str, content: Content, how: How) {
    let Some(located) = writable(walk, shell, path, how, |_| false, &findings::REPLACE_FILE) else { return };
    walk.files.rewind(&located);
    if walk.files.kind(&located) == Some(Kind::Absent) {
        return put_new(walk, shell, &located, content);
    }
    let text = walk.files.remember(content);
    let overlay = &mut walk.files.overlay;
    let so_far =
        if matches!(how, How::Append(_)) { overlay.content(&located) } else { overlay.written(&located).cloned() };
    // With a hole in it, a file of the user's could not be read at all.
    if let Some(so_far) = so_far.filter(|so_far| !so_far.follows_disk() || word::is_known(&text)) {
        overlay.rewrite(&located, so_far.followed_by(&text));
    }
}

/// Makes an empty file or folder where there is none, as `touch` and `mkdir -p` do.
pub fn create(walk: &mut Walk, shell: &Shell, path: &str, kind: Kind) {
    let place = walk.files.locate(path, shell);
    changes::note(walk, shell, &Change { path, place: &place, how: How::Create(kind) });
    let Place::Local(path) = place else { return };
    walk.files.rewind(&path);
    if walk.files.kind(&path) == Some(Kind::Absent) {
        walk.files.note_new(&path);
        walk.files.overlay.put(&path, Entry::empty(kind));
    }
}

/// The local file that a write lands in. A write to a disk, or to a file on another machine that `guards` accepts,
/// is reported here.
pub(super) fn writable(
    walk: &mut Walk,
    shell: &Shell,
    path: &str,
    how: How,
    guards: impl Fn(&Path) -> bool,
    finding: &Finding,
) -> Option<PathBuf> {
    let plain = shell.plain(path);
    if kinds::is_disk(&plain) {
        let summary = "write over a disk".to_owned();
        let target = shell.machine();
        let details = Details { summary, target, object: path.to_owned(), ..Details::default() };
        walk.report(&findings::WRITE_DISK, details);
    }
    if changes::is_stream(&plain) {
        crate::tamper::stream(walk, shell, &plain);
        return None;
    }
    let place = walk.files.locate(path, shell);
    changes::note(walk, shell, &Change { path, place: &place, how });
    let is_elsewhere = |path: &str| shell.host.is_some() || shell.is_on_windows() && windows::is_on_network(path);
    match place {
        Place::Local(path) => Some(path).filter(|path| walk.files.kind(path) != Some(Kind::Folder)),
        Place::Unknown(path) if is_elsewhere(&path) && guards(path.as_ref()) && !kinds::reads_as_disposable(&path) => {
            let path = if shell.host.is_none() { walk.files.written(&path) } else { path };
            let summary = "overwrite a file that Sayso cannot see".to_owned();
            walk.report(finding, Details { summary, target: walk.place(shell), object: path, ..Details::default() });
            None
        }
        _ => None,
    }
}

/// Reports what is lost when a located file's content goes.
pub(super) fn replace(walk: &mut Walk, path: &Path, finding: &Finding) {
    let paths = [path.to_owned()];
    let (target, object) = walk.files.name_paths(&paths);
    let tally = walk.files.lose(&paths);
    if !tally.is_empty() {
        let verb = if finding.id == findings::EMPTY_FILE.id { "empty" } else { "overwrite" };
        let summary = format!("{verb} {}", tally.amount());
        let details = Details { summary, target, object, loss: Some(tally.loss()), preview: None };
        walk.report_reaching(tally.extent(), finding, details);
    }
}

pub fn is_precious_by_name(path: &Path) -> bool {
    let name = Path::new(path.file_name().unwrap_or_default());
    kinds::is_credential(path)
        || kinds::is_data(name)
        || word::among(".bashrc .zshrc .profile fstab passwd sudoers", &name.to_string_lossy())
}

impl Files<'_> {
    /// The text to keep as a file's content, which is a hole if it is unknown or too long.
    pub(super) fn remember(&mut self, content: Content) -> String {
        match content {
            Content::Text(text) if text.len() <= MAX_TEXT_BYTES && self.remembered_bytes < MAX_REMEMBERED_BYTES => {
                self.remembered_bytes += text.len();
                text.to_owned()
            }
            _ => word::output_of(["cat"]),
        }
    }

    /// Whether a file is anything but a project's source or document, which agents are there to rewrite.
    pub(super) fn is_precious(&self, path: &Path) -> bool {
        if kinds::is_credential(path) {
            return true;
        }
        let repository = self.repository(path).map(|repository| repository.root.clone());
        let project = repository.filter(|root| !self.home().starts_with(root));
        match project.iter().chain(self.projects()).find_map(|root| path.strip_prefix(root).ok()) {
            Some(within) => kinds::is_data(within),
            None => !kinds::is_agents_note(path, self.home()),
        }
    }

    /// Notes that a path and the folders missing above it are about to be made, unless the disk has them.
    pub(super) fn note_new(&mut self, path: &Path) {
        let missing: Vec<&Path> =
            path.ancestors().skip(1).take_while(|above| self.kind(above) == Some(Kind::Absent)).collect();
        missing.iter().rev().for_each(|folder| self.overlay.put(folder, Entry::Folder));
        let top = missing.last().copied().unwrap_or(path);
        let is_inside_new =
            top.parent().is_some_and(|parent| !matches!(self.overlay.view(parent), super::View::Disk(_)));
        if !is_inside_new && top.symlink_metadata().is_err() {
            self.notes.made_at(top, std::time::SystemTime::now());
        }
    }
}
