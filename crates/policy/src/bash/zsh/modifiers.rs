//! `:h`, `:t`, `:s/a/b/` and their kind, after a parameter or a glob.

use crate::bash::Bash;
use crate::files::{self, Place};
use crate::word;

const LETTERS: &str = "aAcehlPqQrtu";

enum Modifier<'t> {
    Letter(char),
    Replace { old: &'t str, new: &'t str, count: usize },
}

/// The modifier that `text` starts with, and what follows it.
fn first(text: &str) -> Option<(Modifier<'_>, &str)> {
    let text = text.strip_prefix(':')?;
    let Some(rest) = text.strip_prefix("gs").or_else(|| text.strip_prefix('s')) else {
        return Some((Modifier::Letter(text.chars().next().filter(|c| LETTERS.contains(*c))?), text.get(1..)?));
    };
    let delimiter = rest.chars().next().filter(|c| "/|,:#@%+=_".contains(*c))?;
    let (old, rest) = rest.get(1..)?.split_once(delimiter)?;
    let (new, rest) = rest.split_once(delimiter).unwrap_or((rest, ""));
    Some((Modifier::Replace { old, new, count: if text.starts_with('g') { usize::MAX } else { 1 } }, rest))
}

pub fn starts(text: &str) -> bool {
    first(text).is_some()
}

/// The length of the modifiers that `text` starts with, outside braces.
pub fn bare_length(text: &str) -> usize {
    const LONGEST: usize = 256;
    let is_plain = |byte: &u8| byte.is_ascii() && !b" \t\n\"'`$;&()<>".contains(byte);
    let word = text.get(..text.bytes().take(LONGEST).take_while(is_plain).count()).unwrap_or_default();
    let mut rest = word;
    while let Some((_, after)) = first(rest) {
        rest = after;
    }
    word.len() - rest.len()
}

impl Bash<'_, '_, '_> {
    pub(super) fn modified(&mut self, mut value: String, mut modifiers: &str) -> String {
        while !modifiers.is_empty() {
            let changed = first(modifiers).and_then(|(modifier, rest)| Some((self.modify(&value, &modifier)?, rest)));
            let Some(changed) = changed else { return word::hole("modified") };
            (value, modifiers) = changed;
            if !self.walk.spend(&self.shell, value.len()) {
                break;
            }
        }
        value
    }

    fn modify(&mut self, value: &str, modifier: &Modifier) -> Option<String> {
        let letter = match *modifier {
            Modifier::Letter(letter) => letter,
            Modifier::Replace { old, new, count } => {
                let (old, new) = (self.expand_argument(old).0, self.expand_argument(new).0);
                let is_plain = word::is_known(value) && word::is_known(&old) && !old.is_empty() && !new.contains('&');
                let is_short = value.len().saturating_mul(new.len()) < word::MAX_TEXT_BYTES;
                return (is_plain && is_short).then(|| value.replacen(&old, &new, count));
            }
        };
        let trimmed = value.trim_end_matches('/');
        let (folder, name) =
            trimmed.rsplit_once('/').unwrap_or((if value.starts_with('/') { "" } else { "." }, trimmed));
        let extension = value.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
        Some(match letter {
            'c' => value.to_owned(),
            'q' => word::command_line(&[value]),
            'a' | 'A' | 'P' if value.is_empty() => String::new(),
            'a' => files::tidy(&self.shell.absolute(value)),
            'A' | 'P' => match self.walk.files.locate(value, &self.shell) {
                Place::Local(path) if self.shell.host.is_none() => crate::windows::text(self.walk.surroundings, &path),
                _ => self.shell.absolute(value),
            },
            // A hole in the last name may stand for any number of folders.
            _ if !word::is_known(name) => return None,
            'h' => if folder.is_empty() { "/" } else { folder }.to_owned(),
            't' => name.to_owned(),
            'r' => extension.map_or(value, |(root, _)| root).to_owned(),
            'e' => extension.map_or("", |(_, extension)| extension).to_owned(),
            _ if !word::is_known(value) => return None,
            'l' => value.to_lowercase(),
            'u' => value.to_uppercase(),
            _ => shlex::split(value)?.join(" "),
        })
    }
}
