//! What stands in brackets at the end of a glob, as in `*(.om[1,3])`. A test that is not worked out keeps the file.

use std::cmp::{Ordering, Reverse};
use std::fs::{self, Metadata};
use std::time::Duration;

use super::parameter::slice;
use super::pattern::{Letter, text_of};
use crate::bash::Bash;
use crate::files::{Kind, Place, glob};
use crate::walk::Stream;
use crate::word;

enum Test {
    Is(Kind),
    Link,
    /// A folder with something in it.
    Full,
    Age(Comparison),
    Size(Comparison),
    Code(String),
    Other,
}

/// As in `h+12`: more than twelve hours.
struct Comparison {
    /// In seconds or bytes.
    unit: u64,
    order: Ordering,
    count: u64,
}

#[derive(Default)]
pub struct Qualifiers {
    pub hidden_too: bool,
    pub may_be_empty: bool,
    /// Whether code in them puts other words in the place of a file.
    renames: bool,
    follows_links: bool,
    /// Lists of which one must hold. Each test stands with whether it must pass.
    choices: Vec<Vec<(Test, bool)>>,
    /// What to sort by, and whether in reverse.
    order: Option<(char, bool)>,
    subscript: Option<String>,
    modifiers: String,
}

/// A glob without its qualifiers, and those.
pub fn split(letters: &[Letter], is_extended: bool) -> (&[Letter], Option<String>) {
    let parts = || {
        let open = letters.strip_suffix(&[(')', true)])?;
        let (before, inner) = open.split_at_checked(open.iter().rposition(|letter| *letter == ('(', true))?)?;
        let is_group =
            inner.iter().any(|(c, is_unquoted)| *is_unquoted && (matches!(c, '|' | ')') || *c == '~' && is_extended));
        let is_ksh = matches!(before, [] | [('!' | '@' | '+', _)] | [.., ('/', _), ('!' | '@' | '+', _)]);
        let text = text_of(inner.get(1..)?);
        let text = text.strip_prefix("#q").or((!text.starts_with('#')).then_some(&text))?;
        (!is_group && !is_ksh).then(|| (before, Some(text.to_owned())))
    };
    parts().unwrap_or((letters, None))
}

impl Qualifiers {
    pub fn new(text: &str) -> Self {
        let renames = text.contains("REPLY=") || text.contains("reply=");
        let mut qualifiers = Self { choices: vec![Vec::new()], renames, ..Self::default() };
        if qualifiers.read(text).is_none() {
            // What follows the part that cannot be read may pick any file.
            qualifiers.choices.push(vec![(Test::Other, true)]);
            qualifiers.hidden_too |= text.contains('D');
        }
        qualifiers
    }

    fn read(&mut self, text: &str) -> Option<()> {
        let (mut chars, mut must_pass) = (text.chars(), true);
        while let Some(c) = chars.next() {
            let mut rest = chars.as_str();
            let mut test = None;
            match c {
                '^' => must_pass = !must_pass,
                '-' => self.follows_links = true,
                'D' => self.hidden_too = must_pass,
                'N' => self.may_be_empty = must_pass,
                ',' => {
                    self.choices.push(Vec::new());
                    must_pass = true;
                }
                'o' | 'O' => {
                    (self.order, rest) = (Some((rest.chars().next()?, (c == 'O') == must_pass)), rest.get(1..)?)
                }
                '[' => {
                    (self.subscript, rest) = rest.split_once(']').map(|(inner, rest)| (Some(inner.to_owned()), rest))?
                }
                ':' => (self.modifiers, rest) = (format!(":{rest}"), ""),
                'M' | 'T' => {}
                _ => test = Some(Test::read(c, &mut rest)?),
            }
            self.choices.last_mut()?.extend(test.map(|test| (test, must_pass)));
            chars = rest.chars();
        }
        Some(())
    }
}

impl Test {
    fn read(letter: char, rest: &mut &str) -> Option<Self> {
        const DAY: u64 = 86_400;
        const SECONDS: &[(char, u64)] =
            &[('M', 30 * DAY), ('w', 7 * DAY), ('d', DAY), ('h', 3600), ('m', 60), ('s', 1)];
        const BYTES: &[(char, u64)] =
            &[('k', 1 << 10), ('K', 1 << 10), ('m', 1 << 20), ('M', 1 << 20), ('g', 1 << 30), ('G', 1 << 30)];
        Some(match letter {
            '.' => Self::Is(Kind::File),
            '/' => Self::Is(Kind::Folder),
            '@' => Self::Link,
            'F' => Self::Full,
            'm' => Self::Age(comparison(rest, SECONDS, DAY)?),
            'L' => Self::Size(comparison(rest, BYTES, 1)?),
            'a' | 'c' | 'l' | 'Y' => comparison(rest, SECONDS, 1).map(|_| Self::Other)?,
            'e' => {
                let opener = rest.chars().next()?;
                let (code, after) = rest.get(opener.len_utf8()..)?.split_once(super::parameter::closer_of(opener))?;
                *rest = after;
                Self::Code(code.to_owned())
            }
            '+' => Self::Code(take_while(rest, |c| c.is_alphanumeric() || c == '_').to_owned()),
            _ => "*=prwxAIERWXsStUGn".contains(letter).then_some(Self::Other)?,
        })
    }
}

