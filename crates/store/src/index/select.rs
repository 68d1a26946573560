//! Finds the calls that pass a filter.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hint::select_unpredictable;
use std::path::Path;

use memchr::memmem::Finder;
use rusqlite::Connection;

use super::build::{NO_TIME, add_folded, ascii_in, text_of};
use super::lists::{self, Rows};
use super::{BLOCK, Block, Field, Segment};
use crate::{Filter, Position, Seen};

type Test<'a> = Box<dyn Fn(&str) -> bool + 'a>;

/// A filter, ready to run. It must be used within one transaction.
pub(crate) struct Query<'a> {
    connection: &'a Connection,
    times: std::ops::Range<i64>,
    /// For each of these fields, one of a call's values must pass.
    tests: Vec<(Field, Test<'a>)>,
    /// The search's words of one ASCII character, as in [`Field::Ascii`], and its other words.
    ascii: u128,
    words: Vec<Finder<'static>>,
    /// The only calls that can pass.
    ids: Option<HashSet<i64>>,
    /// Calls that cannot.
    seen: Option<&'a Seen>,
}

/// The calls of a block that pass. Which do is often as good as random, so nothing here branches on it.
pub(crate) struct Selection {
    /// For each row, its call's time if it passes, and otherwise [`NO_TIME`].
    times: Vec<i64>,
}

impl Selection {
    /// How many calls pass.
    pub(crate) fn count(&self) -> usize {
        self.times.iter().filter(|time| **time != NO_TIME).count()
    }

    /// How many of `rows` pass, and the time of the newest.
    pub(crate) fn tally(&self, rows: Rows) -> Option<(usize, i64)> {
        let add = |(count, newest): (usize, i64), time| (count + usize::from(time != NO_TIME), newest.max(time));
        Some(self.times_of(rows).fold((0, NO_TIME), add)).filter(|(count, _)| *count > 0)
    }

    /// The times of those of `rows` that pass.
    pub(crate) fn times(&self, rows: Rows) -> Vec<i64> {
        let mut times: Vec<i64> = self.times_of(rows).collect();
        let mut kept = 0;
        for next in 0..times.len() {
            times.swap(kept, next);
            kept += usize::from(times.get(kept) != Some(&NO_TIME));
        }
        times.truncate(kept);
        times
    }

    fn times_of(&self, rows: Rows) -> impl Iterator<Item = i64> {
        rows.iter().map(|row| self.times.get(row).copied().unwrap_or(NO_TIME))
    }
}

impl<'a> Query<'a> {
    pub(crate) fn new(connection: &'a Connection, filter: &'a Filter) -> rusqlite::Result<Self> {
        let inside = |folder: &'a String| -> Test { Box::new(move |project| Path::new(project).starts_with(folder)) };
        let tests = [
            (Field::Session, one_of(&filter.session)),
            (Field::Rule, one_of(&filter.rule)),
            (Field::Project, filter.project.as_ref().map(inside)),
            (Field::Host, one_of(&filter.host)),
            (Field::Class, one_of(&filter.classes)),
            (Field::Outcome, one_of(&filter.outcomes)),
            (Field::Agent, one_of(&filter.agent)),
        ];
        let mut search = String::new();
        add_folded(&filter.search, &mut search);
        let (letters, words): (Vec<_>, Vec<_>) = search.split_whitespace().partition(|word| word.len() == 1);
        let covered = |grant: uuid::Uuid| {
            connection
                .prepare_cached("SELECT call_id FROM grant_uses JOIN grants ON id = grant_id WHERE uuid = ?1")?
                .query_map([grant.to_string()], |row| row.get(0))?
                .collect()
        };
        Ok(Self {
            connection,
            times: filter.times(),
            tests: tests.into_iter().filter_map(|(field, test)| Some((field, test?))).collect(),
            ascii: ascii_in(&letters.concat()),
            words: words.into_iter().map(|word| Finder::new(word).into_owned()).collect(),
            ids: filter.grant.map(covered).transpose()?,
            seen: None,
        })
    }

    /// Leaves out every call but these.
    pub(crate) fn only(mut self, mut ids: HashSet<i64>) -> Self {
        ids.retain(|id| self.ids.as_ref().is_none_or(|earlier| earlier.contains(id)));
        self.ids = Some(ids);
        self
    }

    /// Leaves out these calls.
    pub(crate) fn without(self, seen: &'a Seen) -> Self {
        Self { seen: Some(seen), ..self }
    }

