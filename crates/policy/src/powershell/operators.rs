//! Operators. What is not worked out is unknown.

use regex_lite::RegexBuilder;

use super::PowerShell;
use super::value::Value;
use crate::{windows, word};

/// The longest range that is followed number by number.
const MAX_RANGE: u64 = 64;
/// The longest text in which a replacement is worked out.
const MAX_REPLACED_BYTES: usize = 2048;
const MAX_REGEX_BYTES: usize = 64 << 10;

impl PowerShell<'_, '_, '_> {
    /// Applies a prefix operator or a cast.
    pub(super) fn unary(&mut self, operator: &str, value: Value) -> Value {
        match (operator, &value) {
            ("void", _) => Value::Null,
            ("!" | "-not", _) => Value::from_truth(value.truth().map(|truth| !truth)),
            ("bool", _) => Value::from_truth(value.truth()),
            ("-", Value::Number(number)) => Value::Number(number.saturating_neg()),
            ("-join", _) => Value::Text(value.joined("")),
            ("string", _) => Value::Text(value.text()),
            ("io.fileinfo" | "io.directoryinfo", _) => self.item(&value.text()),
            ("char" | "int" | "long", Value::Number(_) | Value::Text(_)) => value.derived("NUMBER"),
            _ if operator.starts_with('-') => value.derived("VALUE"),
            _ => value,
        }
    }
}

pub fn binary(left: &Value, operator: &str, right: &Value) -> Value {
    let known = left.is_known() && right.is_known();
    let worked_out = match (left, operator, right) {
        (_, "-and" | "-or", _) => {
            let decisive = Some(operator == "-or");
            let (a, b) = (left.truth(), right.truth());
            Some(Value::from_truth(if a == decisive || b == decisive { decisive } else { a.and(b) }))
        }
        (Value::Number(a), "+", Value::Number(b)) => a.checked_add(*b).map(Value::Number),
        (Value::Number(a), "-", Value::Number(b)) => a.checked_sub(*b).map(Value::Number),
        (Value::Number(a), "..", Value::Number(b)) if a <= b && a.abs_diff(*b) <= MAX_RANGE => {
            Some(Value::gathered((*a..=*b).map(Value::Number)))
        }
        (Value::Table(a), "+", Value::Table(b)) => Some(Value::table([&**a, &**b].concat())),
        (Value::List(_) | Value::Null | Value::Item(_), "+", _) => {
            Some(Value::gathered([left.clone(), right.clone()]).into_list())
        }
        (_, "+", _) => Some(Value::Text(word::bounded(left.text() + &right.text()))),
        (Value::Null, "??", _) => Some(right.clone()),
        (_, "??" | "-as", _) => Some(left.clone()),
        (_, "-join", _) => Some(Value::Text(left.joined(&right.text()))),
        (_, "-f", _) => Some(Value::Text(format(&left.text(), &right.words()))),
        (Value::Text(text), "-replace" | "-ireplace", _) if known => replace(text, &right.words()),
        (Value::Text(text), "-split", Value::Text(at)) if known && word::among(", ; : /", at) => {
            Some(Value::texts(text.split(at)))
        }
        _ if known => compare(left, operator, right).map(Value::Bool),
        _ => None,
    };
    worked_out.unwrap_or_else(|| left.derived("VALUE"))
}

/// Fills `{0}` and the like.
pub fn format(template: &str, values: &[String]) -> String {
    let mut pieces = template.split('{');
    let first = pieces.next().unwrap_or_default().to_owned();
    let filled = pieces.map(|piece| {
        let field = piece
            .split_once('}')
            .and_then(|(field, rest)| Some((field.split([':', ',']).next()?.parse::<usize>().ok()?, rest)));
        match field {
            Some((number, rest)) => format!("{}{rest}", values.get(number).map_or("", String::as_str)),
            None => format!("{{{piece}"),
        }
    });
    Value::texts([first].into_iter().chain(filled)).joined("")
}

fn regex(pattern: &str) -> Option<regex_lite::Regex> {
    RegexBuilder::new(pattern).case_insensitive(true).size_limit(MAX_REGEX_BYTES).build().ok()
}

fn replace(text: &str, arguments: &[String]) -> Option<Value> {
    let with = arguments.get(1).map_or("", String::as_str);
    let regex = (text.len() + with.len() <= MAX_REPLACED_BYTES).then(|| regex(arguments.first()?))??;
    Some(Value::Text(regex.replace_all(text, with).into_owned()))
}

fn compare(left: &Value, operator: &str, right: &Value) -> Option<bool> {
    let name = operator.strip_prefix('-')?;
    let positive = if name == "ne" { Some("eq") } else { name.strip_prefix("not") };
    let is_among = |list: &Value, item: String| list.words().iter().any(|word| word.eq_ignore_ascii_case(&item));
    // Paths are kept with slashes, and a pattern may be written for either kind.
    let spellings = || [left.text(), left.text().replace('/', "\\")];
    let holds = match (left, positive.unwrap_or(name), right) {
        (_, "contains", _) => is_among(left, right.text()),
        (_, "in", _) => is_among(right, left.text()),
        (Value::List(_), ..) => return None,
        (Value::Number(a), "lt", Value::Number(b)) | (Value::Number(b), "gt", Value::Number(a)) => a < b,
        (Value::Number(a), "le", Value::Number(b)) | (Value::Number(b), "ge", Value::Number(a)) => a <= b,
        (Value::Bool(truth), "eq", _) => right.truth()? == *truth,
        (_, "eq", _) => left.text().replace('\\', "/").eq_ignore_ascii_case(&right.text().replace('\\', "/")),
        (_, "like", _) => spellings().iter().any(|text| windows::fits(&right.text(), text)),
        (_, "match", _) => regex(&right.text()).map(|regex| spellings().iter().any(|text| regex.is_match(text)))?,
        _ => return None,
    };
    Some(holds == positive.is_none())
}
