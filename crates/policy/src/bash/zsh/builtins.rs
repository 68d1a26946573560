//! The builtins and standard functions that zsh adds, or reads in its own way.

use super::pattern::{Letter, Pattern};
use super::qualifiers;
use crate::args::Args;
use crate::bash::Bash;
use crate::shell::is_name;
use crate::walk::{Ran, Status, Stream};
use crate::{programs, word};

/// These set up the shell or describe it. Their words are no verbs: `autoload -U zmv`, `zstyle -d`.
const INERT: &str = "autoload bindkey compdef compinit disable enable functions rehash unhash whence where \
                     zcompile zle zmodload zstyle";

impl Bash<'_, '_, '_> {
    /// Walks one of them, or returns `None` to have the words read as in Bash.
    pub(in crate::bash) fn zsh_builtin(&mut self, words: &[String], stdin: &Stream) -> Option<Ran> {
        let (name, rest) = words.split_first()?;
        let args = |values: &'static str| Args::leading(rest, values);
        match name.as_str() {
            "setopt" | "unsetopt" => rest.iter().for_each(|option| self.set_zsh_option(option, name == "setopt")),
            "emulate" => return Some(self.emulate_command(&Args::new(rest, "-c -o"), stdin)),
            "set" if rest.first().is_some_and(|flag| flag == "-A") => {
                self.shell.set_array(rest.get(1)?, rest.iter().skip(2).filter(|word| *word != "--").cloned().collect());
            }
            "cd" if args("").operands.len() == 2 => {
                let directory = self.shell.cwd.replacen(args("").operand(0)?, args("").operand(1)?, 1);
                return self.builtin(&[name.clone(), directory], stdin);
            }
            "shift" if rest.last().is_some_and(|name| self.shell.is_array(name)) => self.shift_array(rest)?,
            "read" => return Some(Ran::status(self.zsh_read(rest, stdin))),
            "print" if args("-u -f -C -v").has("-v") => _ = self.forget(&[args("-u -f -C -v").value("-v")?.to_owned()]),
            "zparseopts" | "vared" | "zstat" | "strftime" => {
                let names = rest.iter().filter_map(|word| word.rsplit('=').next()).filter(|name| is_name(name));
                return Some(Ran::status(self.forget(&Vec::from_iter(names.map(str::to_owned)))));
            }
            // Escapes count unless `-E` says otherwise.
            "echo" if rest.iter().any(|word| word.contains('\\')) && !args("").has("-e -E") => {
                return Some(self.run_as(&["echo", "-e"], rest, stdin));
            }
            "-" => return Some(self.nested(|bash| bash.execute(rest, stdin))),
            "zargs" => return Some(self.zargs(rest)),
            "zmv" | "zcp" => self.zmv(name, &args("-o -p -P"))?,
            _ if word::among(INERT, name) => {
                return Some(Ran { status: Status::Unknown, ..Ran::printing(word::output_of(words)) });
            }
            _ => return Some(self.run_as(&[name.strip_prefix("zf_")?], rest, stdin)),
        }
        Some(Ran::status(Status::Success))
    }

    /// Walks the functions that zsh calls of its own accord, as a `trap` is walked: when the shell ends.
    pub(in crate::bash) fn call_hooks(&mut self) {
        let is_hook = |name: &&String| name.starts_with("TRAP") || word::among("zshexit chpwd", name);
        for name in self.functions.clone().names().filter(is_hook) {
            self.execute(std::slice::from_ref(name), &Stream::Nothing);
        }
    }

    /// `shift [count] array`
    fn shift_array(&mut self, words: &[String]) -> Option<()> {
        let (name, count) = words.split_last()?;
        let elements = self.look_up(&format!("{name}[@]"))?;
        let count = count.first().map_or(Some(1), |count| count.parse().ok());
        match count.filter(|_| self.shell.count(name).is_some()) {
            Some(count) => self.shell.set_array(name, elements.get(count..)?.to_vec()),
            None => self.shell.forget(name),
        }
        Some(())
    }

    fn run_as(&mut self, start: &[&str], rest: &[String], stdin: &Stream) -> Ran {
        let words: Vec<String> = start.iter().map(|word| (*word).to_owned()).chain(rest.iter().cloned()).collect();
        programs::run(self.walk, &words, stdin, &self.shell)
    }

    fn emulate_command(&mut self, args: &Args, stdin: &Stream) -> Ran {
        let before = self.options;
        args.operand(0).into_iter().for_each(|shell| self.emulate(shell, args.has("-L")));
        args.values("-o").for_each(|option| self.set_zsh_option(option, true));
        let Some(text) = args.value("-c") else { return Ran::status(Status::Success) };
        let ran = self.nested(|bash| bash.evaluate(text, stdin));
        self.options = before;
        ran
    }

    /// The first name may carry a prompt, `-A` fills an array, and `-q` and `-k` read the keyboard.
    fn zsh_read(&mut self, words: &[String], stdin: &Stream) -> Status {
        let is_count = |at: usize, word: &str| {
            let is_delimiter = at.checked_sub(1).and_then(|at| words.get(at)).is_some_and(|flag| flag.ends_with('d'));
            !is_delimiter && word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        };
        let without_prompt = |word: &String| word.split('?').next().unwrap_or_default().to_owned();
        let words: Vec<String> = words
            .iter()
            .enumerate()
            .filter(|(at, word)| !is_count(*at, word) && !word.starts_with('?'))
            .map(|(_, word)| without_prompt(word))
            .collect();
        let args = Args::leading(&words, "-d");
        if args.has("-A") {
            let text = self.glance_at(stdin.clone());
            let line = if args.has("-d") { Some(text.as_str()) } else { text.lines().next() };
            let line = line.filter(|_| *stdin != Stream::Nothing).map_or_else(|| word::hole("reply"), str::to_owned);
            self.shell.set_array(args.operand(0).unwrap_or("reply"), self.split(&line).words);
            return Status::Unknown;
        }
        self.read(&args, if args.has("-q -k") { &Stream::Nothing } else { stdin })
    }

    /// `zargs [flags] -- items -- command` is `xargs` with its items on the line.
    fn zargs(&mut self, words: &[String]) -> Ran {
        let mut lists = words.splitn(3, |word| word == "--");
        let (flags, items, command) = match (lists.next(), lists.next(), lists.next()) {
            (Some(flags), Some(items), Some(command)) => (flags, items, command),
            (Some(items), Some(command), None) => (&[][..], items, command),
            _ => return Ran::default(),
        };
        if command.first().is_some_and(|name| !self.functions.of(name).is_empty()) {
            return self.execute(&[command, items].concat(), &Stream::Nothing);
        }
        self.run_as(&["xargs", "-0"], &[flags, command].concat(), &Stream::Text(items.join("\0")))
    }

    /// Renames or copies each file that a pattern matches. It replaces none unless it is forced to.
    fn zmv(&mut self, name: &str, args: &Args) -> Option<()> {
        let (mut pattern, mut target) = (args.operand(0)?.to_owned(), args.operand(1)?.to_owned());
        if args.has("-n -L") {
            return Some(());
        }
        if args.has("-w -W") {
            pattern = replace_wildcards(&pattern, |wildcard, _| format!("({wildcard})"));
        }
        if args.has("-W") {
            target = replace_wildcards(&target, |_, number| format!("${{{number}}}"));
        }
        // Without `-Q`, a group at the end is a group.
        let ending = if args.has("-Q") || pattern.contains("(#q") { "" } else { "(N)" };
        let letters: Vec<Letter> = pattern.chars().chain(ending.chars()).map(|c| (c, true)).collect();
        let groups = Pattern::new(qualifiers::split(&letters, true).0, true);
        let program = args.value("-p -P").unwrap_or(if args.has("-C") || name == "zcp" { "cp" } else { "mv" });
        let spares = (!args.has("-f -p -P")).then_some("-n");
        for path in self.glob(&letters, true) {
            let groups = groups.as_ref().filter(|_| word::is_known(&path)).and_then(|pattern| pattern.groups(&path));
            self.subshell(|bash| {
                let groups = groups.unwrap_or_else(|| vec![word::hole("match"); 9]);
                bash.shell.set_arguments([vec![name.to_owned()], groups].concat());
                bash.shell.set("f", path.clone());
                let destination = bash.expand_here_document(&target);
                let start: Vec<&str> = program.split(' ').chain(spares).chain(["--"]).collect();
                if destination == path {
                    Ran::default()
                } else {
                    bash.run_as(&start, &[path, destination], &Stream::Nothing)
                }
            });
        }
        Some(())
    }
}

/// `text` with each `**/`, `*` and `?` replaced, given its number.
fn replace_wildcards(mut text: &str, replacement: impl Fn(&str, usize) -> String) -> String {
    let (mut replaced, mut count) = (String::new(), 0);
    while let Some((before, rest)) = text.find(['*', '?']).map(|at| text.split_at(at)) {
        let (wildcard, after) = rest.split_at(if rest.starts_with("**/") { 3 } else { 1 });
        count += 1;
        replaced.extend([before, &replacement(wildcard, count)]);
        text = after;
    }
    replaced + text
}
