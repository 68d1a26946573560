//! zsh's globs. A plain pattern that matches at least as much finds the files, and the real one sifts them.

use std::time::Instant;

use super::pattern::{self, Letter, Pattern, Subject, text_of};
use super::qualifiers::{self, Qualifiers};
use crate::bash::Bash;
use crate::files::{Kind, glob};
use crate::word;

impl Bash<'_, '_, '_> {
    /// The words that a word with unquoted punctuation stands for.
    pub(in crate::bash) fn glob_as_zsh(&mut self, letters: &[Letter]) -> Vec<String> {
        if self.options.zsh.no_glob || self.is_under_noglob {
            return vec![text_of(letters)];
        }
        // Nobody gives `rm` such a word without counting on `extendedglob` from their profile.
        let removes = self.walk.steps.last().is_some_and(|step| step.starts_with("rm "));
        let leaves_out =
            letters.contains(&('^', true)) || [('*', true), ('~', true)].iter().all(|c| letters.contains(c));
        self.glob(letters, self.options.zsh.extended_glob || removes && leaves_out)
    }

    pub(super) fn glob(&mut self, whole: &[Letter], is_extended: bool) -> Vec<String> {
        let (letters, qualifiers) = qualifiers::split(whole, is_extended);
        let plain = widened(letters, is_extended);
        if qualifiers.is_none() && !glob::has_wildcard(&plain) {
            return vec![text_of(whole)];
        }
        let qualifiers = qualifiers.map(|text| Qualifiers::new(&text)).unwrap_or_default();
        let hidden_too = self.options.glob_hidden || qualifiers.hidden_too;
        let found = self.matching_paths(letters, &plain, is_extended, hidden_too);
        let mut found = self.qualify(found, &qualifiers);
        if self.options.zsh.widens_globs {
            let folder: String = plain.split_inclusive('/').take_while(|name| !glob::has_wildcard(name)).collect();
            found.push(folder + &word::hole("glob"));
        }
        // zsh gives up on a glob with no match unless its profile says otherwise, and a program may have made one.
        let may_vanish = (self.options.zsh.null_glob || qualifiers.may_be_empty) && !self.walk.ran_opaque_program;
        if found.is_empty() && !may_vanish { vec![text_of(whole)] } else { found }
    }

    fn matching_paths(&self, letters: &[Letter], plain: &str, is_extended: bool, hidden_too: bool) -> Vec<String> {
        let text = text_of(letters);
        if !glob::has_wildcard(plain) {
            let is_there = self.walk.files.kind_of(&text, &self.shell) != Some(Kind::Absent);
            return Vec::from_iter(is_there.then_some(text));
        }
        let needs_sifting = pattern::goes_beyond_bash(letters, is_extended);
        let names_hidden = || letters.windows(2).any(|pair| matches!(pair, [('(' | '|' | ')', true), ('.', _)]));
        let literal = if needs_sifting { plain } else { &text };
        let mut found = glob::expand(self.walk, &self.shell, plain, literal, hidden_too || names_hidden());
        if found == [literal] && self.walk.files.kind_of(literal, &self.shell) == Some(Kind::Absent) {
            return Vec::new();
        }
        // A Mac may store a name with its letters composed in another way, so such a pattern keeps every file.
        if let Some(pattern) = (needs_sifting && text.is_ascii()).then(|| Pattern::new(letters, is_extended)).flatten()
        {
            let is_open =
                |path: &str| path == literal || !word::is_known(path) || Instant::now() > self.walk.files.deadline;
            found.retain(|path| is_open(path) || pattern.matches(path, Subject::Path { hidden_too }) != Some(false));
        }
        found
    }
}

/// A pattern of `*`, `?`, `[…]` and `**/` that matches at least what this one does.
fn widened(letters: &[Letter], is_extended: bool) -> String {
    let (mut names, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let mut ignores_case = false;
    for (at, letter) in letters.iter().chain(&[('/', false)]).enumerate() {
        let leaves_out = is_extended && *letter == ('~', true) && at > 0 && at + 1 < letters.len();
        match letter {
            ('(', true) => depth += 1,
            (')', true) => depth = depth.saturating_sub(1),
            ('/', _) if depth > 0 => return [names, vec!["**/*".to_owned()]].concat().join("/"),
            _ if depth == 0 && (letter.0 == '/' || leaves_out) => {
                let name = letters.get(start..at).unwrap_or_default();
                ignores_case |= text_of(name).contains("(#i");
                names.push(match text_of(name).as_str() {
                    "**" | "***" if name.iter().all(|letter| letter.1) => "**".to_owned(),
                    text if ignores_case && !text.is_empty() || pattern::goes_beyond_bash(name, is_extended) => {
                        if text.starts_with('.') { ".*" } else { "*" }.to_owned()
                    }
                    _ => glob::pattern(name.iter().copied()),
                });
                start = at + 1;
                if leaves_out {
                    break;
                }
            }
            _ => {}
        }
    }
    names.join("/")
}
