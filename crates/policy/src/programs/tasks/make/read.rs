//! Sorts a Makefile's lines into rules, assignments and directives.

use super::expand::split_outside_brackets;
use super::{Makefile, Variable};
use crate::programs::tasks::{Manifest, output_of};
use crate::walk::Walk;
use crate::{files, word};

/// An `if` that has not ended yet. Where its condition cannot be worked out, every branch is read.
struct Conditional {
    is_read: bool,
    /// Whether an earlier branch was surely taken.
    is_settled: bool,
}

/// Lines, each with those that a backslash joins to it.
pub fn logical_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_end = |at: &usize| !text.get(..*at).is_some_and(|line| line.ends_with('\\') && !line.ends_with("\\\\"));
        let end = text.match_indices('\n').map(|(at, _)| at).find(is_end);
        rest = end.and_then(|at| text.get(at + 1..));
        text.get(..end.unwrap_or(text.len()))
    })
}

fn without_comment(line: &str) -> &str {
    let start = line.match_indices('#').find(|(at, _)| !line.get(..*at).is_some_and(|before| before.ends_with('\\')));
    start.and_then(|(at, _)| line.get(..at)).unwrap_or(line)
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// The name, the operator without its `=`, and the value of an assignment.
fn split_assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = split_outside_brackets(line, b'=')?;
    let name = left.trim_end_matches([':', '?', '+', '!']);
    split_outside_brackets(name, b':').is_none().then_some((name.trim(), left.get(name.len()..)?, value.trim()))
}

/// Words such as `export`, and the name that they stand before.
fn split_modifiers(left: &str) -> (&str, &str) {
    left.rsplit_once(' ').filter(|_| !left.contains('$')).unwrap_or(("", left))
}

