//! `shift`, and how many arguments `getopts` leaves to it.

use super::Bash;
use crate::walk::{Status, WORD_BYTES};
use crate::word;

impl Bash<'_, '_, '_> {
    pub(super) fn get_options(&mut self, words: &[String]) -> Option<Status> {
        let [letters, name, given @ ..] = words else { return None };
        let arguments = if given.is_empty() { self.shell.arguments.get(1..).unwrap_or_default() } else { given };
        let (count, is_certain) = count_option_words(letters, arguments);
        self.option_words = is_certain.then_some(count);
        self.spend(count * WORD_BYTES);
        for name in [name, "OPTARG", "OPTIND"] {
            self.shell.forget(name);
        }
        Some(Status::Unknown)
    }

    pub(super) fn shift(&mut self, words: &[String]) -> Status {
        let count = words.first().map_or(Some(1), |count| count.parse().ok());
        match count.or(self.option_words.filter(|_| self.shifts_past_options())) {
            Some(count) if self.arguments_mut().shift(count) => return Status::Success,
            Some(_) => {}
            None => {
                self.spend(self.shell.arguments.len() * WORD_BYTES);
                self.arguments_mut().forget();
            }
        }
        Status::Unknown
    }

    /// Whether the command is `shift $((OPTIND - 1))`, however it is spelled. Arithmetic is not worked out.
    fn shifts_past_options(&self) -> bool {
        let typed = self.walk.steps.last().into_iter().flat_map(|step| step.chars());
        let plain: String = typed.filter(|c| !" \"$(){}`".contains(*c)).collect();
        word::among("shiftOPTIND-1 shiftexprOPTIND-1", &plain)
    }
}

/// How many of the first `arguments` are options or their values, and whether that is certain. In `letters`, a colon
/// follows each option that takes a value.
fn count_option_words(letters: &str, arguments: &[String]) -> (usize, bool) {
    let takes_value = |letter: char| letters.contains(&format!("{letter}:"));
    let mut count = 0;
    while let Some(argument) = arguments.get(count) {
        let Some(options) = argument.strip_prefix('-').filter(|options| !options.is_empty()) else {
            return (count, !word::known_prefix(argument).is_empty() || argument.is_empty());
        };
        if options == "-" {
            return (count + 1, true);
        }
        if !word::is_known(options) || !word::is_known(letters) {
            return (count, false);
        }
        // A value is the rest of the word, or else the next word.
        let takes_next = options.split_once(takes_value).is_some_and(|(_, value)| value.is_empty());
        count += 1 + usize::from(takes_next);
    }
    (count.min(arguments.len()), true)
}
