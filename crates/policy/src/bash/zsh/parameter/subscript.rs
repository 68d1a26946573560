//! `[1]`, `[-1]` and `[2,4]`, which count from 1.

use super::Value;
use crate::bash::Bash;
use crate::word;

/// The items from one place to another.
pub fn slice<T>(items: &[T], from: isize, to: isize) -> &[T] {
    let count = items.len();
    items.get(place(from, count).saturating_sub(1)..place(to, count).min(count)).unwrap_or_default()
}

/// A place among `count` items. A negative one counts from the end.
fn place(index: isize, count: usize) -> usize {
    usize::try_from(index).unwrap_or_else(|_| (count + 1).saturating_add_signed(index))
}

impl Bash<'_, '_, '_> {
    /// An array's element, if `text` starts with a subscript that picks some, and what follows that. The rest of the
    /// array is not read. `None` leaves the subscript to `subscripts`.
    pub(super) fn one_element<'t>(&mut self, name: &str, text: &'t str) -> Option<(Option<Value>, &'t str)> {
        let (subscript, rest) = text.strip_prefix('[')?.split_once(']')?;
        let count = self.shell.count(name);
        if !self.is_followed_array(name) || word::among("@ *", subscript) || count.is_some() && subscript.contains(',')
        {
            return None;
        }
        let element = self.bounds(subscript).zip(count).filter(|((from, to), _)| from == to).map(|((at, _), count)| {
            let index = place(at, count).checked_sub(1);
            index.and_then(|index| self.shell.element(name, index)).unwrap_or_default().to_owned()
        });
        self.walk.flow.note_values(&element);
        Some((Some(Value::text(element.unwrap_or_else(|| word::hole(name)))), rest))
    }

    /// Applies the subscripts that `text` starts with. Returns what follows them, and whether one was `[@]`.
    pub(super) fn subscripts<'t>(&mut self, value: &mut Option<Value>, mut text: &'t str) -> Option<(&'t str, bool)> {
        let mut is_spread = false;
        if self.options.zsh.ksh_arrays && !text.starts_with('[') {
            *value = value.take().map(|value| Value::text(value.words.into_iter().next().unwrap_or_default()));
        }
        while let Some((subscript, rest)) = text.strip_prefix('[').and_then(|text| text.split_once(']')) {
            (text, is_spread) = (rest, is_spread || subscript == "@");
            let bounds = self.bounds(subscript);
            if word::among("@ *", subscript) || value.is_none() {
                continue;
            }
            let (from, to) = bounds?;
            // An unknown element may be any number of them.
            let whole = value.take().filter(Value::is_known)?;
            *value = Some(match whole.is_list {
                true if subscript.contains(',') => Value::list(slice(&whole.words, from, to).to_vec()),
                true => Value::text(slice(&whole.words, from, to).concat()),
                false => Value::text(slice(&Vec::from_iter(whole.words.concat().chars()), from, to).iter().collect()),
            });
        }
        Some((text, is_spread))
    }

    /// The first and last place that a subscript picks, if they are plain numbers or variables that hold one.
    pub(in crate::bash::zsh) fn bounds(&mut self, subscript: &str) -> Option<(isize, isize)> {
        let text = self.expand_argument(subscript).0;
        let number = |text: &str| {
            let index: isize = text.trim().parse().ok().or_else(|| self.shell.get(text.trim())?.parse().ok())?;
            index.checked_add(isize::from(self.options.zsh.ksh_arrays && index >= 0))
        };
        let (from, to) = text.split_once(',').unwrap_or((&text, &text));
        number(from).zip(number(to))
    }
}
