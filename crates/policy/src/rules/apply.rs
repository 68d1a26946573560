//! Carries out what a matching rule says about a call.

use sayso_model::{Class, Effect, THIS_COMPUTER};

use super::matcher::{Match, inner_start};
use super::payloads;
use super::schema::{Language, Tool};
use super::selector::Scope;
use crate::code::{self, Source};
use crate::files::changes::{self, How};
use crate::files::{self, Content, Place, Reach};
use crate::findings::Finding;
use crate::programs::http::HTTP;
use crate::programs::{self, tasks};
use crate::shell::Shell;
use crate::walk::{Details, Ran, Stream, Walk};
use crate::word;

/// Flags by which tools work in another directory, where a grant for this one must not follow them.
const DIRECTORY_FLAGS: &str = "-C --cwd --dir --directory --prefix -chdir --chdir --manifest-path --project-dir";

pub fn apply(walk: &mut Walk, found: &Match) -> Ran {
    let Match { tool, rule, scope } = found;
    // A package manager hands a script none of its own flags, so `npm run release --dry-run` is the real thing.
    if tool.is_rehearsal(&scope.args)
        && (!rule.ignores_dry_run || scope.args.has("--help"))
        && rule.runner.is_none_or(tasks::honours_dry_run)
    {
        return scope.call.opaque(walk);
    }
    let shell = shell_of(walk, found);
    touch_files(walk, found, &shell);
    if let Some(choice) = scope.fill(walk, rule.chooses.as_slice()) {
        super::facts::choose(walk, &shell, &choice);
    }
    if let Some(class) = rule.class {
        let moved = scope.args.values(DIRECTORY_FLAGS).fold(shell, |shell, directory| shell.within(directory));
        walk.nested(&moved, |walk| report(walk, found, class));
    } else if let Some(language) = rule.language {
        return read_code(walk, found, language, &shell);
    } else if let Some(runner) = rule.runner {
        let (names, file) = (scope.select(walk, &rule.task), scope.select(walk, &rule.script).pop());
        return tasks::run(walk, &programs::Call { shell: &shell, ..*scope.call }, runner, &names, file.as_deref());
    } else if let Some(start) = inner_start(rule, &scope.args, scope.skipped) {
        return run_inner(walk, scope, start, shell);
    }
    if rule.names_outputs() {
        payloads::write_output(walk, scope.call);
    } else {
        payloads::note_outputs(walk, scope.call);
    }
    scope.call.opaque(walk)
}

/// Where the rule's inner command, code or files are.
fn shell_of<'m>(walk: &Walk, Match { rule, scope, .. }: &Match<'m>) -> Shell<'m> {
    let mut shell = match rule.on.as_str() {
        "" => scope.call.shell.clone(),
        _ => {
            let name = scope.fill(walk, std::slice::from_ref(&rule.on));
            scope
                .call
                .shell
                .on_machine(&name.unwrap_or_else(|| format!("a machine that {} reaches", scope.call.program)))
        }
    };
    let inherited = (!scope.select(walk, &rule.clears).is_empty()).then(|| walk.surroundings.variables.keys());
    // Programs find the home folder without its variable, and a shell has a `PATH` of its own.
    for name in scope.select(walk, &rule.unsets).iter().chain(inherited.into_iter().flatten()) {
        if !word::among("HOME PATH PWD", name) {
            shell.set(name, String::new());
        }
    }
    if let Some(assignment) = scope.fill(walk, rule.sets.as_slice()) {
        shell.export_assignment(&assignment);
    }
    scope.select(walk, &rule.dir).iter().fold(shell, |shell, directory| shell.within(directory))
}

fn touch_files(walk: &mut Walk, found: &Match, shell: &Shell) {
    let Match { rule, scope, .. } = found;
    let mut doomed = scope.select(walk, &rule.deletes);
    if rule.globs {
        let patterns = doomed.iter().flat_map(|pattern| crate::bash::alternatives_in(pattern));
        doomed = patterns.flat_map(|pattern| files::glob::expand(walk, shell, &pattern, &pattern, false)).collect();
    }
    files::delete(walk, shell, &doomed, Reach::Folders);
    for path in scope.select(walk, &rule.overwrites) {
        files::write(walk, shell, &path, Content::Unknown);
    }
    let unknown = |_: &str| None;
    for (selector, how) in [
        (&rule.writes, How::Write(Content::Unknown)),
        (&rule.edits, How::Edit(&unknown)),
        (&rule.fills, How::Fill(None)),
        (&rule.moves, How::MoveAway),
    ] {
        scope.select(walk, selector).iter().for_each(|path| changes::touch(walk, shell, path, how));
    }
    let uploads = scope.select(walk, &rule.uploads);
    if !uploads.is_empty() {
        files::upload(walk, shell, &uploads, &target(walk, found.tool, &rule.target, scope));
    }
}

pub(super) fn target(walk: &Walk, tool: &Tool, own: &[String], scope: &Scope) -> String {
    let named = scope.fill(walk, own).or_else(|| scope.fill(walk, &tool.target));
    match (named, &scope.call.shell.host) {
        (Some(named), Some(host)) if named == THIS_COMPUTER => host.name.clone(),
        (Some(named), Some(host)) if !named.contains(&host.name) => format!("{named}, from {}", host.name),
        (Some(named), _) => named,
        (None, _) if scope.call.program == HTTP => scope.call.name.to_owned(),
        (None, _) => format!("{} in {}", scope.call.program, walk.place(scope.call.shell)),
    }
}

