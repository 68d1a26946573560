//! Reads zsh's patterns: `(a|b)`, `<1-9>` and, with `extendedglob`, `^a`, `a~b`, `a#` and `(#i)`.

mod trial;

use std::ops::RangeInclusive;

pub use self::trial::Subject;
use crate::files::glob;

/// A character, and whether it is unquoted.
pub type Letter = (char, bool);

/// The longest pattern that is read, which also bounds its nesting.
const MAX_LETTERS: usize = 512;

enum Piece {
    Letter {
        letter: char,
        ignores_case: bool,
    },
    /// `?` or `[…]`.
    One(::glob::Pattern),
    Star,
    Number(RangeInclusive<u64>),
    Choice(Vec<Vec<Self>>),
    Not(Vec<Self>),
    Except(Vec<Self>, Vec<Self>),
    /// Any number of times, or none.
    Repeated(Box<Self>),
    /// Once or more.
    Several(Box<Self>),
}

pub struct Pattern(Vec<Piece>);

/// The `<1-9>` that `text` starts with.
pub fn range(text: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.strip_prefix('<')?.trim_start_matches(is_digit).strip_prefix('-')?;
    text.get(..text.len() - rest.trim_start_matches(is_digit).strip_prefix('>')?.len())
}

pub fn text_of(letters: &[Letter]) -> String {
    letters.iter().map(|(c, _)| c).collect()
}

/// Whether a pattern has more than `*`, `?` and `[…]`.
pub fn goes_beyond_bash(letters: &[Letter], is_extended: bool) -> bool {
    letters.iter().enumerate().any(|(at, (c, is_unquoted))| {
        *is_unquoted
            && match c {
                '(' | '<' => true,
                '[' => matches!(letters.get(at + 1), Some((':', _))),
                '^' | '#' => is_extended,
                '~' => is_extended && at > 0 && at + 1 < letters.len(),
                _ => false,
            }
    })
}

struct Parser<'l> {
    rest: &'l [Letter],
    is_extended: bool,
    ignores_case: bool,
}

impl Parser<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(&[(wanted, true)]).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, count: usize) -> Option<String> {
        self.rest.split_off(..count).map(text_of)
    }

    fn choices(&mut self) -> Option<Vec<Vec<Piece>>> {
        let mut choices = Vec::new();
        loop {
            let mut pieces = self.sequence(false)?;
            while self.is_extended && self.eat('~') {
                pieces = vec![Piece::Except(pieces, self.sequence(false)?)];
            }
            choices.push(pieces);
            if !self.eat('|') {
                return Some(choices);
            }
        }
    }

    fn sequence(&mut self, ends_at_slash: bool) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        loop {
            match self.rest {
                [] | [('|' | ')', true), ..] => return Some(pieces),
                [('~', true), _, ..] if self.is_extended => return Some(pieces),
                [('/', _), ..] if ends_at_slash => return Some(pieces),
                [('#', true), ..] if self.is_extended => {
                    let (piece, _) = (Box::new(pieces.pop()?), self.eat('#'));
                    pieces.push(if self.eat('#') { Piece::Several(piece) } else { Piece::Repeated(piece) });
                }
                [('(', true), ('#', true), (flag @ ('i' | 'b' | 'm'), _), (')', true), rest @ ..] => {
                    (self.ignores_case, self.rest) = (self.ignores_case || *flag == 'i', rest);
                }
                _ => {
                    let starts_name = matches!(pieces.last(), None | Some(Piece::Letter { letter: '/', .. }));
                    pieces.push(self.piece(starts_name)?);
                }
            }
        }
    }

    fn piece(&mut self, starts_name: bool) -> Option<Piece> {
        let stars = self.rest.iter().take_while(|letter| **letter == ('*', true)).count();
        Some(match self.rest {
            _ if stars > 1 && starts_name && matches!(self.rest.get(stars), Some(('/', _))) => {
                self.take(stars + 1)?;
                let slash = Piece::Letter { letter: '/', ignores_case: false };
                Piece::Repeated(Box::new(Piece::Choice(vec![vec![Piece::Star, slash]])))
            }
            _ if stars > 0 => self.take(stars).map(|_| Piece::Star)?,
            [('?', true), ..] => Piece::One(glob::compile(&self.take(1)?)?),
            [('[', true), _, rest @ ..] => {
                let class = self.take(rest.iter().position(|letter| *letter == (']', true))? + 3)?;
                let class = glob::pattern(class.chars().map(|c| (c, true)));
                Piece::One(glob::compile(&class).filter(|_| !class.contains("[:"))?)
            }
            [('<', true), ..] => {
                let typed = self.take(range(&text_of(self.rest))?.len())?;
                let (from, to) = typed.trim_matches(['<', '>']).split_once('-')?;
                Piece::Number(from.parse().unwrap_or(0)..=to.parse().unwrap_or(u64::MAX))
            }
            [('^', true), ..] if self.is_extended => self.take(1).and_then(|_| self.sequence(true)).map(Piece::Not)?,
            // Bash's `!(keep)` and its kind need `kshglob`, which the profile may have set.
            [(sign @ ('!' | '@' | '+'), _), ('(', true), ..] if starts_name => {
                let (sign, _, group) = (*sign, self.take(1)?, self.piece(false)?);
                match sign {
                    '!' => Piece::Not(vec![group]),
                    '+' => Piece::Several(Box::new(group)),
                    _ => group,
                }
            }
            [('(', true), ..] => {
                self.take(1).and_then(|_| self.choices()).filter(|_| self.eat(')')).map(Piece::Choice)?
            }
            _ => Piece::Letter { letter: self.rest.split_off_first()?.0, ignores_case: self.ignores_case },
        })
    }
}

impl Pattern {
    /// `None` if it cannot be read.
    pub fn new(letters: &[Letter], is_extended: bool) -> Option<Self> {
        let mut parser = Parser { rest: letters, is_extended, ignores_case: false };
        let mut choices = (letters.len() <= MAX_LETTERS).then(|| parser.choices())??;
        let pieces = if choices.len() == 1 { choices.pop()? } else { vec![Piece::Choice(choices)] };
        parser.rest.is_empty().then_some(Self(pieces))
    }
}
