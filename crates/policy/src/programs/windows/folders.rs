//! `robocopy`, `xcopy` and `forfiles`, which copy or search whole folders.

use super::switch;
use crate::files::{self, Kind, Reach, Transfer};
use crate::programs::{Call, remote};
use crate::walk::{Ran, Stream, Walk};
use crate::windows::{self, Search};
use crate::word;

/// A Windows program's arguments.
#[derive(Default)]
struct Switches<'c> {
    operands: Vec<&'c str>,
    /// Each switch, with the words after it.
    given: Vec<(String, Vec<&'c str>)>,
}

impl<'c> Switches<'c> {
    /// Only the switches in `takers` take the words after them.
    fn new(words: &'c [String], takers: &str) -> Self {
        let mut all = Self::default();
        for word in words {
            match (switch(word), all.given.last_mut()) {
                (Some(name), _) => all.given.push((name, Vec::new())),
                (None, Some((name, values))) if word::among(takers, name) => values.push(word),
                (None, _) => all.operands.push(word),
            }
        }
        all
    }

    fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(name, _)| word::among(names, name))
    }

    fn values(&self, names: &str) -> Vec<&'c str> {
        self.given.iter().filter(|(name, _)| word::among(names, name)).flat_map(|(_, values)| values.clone()).collect()
    }
}

pub fn robocopy(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "xd xf");
    let ([source, destination], names) = switches.operands.split_first_chunk()?;
    let (source, destination) = (windows::path(walk, call.shell, source), windows::path(walk, call.shell, destination));
    if switches.has("l") {
        return Some(call.unknown_output());
    }
    let excluded: Vec<&str> = switches.values("xd xf").into_iter().map(|path| windows::split(path).1).collect();
    if switches.has("mir purge") && !switches.has("xx") {
        let mut extra = Vec::new();
        remote::extraneous(walk, call, Some(&source), &destination, &excluded, &mut extra);
        files::delete(walk, call.shell, &extra, Reach::Folders);
    }
    let search = Search {
        names: names.iter().map(|name| (*name).to_owned()).collect(),
        excluded: excluded.iter().map(|name| (*name).to_owned()).collect(),
        kind: (!switches.has("s e mir")).then_some(Kind::File),
        ..Search::default()
    };
    let how = Transfer { moves: switches.has("mov move"), spares: switches.has("xc") && switches.has("xn") };
    copy_content(walk, call, &search, &source, &destination, how)
}

pub fn xcopy(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "");
    let source = windows::path(walk, call.shell, switches.operands.first()?);
    let destination = windows::path(walk, call.shell, switches.operands.get(1).unwrap_or(&"."));
    let how = Transfer { moves: false, spares: switches.has("-y") };
    let (folder, filter) = match windows::kind_of(walk, call.shell, &source) {
        _ if switches.has("l t") => return Some(call.unknown_output()),
        _ if source.contains(['*', '?']) => (windows::split(&source).0, Some(windows::split(&source).1.to_owned())),
        Some(Kind::Folder) => (source.as_str(), None),
        _ => {
            files::transfer_into(walk, call.shell, &[&source], &destination, how);
            return Some(call.unknown_output());
        }
    };
    let search = Search { filter, kind: (!switches.has("s e")).then_some(Kind::File), ..Search::default() };
    copy_content(walk, call, &search, folder, &destination, how)
}

fn copy_content(
    walk: &mut Walk,
    call: &Call,
    search: &Search,
    source: &str,
    destination: &str,
    how: Transfer,
) -> Option<Ran> {
    files::create(walk, call.shell, destination, Kind::Folder);
    let sources = search.below(walk, call.shell, source);
    files::transfer_into(walk, call.shell, &sources, &format!("{destination}/"), how);
    Some(call.unknown_output())
}

pub fn forfiles(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let switches = Switches::new(call.args, "p m c d");
    let root = windows::path(walk, call.shell, switches.values("p").first().unwrap_or(&"."));
    let filter = switches.values("m").first().map(|mask| (*mask).to_owned());
    let command = switches.values("c").join(" ").replace("0x22", "\"");
    for path in (Search { filter, recurses: switches.has("s"), ..Search::default() }).below(walk, call.shell, &root) {
        let quoted = format!("\"{}\"", call.shell.absolute(&path));
        if !walk.spend(call.shell, command.matches('@').count().saturating_mul(quoted.len())) {
            break;
        }
        let line = ["@path", "@PATH", "@file", "@FILE", "@relpath"]
            .iter()
            .fold(command.clone(), |line, name| line.replace(name, &quoted));
        windows::run(walk, &windows::words(&line), &Stream::Nothing, call.shell);
    }
    Some(call.unknown_output())
}
