//! The kinds of value that keys take. Each reports its own mistakes, and then yields nothing.

use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::SignedDuration;
use strum::IntoEnumIterator;
use toml_spanner::{Item, Table};

use super::Reader;
use super::advice::{BACKSLASH, suggestion};

/// The longest pattern, name or sentence.
const MAX_TEXT_BYTES: usize = 4096;

/// A key with its value.
#[derive(Clone, Copy)]
pub struct Entry<'e> {
    pub key: &'e str,
    pub at: usize,
    pub value: &'e Item<'e>,
}

impl<'e> Entry<'e> {
    pub fn all(table: &'e Table<'e>) -> impl Iterator<Item = Self> {
        table.iter().map(|(key, value)| Self { key: key.name, at: key.span.range().start, value })
    }

    /// The items of a list, or else the one value.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let list = self.value.as_array();
        let items = list.into_iter().flatten().map(move |value| Self { at: value.span().range().start, value, ..self });
        items.chain(list.is_none().then_some(self))
    }
}

impl Reader<'_> {
    pub(super) fn unknown_key(&mut self, entry: Entry, known: &[&str]) {
        self.fault(entry.at, format!("unknown key `{}`", entry.key), suggestion(entry.key, known));
    }

    pub(super) fn wrong_type<T>(&mut self, Entry { key, at, value }: Entry, wanted: &str) -> Option<T> {
        self.fault(at, format!("`{key}` cannot be of the type {}", value.type_str()), format!("write {wanted}"));
        None
    }

    /// Text that people read.
    pub(super) fn sentence<'e>(&mut self, entry: Entry<'e>) -> Option<&'e str> {
        let Some(text) = entry.value.as_str().map(str::trim) else { return self.wrong_type(entry, "text in quotes") };
        if text.is_empty() || text.len() > MAX_TEXT_BYTES {
            let problem = format!("`{}` is {}", entry.key, if text.is_empty() { "empty" } else { "too long" });
            self.fault(entry.at, problem, format!("give it 1 to {MAX_TEXT_BYTES} bytes of text, or leave it out"));
            return None;
        }
        Some(text)
    }

    /// Text that is compared with something, where a character that cannot be seen would make it match nothing.
    pub(super) fn word<'e>(&mut self, entry: Entry<'e>) -> Option<&'e str> {
        let text = self.sentence(entry)?;
        let is_hidden = |c: &char| !(' '..='~').contains(c) && (sayso_model::is_hidden(*c) || c.is_whitespace());
        let Some(hidden) = text.chars().find(is_hidden) else {
            return Some(text);
        };
        let advice = if hidden.is_ascii() { BACKSLASH } else { "retype the line" };
        self.fault(entry.at, format!("`{}` holds the character {hidden:?}", entry.key), advice.to_owned());
        None
    }

    /// One value, or a list.
    pub(super) fn each<T>(&mut self, entry: Entry, read: impl Fn(&mut Self, Entry) -> Option<T>) -> Vec<T> {
        entry.items().filter_map(|item| read(self, item)).collect()
    }

    pub(super) fn words(&mut self, entry: Entry) -> Vec<String> {
        self.each(entry, |reader, item| reader.word(item).map(str::to_owned))
    }

    pub(super) fn choice<T>(&mut self, entry: Entry) -> Option<T>
    where
        T: IntoEnumIterator + Copy + Into<&'static str>,
    {
        let text = self.word(entry)?;
        let choice = T::iter().find(|choice| (*choice).into().eq_ignore_ascii_case(text));
        if choice.is_none() {
            let known: Vec<&str> = T::iter().map(Into::into).collect();
            self.fault(entry.at, format!("`{}` cannot be `{text}`", entry.key), suggestion(text, &known));
        }
        choice
    }

    pub(super) fn duration(&mut self, entry: Entry, range: RangeInclusive<Duration>) -> Option<Duration> {
        let Some(text) = entry.value.as_str() else {
            return self.wrong_type(entry, "a time with its unit, as in \"60s\"");
        };
        let duration = text.trim().parse::<SignedDuration>().ok().and_then(|duration| duration.try_into().ok());
        let duration = duration.filter(|duration| range.contains(duration));
        if duration.is_none() {
            let [least, most] =
                [range.start(), range.end()].map(|end| SignedDuration::try_from(*end).unwrap_or_default());
            let advice = format!("write a time with its unit, from \"{least:#}\" to \"{most:#}\"");
            self.fault(entry.at, format!("`{}` cannot be `{text}`", entry.key), advice);
        }
        duration
    }
}