impl Makefile<'_> {
    /// What a file means depends on the goals, the variables and the disk, so each `make` reads it and pays for that.
    pub(super) fn read_file(&mut self, walk: &mut Walk, file: &Manifest) {
        /// What a line costs beside its text, in bytes of the walk's budget.
        const LINE_COST: usize = 32;
        let text = file.text();
        if walk.spend(self.shell, text.len() + text.lines().count() * LINE_COST) {
            walk.open_scripts.push(file.path.clone());
            self.read(walk, text);
            walk.open_scripts.pop();
        }
    }

    pub(super) fn read(&mut self, walk: &mut Walk, text: &str) {
        let (mut conditionals, mut targets) = (Vec::<Conditional>::new(), Vec::<String>::new());
        let mut lines = logical_lines(text);
        while let Some(line) = lines.next() {
            let is_read = conditionals.last().is_none_or(|conditional| conditional.is_read);
            if let Some(command) = line.strip_prefix('\t').filter(|_| !targets.is_empty()) {
                if is_read {
                    self.add_command(&targets, command);
                }
                continue;
            }
            let joined = line.contains('\n').then(|| line.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" "));
            let line = without_comment(joined.as_deref().unwrap_or(line)).trim();
            match first_word(line) {
                ("", _) => {}
                ("ifeq" | "ifneq" | "ifdef" | "ifndef", _) => {
                    let truth = if is_read { self.holds(walk, line) } else { Some(false) };
                    conditionals.push(Conditional {
                        is_read: truth != Some(false),
                        is_settled: !is_read || truth == Some(true),
                    });
                }
                ("else", condition) => {
                    if let Some(open) = conditionals.last_mut() {
                        let truth = if open.is_settled { Some(false) } else { self.holds(walk, condition) };
                        *open = Conditional {
                            is_read: truth != Some(false),
                            is_settled: open.is_settled || truth == Some(true),
                        };
                    }
                }
                ("endif", _) => drop(conditionals.pop()),
                ("define", name) => {
                    let body: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != "endef").collect();
                    if is_read {
                        let variable = Variable { text: body.join("\n"), is_recursive: true };
                        self.variables.insert(name.trim_end_matches([' ', ':', '=']).to_owned(), variable);
                    }
                }
                _ if !is_read => {}
                ("include" | "-include" | "sinclude", paths) => self.include(walk, paths),
                _ if self.assign(walk, line) => targets.clear(),
                ("export", "") => self.exports_all = true,
                ("export", names) => {
                    let names = self.expand(walk, names);
                    self.exports_all |= !word::is_known(&names);
                    self.exported.extend(names.split_whitespace().map(str::to_owned));
                }
                _ => targets = self.add_rule(walk, line),
            }
        }
    }

    /// Whether a condition holds, if that can be told. A variable that nothing sets is empty here.
    fn holds(&mut self, walk: &mut Walk, condition: &str) -> Option<bool> {
        let (keyword, rest) = first_word(condition);
        let is_true = match keyword {
            "" => return Some(true),
            "ifdef" | "ifndef" => {
                let name = self.expand(walk, rest);
                self.value(walk, &name).is_some_and(|value| !value.is_empty())
            }
            _ => {
                let bracketed =
                    rest.strip_prefix('(').and_then(|rest| split_outside_brackets(rest.strip_suffix(')')?, b','));
                let (left, right) = bracketed.or_else(|| rest.split_once(' '))?;
                let [left, right] =
                    [left, right].map(|side| self.expand_test(walk, side.trim().trim_matches(['"', '\''])));
                left? == right?
            }
        };
        Some(is_true != keyword.starts_with("ifn"))
    }

    fn include(&mut self, walk: &mut Walk, paths: &str) {
        // A compiler's `.d` files hold no recipes, and the values in a credential must not reach a dialog.
        let is_wanted = |path: &&str| !path.ends_with(".d") && !files::is_credential(path.as_ref());
        for path in self.expand(walk, paths).split_whitespace().filter(is_wanted) {
            for path in self.included(walk, path) {
                let Some(file) = Manifest::read(walk, self.shell, &path) else { continue };
                if !walk.open_scripts.contains(&file.path) {
                    walk.nested(self.shell, |walk| self.deeper(|makefile| makefile.read_file(walk, &file)));
                }
            }
        }
    }

    /// Carries out a line if it is an assignment, and returns whether it is.
    pub(super) fn assign(&mut self, walk: &mut Walk, line: &str) -> bool {
        let Some((left, operator, text)) = split_assignment(line) else { return false };
        let (modifiers, name) = split_modifiers(left);
        let name = self.expand(walk, name);
        if modifiers.contains("export") {
            self.exported.insert(name.clone());
        }
        if self.fixed.contains(&name) && !modifiers.contains("override") {
            return true;
        }
        let lazy = |text: String| Variable { text, is_recursive: true };
        let eager = |text: String| Variable { text, is_recursive: false };
        let variable = match operator {
            "?" if self.variables.contains_key(&name) || self.shell.get(&name).is_some() => return true,
            "" | "?" => lazy(text.to_owned()),
            "+" => {
                let is_eager = self.variables.get(&name).is_some_and(|old| !old.is_recursive);
                let more = if is_eager { self.expand(walk, text) } else { text.to_owned() };
                let mut old = self.variables.remove(&name).unwrap_or_else(|| lazy(String::new()));
                old.text.extend([if old.text.is_empty() { "" } else { " " }, &more]);
                Variable { text: word::bounded(old.text), ..old }
            }
            "!" => {
                let command = self.expand(walk, text);
                eager(output_of(walk, self.shell, &command, &name).replace('\n', " "))
            }
            _ => eager(self.expand(walk, text)),
        };
        self.variables.insert(name, variable);
        true
    }

    /// Carries out a target's own assignment, and returns the variable's name and what it was before.
    pub(super) fn shadow(&mut self, walk: &mut Walk, line: &str) -> Option<(String, Option<Variable>)> {
        let name = self.expand(walk, split_modifiers(split_assignment(line)?.0).1);
        let earlier = self.variables.get(&name).cloned();
        self.assign(walk, line);
        Some((name, earlier))
    }

    /// Adds the rule that a line starts, and returns its targets.
    fn add_rule(&mut self, walk: &mut Walk, line: &str) -> Vec<String> {
        let Some((targets, rest)) = split_outside_brackets(line, b':') else {
            // Such as `$(eval $(call rules,api))`, whose text is read in turn.
            let text = self.expand(walk, line);
            if text != line && self.fuel > 0 {
                self.deeper(|makefile| makefile.read(walk, &text));
            }
            return Vec::new();
        };
        // `db\:drop` is one name.
        let unescaped = |text: String| text.split_whitespace().map(|name| name.replace("\\:", ":")).collect::<Vec<_>>();
        let targets = unescaped(self.expand(walk, targets));
        let rest = rest.trim_start_matches(':');
        let (rest, command) = split_outside_brackets(rest, b';').unwrap_or((rest, ""));
        let is_setting = split_assignment(rest).is_some();
        let prerequisites = if is_setting { Vec::new() } else { unescaped(self.expand(walk, rest)) };
        for (at, target) in targets.iter().enumerate() {
            if target.contains('%') {
                self.patterns.add(target);
            } else if self.first_target.is_none() && !target.starts_with('.') && !is_setting {
                self.first_target = Some(target.clone());
            }
            // Each target gets a copy of the rest of the line. The first one's needs no fuel, as it multiplies nothing.
            self.burn(rest);
            self.fuel = self.fuel.saturating_sub(prerequisites.len() / 16);
            let gets_copy = at == 0 || self.fuel > 0;
            if target == ".PHONY" && gets_copy {
                self.phony.extend(prerequisites.iter().cloned());
            }
            let rule = self.rules.entry(target.clone()).or_default();
            if gets_copy {
                rule.prerequisites.extend(prerequisites.iter().cloned());
                rule.settings.extend(is_setting.then(|| rest.trim().to_owned()));
            }
        }
        if !command.is_empty() {
            self.add_command(&targets, command);
        }
        targets
    }

    fn add_command(&mut self, targets: &[String], command: &str) {
        // Past this many, the targets of one rule are files that are all built the same way.
        const MAX_TARGETS: usize = 64;
        for target in targets.iter().take(MAX_TARGETS) {
            if let Some(rule) = self.rules.get_mut(target) {
                rule.recipe.push(command.replace("\\\n\t", "\\\n"));
            }
        }
    }
}
