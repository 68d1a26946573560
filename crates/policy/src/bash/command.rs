//! A simple command, and the function, builtin or program that it calls.

use std::borrow::Cow;

use rable::{Node, NodeKind};
use sayso_model::letters;

use super::{Bash, Frame, parts, zsh};
use crate::walk::{Jump, Ran, Status, Stream, WORD_BYTES};
use crate::{custom, programs, word};

/// How many calls of one function are followed within each other.
const MAX_RECURSION: usize = 2;
const ADDS_ARGUMENTS: [&str; 3] = ["set", "--", "\"$@\""];
/// How much text is searched in all, where each private text is looked for in each of a command's operands.
const MAX_SEARCHED_BYTES: usize = 16 << 20;

impl Bash<'_, '_, '_> {
    pub(super) fn command(&mut self, assignments: &[Node], words: &[Node], redirects: &[Node], stdin: &Stream) -> Ran {
        if self.is_zsh
            && let Some((more @ [_, ..], words)) = words.split_at_checked(zsh::count_assignments(words))
        {
            return self.command(&[assignments, more].concat(), words, redirects, stdin);
        }
        self.walk.steps.push(as_typed(assignments, words, redirects));
        let already_private = self.walk.private_texts.len();
        self.walk_arithmetic(assignments.iter().chain(words));
        let prints = self.prints_its_words(words, redirects);
        let ran = match words.first().map(parts::source) {
            Some(name) if self.declares(name) => self.redirected(redirects, stdin, |bash, _| bash.declare(name, words)),
            Some("set") if words.iter().take(ADDS_ARGUMENTS.len()).map(parts::typed).eq(ADDS_ARGUMENTS) => {
                self.redirected(redirects, stdin, |bash, _| bash.add_arguments(words))
            }
            first => {
                let outer = std::mem::replace(&mut self.is_under_noglob, first == Some("noglob"));
                let expanded = self.expand_command(words);
                self.is_under_noglob = outer;
                if prints {
                    self.walk.flow.note_printed(&expanded.join(" "));
                }
                self.walk.flow.note_filter(&expanded, self.in_pipe || !redirects.is_empty());
                self.redirected(redirects, stdin, |bash, input| match (assignments, words, redirects) {
                    // `$(<file)`, and in zsh any redirection with no command, is `cat`.
                    ([], [], [_, more @ ..]) if input != stdin && (more.is_empty() || bash.is_zsh) => {
                        Ran { output: input.clone(), ..Ran::default() }
                    }
                    _ => bash.with_assignments(assignments, &expanded, input),
                })
            }
        };
        self.spend(ran.output.bytes());
        self.keep_private_as_typed(words, prints, already_private);
        self.walk.steps.pop();
        ran
    }

    /// `set -- "$@" …` adds to the arguments. Read so, it takes no longer as they grow.
    fn add_arguments(&mut self, words: &[Node]) -> Ran {
        let added = self.expand_words(words.get(ADDS_ARGUMENTS.len()..).unwrap_or_default());
        self.arguments_mut().extend(added);
        Ran::status(Status::Success)
    }

    /// Text is kept out of the record by searching for it, so it is needed as it was typed too: all of a command's
    /// operands if it `prints` them, or else those that spell a private text from the position `since` on.
    /// If there is too much to tell which do, all of them count.
    fn keep_private_as_typed(&mut self, words: &[Node], prints: bool, since: usize) {
        let is_flag = |source: &Cow<str>| source.starts_with('-') && !source.contains(' ');
        let operands = || words.iter().skip(1).map(parts::typed).skip_while(is_flag);
        let private = self.walk.private_texts.get(since..).unwrap_or_default();
        if prints {
            self.walk.private_texts.push(operands().collect::<Vec<_>>().join(" "));
        } else if !private.is_empty() && operands().next().is_some() {
            let bytes: usize = operands().map(|source| source.len() + WORD_BYTES).sum();
            let is_too_much = bytes.saturating_mul(private.len()) > MAX_SEARCHED_BYTES;
            let private: Vec<Spelling> = private.iter().map(|text| Spelling::of(text)).collect();
            let typed: Vec<String> =
                operands().filter(|source| is_too_much || spells(source, &private)).map(Cow::into_owned).collect();
            self.walk.private_texts.extend(typed);
        }
    }

    /// Whether a command makes text of its own words for something other than the terminal.
    fn prints_its_words(&self, words: &[Node], redirects: &[Node]) -> bool {
        let mut words = words.iter().map(parts::source);
        match words.next() {
            Some("printf") if words.next() == Some("-v") => true,
            Some("echo" | "print" | "printf") => self.in_pipe || !redirects.is_empty(),
            Some("jq") => words.any(|flag| word::among("-n -nc -cn --null-input", flag)),
            _ => false,
        }
    }

    /// The parser keeps no commands inside `$((…))`, so its substitutions and assignments are found in the source.
    fn walk_arithmetic<'n>(&mut self, words: impl Iterator<Item = &'n Node>) {
        for node in words {
            let NodeKind::Word { value, parts, .. } = &node.kind else { continue };
            if parts.iter().any(|part| matches!(part.kind, NodeKind::ArithmeticExpansion { .. }))
                && let Some((_, inside)) = value.split_once("$((")
            {
                self.arithmetic(inside.rsplit_once("))").map_or(inside, |(inside, _)| inside));
            }
        }
    }

    pub(super) fn execute(&mut self, words: &[String], stdin: &Stream) -> Ran {
        let Some((name, arguments)) = words.split_first() else { return Ran::status(Status::Success) };
        if self.functions.is_doubtful(name) && (programs::is_known(name) || word::among("eval source .", name)) {
            let files = self.walk.files.snapshot();
            self.subshell(|bash| bash.execute_unshadowed(words, stdin));
            self.walk.files.doubt_since(&files);
        }
        self.call_function(name, arguments, stdin).unwrap_or_else(|| self.execute_unshadowed(words, stdin))
    }

    pub(super) fn execute_unshadowed(&mut self, words: &[String], stdin: &Stream) -> Ran {
        let ran = self.is_zsh.then(|| self.zsh_builtin(words, stdin)).flatten().or_else(|| self.builtin(words, stdin));
        let ran = ran.inspect(|_| custom::builtin(self.walk, words, &self.shell));
        ran.unwrap_or_else(|| programs::run(self.walk, words, stdin, &self.shell))
    }

    fn call_function(&mut self, name: &str, arguments: &[String], stdin: &Stream) -> Option<Ran> {
        let bodies = Some(self.functions.of(name).to_vec()).filter(|bodies| !bodies.is_empty())?;
        if self.frames.iter().filter(|frame| frame.function == name).count() >= MAX_RECURSION {
            return Some(Ran::default());
        }
        let (before, options) = (self.shell.clone(), self.options);
        self.shell.set_operands(arguments);
        self.frames.push(Frame::of(name));
        if self.is_zsh {
            self.start_own_options();
        }
        let ran = self.until(Jump::Return, |bash| match bodies.as_slice() {
            [only] => bash.node(only, stdin),
            _ => bash.one_of(&Vec::from_iter(bodies.iter().map(|body| Some(&**body))), stdin),
        });
        for local in self.frames.pop().map(|frame| frame.locals).unwrap_or_default() {
            self.shell.restore(&local, &before);
        }
        self.shell.arguments = before.arguments;
        if self.options.zsh.are_local {
            self.options = options;
        }
        // `return` does not say how it ends, so no outcome is certain.
        Some(Ran { status: if ran.status == Status::Probably { ran.status } else { Status::Unknown }, ..ran })
    }
}

