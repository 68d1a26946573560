//! Text in some language, handed to that language's reader.

mod query;
mod script;
pub mod tokens;

pub use query::database_target;
pub use query::file::{is_disposable_database, note_sql};
pub use query::sql::reads_as_sql;
pub use script::rewritten;

use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Ran, Stream, Walk};
use crate::{bash, custom, findings, tamper, word};

/// A piece of code, and where it runs.
#[derive(Debug, Clone, Copy)]
pub struct Source<'s, 'a> {
    pub language: Language,
    /// May have holes.
    pub text: &'s str,
    /// Its `arguments` are the script's name and arguments.
    pub shell: &'s Shell<'a>,
    pub stdin: &'s Stream,
    /// For a query language, the database as a person would name it.
    pub target: &'s str,
    /// Whether nobody would miss that database. What the text does outside it still counts.
    pub is_disposable: bool,
}

impl<'s, 'a> Source<'s, 'a> {
    pub fn new(language: Language, text: &'s str, shell: &'s Shell<'a>) -> Self {
        Self { language, text, shell, stdin: &Stream::Nothing, target: "", is_disposable: false }
    }
}

pub fn judge(walk: &mut Walk, source: &Source) -> Ran {
    let Source { language, text, shell, stdin, .. } = *source;
    walk.files.note_unknown(text);
    if is_unseen(source) {
        walk.unseen(&findings::UNSEEN_CODE, shell, text.trim());
        return Ran::default();
    }
    let read = |walk: &mut Walk| match language {
        Language::Bash | Language::Zsh => bash::run(walk, text, language == Language::Zsh, shell, stdin),
        Language::PowerShell => crate::powershell::run(walk, text, shell, stdin),
        Language::Cmd => crate::cmd::run(walk, text, shell, stdin),
        Language::Sql | Language::Mongo | Language::Redis => query::judge(walk, source),
        Language::Python | Language::JavaScript | Language::Ruby | Language::Php => script::judge(walk, source),
    };
    walk.nested(shell, |walk| custom::code(walk, source, |walk| tamper::script(walk, source, read)))
}

/// Judges the script in a file. Returns `None` if there is none to read.
pub fn judge_file(walk: &mut Walk, path: &str, source: &Source) -> Option<Ran> {
    if source.language.is_query() {
        return read_file(walk, path, source);
    }
    custom::script(walk, path, source.shell, |walk| read_file(walk, path, source))
}

fn read_file(walk: &mut Walk, path: &str, source: &Source) -> Option<Ran> {
    let text = walk.files.read_script(path, source.shell)?;
    let key = format!("{} {:?}", source.shell.absolute(path), source.shell.arguments);
    if walk.open_scripts.contains(&key) {
        return Some(Ran::default());
    }
    walk.open_scripts.push(key);
    let ran = judge(walk, &Source { text: &text, ..*source });
    walk.open_scripts.pop();
    Some(ran)
}

/// Whether the whole text is unknown. A database is commonly fed a dump or a generated query, so for query
/// languages only a download counts.
fn is_unseen(source: &Source) -> bool {
    let text = source.text.trim();
    word::is_hole(text) && if source.language.is_query() { is_downloaded(text) } else { !is_shell_setup(text) }
}

fn is_downloaded(text: &str) -> bool {
    const DOWNLOADERS: &str = "curl wget fetch http https xh iwr irm invoke-webrequest invoke-restmethod";
    word::producers(text).any(|words| words.first().is_some_and(|program| word::among(DOWNLOADERS, program)))
}

/// Whether unknown text is what a local tool prints to set up a shell, as `pyenv init -` does.
pub fn is_shell_setup(text: &str) -> bool {
    const SETUP: &str = "init env shellenv activate hook completion completions export export-credentials setup \
                         ssh-agent gpg-agent keychain dircolors lesspipe docker-env podman-env path_helper signin \
                         --init --alias --zsh --bash shell.bash shell.zsh shell-init shell shellinit dbus-launch \
                         get-login print-dev-env register-python-argcomplete path .env .env.local .envrc";
    !is_downloaded(text) && word::producers(text).flatten().any(|part| word::among(SETUP, part))
}
