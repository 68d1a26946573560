//! The log: calls that have ended, grants and their ends, in one order.

use std::cmp::Reverse;
use std::iter;

use rusqlite::{OptionalExtension, named_params};
use sayso_consent::Grant;
use uuid::Uuid;

use crate::grants::read_grant;
use crate::index::Query;
use crate::read::read_call;
use crate::{Cursor, Entry, Error, Filter, History, Position};

/// How many entries are looked up at a time.
const LOOKED_UP: usize = 2000;
/// How many are read at a time. A transaction costs as much as an entry, and an entry may hold megabytes.
const BATCH: usize = 20;

/// A few entries that are still to be read.
#[derive(Debug)]
pub struct Batch(Vec<Key>);

/// An entry's place in the log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    time_ms: i64,
    kind: Kind,
    id: i64,
}

/// Within one millisecond, a grant comes before the calls that it covers, and they before its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Granted,
    Call,
    Ended,
}

impl Key {
    const NEWEST: Self = Self { time_ms: i64::MAX, kind: Kind::Ended, id: i64::MAX };

    fn of(kind: Kind, Position { time_ms, id }: Position) -> Self {
        Self { time_ms, kind, id }
    }

    /// The same place among the entries of one kind.
    fn among(self, kind: Kind) -> Position {
        let id = match kind.cmp(&self.kind) {
            std::cmp::Ordering::Less => i64::MAX,
            std::cmp::Ordering::Equal => self.id,
            std::cmp::Ordering::Greater => i64::MIN,
        };
        Position { time_ms: self.time_ms, id }
    }
}

impl History {
    /// The entries that pass the filter, newest first. Grants are among them unless it asks for something that only
    /// calls have.
    ///
    /// No transaction stays open between two entries, so a pager that is left open does not hold up pruning.
    pub fn entries(&self, filter: &Filter) -> impl Iterator<Item = Result<Entry, Error>> {
        self.batches(filter).flat_map(|batch| {
            let mut entries = Vec::new();
            let fault = batch.and_then(|batch| self.read(&batch, filter, |entry| entries.push(Ok(entry)))).err();
            entries.into_iter().chain(fault.map(Err))
        })
    }

    /// The places of those entries. Other connections can [read](Self::read) them side by side.
    pub fn batches(&self, filter: &Filter) -> impl Iterator<Item = Result<Batch, Error>> {
        let (mut keys, mut after) = (Vec::new().into_iter(), Some(Key::NEWEST));
        iter::from_fn(move || {
            if keys.len() == 0 {
                let start = after.take()?;
                match self.snapshot(|| self.keys(filter, start)) {
                    Ok(found) => (after, keys) = (found.get(LOOKED_UP - 1).copied(), found.into_iter()),
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(Batch(keys.by_ref().take(BATCH).collect())))
        })
    }

    /// Hands on the entries of a batch that was found with the same filter. A transaction is open meanwhile.
    pub fn read(&self, batch: &Batch, filter: &Filter, mut take: impl FnMut(Entry)) -> Result<(), Error> {
        self.snapshot(|| {
            batch.0.iter().filter_map(|key| self.entry(*key, filter).transpose()).try_for_each(|it| it.map(&mut take))
        })
    }

    /// The newest `limit` entries, oldest first, and the cursor for those that follow.
    pub fn last_entries(&self, filter: &Filter, limit: usize) -> Result<(Vec<Entry>, Cursor), Error> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let mut entries = self.entries(filter).take(limit).collect::<Result<Vec<_>, _>>()?;
        entries.reverse();
        Ok((entries, self.cursor()?))
    }

