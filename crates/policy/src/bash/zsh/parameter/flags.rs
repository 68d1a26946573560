//! The flags of `${(f)name}`.

use crate::programs::unescape;

#[derive(Default)]
pub struct Flags {
    /// Those that take no argument, each once.
    letters: String,
    pub split_at: Option<String>,
    pub join_with: Option<String>,
}

pub fn closer_of(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        same => same,
    }
}

impl Flags {
    /// The flags that the inside of `${…}` starts with, and what follows them.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let mut flags = Self::default();
        let Some(mut rest) = text.strip_prefix('(') else { return Some((flags, text)) };
        loop {
            let letter = rest.chars().next()?;
            rest = rest.get(letter.len_utf8()..)?;
            match letter {
                ')' => return Some((flags, rest)),
                'f' => flags.split_at = Some("\n".to_owned()),
                '0' => flags.split_at = Some("\0".to_owned()),
                'F' => flags.join_with = Some("\n".to_owned()),
                's' | 'j' => {
                    let opener = rest.chars().next()?;
                    let (argument, after) = rest.get(opener.len_utf8()..)?.split_once(closer_of(opener))?;
                    let argument = Some(if flags.has('p') { unescape(argument) } else { argument.to_owned() });
                    if letter == 's' {
                        flags.split_at = argument
                    } else {
                        flags.join_with = argument
                    }
                    rest = after;
                }
                _ if flags.has(letter) => {}
                _ => flags.letters.push(letter),
            }
        }
    }

    pub fn has(&self, letter: char) -> bool {
        self.letters.contains(letter)
    }

    pub fn are_all_followed(&self) -> bool {
        self.letters.chars().all(|letter| "@%AaeLMOoPpQquUz".contains(letter))
    }

    /// Changes case and quoting, drops repeats and sorts. `None` if unknown words make the result unknown.
    pub fn finish(&self, mut words: Vec<String>) -> Option<Vec<String>> {
        let changes_letters = self.has('L') || self.has('U') || self.has('Q');
        if changes_letters && !words.iter().all(|word| crate::word::is_known(word)) {
            return None;
        }
        for word in &mut words {
            if self.has('L') {
                *word = word.to_lowercase();
            } else if self.has('U') {
                *word = word.to_uppercase();
            }
            if self.has('q') {
                *word = crate::word::command_line(&[&word]);
            } else if self.has('Q') {
                *word = shlex::split(word)?.join(" ");
            }
        }
        if self.has('u') {
            let mut seen = std::collections::HashSet::new();
            words.retain(|word| seen.insert(word.clone()));
        }
        if (self.has('o') || self.has('O')) && !self.has('a') {
            words.sort();
        }
        if self.has('O') {
            words.reverse();
        }
        Some(words)
    }
}
