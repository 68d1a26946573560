//! The form of a rule file. The build script and the tests read the files through these types too.
//!
//! `rules/README.md` describes every key.
#![allow(missing_docs, dead_code, reason = "each of the three readers uses a part")]

use sayso_model::Class;
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleFile {
    #[serde(default)]
    pub tool: Vec<Tool>,
    #[serde(default)]
    pub finding: Vec<Finding>,
    #[serde(default)]
    pub call: Vec<ListedCall<String>>,
}

/// The words and examples of a rule whose matching is done in code.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub id: String,
    pub class: Class,
    #[serde(default)]
    pub deny: bool,
    pub reason: String,
    pub safer: String,
    pub matches: Vec<String>,
    pub ignores: Vec<String>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    pub names: Vec<String>,
    pub values: String,
    pub dry_run: String,
    pub single_dash: bool,
    pub ignore_case: bool,
    pub verbs: Option<bool>,
    pub target: Vec<String>,
    pub rule: Vec<Rule>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub run: Vec<String>,
    pub when: Vec<String>,
    pub unless: Vec<String>,

    pub ignores_dry_run: bool,
    pub pass: bool,
    pub class: Option<Class>,
    pub does: String,
    pub target: Vec<String>,
    pub object: Vec<String>,
    pub message: String,
    pub reason: String,
    pub safer: String,

    pub runs: String,
    pub stands_for: String,
    pub language: Option<Language>,
    pub code: String,
    pub keystrokes: bool,
    pub script: String,
    pub database: String,
    pub runner: Option<Runner>,
    pub task: String,
    pub deletes: String,
    pub globs: bool,
    pub overwrites: String,
    pub writes: String,
    pub edits: String,
    pub fills: String,
    pub moves: String,
    pub uploads: String,
    pub dir: String,
    pub on: String,
    pub sets: Option<String>,
    pub unsets: String,
    pub clears: String,
    pub chooses: Option<String>,

    pub matches: Vec<String>,
    pub ignores: Vec<String>,
}

impl Rule {
    /// Whether another command is judged in the call's place.
    pub fn is_wrapper(&self) -> bool {
        !self.runs.is_empty() || !self.stands_for.is_empty()
    }

    /// Whether it names files that change without their loss being measured.
    pub fn names_outputs(&self) -> bool {
        [&self.writes, &self.edits, &self.fills, &self.moves].iter().any(|paths| !paths.is_empty())
    }
}

/// A language whose text Sayso reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Bash,
    Zsh,
    PowerShell,
    Cmd,
    Python,
    JavaScript,
    Ruby,
    Php,
    Sql,
    Mongo,
    Redis,
}

impl Language {
    pub fn is_unix_shell(self) -> bool {
        matches!(self, Self::Bash | Self::Zsh)
    }

    pub fn is_query(self) -> bool {
        matches!(self, Self::Sql | Self::Mongo | Self::Redis)
    }
}

/// A kind of file that defines named tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Runner {
    Package,
    Composer,
    Deno,
    Make,
    Just,
    Taskfile,
    Mise,
    Pyproject,
    #[serde(rename = "cargo-make")]
    CargoMake,
    Pixi,
    Tox,
}

/// Functions that a script may call. The hook reads their texts in place, as `&str`.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "S: Deserialize<'de> + Default"))]
pub struct ListedCall<S> {
    pub languages: Vec<Language>,
    pub names: S,
    pub effect: CallEffect,
    pub takes: S,
    pub when: S,
    pub needs: S,
    pub globs: bool,
    pub program: S,
    pub does: S,
    pub service: S,
    pub matches: Vec<S>,
    pub ignores: Vec<S>,
}

/// Whether a character can be in a word of a script.
pub fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

/// The word with which one choice in a listed call's name starts.
pub fn first_word_of(choice: &str) -> &str {
    choice.trim_start_matches(['@', '<']).split(|c| !is_in_word(c)).next().unwrap_or_default()
}

/// What a listed call does. Those before `Pass` can be Tier 0; the others provide values.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallEffect {
    DeleteFile,
    DeleteFolder,
    Move,
    Copy,
    Write,
    Append,
    Touch,
    Open,
    Run,
    Evaluate,
    Sql,
    Wipe,
    WipeUnfiltered,
    WipeListed,
    Request,
    Destroy,
    Send,
    Publish,
    Service,
    Client,
    #[default]
    Pass,
    Same,
    Join,
    Resolve,
    Url,
    Folder,
    Name,
    Ending,
    Sibling,
    Home,
    Variable,
    TemporaryRoot,
    TemporaryFolder,
    TemporaryFile,
    MakeFolder,
    ChangeFolder,
    Exists,
    Read,
    Glob,
    ListNames,
    ListPaths,
    Walk,
    Length,
    Entries,
    Split,
    Quote,
    Format,
    Json,
    Database,
    DatabaseFile,
    Exit,
    Import,
    Map,
    MatchRegex,
    MatchGlob,
    SplitEnding,
}

impl CallEffect {
    pub fn acts(self) -> bool {
        self < Self::Pass
    }
}
