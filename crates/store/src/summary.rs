//! Counts: the chart, the rules that ask most, and the filters' menus.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rusqlite::types::FromSqlError;
use sayso_model::Outcome;
use serde::Serialize;

use crate::index::{Block, Field, Query, Selection};
use crate::{Error, Filter, History};

/// How many rules a chart names.
const TOP_RULES: usize = 10;
/// How many sessions a menu offers.
const RECENT_SESSIONS: usize = 100;

/// The calls that pass a filter, counted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Chart {
    /// All of them, with those that still wait.
    pub total: usize,
    /// The days on which one that has ended arrived, oldest first.
    pub days: Vec<Day>,
    /// The rules that asked most, the busiest first. A rule that forbids or only records does not ask.
    pub rules: Vec<Tally>,
}

/// One local day's calls.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Day {
    /// As in `2027-01-02`.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub date: Date,
    /// The calls of each outcome that it has.
    pub counts: BTreeMap<Outcome, usize>,
}

/// The calls that have one value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Tally {
    /// The value, as a [`Filter`] takes it.
    pub value: String,
    /// An agent's name for people. For anything else, the value again.
    pub label: String,
    /// How many there are.
    pub calls: usize,
    /// When the newest arrived.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub last: Timestamp,
}

/// The values that the history has for each filter, the most recently seen first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Menus {
    /// The agents.
    pub agents: Vec<Tally>,
    /// The projects.
    pub projects: Vec<Tally>,
    /// The latest sessions.
    pub sessions: Vec<Tally>,
    /// The machines. This computer's value is empty.
    pub hosts: Vec<Tally>,
    /// The rules.
    pub rules: Vec<Tally>,
}

impl History {
    /// Counts the calls that pass the filter, by their day in `zone` and by rule.
    pub fn chart(&self, filter: &Filter, zone: &TimeZone) -> Result<Chart, Error> {
        self.snapshot(|| {
            let (mut total, mut days, mut rules) = (0, Days::new(zone), Tallies::new(Field::Asker));
            Query::new(&self.connection, filter)?.each_block(|block, selection| {
                total += selection.count();
                days.add(block, selection)?;
                rules.add(block, selection)
            })?;
            let days = days.counts.into_iter().map(|(date, counts)| Day { date, counts }).collect();
            let mut rules = rules.newest(self, usize::MAX)?;
            rules.sort_by_key(|rule| Reverse(rule.calls));
            rules.truncate(TOP_RULES);
            Ok(Chart { total, days, rules })
        })
    }

    /// What the filters' menus offer.
    pub fn menus(&self) -> Result<Menus, Error> {
        self.snapshot(|| {
            let mut all = [Field::Agent, Field::Project, Field::Session, Field::Host, Field::Rule].map(Tallies::new);
            Query::new(&self.connection, &Filter::default())?
                .each_block(|block, selection| all.iter_mut().try_for_each(|tallies| tallies.add(block, selection)))?;
            let [agents, projects, sessions, hosts, rules] = all;
            Ok(Menus {
                agents: agents.newest(self, usize::MAX)?,
                projects: projects.newest(self, usize::MAX)?,
                sessions: sessions.newest(self, RECENT_SESSIONS)?,
                hosts: hosts.newest(self, usize::MAX)?,
                rules: rules.newest(self, usize::MAX)?,
            })
        })
    }
}

/// For each value of a field, how many calls have it and the time of the newest.
struct Tallies {
    field: Field,
    values: HashMap<String, (usize, i64)>,
}

impl Tallies {
    fn new(field: Field) -> Self {
        Self { field, values: HashMap::new() }
    }

    fn add(&mut self, block: &Block, selection: &Selection) -> rusqlite::Result<()> {
        block.each_value(self.field, |value, rows| {
            let Some((calls, newest)) = selection.tally(rows) else { return };
            match self.values.get_mut(value) {
                Some(tally) => *tally = (tally.0 + calls, tally.1.max(newest)),
                None => drop(self.values.insert(value.to_owned(), (calls, newest))),
            }
        })
    }

    fn newest(self, history: &History, limit: usize) -> rusqlite::Result<Vec<Tally>> {
        let mut values: Vec<_> =
            self.values.into_iter().map(|(value, (calls, at))| (Reverse(at), value, calls)).collect();
        values.sort_unstable();
        let mut agent_name =
            history.connection.prepare_cached("SELECT agent_name FROM calls WHERE time_ms = ?1 AND agent = ?2")?;
        let tallies = values.into_iter().take(limit).map(|(Reverse(newest), value, calls)| {
            let label = match self.field {
                Field::Agent => agent_name.query_row((newest, &value), |row| row.get(0))?,
                _ => value.clone(),
            };
            let last = Timestamp::from_millisecond(newest).map_err(FromSqlError::other)?;
            Ok(Tally { value, label, calls, last })
        });
        tallies.collect()
    }
}

/// Calls by local day and outcome.
struct Days<'a> {
    zone: &'a TimeZone,
    /// Each day that has been met, by its first millisecond, with its end. Working one out is slow.
    known: BTreeMap<i64, (i64, Date)>,
    counts: BTreeMap<Date, BTreeMap<Outcome, usize>>,
}

impl<'a> Days<'a> {
    fn new(zone: &'a TimeZone) -> Self {
        Self { zone, known: BTreeMap::new(), counts: BTreeMap::new() }
    }

    fn add(&mut self, block: &Block, selection: &Selection) -> rusqlite::Result<()> {
        block.each_value(Field::Outcome, |outcome, rows| {
            let Ok(outcome) = outcome.parse() else { return };
            let times = selection.times(rows);
            // Neighbours nearly always share a day, so they are counted in runs.
            let mut rest = times.as_slice();
            while let [first, later @ ..] = rest {
                rest = later;
                if let Some((day, date)) = self.day_of(*first) {
                    let more = later.iter().take_while(|time| day.contains(time)).count();
                    *self.counts.entry(date).or_default().entry(outcome).or_default() += 1 + more;
                    rest = later.get(more..).unwrap_or_default();
                }
            }
        })
    }

    /// `None` only at the very ends of the calendar.
    fn day_of(&mut self, time: i64) -> Option<(Range<i64>, Date)> {
        if let Some((start, (end, date))) = self.known.range(..=time).next_back().filter(|(_, (end, _))| time < *end) {
            return Some((*start..*end, *date));
        }
        let local = Timestamp::from_millisecond(time).ok()?.to_zoned_datetime(self.zone.clone());
        let start = local.start_of_day().ok()?.timestamp().as_millisecond();
        let end = local.tomorrow().ok()?.start_of_day().ok()?.timestamp().as_millisecond();
        self.known.insert(start, (end, local.date()));
        Some((start..end, local.date()))
    }
}
