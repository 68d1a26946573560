//! The files that define tasks. However many tasks a call names, each text is read once, and parsed once by a `Format`.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use serde_json::Value;

use super::parent;
use crate::files::{self, Written};
use crate::shell::Shell;
use crate::walk::Walk;
use crate::word;

/// How many bytes of the walk's budget it costs to parse one byte.
const PARSING_COST: usize = 4;

/// A file that defines tasks.
pub struct Manifest {
    pub path: String,
    pub folder: String,
    contents: Rc<Contents>,
}

struct Contents {
    text: String,
    /// What each format has made of the text.
    parsed: RefCell<BTreeMap<TypeId, Option<Rc<dyn Any>>>>,
}

/// What a runner makes of a file's text alone.
pub trait Format: Any + Sized {
    fn parse(text: &str) -> Option<Self>;
}

/// Any file of TOML.
pub struct Toml(pub Value);

impl Format for Toml {
    fn parse(text: &str) -> Option<Self> {
        toml::from_str(text).ok().map(Self)
    }
}

/// Two are equal if the call has not changed the file between them.
#[derive(Debug)]
pub struct Stamp(Weak<Contents>);

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

#[derive(Default)]
pub struct Manifests {
    /// What a walk last found at each path, and the writes that had put it there.
    known: RefCell<BTreeMap<String, (Written, Rc<Contents>)>>,
}

pub(super) fn charge_parsing(walk: &Walk, text: &str) {
    walk.charge(text.len() * PARSING_COST);
}

/// Whether a task's name fits a pattern. Runners try each pattern on each name, so this counts as work.
pub(super) fn fits(walk: &Walk, pattern: &str, name: &str) -> bool {
    walk.charge(pattern.len() + name.len());
    word::fits(pattern, name)
}

impl Manifests {
    fn contents(&self, walk: &Walk, shell: &Shell, path: &str) -> Option<Rc<Contents>> {
        let (origin, mut known) = (walk.files.content(path, shell), self.known.borrow_mut());
        if let Some((origin, (earlier, contents))) = origin.as_ref().zip(known.get(path))
            && origin.is_same(earlier)
        {
            return Some(Rc::clone(contents));
        }
        let contents = Rc::new(Contents { text: walk.files.read_script(path, shell)?, parsed: RefCell::default() });
        charge_parsing(walk, &contents.text);
        known.extend(origin.map(|origin| (path.to_owned(), (origin, Rc::clone(&contents)))));
        Some(contents)
    }
}

impl Manifest {
    pub fn text(&self) -> &str {
        &self.contents.text
    }

    pub fn stamp(&self) -> Stamp {
        Stamp(Rc::downgrade(&self.contents))
    }

    pub fn parsed<F: Format>(&self) -> Option<Rc<F>> {
        let parse = || Some(Rc::new(F::parse(self.text())?) as Rc<dyn Any>);
        self.contents.parsed.borrow_mut().entry(TypeId::of::<F>()).or_insert_with(parse).clone()?.downcast().ok()
    }

    pub fn read(walk: &Walk, shell: &Shell, path: &str) -> Option<Self> {
        let path = files::tidy(&shell.absolute(path));
        // Dozens of names are tried in each folder up to the root, and nearly none is there.
        if walk.files.is_plainly_absent(&path, shell) {
            return None;
        }
        let contents = walk.manifests.contents(walk, shell, &path)?;
        Some(Self { folder: parent(&path).to_owned(), path, contents })
    }

    /// The first file in a folder that has one of `names`, which are separated by spaces.
    pub fn within(walk: &Walk, shell: &Shell, folder: &str, names: &str) -> Option<Self> {
        names.split_ascii_whitespace().find_map(|name| Self::read(walk, shell, &format!("{folder}/{name}")))
    }

    /// Such a file from the shell's directory and each one above it, the nearest first.
    pub fn upward(walk: &Walk, shell: &Shell, names: &str) -> impl Iterator<Item = Self> {
        folders_upward(shell).into_iter().filter_map(move |folder| Self::within(walk, shell, &folder, names))
    }
}

pub fn folders_upward(shell: &Shell) -> Vec<String> {
    let start = files::tidy(&shell.cwd);
    std::path::Path::new(&start).ancestors().map(|folder| folder.to_string_lossy().into_owned()).collect()
}
