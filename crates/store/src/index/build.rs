//! Makes a block's fields from its calls.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row};
use sayso_model::{Effect, Outcome};
use strum::IntoEnumIterator;
use unicode_normalization::UnicodeNormalization;

use super::lists::Lists;
use super::{BLOCK, Field};

/// The time of a row that has no call.
pub(super) const NO_TIME: i64 = i64::MIN;

/// The bytes from which an action's text counts as long.
const LONG: usize = 4 * 1024;
/// The bytes of long text that one block indexes. Further long calls go into [`Field::Unindexed`].
const LONG_PER_BLOCK: usize = 4 << 20;

/// One row for each action, with the text that search looks in.
const ACTIONS: &str = "
    SELECT id, time_ms, outcome, class, agent, coalesce(project, cwd), session, coalesce(host, ''), rule, effect, steps,
           iif(position = 0, command, ''), cwd, coalesce(branch, ''), summary, target, object, rule
    FROM calls JOIN actions ON call_id = id WHERE id BETWEEN ?1 AND ?2 ORDER BY id";
const STEPS: usize = 10;
const PLAIN_TEXTS: RangeInclusive<usize> = 11..=17;

pub(super) type Fields = BTreeMap<Field, Vec<u8>>;

/// The fields of the calls with those ids, which lie in one block.
pub(super) fn build(connection: &Connection, ids: &RangeInclusive<i64>) -> rusqlite::Result<Fields> {
    let mut lists: BTreeMap<Field, Lists> = Field::iter().map(|field| (field, Lists::default())).collect();
    let (mut rows, mut text, mut long_bytes) = (Vec::new(), String::new(), 0);
    let (ask, forbidden) = (Effect::Ask.to_string(), Outcome::Forbidden.to_string());
    let mut statement = connection.prepare_cached(ACTIONS)?;
    let mut actions = statement.query([ids.start(), ids.end()])?;
    while let Some(action) = actions.next()? {
        let row = action.get::<_, i64>(0)?.rem_euclid(BLOCK as i64) as usize;
        text.clear();
        add_text(action, &mut text)?;
        let earlier_ascii = rows.get(row).map_or(0, |(_, ascii)| *ascii);
        rows.resize(row, (NO_TIME, 0));
        rows.push((action.get::<_, i64>(1)?, earlier_ascii | ascii_in(&text)));

        let mut add = |field, value: &str| lists.entry(field).or_default().add(value, row);
        let outcome = action.get_ref(2)?.as_str_or_null()?;
        if let Some(outcome) = outcome {
            add(Field::Outcome, outcome);
        }
        let plain = [Field::Class, Field::Agent, Field::Project, Field::Session, Field::Host, Field::Rule];
        for (column, field) in (3..).zip(plain) {
            add(field, action.get_ref(column)?.as_str()?);
        }
        if action.get_ref(9)?.as_str()? == ask && outcome != Some(&forbidden) {
            add(Field::Asker, action.get_ref(8)?.as_str()?);
        }
        long_bytes += if text.len() < LONG { 0 } else { text.len() };
        if text.len() < LONG || long_bytes <= LONG_PER_BLOCK {
            text.split_whitespace().for_each(|word| add(Field::Word, word));
        } else {
            add(Field::Unindexed, "");
        }
    }
    lists.entry(Field::Word).and_modify(Lists::join_words);
    let mut fields: Fields = lists.into_iter().map(|(field, lists)| (field, lists.into_bytes())).collect();
    fields.insert(Field::Time, rows.iter().flat_map(|(time, _)| time.to_le_bytes()).collect());
    fields.insert(Field::Ascii, rows.iter().flat_map(|(_, ascii)| ascii.to_le_bytes()).collect());
    Ok(fields)
}

/// A bit for each ASCII character in a text.
pub(super) fn ascii_in(text: &str) -> u128 {
    text.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << byte)
}

/// All that search looks in for one call.
pub(super) fn text_of(connection: &Connection, id: i64) -> rusqlite::Result<String> {
    let mut text = String::new();
    let mut statement = connection.prepare_cached(ACTIONS)?;
    statement.query_map([id, id], |action| add_text(action, &mut text))?.collect::<rusqlite::Result<()>>()?;
    Ok(text)
}

fn add_text(action: &Row, text: &mut String) -> rusqlite::Result<()> {
    for column in PLAIN_TEXTS {
        add_folded(action.get_ref(column)?.as_str()?, text);
    }
    let steps: Vec<String> = serde_json::from_str(action.get_ref(STEPS)?.as_str()?).map_err(FromSqlError::other)?;
    steps.iter().for_each(|step| add_folded(step, text));
    Ok(())
}

/// Adds `piece` as search compares it, and a space: in lower case, with `ﾃﾞｰﾀ` as `データ` and `ＡＢＣ` as `abc`.
pub(super) fn add_folded(piece: &str, text: &mut String) {
    for word in piece.split_inclusive(' ') {
        if word.is_ascii() {
            text.extend(word.chars().map(|letter| letter.to_ascii_lowercase()));
        } else {
            // Upper case first, so that both of Greek's small sigmas, and `ß` and `ss`, come out the same.
            text.extend(word.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase));
        }
    }
    text.push(' ');
}
