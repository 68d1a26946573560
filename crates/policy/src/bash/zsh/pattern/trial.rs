//! Tries a pattern on a text, by following every place where a match can be.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::{Pattern, Piece};

type Places = BTreeSet<usize>;

/// How much work one match may take.
const MAX_STEPS: usize = 200_000;
/// As many as a `u64` has.
const MAX_DIGITS: usize = 20;

/// What a pattern is tried on.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Text,
    /// Wildcards stop at `/`, and perhaps at a name's leading dot.
    Path {
        hidden_too: bool,
    },
}

impl Pattern {
    /// `None` if that takes too long to tell.
    pub fn matches(&self, text: &str, subject: Subject) -> Option<bool> {
        Trial::of(text).reaches_the_end(&self.0, 0, subject)
    }

    /// What each outermost group matches in a path.
    pub fn groups(&self, path: &str) -> Option<Vec<String>> {
        let (trial, subject) = (Trial::of(path), Subject::Path { hidden_too: true });
        let (mut groups, mut start, mut rest) = (Vec::new(), 0, self.0.as_slice());
        while let Some(piece) = rest.split_off_first() {
            let ends = trial.after_piece(piece, start, subject)?;
            let end = ends.into_iter().rfind(|end| trial.reaches_the_end(rest, *end, subject) == Some(true))?;
            if matches!(piece, Piece::Choice(_)) {
                groups.push(trial.text.get(start..end)?.iter().collect());
            }
            start = end;
        }
        Some(groups)
    }
}

struct Trial {
    text: Vec<char>,
    steps_left: Cell<usize>,
}

impl Trial {
    fn of(text: &str) -> Self {
        Self { text: text.chars().collect(), steps_left: Cell::new(MAX_STEPS) }
    }

    fn reaches_the_end(&self, pieces: &[Piece], start: usize, subject: Subject) -> Option<bool> {
        Some(self.after(pieces, start, subject)?.contains(&self.text.len()))
    }

    /// Each place where a match from `start` can end.
    fn after(&self, pieces: &[Piece], start: usize, subject: Subject) -> Option<Places> {
        pieces.iter().try_fold(Places::from([start]), |starts, piece| {
            let ends: Option<Vec<Places>> = starts.iter().map(|at| self.after_piece(piece, *at, subject)).collect();
            Some(ends?.into_iter().flatten().collect())
        })
    }

    fn after_piece(&self, piece: &Piece, start: usize, subject: Subject) -> Option<Places> {
        let rest = self.text.get(start..)?;
        let one = |fits: bool| fits.then_some(start + 1).into_iter().collect();
        let ends: Places = match piece {
            Piece::Letter { letter, ignores_case } => {
                one(rest.first().is_some_and(|c| c == letter || *ignores_case && c.eq_ignore_ascii_case(letter)))
            }
            Piece::One(class) => {
                let fits = rest.first().is_some_and(|c| class.matches(&c.to_string()));
                one(fits && self.after_star(start, subject).contains(&(start + 1)))
            }
            Piece::Star => self.after_star(start, subject),
            Piece::Number(range) => {
                let digits: String = rest.iter().take_while(|c| c.is_ascii_digit()).take(MAX_DIGITS).collect();
                let fits = |count: &usize| {
                    digits.get(..*count).and_then(|n| n.parse().ok()).is_some_and(|n| range.contains(&n))
                };
                (1..=digits.len()).filter(fits).map(|count| start + count).collect()
            }
            Piece::Choice(choices) => choices
                .iter()
                .try_fold(Places::new(), |all, pieces| Some(&all | &self.after(pieces, start, subject)?))?,
            Piece::Not(pieces) => &self.after_star(start, subject) - &self.after(pieces, start, subject)?,
            Piece::Except(kept, left_out) => {
                &self.after(kept, start, subject)? - &self.after(left_out, start, Subject::Text)?
            }
            Piece::Repeated(piece) => self.after_more(piece, Places::from([start]), subject)?,
            Piece::Several(piece) => self.after_more(piece, self.after_piece(piece, start, subject)?, subject)?,
        };
        self.steps_left.set(self.steps_left.get().checked_sub(ends.len() + 1)?);
        Some(ends)
    }

    fn after_more(&self, piece: &Piece, mut pending: Places, subject: Subject) -> Option<Places> {
        let mut ends = Places::new();
        while let Some(start) = pending.pop_first() {
            if ends.insert(start) {
                pending.extend(self.after_piece(piece, start, subject)?);
            }
        }
        Some(ends)
    }

    fn after_star(&self, start: usize, subject: Subject) -> Places {
        let (before, rest) = self.text.split_at_checked(start).unwrap_or_default();
        let starts_hidden_name = rest.first() == Some(&'.') && before.last().is_none_or(|c| *c == '/');
        match subject {
            Subject::Text => (start..=self.text.len()).collect(),
            Subject::Path { hidden_too: false } if starts_hidden_name => Places::new(),
            Subject::Path { .. } => (start..=start + rest.iter().take_while(|c| **c != '/').count()).collect(),
        }
    }
}