/// A private text, however it is quoted.
struct Spelling<'t> {
    text: &'t str,
    letters: String,
    /// The first few of them.
    start: String,
}

impl<'t> Spelling<'t> {
    fn of(text: &'t str) -> Self {
        const TELLING_CHARS: usize = 16;
        let first_line = letters(word::known_prefix(text).lines().next().unwrap_or_default());
        Self { text, letters: letters(text), start: first_line.chars().take(TELLING_CHARS).collect() }
    }
}

/// Whether a word as typed starts to spell one of the texts, and then differs by more than quotes and escapes.
fn spells(source: &str, texts: &[Spelling]) -> bool {
    let typed = letters(source);
    texts.iter().any(|Spelling { text, letters, start }| {
        !start.is_empty() && typed.contains(start) && !source.contains(text) && !typed.contains(letters)
    })
}

/// The command on one line, without the bodies of its here-documents.
fn as_typed(assignments: &[Node], words: &[Node], redirects: &[Node]) -> String {
    let mut text = assignments.iter().chain(words).map(parts::source).collect::<Vec<_>>().join(" ");
    for redirect in redirects {
        match &redirect.kind {
            NodeKind::Redirect { op, target, fd: -1, .. } => text.extend([" ", op, " ", parts::source(target)]),
            NodeKind::HereDoc { delimiter, .. } => text.extend([" <<", delimiter]),
            _ => {}
        }
    }
    if text.is_ascii() { text } else { zsh::lift(&text).into_owned() }
}
