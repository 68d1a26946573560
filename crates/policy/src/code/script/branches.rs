//! Branches, loops and jumps. What may not run is followed, and then doubted.

use super::Script;
use super::syntax::Expr;
use super::value::Value;
use crate::walk::Jump;
use crate::word;

impl Script<'_, '_, '_> {
    pub(super) fn branch(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Value {
        if let Some(truth) = self.test(condition) {
            return self.evaluate(if truth { then } else { otherwise });
        }
        let (first, first_jump) = self.perhaps(|script| {
            script.assume(condition);
            script.evaluate(then)
        });
        let (second, second_jump) = self.perhaps(|script| script.evaluate(otherwise));
        self.jump = self.jump.or(first_jump.filter(|_| first_jump == second_jump));
        first.or(second, "value")
    }

    /// Learns about an unknown name from a test that it has passed, such as `name.endswith(".pyc")`.
    fn assume(&mut self, condition: &Expr) {
        let (name, ending, is_whole) = match condition {
            Expr::Binary(operator, left, right) if word::among("and &&", operator) => {
                return [left, right].into_iter().for_each(|side| self.assume(side));
            }
            Expr::Binary(operator, name, text) if word::among("== ===", operator) => (&**name, &**text, true),
            Expr::Call(call) => match (&call.callee, call.arguments.first()) {
                (Expr::Member(name, method), Some(text)) if method.eq_ignore_ascii_case("endswith") => {
                    (&**name, text, false)
                }
                _ => return,
            },
            _ => return,
        };
        if let (Expr::Name(_), Expr::Template(parts)) = (name, ending)
            && let [Expr::Text(ending)] = parts.as_slice()
            && let Value::Text(start) = self.evaluate(name)
            && !word::is_known(&start)
        {
            self.bind(name, Value::text(format!("{}{ending}", if is_whole { "" } else { &start })), false);
        }
    }

    /// Follows something that may not happen. Returns its value, and how it would have skipped what comes after.
    pub(super) fn perhaps(&mut self, inner: impl FnOnce(&mut Self) -> Value) -> (Value, Option<Jump>) {
        if self.jump.is_some() {
            return (Value::Nothing, None);
        }
        let (exits, files, directory) = (self.exits.count(), self.walk.files.snapshot(), self.shell.cwd.clone());
        let was_in_branch = std::mem::replace(&mut self.is_in_branch, true);
        let value = self.noting_changes(|script| {
            let (start, value) = (script.count_changes(), script.settling(inner));
            script.doubt_changes(start, exits);
            value
        });
        self.is_in_branch = was_in_branch;
        self.walk.files.doubt_since(&files);
        let jump = self.jump.take();
        if self.shell.cwd != directory {
            self.shell.cwd = word::hole("PWD");
        }
        if let Some(jump) = jump.filter(|jump| is_expected(*jump)) {
            self.exits.note(jump, 0, self.count_changes(), &mut self.walk.files);
        }
        (value, jump)
    }

    /// Follows a round, a loop or a function, to whose end `jump` leads. What it may have skipped is doubted.
    pub(super) fn until<T>(&mut self, jump: Jump, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.noting_changes(|script| {
            let (exits, result) = (script.exits.count(), script.settling(inner));
            script.jump.take_if(|made| *made == jump);
            if let Some(start) = script.exits.arrive(exits, jump, &mut script.walk.files).first() {
                script.doubt_changes(*start, exits);
                // Any other jump is now one that may not have been made.
                if let Some(other) = script.jump.take().filter(|other| is_expected(*other)) {
                    script.exits.note(other, 0, script.count_changes(), &mut script.walk.files);
                }
            }
            result
        })
    }

    /// Whether no branch or jump can have led past what is being followed.
    pub(super) fn surely_runs(&self) -> bool {
        !self.is_in_branch && self.exits.count() == 0
    }

    fn noting_changes<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let is_outermost = self.changes.is_none();
        self.changes.get_or_insert_default();
        let result = inner(self);
        self.changes.take_if(|_| is_outermost);
        result
    }

    fn count_changes(&self) -> usize {
        self.changes.as_ref().map_or(0, Vec::len)
    }

    /// A variable may still have the value from before any change since `start`, also at the jumps since `exits`.
    fn doubt_changes(&mut self, start: usize, exits: usize) {
        let start = start.min(self.count_changes());
        for (scope, name, old) in self.changes.as_mut().map(|changes| changes.split_off(start)).unwrap_or_default() {
            let new = self.heap.get(scope, &name).cloned().unwrap_or(Value::Nothing);
            let was_plain =
                matches!(old, Value::Truth(_) | Value::Number(_)) || old.as_str().is_some_and(word::is_known);
            let either = old.or(new, &name);
            self.forgotten += usize::from(was_plain && either.as_str().is_some_and(word::is_hole));
            self.heap.set(scope, &name, either);
        }
        self.exits.since(exits).for_each(|before| *before = start.min(*before));
    }

    /// Follows `body` for each of a list's items, and returns its values. An unknown item may be any number of them.
    pub(super) fn each(&mut self, items: &Value, mut body: impl FnMut(&mut Self, Value) -> Value) -> Value {
        let (items, are_known) = match items {
            Value::List(list) => (self.heap.items(*list).to_vec(), true),
            Value::Table(table) => {
                (self.heap.entries(*table).into_iter().map(|(key, _)| Value::text(key)).collect(), true)
            }
            Value::Foreign(_) => (vec![self.member(items, "<item>")], false),
            _ => (vec![Value::unknown("item")], false),
        };
        let (mut values, count) = (Vec::new(), items.len());
        self.until(Jump::Break, |script| {
            for (at, item) in items.into_iter().enumerate() {
                let is_rest = script.is_tired() && at + 1 < count;
                let item = if is_rest { Value::unknown("item") } else { item };
                let is_one = are_known && !item.as_str().is_some_and(word::is_hole);
                let mut round = |script: &mut Self| script.until(Jump::Continue, |script| body(script, item.clone()));
                values.push(if is_one { round(script) } else { script.rounds(round) });
                if is_rest || script.jump.is_some() {
                    break;
                }
            }
        });
        self.heap.list(values.into_iter().filter(|value| !matches!(value, Value::Nothing)))
    }

    /// Follows a round that may run any number of times. What one changes is unknown to the next.
    fn rounds(&mut self, mut round: impl FnMut(&mut Self) -> Value) -> Value {
        let (before, (value, _)) = (self.forgotten, self.perhaps(&mut round));
        if self.forgotten > before && !self.is_tired() {
            self.perhaps(round);
        }
        value
    }

    pub(super) fn attempt(&mut self, [body, handlers, last]: &[Expr; 3]) -> Value {
        self.evaluate(body);
        let has_handlers = !matches!(handlers, Expr::Block(parts) if parts.is_empty());
        let jump = self.jump.take().filter(|jump| *jump != Jump::Exit || !has_handlers);
        self.perhaps(|script| script.evaluate(handlers));
        self.evaluate(last);
        self.jump = self.jump.or(jump);
        Value::Nothing
    }
}

/// Whether the script means to go on after a jump.
fn is_expected(jump: Jump) -> bool {
    !matches!(jump, Jump::Failure | Jump::Exit)
}
