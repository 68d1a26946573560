//! Copying, moving, linking and uploading files.

use std::fs;
use std::path::Path;

use super::changes::{self, Change, How};
use super::overlay::{Entry, View, Written};
use super::write::{Content, is_precious_by_name, replace, writable, write};
use super::{Files, Kind, Place, Reach, delete, kinds};
use crate::findings;
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use crate::{tamper, word};

/// How a copy or a move treats its source and what is in its way.
#[derive(Debug, Clone, Copy)]
pub struct Transfer {
    pub moves: bool,
    /// Whether what is in the way stays, or is kept as a backup.
    pub spares: bool,
}

impl Transfer {
    pub const MOVE: Self = Self { moves: true, spares: false };
    pub const COPY: Self = Self { moves: false, spares: false };
}

/// Copies or moves into `destination` if it is a folder, and otherwise onto it.
pub fn transfer_into<S: AsRef<str>>(walk: &mut Walk, shell: &Shell, sources: &[S], destination: &str, how: Transfer) {
    let is_folder = sources.len() > 1
        || walk
            .files
            .kind_of(destination, shell)
            .map_or(shell.plain(destination).ends_with('/'), |kind| kind == Kind::Folder);
    for source in sources.iter().map(AsRef::as_ref) {
        let plain = shell.plain(source);
        let name = plain.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        transfer(
            walk,
            shell,
            source,
            &if is_folder { format!("{destination}/{name}") } else { destination.to_owned() },
            how,
        );
    }
}

/// Copies or moves `source` onto exactly `destination`.
pub fn transfer(walk: &mut Walk, shell: &Shell, source: &str, destination: &str, how: Transfer) {
    let (source, destination) = (&*shell.plain(source), &*shell.plain(destination));
    if how.moves && destination == "/dev/null" {
        return delete(walk, shell, &[source], Reach::Folders);
    }
    if !source.is_empty() && changes::is_stream(source) || kinds::is_disk(destination) {
        return write(walk, shell, destination, Content::CopyOf(source));
    }
    // A move takes a link itself, and a copy what it leads to.
    let locate = if how.moves { Files::locate_entry } else { Files::locate };
    let (mut from, to) = (locate(&walk.files, source, shell), locate(&walk.files, destination, shell));
    if let (Place::Unknown(path), true) = (&from, how.moves) {
        walk.files.moved_blind = true;
        from = walk.files.bring_into_sight(path).map_or(from, Place::Local);
    }
    // `mv` makes no folders.
    let lacks_folder = |to: &Path| to.parent().is_some_and(|folder| walk.files.kind(folder) == Some(Kind::Absent));
    let may_fail = how.moves && !walk.ran_opaque_program && matches!(&to, Place::Local(to) if lacks_folder(to));
    let before = may_fail.then(|| walk.files.snapshot());
    transfer_located(walk, shell, (source, &from), (destination, &to), how);
    before.iter().for_each(|before| _ = walk.files.doubt_since(before));
    if let (Place::Local(from), Place::Unknown(to), true) = (from, to, how.moves) {
        walk.files.move_out_of_sight(from, to, shell);
    }
}

