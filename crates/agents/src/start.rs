//! How an agent is started, and what on its command line or in its variables keeps it from loading the user's hooks.

use sayso_model::among;

type DropsHooks = fn(&str) -> bool;

/// One agent's command line. Lists are separated by spaces.
#[derive(Debug)]
pub struct Start {
    pub(crate) programs: &'static str,
    /// The subcommands that begin a session, as giving none does. If there are none, all do but those in `other_commands`.
    pub(crate) session_commands: &'static str,
    pub(crate) other_commands: &'static str,
    /// Flags that leave out hooks.
    pub(crate) bare_flags: &'static str,
    /// Flags that do so given some values, each with the test for those.
    pub(crate) valued_flags: &'static [(&'static str, DropsHooks)],
    /// The flag that takes more settings, as a file or as JSON.
    pub(crate) settings_flag: &'static str,
    /// Variables of its own that move its settings or leave out hooks.
    pub(crate) own_variables: &'static str,
    /// Variables that do so, but that many programs read.
    pub(crate) shared_variables: &'static str,
    /// Operands that switch hooks off for good.
    pub(crate) switching_off: &'static [&'static str],
    /// The variable in which it gives its hooks its process id, if it has one.
    pub process_variable: &'static str,
}

impl Start {
    pub(crate) const PLAIN: Self = Self {
        programs: "",
        session_commands: "",
        other_commands: "help mcp update upgrade",
        bare_flags: "",
        valued_flags: &[],
        settings_flag: "",
        own_variables: "",
        shared_variables: "",
        switching_off: &[],
        process_variable: "",
    };

    /// Whether this is the name of its program or its package.
    pub fn is_program(&self, name: &str) -> bool {
        among(self.programs, name)
    }

    /// Whether these arguments have it run a model's calls.
    pub fn begins_session(&self, words: &[&str]) -> bool {
        let first = words.first().copied().unwrap_or_default();
        !words.iter().any(|word| among("--help -h --version -v -V", word))
            && !among(self.other_commands, first)
            && (self.session_commands.is_empty() || words.is_empty() || among(self.session_commands, first))
    }

    /// The flag among the arguments that leaves out the user's hooks.
    pub fn flag_that_drops_hooks(&self, words: &[&str]) -> Option<String> {
        let is_bare = |word: &&&str| among(self.bare_flags, word.strip_suffix("=true").unwrap_or(word));
        let valued = || {
            self.valued_flags.iter().find_map(|(flags, drops)| {
                values(words, flags).find(|(_, value)| drops(value)).map(|(flag, value)| format!("{flag} {value}"))
            })
        };
        words.iter().find(is_bare).map(|flag| (*flag).to_owned()).or_else(valued)
    }

    /// Whether some words, as of an alias, name its program and then such a flag.
    pub fn is_bare_in(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is_program(word)) && self.flag_that_drops_hooks(words).is_some()
    }

    /// The file or the JSON that the arguments add to its settings.
    pub fn settings_given<'w>(&self, words: &[&'w str]) -> Option<&'w str> {
        values(words, self.settings_flag).last().map(|(_, value)| value)
    }

    /// The subcommand among the arguments that switches hooks off for good.
    pub fn command_that_drops_hooks(&self, words: &[&str]) -> Option<String> {
        let operands = words.iter().copied().filter(|word| !word.starts_with('-')).collect::<Vec<_>>().join(" ");
        self.switching_off.contains(&operands.as_str()).then_some(operands)
    }

    /// The variables, beside `HOME`, that decide whether it finds the user's hooks.
    pub fn variables(&self) -> impl Iterator<Item = &'static str> {
        self.own_variables.split_ascii_whitespace().chain(self.shared_variables.split_ascii_whitespace())
    }

    /// Whether this is one of them that no other program reads.
    pub fn is_own_variable(&self, name: &str) -> bool {
        among(self.own_variables, name)
    }
}

/// Whether a script has a word of any setting that holds hooks or switches them off.
pub fn may_concern_hooks(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["hook", "disabledplugins", "trust", "tooluse", "beforetool"].iter().any(|word| text.contains(word))
}

/// Each of `flags` with its value, given after `=`, as the next word, or joined to a flag of one letter.
fn values<'w>(words: &[&'w str], flags: &str) -> impl Iterator<Item = (&'w str, &'w str)> {
    let pairs = words.iter().copied().zip(words.iter().copied().skip(1));
    let joined = words.iter().filter_map(|word| word.split_at_checked(2)).filter(|(_, value)| !value.is_empty());
    pairs
        .chain(words.iter().filter_map(|word| word.split_once('=')))
        .chain(joined)
        .filter(move |(flag, _)| among(flags, flag))
}
