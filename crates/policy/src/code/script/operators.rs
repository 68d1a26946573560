//! Operators on what is known of two values.

use super::Script;
use super::paths::join;
use super::syntax::Expr;
use super::value::Value;
use crate::word;

impl Script<'_, '_, '_> {
    pub(super) fn binary(&mut self, operator: &str, left: &Expr, right: &Expr) -> Value {
        let left = self.evaluate(left);
        if word::among("and && or || ?? ||= ??=", operator) {
            return self.shortcut(operator, left, right);
        }
        let right = self.evaluate(right);
        let truth = match operator {
            "==" | "===" | "is" => left.equals(&right),
            "!=" | "!==" | "is not" => left.equals(&right).map(|equal| !equal),
            "in" => self.contains(&right, &left),
            "not in" => self.contains(&right, &left).map(|found| !found),
            "<" | "<=" | ">" | ">=" => match (left, right) {
                (Value::Number(a), Value::Number(b)) => Some(operator.contains(if a < b {
                    '<'
                } else if a > b {
                    '>'
                } else {
                    '='
                })),
                _ => None,
            },
            _ => return self.combine(operator, left, right),
        };
        super::methods::truth(truth)
    }

    fn shortcut(&mut self, operator: &str, left: Value, right: &Expr) -> Value {
        let wants_true = word::among("and &&", operator);
        let truth = if !wants_true && self.is_missing(&left) { Some(false) } else { self.heap.truth(&left) };
        match truth {
            Some(truth) if truth == wants_true => self.evaluate(right),
            Some(_) => left,
            None => {
                let (right, _) = self.perhaps(|script| script.evaluate(right));
                if matches!(right, Value::Truth(truth) if truth != wants_true) { right } else { left }
            }
        }
    }

    fn combine(&mut self, operator: &str, left: Value, right: Value) -> Value {
        match (operator.trim_end_matches('='), &left, &right) {
            // A counter's value depends on how often its loop runs.
            ("+", Value::Number(a), Value::Number(b)) if operator == "+" => Value::Number(a.saturating_add(*b)),
            (_, Value::Number(_), _) => Value::unknown("number"),
            ("+" | "<<", Value::List(list), _) => {
                let more = if let Value::List(more) = right { self.heap.items(more).to_vec() } else { vec![right] };
                if operator == "<<" {
                    self.heap.extend(*list, more);
                    return left;
                }
                self.heap.list([self.heap.items(*list), &more].concat())
            }
            ("+" | ".", ..) => Value::text(self.heap.text(&left) + &self.heap.text(&right)),
            ("/", Value::Path(_), _) | ("/", _, Value::Text(_) | Value::Path(_)) => {
                Value::Path(join(&[self.heap.text(&left), self.heap.text(&right)], true).into())
            }
            ("%", Value::Text(template), Value::List(list)) => self.format_percent(template, self.heap.items(*list)),
            ("%", Value::Text(template), _) => self.format_percent(template, &[right]),
            _ => Value::unknown("value"),
        }
    }

    /// Fills each `%s` and its kind.
    pub(super) fn format_percent(&self, template: &str, values: &[Value]) -> Value {
        let (mut pieces, mut values) = (template.split('%'), values.iter());
        let start = pieces.next().unwrap_or_default().to_owned();
        Value::text(pieces.fold(start, |text, piece| {
            let rest =
                piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').strip_prefix(['s', 'd', 'r', 'f']);
            let value = rest.and_then(|_| values.next()).map_or("%".to_owned(), |value| self.heap.text(value));
            word::bounded(text + &value + rest.unwrap_or(piece))
        }))
    }

    /// Whether a list, table or string holds `item`, if that can be told.
    pub(super) fn contains(&self, holder: &Value, item: &Value) -> Option<bool> {
        match holder {
            Value::List(list) => {
                let answers: Vec<Option<bool>> = self.heap.items(*list).iter().map(|one| one.equals(item)).collect();
                if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
            }
            Value::Table(table) => self.heap.get(*table, item.known()?).map(|_| true),
            _ => Some(holder.known()?.contains(item.known()?)),
        }
    }
}