/// Each end is a path as it was given, and where that leads.
fn transfer_located(
    walk: &mut Walk,
    shell: &Shell,
    (source, from): (&str, &Place),
    (destination, to): (&str, &Place),
    how: Transfer,
) {
    // What is moved keeps its date of birth, so that says nothing of what it landed on.
    if let (Place::Local(to), false) = (to, how.moves) {
        walk.files.rewind(to);
    }
    if from == to && matches!(from, Place::Local(_)) {
        return;
    }
    if how.moves {
        changes::note(walk, shell, &Change { path: source, place: from, how: How::MoveAway });
    }
    let folder = match from {
        Place::Local(from) if walk.files.kind(from) == Some(Kind::Folder) => Some(from.clone()),
        _ => None,
    };
    let arrival = folder.as_deref().map_or(How::Write(Content::CopyOf(source)), |folder| How::Fill(Some(folder)));
    match (&folder, to) {
        (Some(folder), Place::Local(located)) => {
            changes::note(walk, shell, &Change { path: destination, place: to, how: arrival });
            transfer_folder(walk, shell, folder, located, how);
            if walk.files.overlay.is_overloaded() {
                walk.unseen(&findings::TOO_COMPLEX, shell, "more copies and moves than Sayso follows");
            }
        }
        _ => {
            // A source that is not there now may be by the time that the call runs, so it still overwrites.
            let guards = |path: &Path| !how.spares && is_precious_by_name(path);
            let Some(to) = writable(walk, shell, destination, arrival, guards, &findings::COPY_ONTO_FILE) else {
                return;
            };
            let from = if let Place::Local(from) = from { Some(from.as_path()) } else { None };
            if walk.files.kind(&to) == Some(Kind::File)
                && tamper::is_edit_of_settings(walk, shell, destination, Content::CopyOf(source))
                && let Some(text) = walk.files.read(source, shell)
            {
                return walk.files.edit_from(from, &to, Some(text), how);
            }
            transfer_file(walk, from, &to, how);
        }
    }
}

fn transfer_folder(walk: &mut Walk, shell: &Shell, from: &Path, to: &Path, how: Transfer) {
    match walk.files.kind(to) {
        Some(Kind::Absent) if !to.starts_with(from) => walk.files.carry(from, to, how),
        // Folders merge, so each name inside may land on something.
        Some(Kind::Folder) if !how.moves && !to.starts_with(from) => {
            let is_free = walk.files.is_disposable_place(to) && walk.files.measure(&[to.to_owned()]).is_empty();
            let how = Transfer { spares: how.spares || is_free, ..how };
            for (name, _) in walk.files.list(from).unwrap_or_default() {
                let (source, destination) = (from.join(&name), to.join(&name));
                walk.nested(shell, |walk| {
                    transfer(walk, shell, &source.to_string_lossy(), &destination.to_string_lossy(), how)
                });
            }
        }
        _ => {}
    }
}

fn transfer_file(walk: &mut Walk, from: Option<&Path>, to: &Path, how: Transfer) {
    let from = from.filter(|from| walk.files.kind(from) != Some(Kind::Absent));
    if walk.files.kind(to) != Some(Kind::Absent) {
        if how.spares {
            return;
        }
        if let Some(from) = from.filter(|from| walk.files.are_identical(from, to)) {
            // Nothing is written over, but a move out of a safe place leaves the only copy here.
            if how.moves && walk.files.is_disposable_place(to) {
                walk.files.carry(from, to, how);
            }
            return;
        }
        if let Some(from) = from.filter(|from| walk.files.is_new_version(from, to)) {
            // A filter's unknown output is much like the old text, which is the better guess.
            let text = walk.files.text_at(from).filter(|text| word::is_known(text));
            return walk.files.edit_from(Some(from), to, text, how);
        }
        replace(walk, to, &findings::COPY_ONTO_FILE);
    }
    match from {
        Some(from) => walk.files.carry(from, to, how),
        None => {
            walk.files.note_new(to);
            walk.files.overlay.put(to, Entry::empty(Kind::File));
        }
    }
}

/// Makes a symbolic link, in place of a file that is there if `force` is set.
pub fn link(walk: &mut Walk, shell: &Shell, target: &str, path: &str, force: bool) {
    let place = walk.files.locate_entry(path, shell);
    changes::note(walk, shell, &Change { path, place: &place, how: How::Link(target) });
    let Place::Local(path) = place else { return };
    match walk.files.kind(&path) {
        Some(Kind::File) if force => replace(walk, &path, &findings::COPY_ONTO_FILE),
        Some(Kind::Absent) => {}
        _ => return,
    }
    walk.files.overlay.put(&path, Entry::Link(shell.plain(target).as_ref().into()));
}