    /// The entries that are new since `cursor`, oldest first, and the cursor for those that follow.
    pub fn entries_since(&self, filter: &Filter, cursor: &Cursor) -> Result<(Vec<Entry>, Cursor), Error> {
        self.catch_up()?;
        self.snapshot(|| {
            let now = self.read_cursor()?;
            let calls = self.passing(filter, cursor.calls.ended(&now.calls).collect())?;
            let mut entries = Vec::new();
            let granted = cursor.grants.added(&now.grants).map(|id| (Kind::Granted, id));
            let calls = calls.iter().rev().map(|call| (Kind::Call, call.id));
            for (kind, id) in granted.chain(calls).chain(cursor.grants.ended(&now.grants).map(|id| (Kind::Ended, id))) {
                entries.extend(self.entry(Key { time_ms: 0, kind, id }, filter)?);
            }
            entries.sort_by_key(Entry::time);
            Ok((entries, now))
        })
    }

    /// One call, if it has ended.
    pub fn entry_of(&self, call: Uuid) -> Result<Option<Entry>, Error> {
        self.snapshot(|| Ok(self.call_named(call)?.and_then(|stored| stored.into_entry())))
    }

    /// The next keys after one. The grants among them have yet to be held against the filter.
    fn keys(&self, filter: &Filter, after: Key) -> rusqlite::Result<Vec<Key>> {
        let calls = Query::new(&self.connection, filter)?.newest(Some(after.among(Kind::Call)), LOOKED_UP)?;
        let mut keys: Vec<Key> = calls.into_iter().map(|call| Key::of(Kind::Call, call)).collect();
        let times = filter.times();
        let oldest = keys.get(LOOKED_UP - 1).map_or(times.start, |key| key.time_ms);
        let grants = [(Kind::Granted, "time_ms"), (Kind::Ended, "ended_ms")];
        for (kind, column) in grants.into_iter().filter(|_| shows_grants(filter)) {
            let after = after.among(kind).min(Position { time_ms: times.end, id: i64::MIN });
            let mut statement = self.connection.prepare_cached(&format!(
                "SELECT {column}, id FROM grants
                 WHERE {column} BETWEEN :oldest AND :time AND ({column}, id) < (:time, :id)
                     AND (:grant IS NULL OR uuid = :grant)
                 ORDER BY 1 DESC, 2 DESC LIMIT {LOOKED_UP}"
            ))?;
            let grant = filter.grant.map(|grant| grant.to_string());
            let values = named_params! {":oldest": oldest, ":time": after.time_ms, ":id": after.id, ":grant": grant};
            for key in statement.query_map(values, |row| Ok(Key { time_ms: row.get(0)?, kind, id: row.get(1)? }))? {
                keys.push(key?);
            }
        }
        keys.sort_by_key(|key| Reverse(*key));
        keys.truncate(LOOKED_UP);
        Ok(keys)
    }

    /// `None` for what has been pruned, a call that still waits, and a grant that the filter leaves out.
    fn entry(&self, Key { kind, id, .. }: Key, filter: &Filter) -> rusqlite::Result<Option<Entry>> {
        if kind == Kind::Call {
            return Ok(read_call(&self.connection, id).optional()?.and_then(|stored| stored.into_entry()));
        }
        let entry = match read_grant(&self.connection, id).optional()?.filter(|(grant, _)| passes(grant, filter)) {
            Some((grant, Some((end, time)))) if kind == Kind::Ended => Some(Entry::Ended(grant, end, time)),
            found => found.map(|(grant, _)| Entry::Granted(grant)),
        };
        Ok(entry.filter(|entry| filter.times().contains(&entry.time().as_millisecond())))
    }
}

fn shows_grants(Filter { outcomes, classes, project, rule, search, .. }: &Filter) -> bool {
    outcomes.is_empty() && classes.is_empty() && project.is_none() && rule.is_none() && search.trim().is_empty()
}

fn passes(grant: &Grant, filter: &Filter) -> bool {
    let holder = grant.terms.holder.as_ref();
    let wanted = [
        (&filter.agent, holder.map(|holder| holder.agent.as_str())),
        (&filter.session, holder.map(|holder| holder.session.as_str())),
        (&filter.host, Some(grant.terms.host.as_deref().unwrap_or_default())),
    ];
    shows_grants(filter)
        && filter.grant.is_none_or(|id| id == grant.id)
        && wanted.into_iter().all(|(wanted, value)| wanted.is_none() || wanted.as_deref() == value)
}
