//! Calls that change files.

use super::{Effect, Entry, Script, Site, Value};
use crate::api::fields;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Kind, Reach, Transfer, glob};
use crate::word;

/// What is held back until more of the script has been seen.
#[derive(Debug, Default)]
pub struct Pending {
    /// Paths that one call has deleted in a row, with its steps. A loop's deletions are reported as one.
    deleted: Option<(Vec<String>, Reach, Vec<String>)>,
    /// Files that were opened for writing and not used since, with the steps. They end up empty.
    unwritten: Vec<(String, Vec<String>)>,
    /// How often something else has touched files.
    interruptions: usize,
}

impl Script<'_, '_, '_> {
    /// Carries out the deletions that are held back. Call it before anything else that touches files.
    pub(super) fn settle(&mut self) {
        self.pending.interruptions += 1;
        self.delete_held_back();
    }

    fn delete_held_back(&mut self) {
        if let Some((paths, reach, steps)) = self.pending.deleted.take() {
            let current = std::mem::replace(&mut self.walk.steps, steps);
            files::delete(self.walk, &self.shell, &paths, reach);
            self.walk.steps = current;
        }
    }

    pub(in super::super) fn finish(&mut self) {
        self.settle();
        for (path, steps) in std::mem::take(&mut self.pending.unwritten) {
            let current = std::mem::replace(&mut self.walk.steps, steps);
            files::write(self.walk, &self.shell, &path, Content::Text(""));
            self.walk.steps = current;
        }
    }

    /// Follows something whose changes to files may then be doubted. Its own deletions can still rely on them.
    pub(in super::super) fn settling<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (before, result) = (self.pending.interruptions, inner(self));
        if self.pending.interruptions != before {
            self.settle();
        }
        result
    }

    /// Notes that a call may write to the open files that it is given.
    pub(in super::super) fn note_use_of_files(&mut self, site: &Site) {
        let receiver = site.receiver.filter(|_| !word::among("close truncate", site.name()));
        for value in site.arguments.all().chain(receiver) {
            if let Value::File(path) = value {
                self.pending.unwritten.retain(|(unwritten, _)| **unwritten != **path);
            }
        }
        let is_file = |value: &&Value| matches!(value, Value::File(_));
        let writes = word::among("write writelines print puts dump safe_dump fwrite fputs", site.name());
        if writes && site.arguments.all().chain(receiver).any(|value| is_file(&value)) {
            for value in site.arguments.listed.iter().filter(|value| !is_file(value)) {
                self.walk.private_texts.extend(fields::leaves(&self.heap.json(value)));
            }
        }
    }

    pub(super) fn delete(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let mut paths = self.texts(&self.taken(entry, site, 0)?);
        if entry.globs {
            let expand = |path: &String| {
                if glob::has_wildcard(path) {
                    glob::expand(self.walk, &self.shell, path, path, false)
                } else {
                    vec![path.clone()]
                }
            };
            paths = paths.iter().filter(|path| !path.starts_with('!')).flat_map(expand).collect();
        }
        let reach = if entry.effect == Effect::DeleteFolder { Reach::Folders } else { Reach::Files };
        match &mut self.pending.deleted {
            Some((earlier, same_reach, steps)) if *same_reach == reach && *steps == self.walk.steps => {
                earlier.extend(paths)
            }
            _ => {
                self.delete_held_back();
                self.pending.deleted = Some((paths, reach, self.walk.steps.clone()));
            }
        }
        Some(())
    }

    pub(super) fn transfer(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let (sources, destination) = (self.texts(&self.taken(entry, site, 0)?), self.taken_text(entry, site, 1)?);
        let how = if entry.effect == Effect::Move { Transfer::MOVE } else { Transfer::COPY };
        self.settle();
        match sources.as_slice() {
            // A folder is copied onto its destination, not into it.
            [source] if !how.moves && self.walk.files.kind_of(source, &self.shell) == Some(Kind::Folder) => {
                files::transfer(self.walk, &self.shell, source, &destination, how);
            }
            _ => files::transfer_into(self.walk, &self.shell, &sources, &destination, how),
        }
        Some(())
    }

    pub(super) fn write(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let path = self.taken_text(entry, site, 0)?;
        let text = if site.name().contains("truncate") { Some(String::new()) } else { self.taken_text(entry, site, 1) };
        let content = text.as_deref().map_or(Content::Unknown, Content::Text);
        let appends = entry.effect == Effect::Append
            || ["flag", "mode"]
                .iter()
                .any(|name| self.option(site, name).is_some_and(|mode| self.heap.text(&mode).starts_with('a')))
            || site.source.contains("FILE_APPEND");
        self.settle();
        self.walk.private_texts.extend(text.clone());
        if appends {
            files::append(self.walk, &self.shell, &path, content)
        } else {
            files::write(self.walk, &self.shell, &path, content)
        }
        Some(())
    }

    pub(super) fn touch(&mut self, entry: &Entry, site: &Site) -> Option<()> {
        let path = self.taken_text(entry, site, 0)?;
        let how =
            if site.name().contains("chmod") { How::Mode(Reach::Files, "") } else { How::Write(Content::Unknown) };
        self.settle();
        changes::touch(self.walk, &self.shell, &path, how);
        Some(())
    }

    pub(super) fn open(&mut self, entry: &Entry, site: &Site) -> Option<Value> {
        /// How many open files are watched for being left empty.
        const MAX_UNWRITTEN: usize = 64;
        let path = self.taken_text(entry, site, 0)?;
        let mode = self.taken_text(entry, site, 1).unwrap_or_default();
        if mode.starts_with('w') {
            self.settle();
            let found_before = self.walk.action_count();
            files::write(self.walk, &self.shell, &path, Content::Unknown);
            if self.walk.action_count() == found_before && self.pending.unwritten.len() < MAX_UNWRITTEN {
                self.pending.unwritten.push((path.clone(), self.walk.steps.clone()));
            }
        } else if mode.starts_with(['a', 'x']) || mode.contains('+') {
            self.settle();
            files::append(self.walk, &self.shell, &path, Content::Unknown);
        }
        Some(Value::File(path.into()))
    }
}
