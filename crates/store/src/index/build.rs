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
pub(super) const NO_TIME: i64 = i64::MAX;

/// The bytes of an action's text from which its call is [`Field::Long`].
const LONG: usize = 16 * 1024;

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
    let (mut times, mut text) = (Vec::new(), String::new());
    let (ask, forbidden) = (Effect::Ask.to_string(), Outcome::Forbidden.to_string());
    let mut statement = connection.prepare_cached(ACTIONS)?;
    let mut actions = statement.query([ids.start(), ids.end()])?;
    while let Some(action) = actions.next()? {
        let row = action.get::<_, i64>(0)?.rem_euclid(BLOCK as i64) as usize;
        times.resize(row, NO_TIME);
        times.push(action.get(1)?);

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
        text.clear();
        add_text(action, &mut text)?;
        if text.len() < LONG {
            text.split_whitespace().for_each(|word| add(Field::Word, word));
        } else {
            add(Field::Long, "");
        }
    }
    let mut fields: Fields = lists.into_iter().map(|(field, lists)| (field, lists.into_bytes())).collect();
    fields.insert(Field::Time, times.into_iter().flat_map(i64::to_le_bytes).collect());
    Ok(fields)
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
    if piece.is_ascii() {
        text.push_str(&piece.to_ascii_lowercase());
    } else {
        // Upper case first, so that both of Greek's small sigmas, and `ß` and `ss`, come out the same.
        text.extend(piece.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase));
    }
    text.push(' ');
}
