//! What an expression or a command yields.

use std::rc::Rc;

use super::syntax::Block;
use crate::word;

/// The most that one list or table may weigh before it counts as unknown.
const MAX_WEIGHT: usize = 1 << 20;
const BYTES_PER_WEIGHT: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(i64),
    /// May have holes. Any object that is not followed is a hole.
    Text(String),
    /// A file or folder, by absolute path.
    Item(String),
    /// The lines of the file at an absolute path. They are read only if someone needs them.
    Content(String),
    /// Never holds a list.
    List(Rc<Vec<Value>>),
    Table(Rc<[(String, Value)]>),
    Block(Rc<Block>),
    Type(String),
}

impl Value {
    pub fn unknown(label: &str) -> Self {
        Self::Text(word::hole(label))
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or_else(|| Self::unknown("TEST"), Self::Bool)
    }

    /// Values as a pipeline gathers them: none is null, and one is itself.
    pub fn gathered(values: impl IntoIterator<Item = Self>) -> Self {
        let (mut items, mut weight) = (Vec::new(), 0);
        for value in values {
            weight += value.weight();
            if weight <= MAX_WEIGHT {
                items.extend_from_slice(value.items());
            }
        }
        match items.len() {
            _ if weight > MAX_WEIGHT => Self::unknown("TOO_LONG"),
            0 | 1 => items.pop().unwrap_or_default(),
            _ => Self::List(items.into()),
        }
    }

    pub fn texts<S: Into<String>>(texts: impl IntoIterator<Item = S>) -> Self {
        Self::gathered(texts.into_iter().map(|text| Self::Text(text.into())))
    }

    /// The same as a list, even if it has one item or none.
    pub fn into_list(self) -> Self {
        if matches!(self, Self::List(_)) { self } else { Self::List(self.items().to_vec().into()) }
    }

    pub fn table(entries: Vec<(String, Self)>) -> Self {
        Some(Self::Table(entries.into()))
            .filter(|table| table.weight() <= MAX_WEIGHT)
            .unwrap_or_else(|| Self::unknown("TOO_LONG"))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.weight() * BYTES_PER_WEIGHT
    }

    /// Grows with size, and doubles with each level of tables, so it bounds both.
    fn weight(&self) -> usize {
        match self {
            Self::Text(text) | Self::Item(text) => 1 + text.len() / BYTES_PER_WEIGHT,
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Table(entries) => 1 + 2 * entries.iter().map(|(_, value)| value.weight()).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Null => &[],
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else { return None };
        entries.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    pub fn text(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) | Self::Item(text) | Self::Type(text) => text.clone(),
            Self::Content(path) => word::output_of(["cat", path]),
            Self::List(_) => self.joined(" "),
            Self::Table(_) => self.json().to_string(),
            Self::Block(_) => word::hole("BLOCK"),
        }
    }

    pub fn words(&self) -> Vec<String> {
        self.items().iter().map(Self::text).collect()
    }

    pub fn joined(&self, separator: &str) -> String {
        if separator.len().saturating_mul(self.items().len()) > MAX_WEIGHT {
            return word::hole("TOO_LONG");
        }
        word::bounded(self.words().join(separator))
    }

    pub fn json(&self) -> serde_json::Value {
        match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) => (*number).into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Table(entries) => entries.iter().map(|(key, value)| (key.clone(), value.json())).collect(),
            other => other.text().into(),
        }
    }

    pub fn is_known(&self) -> bool {
        self.items().iter().all(|item| match item {
            Self::Text(text) | Self::Item(text) => word::is_known(text),
            other => !matches!(other, Self::Content(_)),
        })
    }

    /// How it counts as a condition, or `None` if it may go either way.
    pub fn truth(&self) -> Option<bool> {
        match self.items() {
            _ if !self.is_known() => None,
            [] | [Self::Bool(false) | Self::Number(0)] => Some(false),
            [Self::Text(text)] => Some(!text.is_empty()),
            // A list may be a superset of the real one, which may be empty.
            [Self::Item(_), ..] => None,
            _ => Some(true),
        }
    }

    /// Something unknown that was made from this. It keeps the mark of the command or file that it came from.
    pub fn derived(&self, label: &str) -> Self {
        let text = self.items().iter().find(|item| !item.is_known()).map(Self::text).unwrap_or_default();
        word::producers(&text).next().map_or_else(|| Self::unknown(label), |words| Self::Text(word::output_of(words)))
    }
}