fn report(walk: &mut Walk, Match { tool, rule, scope }: &Match, class: Class) {
    // A container that ends with the command takes its disks and accounts with it.
    if class == Class::System && scope.call.shell.host.as_ref().is_some_and(|host| host.throwaway) {
        return;
    }
    let messages = scope.select(walk, &rule.message);
    let previews: Vec<String> = messages.iter().filter_map(|text| walk.message(text)).collect();
    let operands = || {
        Some(
            scope
                .select(walk, "args")
                .into_iter()
                .filter(|word| !messages.contains(word))
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let object = scope.fill(walk, &rule.object).or_else(operands).filter(|object| !object.is_empty());
    let details = Details {
        summary: rule.does.clone(),
        target: target(walk, tool, &rule.target, scope),
        object: object.unwrap_or_else(|| {
            format!("{} {}", scope.call.program.trim_start_matches(HTTP), scope.select(walk, "command").concat())
                .trim()
                .to_owned()
        }),
        loss: None,
        preview: (!previews.is_empty()).then(|| previews.join("\n")),
    };
    walk.report(
        &Finding { id: &rule.id, class, effect: Effect::Ask, reason: &rule.reason, safer: &rule.safer },
        details,
    );
}

fn read_code(walk: &mut Walk, Match { tool, rule, scope }: &Match, language: Language, shell: &Shell) -> Ran {
    let databases = scope.select(walk, &rule.database);
    let is_disposable =
        !rule.database.is_empty() && databases.iter().all(|database| is_disposable_database(walk, shell, database));
    let target = target(walk, tool, &rule.target, scope);
    let source = Source { stdin: scope.call.stdin, target: &target, is_disposable, ..Source::new(language, "", shell) };
    let mut texts: Vec<String> =
        rule.code.split('|').flat_map(|selector| code_of(walk, scope, language, selector)).collect();
    let mut scripts = scope.select(walk, &rule.script);
    // Standard input is the code only if nothing else is, or it is asked for by name.
    let is_piped =
        scripts.iter().any(|path| path == "-") || texts.is_empty() && scripts.is_empty() && rule.code.contains("stdin");
    scripts.retain(|path| path != "-");
    if is_piped && !is_disposable {
        crate::unhooked::reads_commands(walk, scope.call, shell);
    }
    texts.extend(is_piped.then(|| walk.text_of(scope.call.stdin, scope.call.shell)));
    let crosses = matches!(source.stdin, Stream::File(_)) && shell.host != scope.call.shell.host;
    let carried = Stream::Text(if crosses { walk.text_of(source.stdin, scope.call.shell) } else { String::new() });
    let source = Source { stdin: if is_piped || crosses { &carried } else { source.stdin }, ..source };
    for (database, text) in databases.iter().flat_map(|database| texts.iter().map(move |text| (database, text))) {
        note_sql(walk, shell, database, text);
    }
    let mut printed = Stream::Nothing;
    for text in texts.iter().filter(|text| !rule.keystrokes || crate::bash::parses(text)) {
        printed = code::judge(walk, &Source { text, ..source }).output;
    }
    for path in &scripts {
        let later = scope.args.words.iter().skip_while(|word| *word != path).cloned().collect();
        code::judge_file(walk, path, &Source { shell: &shell.child(later), ..source });
    }
    let ran = scope.call.opaque(walk);
    if language == Language::Sql && printed != Stream::Nothing { Ran { output: printed, ..ran } } else { ran }
}

/// Notes the change to a database's file, if these statements make one.
pub fn note_sql(walk: &mut Walk, shell: &Shell, database: &str, sql: &str) {
    let verbs = sql.split(';').filter_map(|statement| statement.split_whitespace().next());
    let writes = |verb: String| word::among("insert update delete replace create alter drop", &verb);
    if !database.contains(":memory:") && verbs.map(str::to_ascii_lowercase).any(writes) {
        changes::touch(walk, shell, database, How::Edit(&|_| None));
    }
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

/// Whether a database is in memory, or in a file that nobody would miss.
pub fn is_disposable_database(walk: &Walk, shell: &Shell, database: &str) -> bool {
    let path = database.strip_prefix("file:").map_or(database, |uri| uri.split('?').next().unwrap_or_default());
    let is_measurable = !database.contains("://") && !database.starts_with("md:");
    path.is_empty()
        || database.contains(":memory:")
        || is_measurable
            && match walk.files.locate(path, shell) {
                Place::Local(path) => walk.files.measure(&[path]).is_empty(),
                Place::Unknown(path) => word::known_prefix(&path).starts_with("/tmp/"),
                Place::Throwaway => true,
            }
}

fn run_inner(walk: &mut Walk, scope: &Scope, start: usize, mut shell: Shell) -> Ran {
    let words = scope.args.words.get(start..).unwrap_or_default();
    let assignments = words.iter().take_while(|word| shell.export_assignment(word)).count();
    let words = words.get(assignments..).unwrap_or_default();
    // After a flag that the rule does not list, the first word may be that flag's value.
    let may_be_value = scope.args.operands.iter().any(|operand| operand.position == start && operand.loose);
    if may_be_value && words.first().is_some_and(|first| !programs::is_known(first)) {
        let next = words.iter().skip(1).position(|word| !word.starts_with('-'));
        programs::run(walk, next.and_then(|at| words.get(at + 1..)).unwrap_or_default(), scope.call.stdin, &shell);
    }
    programs::run_across(walk, words, scope.call, &shell)
}
