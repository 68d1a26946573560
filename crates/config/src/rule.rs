//! One `[[rule]]`.

use std::sync::Arc;

use sayso_model::{Class, Verdict};

use crate::{Check, PathPattern, RuleFile};

/// A rule of someone's own. Every condition that it has must hold, and one entry of each list is enough.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    /// The file that holds it.
    pub file: Arc<RuleFile>,
    /// The line of its header.
    pub line: usize,
    /// Its name in dialogs, refusals and the history.
    pub id: String,

    /// Programs, each with leading subcommands and flags.
    pub run: Vec<String>,
    /// An agent's tools.
    pub tool: Vec<String>,
    /// Files that are created or changed.
    pub write: Vec<PathPattern>,
    /// Files that are deleted or moved away.
    pub delete: Vec<PathPattern>,
    /// What is changed.
    pub object: Vec<String>,
    /// Where a call acts.
    pub target: Vec<String>,
    /// The classes of Tier-0 actions.
    pub class: Vec<Class>,
    /// The ids of built-in rules.
    pub builtin: Vec<String>,
    /// Where a call runs.
    pub folder: Vec<PathPattern>,
    /// What it leaves alone, as the file has it.
    pub except: Vec<String>,
    /// The commands and tools among that.
    pub except_calls: Vec<String>,
    /// The files among that.
    pub except_paths: Vec<PathPattern>,

    /// What becomes of what it matches. `None` for a rule that only gives a name.
    pub effect: Option<Verdict>,
    /// A script that, by succeeding, spares what the rule matches.
    pub require: Option<Check>,
    /// The class that it gives to what it matches.
    pub assign: Option<Class>,
    /// What people call its object or target.
    pub name: Option<String>,
    /// Why it exists.
    pub reason: Option<String>,
    /// What the agent should do instead.
    pub remedy: Option<String>,

    /// Calls that it must match, and calls that it must not.
    pub examples: Vec<Example>,
}

/// An entry of `matches` or `ignores`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// A command, which is judged and never run.
    pub call: String,
    /// Its line in the file.
    pub line: usize,
    /// Whether the rule must match it.
    pub matches: bool,
}

impl Rule {
    /// Whether it lets through what a built-in rule would ask about.
    pub fn loosens(&self) -> bool {
        self.effect == Some(Verdict::Pass)
    }

    /// Whether it is about certain programs or tools.
    pub fn names_call(&self) -> bool {
        !self.run.is_empty() || !self.tool.is_empty()
    }

    /// Whether it is about a certain object or target.
    pub fn names_thing(&self) -> bool {
        !self.object.is_empty() || !self.target.is_empty()
    }

    /// Whether it is about files.
    pub fn names_files(&self) -> bool {
        !self.write.is_empty() || !self.delete.is_empty()
    }

    /// Whether it applies only where a Tier-0 action was found.
    pub fn needs_action(&self) -> bool {
        !self.class.is_empty() || !self.builtin.is_empty()
    }
}