/// Reports the credentials among files that are sent to `destination`.
pub fn upload<S: AsRef<str>>(walk: &mut Walk, shell: &Shell, paths: &[S], destination: &str) {
    let is_credential = |path: &&str| match walk.files.locate(path, shell) {
        Place::Local(located) => {
            let original = match walk.files.overlay.view(&located) {
                View::Disk(real) | View::Copy(real) => real,
                _ => located,
            };
            kinds::is_credential(&original) || original == walk.files.home().join(".npmrc")
        }
        _ => kinds::is_credential(Path::new(path)),
    };
    let credentials: Vec<&str> = paths.iter().map(AsRef::as_ref).filter(is_credential).collect();
    if !credentials.is_empty() {
        let names: Vec<String> = credentials.iter().map(|path| walk.files.shown(Path::new(path))).collect();
        let summary = "upload a credential".to_owned();
        let details =
            Details { summary, target: destination.to_owned(), object: word::listed(&names), ..Details::default() };
        walk.report(&findings::UPLOAD_CREDENTIAL, details);
    }
}

impl Files<'_> {
    /// Notes that an archive holds a copy of each member. One in a disposable place is no copy to rely on.
    pub fn pack(&mut self, members: &[String], archive: &str, shell: &Shell) {
        let Place::Local(archive) = self.locate(archive, shell) else { return };
        if archive.parent().is_some_and(|folder| self.is_disposable_place(folder)) {
            return;
        }
        for member in members {
            if let Place::Local(member) = self.locate(member, shell)
                && !self.overlay.is_overloaded()
            {
                self.overlay.copy(&member, &archive.join(self.fresh_number().to_string()));
            }
        }
    }

    /// Gives a file a new version from another, which leaves it the user's own.
    fn edit_from(&mut self, from: Option<&Path>, to: &Path, text: Option<String>, how: Transfer) {
        if let Some(from) = from.filter(|_| how.moves) {
            self.overlay.put(from, Entry::Gone);
        }
        if let Some(text) = text {
            let text = Written::new(&self.remember(Content::Text(&text)));
            self.overlay.rewrite(to, text);
        }
    }

    pub(super) fn carry(&mut self, from: &Path, to: &Path, how: Transfer) {
        if how.moves {
            // What the session made stays its own under a new name.
            if let Some(time) = self.journal().made_at(from) {
                self.notes.made_at(to, time);
            }
            self.overlay.rename(from, to);
            self.note_arrival(to);
        } else {
            self.note_new(to);
            self.overlay.copy(from, to);
        }
    }

    fn are_identical(&self, a: &Path, b: &Path) -> bool {
        const MAX_COMPARED_BYTES: u64 = 1 << 20;
        let content = |path: &Path| match self.overlay.view(path) {
            View::Disk(real) | View::Copy(real) if self.overlay.written(path).is_none() => {
                fs::metadata(&real).ok().filter(|file| file.is_file() && file.len() <= MAX_COMPARED_BYTES)?;
                fs::read(real).ok()
            }
            _ => None,
        };
        content(a).is_some_and(|bytes| Some(bytes) == content(b))
    }

    /// Whether putting `new` in the place of `old` is just one more way for the agent to edit it: `new` is a filter's
    /// output, as in `jq … file > tmp && mv tmp file`, or `old` is source and `new` is the session's own.
    fn is_new_version(&self, new: &Path, old: &Path) -> bool {
        const FILTERS: &str = "sed awk jq yq grep sort uniq head tail cat tr cut perl envsubst iconv";
        let is_filter = |words: Vec<&str>| words.first().is_some_and(|program| word::among(FILTERS, program));
        match self
            .overlay
            .written(new)
            .filter(|written| !written.follows_disk())
            .and_then(|written| written.text(self.version))
        {
            Some(text) => !text.trim().is_empty() && (word::producers(&text).any(is_filter) || !self.is_precious(old)),
            None => {
                fs::metadata(new).is_ok_and(|file| file.len() > 0 && self.journal().is_scratch(new, &file))
                    && !self.is_precious(old)
            }
        }
    }
}