    /// The newest `limit` calls that come after `after`, newest first.
    pub(crate) fn newest(&self, after: Option<Position>, limit: usize) -> rusqlite::Result<Vec<Position>> {
        let mut found: Vec<Position> = Vec::new();
        // Ids follow time only roughly, as a call may be recorded late and the clock may be set back.
        for segment in self.segments()? {
            if found.len() == limit && found.last().is_none_or(|last| *segment.times.end() < last.time_ms) {
                break;
            }
            if after.is_some_and(|after| *segment.times.start() > after.time_ms) {
                continue;
            }
            let block = Block::open(self.connection, &segment)?;
            let selection = self.select(&block)?;
            let positions = selection
                .times
                .into_iter()
                .enumerate()
                .filter(|(_, time)| *time != NO_TIME)
                .map(|(row, time_ms)| Position { time_ms, id: block.id(row) });
            found.extend(positions.filter(|position| after.is_none_or(|after| *position < after)));
            found.sort_by_key(|position| Reverse(*position));
            found.truncate(limit);
        }
        Ok(found)
    }

    /// Hands `visit` each block in which a call passes, newest first.
    pub(crate) fn each_block(
        &self,
        mut visit: impl FnMut(&Block, &Selection) -> rusqlite::Result<()>,
    ) -> rusqlite::Result<()> {
        self.segments()?.iter().try_for_each(|segment| {
            let block = Block::open(self.connection, segment)?;
            let selection = self.select(&block)?;
            if selection.count() > 0 { visit(&block, &selection) } else { Ok(()) }
        })
    }

    /// The segments in which a call may pass, by their newest call.
    fn segments(&self) -> rusqlite::Result<Vec<Segment>> {
        let mut segments = Segment::all(self.connection)?;
        segments.retain(|Segment { ids, times, .. }| {
            *times.end() >= self.times.start
                && *times.start() < self.times.end
                && self.ids.as_ref().is_none_or(|only| only.iter().any(|id| ids.contains(id)))
                && self.seen.is_none_or(|seen| !seen.has_all(*ids.end(), *times.end()))
        });
        segments.sort_by_key(|segment| Reverse(*segment.times.end()));
        Ok(segments)
    }

    fn select(&self, block: &Block) -> rusqlite::Result<Selection> {
        let mut passing = [true; BLOCK];
        if let Some(ids) = &self.ids {
            passing = std::array::from_fn(|row| ids.contains(&block.id(row)));
        }
        for (field, test) in &self.tests {
            if passing.contains(&true) {
                block.read(*field, |bytes| {
                    keep(&mut passing, lists::values(bytes).filter(|(value, _)| test(value)).map(|(_, rows)| rows));
                })?;
            }
        }
        if self.ascii != 0 && passing.contains(&true) {
            block.read(Field::Ascii, |bytes| {
                for (passes, ascii) in passing.iter_mut().zip(bytes.as_chunks().0) {
                    *passes &= u128::from_le_bytes(*ascii) & self.ascii == self.ascii;
                }
            })?;
        }
        if !self.words.is_empty() && passing.contains(&true) {
            self.search(block, &mut passing)?;
        }
        if !passing.contains(&true) {
            return Ok(Selection { times: Vec::new() });
        }
        block.read(Field::Time, |bytes| {
            let times = bytes.as_chunks().0.iter().map(|time| i64::from_le_bytes(*time));
            let rows = times
                .zip(passing)
                .map(|(time, passes)| select_unpredictable(passes & self.times.contains(&time), time, NO_TIME));
            let Some(seen) = self.seen else { return Selection { times: rows.collect() } };
            let unseen = |(row, time)| if time == NO_TIME || seen.has(block.id(row), time) { NO_TIME } else { time };
            Selection { times: rows.enumerate().map(unseen).collect() }
        })
    }

    fn search(&self, block: &Block, passing: &mut [bool; BLOCK]) -> rusqlite::Result<()> {
        let mut long = Vec::new();
        block.each_value(Field::Unindexed, |_, rows| {
            long.extend(rows.iter().filter(|row| passing.get(*row) == Some(&true)))
        })?;
        block.read(Field::Word, |bytes| {
            self.words.iter().for_each(|word| keep(passing, lists::containing(bytes, word)))
        })?;
        for row in long {
            let text = text_of(block.connection, block.id(row))?;
            if let Some(passes) = passing.get_mut(row) {
                *passes = self.words.iter().all(|word| word.find(text.as_bytes()).is_some());
            }
        }
        Ok(())
    }
}

/// A test for any of these values, if there is one.
fn one_of<'a>(values: impl IntoIterator<Item = impl ToString>) -> Option<Test<'a>> {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    (!values.is_empty()).then(|| Box::new(move |value: &str| values.iter().any(|wanted| wanted == value)) as Test)
}

/// Leaves passing only the rows that are in one of the lists.
fn keep<'a>(passing: &mut [bool; BLOCK], lists: impl Iterator<Item = Rows<'a>>) {
    let mut listed = [false; BLOCK];
    lists.flat_map(Rows::iter).for_each(|row| listed.get_mut(row).into_iter().for_each(|listed| *listed = true));
    passing.iter_mut().zip(listed).for_each(|(passes, listed)| *passes &= listed);
}
