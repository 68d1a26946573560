//! Fills in variables: `%NAME%` and `%1` when a line is read, `%f` and `!NAME!` when a command runs.

use super::Cmd;
use crate::{files, windows, word};

/// A value, and the text after what stood for it.
type Filled<'t> = Option<(String, &'t str)>;

impl Cmd<'_, '_, '_> {
    pub(super) fn expand_line(&mut self, line: &str) -> String {
        let is_loop_variable = |rest: &str| {
            let mut characters = rest.chars();
            characters.next().is_some() && characters.next().is_none_or(|c| !c.is_alphanumeric() && !"_%:".contains(c))
        };
        self.substitute(line, '%', |cmd, rest| match rest.strip_prefix('%') {
            Some(rest) => Some(("%".to_owned(), rest)),
            None => {
                cmd.modified(rest, Self::argument).or_else(|| cmd.named(rest, '%').filter(|_| !is_loop_variable(rest)))
            }
        })
    }

    pub(super) fn expand_late(&mut self, text: &str) -> String {
        let text = self.substitute(text, '%', |cmd, rest| cmd.modified(rest, Self::loop_variable));
        self.substitute(&text, '!', |cmd, rest| cmd.named(rest, '!'))
    }

    /// Copies `text`, with what `fill` makes of what follows each `mark`.
    fn substitute<'t>(&mut self, text: &'t str, mark: char, fill: impl Fn(&Self, &'t str) -> Filled<'t>) -> String {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(mark).filter(|_| !self.walk.is_exhausted()) {
            let (value, after) = fill(self, after).unwrap_or_else(|| (mark.to_string(), after));
            self.walk.spend(&self.shell, value.len());
            filled.extend([before, &value]);
            rest = after;
        }
        filled + rest
    }

    /// `%1` or `%*`, which only a batch file has.
    fn argument(&self, name: char) -> Option<String> {
        let (_, operands) = self.shell.arguments.split_first()?;
        match name.to_digit(10) {
            Some(at) => Some(self.shell.arguments.get(at as usize).map(|word| quoted(word)).unwrap_or_default()),
            None => (name == '*').then(|| operands.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")),
        }
    }

    fn loop_variable(&self, name: char) -> Option<String> {
        self.loop_variables.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    /// The variable whose name runs up to `mark`. A part of one, or one with a replacement, is unknown.
    fn named<'t>(&self, text: &'t str, mark: char) -> Filled<'t> {
        let (inside, rest) = text.split_once(mark)?;
        let name = inside.split(':').next()?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_()".contains(c));
        let value = || match name {
            _ if name != inside => word::hole(name),
            _ if name.eq_ignore_ascii_case("cd") => self.shell.cwd.clone(),
            _ => windows::variable(&self.shell, name),
        };
        is_name.then(|| (value(), rest))
    }

    /// A variable of one character, perhaps after modifiers such as `~dp`.
    fn modified<'t>(&self, text: &'t str, value_of: fn(&Self, char) -> Option<String>) -> Filled<'t> {
        let Some(text) = text.strip_prefix('~') else {
            let mut characters = text.chars();
            return Some((value_of(self, characters.next()?)?, characters.as_str()));
        };
        const MODIFIERS: &str = "fdpnxsatz";
        let longest = text.chars().take(MODIFIERS.len()).take_while(|c| MODIFIERS.contains(*c)).count();
        let (modifiers, value, rest) = (0..=longest).rev().find_map(|at| {
            let (modifiers, rest) = text.split_at_checked(at)?;
            let mut characters = rest.chars();
            Some((modifiers, value_of(self, characters.next()?)?.replace('"', ""), characters.as_str()))
        })?;
        let full = files::tidy(&self.shell.absolute(&self.path(&value)));
        let (folder, name) = windows::split(&full);
        let (stem, extension) = windows::split_extension(name);
        let parts = [('p', folder), ('p', "/"), ('n', stem), ('x', extension)];
        let value = match modifiers {
            "" => value,
            "f" | "s" | "fs" => full.clone(),
            _ if modifiers == "d" || modifiers.contains(['a', 't', 'z']) || word::is_hole(&value) => word::hole("PART"),
            _ => parts.iter().filter(|(letter, _)| modifiers.contains(*letter)).map(|(_, part)| *part).collect(),
        };
        Some((value, rest))
    }
}

/// A word as it would be typed.
pub fn quoted(word: &str) -> String {
    if word.contains(' ') && !word.contains('"') { format!("\"{word}\"") } else { word.to_owned() }
}
