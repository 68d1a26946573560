//! Rules about files and folders.

use std::path::{Path, PathBuf};

use sayso_config::Rule;
use sayso_paths::text::has_drive;

use super::calls::{self, Closeness};
use super::covered::{Covered, Located, Spelling};
use super::subjects::Program;
use super::{Certainty, broken, raise};
use crate::files::changes::{Change, How};
use crate::files::{Content, Kind, Place};
use crate::programs::{self, Call};
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use crate::word;

/// Applies the rules to a change of a file.
pub fn change(walk: &mut Walk, shell: &Shell, change: &Change) {
    if walk.has_no_own_rules() {
        return;
    }
    broken::ask(walk);
    apply(walk, shell, change, Certainty::Sure);
}

/// A file that is not there cannot be read. So a program that is given its name, and that Sayso has no list of
/// outputs for, is taken to write it.
pub fn outputs(walk: &mut Walk, program: &Program) {
    const PRODUCING: &str = "render still export convert generate record save capture screenshot";
    let Call { name, args, shell, .. } = *program.call;
    let is_producer = || {
        program.is_script || !programs::is_known(name) || args.iter().take(2).any(|word| word::among(PRODUCING, word))
    };
    if walk.own_rules().all(|(_, rule)| rule.write.is_empty()) || !is_producer() || program.args().is_rehearsal() {
        return;
    }
    // An earlier program may have made it.
    let certainty = if walk.ran_opaque_program { Certainty::Unsure } else { Certainty::Sure };
    let paths = args.iter().filter_map(|word| word.rsplit('=').next()).map(|path| shell.plain(path));
    let is_file = |path: &str| {
        let names = if shell.is_on_windows() && has_drive(path) { path.get(2..).unwrap_or(path) } else { path };
        path.contains('/') && !names.contains([':', ' ', '{']) && Path::new(path).extension().is_some()
    };
    for path in paths.filter(|path| is_file(path)) {
        let path = &*path;
        let place = walk.files.locate(path, shell);
        if matches!(&place, Place::Local(path) if walk.files.kind(path) == Some(Kind::Absent)) {
            apply(walk, shell, &Change { path, place: &place, how: How::Write(Content::Unknown) }, certainty);
        }
    }
}

fn apply(walk: &mut Walk, shell: &Shell, change: &Change, at_most: Certainty) {
    let path = match change.place {
        Place::Local(path) => path.clone(),
        Place::Unknown(path) if shell.host.is_none() => locate_start(walk, path),
        _ => return,
    };
    let removes = matches!(change.how, How::MoveAway | How::Delete(_));
    let is_idle = |walk: &Walk| match (change.how, walk.files.kind(&path)) {
        (How::Create(Kind::Folder), kind) => kind == Some(Kind::Folder),
        (_, kind) => removes && kind == Some(Kind::Absent) && matches!(change.place, Place::Local(_)),
    };
    for (number, rule) in walk.own_rules().filter(|(_, rule)| !rule.needs_action()) {
        let patterns = if removes { &rule.delete } else { &rule.write };
        let closeness = if rule.loosens() { Closeness::Unspelled } else { Closeness::Within };
        if patterns.is_empty() || !calls::holds(walk, (number, rule), closeness) {
            continue;
        }
        let Some((found, certainty)) = Covered::by(walk, patterns, rule).reached_by(walk, shell, change, &path) else {
            continue;
        };
        if (runs_within(walk, rule) || lies_within(walk, rule, &found)) && !is_idle(walk) {
            let summary = format!("{} {}", if removes { "remove" } else { "write" }, walk.files.shown(&found));
            let (target, object) = walk.files.name_paths(&[found]);
            walk.progress.matched.insert(number);
            let details = Details { summary, target, object, ..Details::default() };
            raise(walk, (number, rule), certainty.min(at_most), details);
        }
    }
}

/// Follows the links in as much of a path as is known.
fn locate_start(walk: &Walk, path: &str) -> PathBuf {
    let (known, rest) = path.split_at(word::known_prefix(path).rfind('/').map_or(0, |slash| slash + 1));
    if known.is_empty() { path.into() } else { walk.files.real(Path::new(known)).join(rest) }
}

/// Whether the innermost command runs in a rule's folders. On another machine, the call's own directory counts.
pub fn runs_within(walk: &Walk, rule: &Rule) -> bool {
    if rule.folder.is_empty() && confinement(rule).is_none() {
        return true;
    }
    let start = || (walk.is_elsewhere() || !rule.loosens()).then(|| walk.files.real(walk.start));
    walk.directory().or_else(start).is_some_and(|directory| lies_within(walk, rule, &directory))
}

/// Whether a located path is in a rule's folders.
pub fn lies_within(walk: &Walk, rule: &Rule, path: &Path) -> bool {
    confinement(rule).is_none_or(|project| path.starts_with(walk.files.real(project)))
        && (rule.folder.is_empty()
            || rule.folder.iter().any(|folder| Located::new(walk, folder, Spelling::of(rule)).holds(path)))
}

/// A project's rule loosens nothing outside that project.
fn confinement(rule: &Rule) -> Option<&Path> {
    rule.file.project().filter(|_| rule.loosens())
}