fn take_while<'t>(text: &mut &'t str, wanted: impl Fn(char) -> bool) -> &'t str {
    let (taken, rest) = text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()));
    *text = rest;
    taken
}

/// `plain` is the unit if none is named.
fn comparison(rest: &mut &str, units: &[(char, u64)], plain: u64) -> Option<Comparison> {
    let unit = match take_while(rest, char::is_alphabetic) {
        "" => plain,
        name => units.iter().find(|(letter, _)| name.strip_prefix(*letter) == Some(""))?.1,
    };
    let order = match take_while(rest, |c| c == '+' || c == '-') {
        "+" => Ordering::Greater,
        "-" => Ordering::Less,
        _ => Ordering::Equal,
    };
    Some(Comparison { unit, order, count: take_while(rest, |c| c.is_ascii_digit()).parse().ok()? })
}

impl Bash<'_, '_, '_> {
    pub(super) fn qualify(&mut self, mut paths: Vec<String>, qualifiers: &Qualifiers) -> Vec<String> {
        let mut is_exact = true;
        paths.retain(|path| {
            let outcome = self.fits(path, qualifiers);
            is_exact &= outcome.is_some() && word::is_known(path);
            outcome != Some(false)
        });
        if let Some((key, is_reversed)) = qualifiers.order {
            is_exact &= self.sort(&mut paths, key).is_some();
            if is_reversed {
                paths.reverse();
            }
        }
        if let Some(subscript) = qualifiers.subscript.as_deref().filter(|_| is_exact) {
            paths = self.bounds(subscript).map(|(from, to)| slice(&paths, from, to).to_vec()).unwrap_or(paths);
        }
        if qualifiers.renames {
            return vec![word::hole("reply")];
        }
        paths.into_iter().map(|path| self.modified(path, &qualifiers.modifiers)).collect()
    }

    fn fits(&mut self, path: &str, qualifiers: &Qualifiers) -> Option<bool> {
        let mut outcome = Some(qualifiers.choices.is_empty());
        'choices: for tests in &qualifiers.choices {
            let mut is_certain = true;
            for (test, must_pass) in tests {
                match self.passes(path, test, qualifiers.follows_links) {
                    Some(passes) if passes != *must_pass => continue 'choices,
                    passes => is_certain &= passes.is_some(),
                }
            }
            if is_certain {
                return Some(true);
            }
            outcome = None;
        }
        outcome
    }

    fn passes(&mut self, path: &str, test: &Test, follows_links: bool) -> Option<bool> {
        let is_link = || self.facts_of(path).map(|facts| facts.is_symlink());
        match test {
            Test::Is(_) if !follows_links && is_link() == Some(true) => Some(false),
            Test::Is(kind) => Some(self.walk.files.kind_of(path, &self.shell)? == *kind),
            Test::Link => is_link().filter(|is_link| !(follows_links && *is_link)),
            Test::Full => Some(!glob::list(self.walk, &self.shell, path)?.is_empty()),
            Test::Age(Comparison { unit, order, count }) => {
                Some((self.age_of(path)?.as_secs() / unit).cmp(count) == *order)
            }
            Test::Size(Comparison { unit, order, count }) => {
                Some(self.facts_of(path)?.len().div_ceil(*unit).cmp(count) == *order)
            }
            Test::Code(code) => {
                self.shell.set("REPLY", path.to_owned());
                self.nested(|bash| bash.script(code, &Stream::Nothing));
                None
            }
            Test::Other => None,
        }
    }

    /// Sorts paths that are in the order of their names. `None` if the order cannot be told.
    fn sort(&self, paths: &mut [String], key: char) -> Option<()> {
        let is_on_disk = || paths.iter().all(|path| self.facts_of(path).is_some());
        match key {
            'n' => {}
            'm' if is_on_disk() => {
                paths.sort_by_cached_key(|path| Reverse(self.facts_of(path).and_then(|facts| facts.modified().ok())))
            }
            'L' if is_on_disk() => paths.sort_by_cached_key(|path| self.facts_of(path).map(|facts| facts.len())),
            _ => return None,
        }
        Some(())
    }

    fn age_of(&self, path: &str) -> Option<Duration> {
        self.facts_of(path)?.modified().ok()?.elapsed().ok()
    }

    /// What the disk says of a path that the call has not changed.
    fn facts_of(&self, path: &str) -> Option<Metadata> {
        let Place::Local(path) = self.walk.files.locate_entry(path, &self.shell) else { return None };
        fs::symlink_metadata(&path).ok().filter(|_| !self.walk.files.overlay.has(&path))
    }
}
