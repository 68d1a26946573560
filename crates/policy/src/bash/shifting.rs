//! `getopts` and `shift`, which go through the arguments.

use super::Bash;
use crate::walk::{Status, WORD_BYTES};
use crate::word;

/// The place of the argument that `getopts` reads next.
pub const INDEX: &str = "OPTIND";
/// Within a word such as `-xvf`: that place, a space and the letters that are left. No script can name it.
const LETTERS_LEFT: &str = "OPTIND letters";

/// What `getopts` finds.
enum Next {
    /// A letter and its value, then the place of the next word and the letters that are left of this one.
    Option(char, String, usize, String),
    /// The options have ended before this place.
    End(usize),
    Unknown,
}

impl Bash<'_, '_, '_> {
    pub(super) fn get_option(&mut self, words: &[String]) -> Option<Status> {
        let [known, name, given @ ..] = words else { return None };
        let arguments = if given.is_empty() { self.shell.arguments.get(1..).unwrap_or_default() } else { given };
        let next = self.option_index().filter(|_| word::is_known(known)).map_or(Next::Unknown, |index| {
            let left = self.shell.get(LETTERS_LEFT).unwrap_or_default();
            next_option(known, arguments, index, left.strip_prefix(&format!("{index} ")).unwrap_or_default())
        });
        let (status, letter, value, index, left) = match next {
            Next::Option(letter, value, index, left) => (Status::Success, letter, value, index, left),
            Next::End(index) => (Status::Failure, '?', String::new(), index, String::new()),
            // An unknown word is mostly the first operand, so the place stays.
            Next::Unknown => return Some(self.forget(&[name, "OPTARG", LETTERS_LEFT].map(str::to_owned))),
        };
        self.spend(value.len() + left.len());
        self.shell.set(name, letter.into());
        self.shell.set("OPTARG", value);
        self.shell.set(INDEX, index.to_string());
        self.shell.set(LETTERS_LEFT, format!("{index} {left}"));
        Some(status)
    }

    fn option_index(&self) -> Option<usize> {
        let is_set = |index: &String| !index.is_empty() && index != "0";
        self.shell.get(INDEX).filter(is_set).map_or(Some(1), |index| index.parse().ok())
    }

    /// How far the arguments have been gone through. It differs after each `shift` and each option.
    pub(super) fn place_in_arguments(&self) -> (usize, [Option<String>; 2]) {
        (self.shell.arguments.len(), [INDEX, LETTERS_LEFT].map(|name| self.shell.get(name)))
    }

    /// Arithmetic is not worked out. In the first `shift` after `getopts`, it is `OPTIND - 1` or `--OPTIND`.
    fn take_option_count(&mut self) -> Option<usize> {
        let last = self.shell.get(LETTERS_LEFT).filter(|last| !last.is_empty())?;
        self.shell.set(LETTERS_LEFT, String::new());
        self.option_index().or_else(|| last.split(' ').next()?.parse().ok())?.checked_sub(1)
    }

    /// Has the innermost function go through options of its own.
    pub(super) fn start_own_options(&mut self) {
        for name in [INDEX, LETTERS_LEFT] {
            self.shell.set(name, String::new());
            self.frames.last_mut().into_iter().for_each(|frame| frame.locals.push(name.to_owned()));
        }
    }

    pub(super) fn shift(&mut self, words: &[String]) -> Status {
        match words.first().map_or(Some(1), |count| count.parse().ok()).or_else(|| self.take_option_count()) {
            Some(count) if self.arguments_mut().shift(count) => return Status::Success,
            Some(_) => {}
            None => {
                self.spend(self.shell.arguments.len() * WORD_BYTES);
                self.arguments_mut().forget();
            }
        }
        Status::Unknown
    }
}

/// `index` counts from 1. In `known`, a colon follows each letter that takes a value.
fn next_option(known: &str, arguments: &[String], index: usize, left: &str) -> Next {
    let at = |index: usize| arguments.get(index.checked_sub(1)?).map(String::as_str);
    let letters = match at(index) {
        _ if !left.is_empty() => left,
        Some("--") => return Next::End(index + 1),
        Some(word) if word.starts_with('-') && word != "-" => word.get(1..).unwrap_or_default(),
        Some(word) if !word.is_empty() && word::known_prefix(word).is_empty() => return Next::Unknown,
        _ => return Next::End(index),
    };
    let mut rest = letters.chars();
    let Some(letter) = rest.next().filter(|_| !word::known_prefix(letters).is_empty()) else { return Next::Unknown };
    let (rest, none) = (rest.as_str().to_owned(), String::new);
    let Some((_, after)) = known.split_once(letter).filter(|_| letter != ':') else {
        return Next::Option('?', word::hole("OPTARG"), index.saturating_add(usize::from(rest.is_empty())), rest);
    };
    match (after.starts_with(':'), rest.is_empty(), at(index.saturating_add(1))) {
        (false, is_last, _) => Next::Option(letter, none(), index.saturating_add(usize::from(is_last)), rest),
        (true, false, _) => Next::Option(letter, rest, index.saturating_add(1), none()),
        (true, true, Some(value)) => Next::Option(letter, value.to_owned(), index + 2, none()),
        (true, true, None) => {
            let missing = if known.starts_with(':') { ':' } else { '?' };
            Next::Option(missing, word::hole("OPTARG"), index.saturating_add(1), none())
        }
    }
}
