//! The code that a rule with a `language` finds in a call: in its words, in the files that they name, or piped in.

use std::borrow::Cow;

use super::apply::target;
use super::matcher::Match;
use super::schema::Language;
use super::selector::Scope;
use crate::code::{self, Source};
use crate::shell::Shell;
use crate::walk::{Ran, Stream, Walk};

pub fn judge(walk: &mut Walk, Match { tool, rule, scope }: &Match, language: Language, shell: &Shell) -> Ran {
    let call = scope.call;
    let databases = scope.select(walk, &rule.database);
    let is_disposable = !rule.database.is_empty()
        && databases.iter().all(|database| code::is_disposable_database(walk, shell, database));
    let target = target(walk, tool, &rule.target, scope);
    let mut texts: Vec<String> =
        rule.code.split('|').flat_map(|selector| code_of(walk, scope, language, selector)).collect();
    let mut scripts = scope.select(walk, &rule.script);
    // Standard input is the code only if nothing else is, or it is asked for by name.
    let is_piped =
        scripts.iter().any(|path| path == "-") || texts.is_empty() && scripts.is_empty() && rule.code.contains("stdin");
    scripts.retain(|path| path != "-");
    if is_piped && !is_disposable {
        crate::unhooked::reads_commands(walk, call, shell);
    }
    texts.extend(is_piped.then(|| walk.text_of(call.stdin, call.shell)));
    let stdin = if is_piped { Cow::Owned(Stream::Text(String::new())) } else { call.input_for(walk, shell) };
    let source = Source { stdin: &stdin, target: &target, is_disposable, ..Source::new(language, "", shell) };
    for database in &databases {
        texts.iter().for_each(|text| code::note_sql(walk, shell, database, text));
    }
    let mut printed = Stream::Nothing;
    for text in texts.iter().filter(|text| !rule.keystrokes || crate::bash::parses(text)) {
        printed = code::judge(walk, &Source { text, ..source }).output;
    }
    for path in &scripts {
        // A client may be given any number of files, and hands them no arguments.
        let words = if language.is_query() {
            vec![path.clone()]
        } else {
            scope.args.words.iter().skip_while(|word| *word != path).cloned().collect()
        };
        code::judge_file(walk, path, &Source { shell: &shell.child(words), ..source });
    }
    let ran = call.opaque(walk);
    if language == Language::Sql && printed != Stream::Nothing { Ran { output: printed, ..ran } } else { ran }
}

/// Operands that make up one command, as in `redis-cli del a b`, are joined. Any other value stands alone.
fn code_of(walk: &Walk, scope: &Scope, language: Language, selector: &str) -> Vec<String> {
    let is_command = matches!(language, Language::Bash | Language::PowerShell | Language::Cmd | Language::Redis);
    let from = if selector == "args" {
        Some(1)
    } else {
        selector.strip_suffix("..").and_then(|from| from.parse::<usize>().ok())
    };
    match from.filter(|_| is_command).map(|from| scope.args.words_from(scope.skipped + from.saturating_sub(1))) {
        Some([]) => Vec::new(),
        Some(words) => vec![words.join(" ")],
        None if selector == "stdin" => Vec::new(),
        None => scope.select(walk, selector),
    }
}
