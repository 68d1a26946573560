//! Calls that only provide a value: mostly paths, and what is in files and folders.

use super::super::calls::Arguments;
use super::super::methods::{regex_matches, truth};
use super::super::paths::{ending_of, folder_of, join, name_of};
use super::{Effect, Entry, Script, Site, Value};
use crate::files::{self, Kind, glob};
use crate::rules::Language;
use crate::walk::Jump;
use crate::walk::Stream;
use crate::word;

impl Script<'_, '_, '_> {
    pub(super) fn provide(&mut self, entry: &Entry, site: &Site) -> Option<Value> {
        let subject = self.taken_text(entry, site, 0);
        let is_object = matches!(site.receiver, Some(Value::Path(_)))
            || site.callee.names.iter().any(|name| word::among("pathlib Pathname Rails", name));
        let shell = self.shell.clone();
        let path = |text: String| if is_object { Value::Path(shell.plain(&text).into()) } else { Value::text(text) };
        let own = site.receiver.filter(|receiver| matches!(receiver, Value::Path(_)));
        let parts: Vec<String> =
            own.into_iter().chain(&site.arguments.listed).flat_map(|part| self.texts(part)).collect();
        Some(match entry.effect {
            Effect::Pass => self.result_of(site),
            Effect::Same => self
                .taken(entry, site, 0)
                .or_else(|| (site.arguments.keywords.is_empty()).then(|| self.heap.list([])))?,
            Effect::Join => path(join(&parts, self.language == Language::Python)),
            Effect::Resolve => path(files::tidy(&self.shell.absolute(&join(&parts, true)))),
            Effect::Url => match parts.as_slice() {
                [relative, base] if !base.contains("://") => {
                    Value::Path(files::tidy(&format!("{}/{relative}", folder_of(base))).into())
                }
                _ => Value::text(parts.into_iter().rev().collect::<String>()),
            },
            Effect::Folder => path(folder_of(&self.shell.plain(&subject?))),
            Effect::Name => Value::text(name_of(&self.shell.plain(&subject?))),
            Effect::Ending => Value::text(ending_of(&subject?)),
            Effect::Sibling => {
                let (original, new) = (parts.first()?, parts.get(1)?);
                let kept = if site.name() == "with_suffix" {
                    name_of(original).trim_end_matches(&ending_of(original))
                } else {
                    ""
                };
                path(format!("{}/{kept}{new}", folder_of(original)))
            }
            Effect::Home => {
                let given = subject.unwrap_or_else(|| "~".to_owned());
                let expanded = given.strip_prefix('~').map_or(given.clone(), |rest| self.shell.value("HOME") + rest);
                path(expanded)
            }
            Effect::Variable => {
                let value = Value::text(self.shell.value(&subject?));
                self.taken(entry, site, 1).filter(|_| self.is_missing(&value)).unwrap_or(value)
            }
            Effect::TemporaryRoot => Value::text(self.shell.temporary_folder()),
            Effect::TemporaryFolder | Effect::TemporaryFile => self.make_temporary(entry, site, subject),
            Effect::MakeFolder => {
                self.settle();
                files::create(self.walk, &self.shell, &subject?, Kind::Folder);
                Value::Nothing
            }
            Effect::ChangeFolder => {
                self.settle();
                self.shell = self.shell.within(&subject?);
                Value::Nothing
            }
            Effect::Exists => {
                let wanted = site.name().to_ascii_lowercase();
                let fits = |kind: Kind| {
                    kind != Kind::Absent && !wanted.contains(if kind == Kind::File { "dir" } else { "file" })
                };
                // What is not there now may be made by something that the script calls.
                truth(self.walk.files.kind_of(&subject?, &self.shell).filter(|kind| *kind != Kind::Absent).map(fits))
            }
            Effect::Read => self.read(&subject?),
            Effect::Glob => {
                let pattern = match (own, site.name()) {
                    (Some(_), "rglob") => format!("{}/**/{}", parts.first()?, parts.get(1)?),
                    (Some(_), _) => join(&parts, false),
                    (None, _) => subject?,
                };
                let found = self.matching(&pattern, own.is_some());
                self.heap.list(found.into_iter().map(path))
            }
            Effect::ListNames | Effect::ListPaths => {
                let folder = subject.unwrap_or_else(|| ".".to_owned());
                let as_paths = entry.effect == Effect::ListPaths || self.option(site, "withFileTypes").is_some();
                let item = |(name, _): (String, bool)| {
                    if as_paths { Value::Path(format!("{folder}/{name}").into()) } else { Value::text(name) }
                };
                let children = self.children(&folder).unwrap_or_else(|| vec![(word::hole("name"), false)]);
                self.heap.list(children.into_iter().map(item))
            }
            Effect::Walk => self.tree(subject?),
            Effect::Length => match self.taken(entry, site, 0)? {
                Value::List(list) => self.length(list),
                _ => return None,
            },
            Effect::Entries => match self.taken(entry, site, 0)? {
                Value::Table(table) => self.entries_as(table, site.name()),
                Value::List(list) => {
                    let pairs = self.heap.items(list).to_vec().into_iter().zip(0..);
                    let pairs: Vec<Value> = pairs.map(|(item, at)| self.heap.list([Value::Number(at), item])).collect();
                    self.heap.list(pairs)
                }
                _ => return None,
            },
            Effect::Split => self.heap.texts(shlex::split(&subject?)?),
            Effect::Quote => Value::text(word::command_line(&parts)),
            Effect::Format => self.format_percent(&subject?, site.arguments.listed.get(1..)?),
            Effect::Json => Value::text(self.heap.json(&self.taken(entry, site, 0)?).to_string()),
            Effect::Database | Effect::DatabaseFile => self.connect(entry, site),
            Effect::Import => Value::foreign(subject?.split('.')),
            Effect::Map => {
                let (function, items) = (self.taken(entry, site, 0)?, self.taken(entry, site, 1)?);
                self.each(&items, |script, item| script.invoke(&function, None, &Arguments::of([item])))
            }
            Effect::MatchRegex => {
                let (pattern, text) = (self.taken(entry, site, 0)?, self.taken(entry, site, 1)?);
                let (start, end) =
                    (if site.name() == "search" { "" } else { "^" }, if site.name() == "fullmatch" { "$" } else { "" });
                let is_plain = site.arguments.all().count() == 2;
                // Python gives a match object or `None`.
                match regex_matches(&format!("{start}(?:{}){end}", pattern.known()?), &text).filter(|_| is_plain)? {
                    true => return None,
                    false => Value::Nothing,
                }
            }
            Effect::MatchGlob => {
                let (text, pattern) = (self.taken(entry, site, 0)?, self.taken(entry, site, 1)?);
                Value::Truth(glob::matches(pattern.known()?, text.known()?))
            }
            Effect::SplitEnding => {
                let whole = subject?;
                let ending = ending_of(&whole);
                self.heap.texts([whole.strip_suffix(&ending).unwrap_or(&whole), &ending])
            }
            Effect::Exit => {
                self.jump = Some(Jump::Exit);
                Value::Nothing
            }
            _ => return None,
        })
    }

    /// `place` is the folder to make it in or, for Node, the start of its path.
    fn make_temporary(&mut self, entry: &Entry, site: &Site, place: Option<String>) -> Value {
        let separator = if self.language == Language::JavaScript && place.is_some() { "" } else { "/" };
        let path = format!("{}{separator}tmp{}", place.unwrap_or_else(|| self.shell.temporary_folder()), self.work);
        let kind = if entry.effect == Effect::TemporaryFolder { Kind::Folder } else { Kind::File };
        self.walk.files.make_unnamed(&path, &self.shell, kind);
        if kind == Kind::File {
            // It is there to be written, often through a descriptor that is not followed.
            files::append(self.walk, &self.shell, &path, files::Content::Unknown);
        }
        match site.name() {
            "mkstemp" => self.heap.list([Value::unknown("descriptor"), Value::text(path)]),
            _ => Value::File(path.into()),
        }
    }

    fn read(&mut self, path: &str) -> Value {
        let stream = if word::among("/dev/stdin 0 php://stdin", path) {
            self.stdin.clone()
        } else {
            Stream::File(self.shell.absolute(path))
        };
        if path.contains("://") && !path.starts_with("php:") {
            return Value::text(word::output_of(["fetch"]));
        }
        Value::text(self.walk.glance_at(stream, &self.shell))
    }
}
