//! Programs that run code: inline, from a file or from standard input.

use super::{Call, program_name};
use crate::args::Args;
use crate::code::{self, Source};
use crate::rules::{self, Language};
use crate::walk::{Ran, Stream, Walk};
use crate::word;

pub fn shell(walk: &mut Walk, call: &Call) -> Option<Ran> {
    // A plus sign switches options off. Each such word is read as a flag that means nothing here.
    let as_flag = |word: &String| match word.strip_prefix('+') {
        Some(letters) if letters.ends_with(['o', 'O']) => "-O".to_owned(),
        Some(_) => "-x".to_owned(),
        None => word.clone(),
    };
    let words: Vec<String> = call.args.iter().map(as_flag).collect();
    let args = Args::leading(&words, "-o -O --rcfile --init-file");
    if args.has("-n --version --help") {
        return Some(Ran::default());
    }
    let operands = call.args.get(words.len() - args.words_from(0).len()..)?;
    let language = if call.program == "zsh" { Language::Zsh } else { Language::Bash };
    // zsh takes any of its options as `-o name` or `--name`.
    let long_flags = args.flags.iter().filter_map(|flag| flag.name.strip_prefix("--"));
    let options = args.values("-o").chain(long_flags).filter(|_| language == Language::Zsh);
    let start: String = options.map(|name| format!("setopt {}; ", word::command_line(&[name]))).collect();
    match operands.split_first() {
        Some((text, rest)) if args.has("-c") && word::is_hole(text.trim()) => {
            Some(inline(walk, call, language, text, rest))
        }
        Some((text, rest)) if args.has("-c") => Some(inline(walk, call, language, &(start + text), rest)),
        _ if args.has("-s") => Some(piped(walk, call, language, operands)),
        _ => Some(script(walk, call, language, operands)),
    }
}

pub fn python(walk: &mut Walk, call: &Call) -> Option<Ran> {
    // Python's own flags end at `-c` or `-m`.
    let ends_flags = |word: &String| word.starts_with('-') && !word.starts_with("--") && word.ends_with(['c', 'm']);
    let own = Args::leading(call.args, "-W -X").operands.first().map_or(call.args.len(), |first| first.position + 1);
    let (own, rest) = call
        .args
        .split_at(call.args.iter().take(own).position(ends_flags).map_or(own, |at| (at + 2).min(call.args.len())));
    let args = Args::leading(own, "-c -m -W -X");
    Some(match (args.value("-c"), args.value("-m")) {
        (Some(text), _) => inline(walk, call, Language::Python, text, &[&["-c".to_owned()], rest].concat()),
        (_, Some(module)) => {
            let path = module.replace('.', "/");
            let files = [format!("{path}.py"), format!("{path}/__main__.py")];
            let own_file =
                files.into_iter().find(|file| !super::is_known(module) && walk.files.read(file, call.shell).is_some());
            match own_file {
                Some(file) => script(walk, call, Language::Python, &[&[file], rest].concat()),
                None => super::run(walk, &[&[module.to_owned()], rest].concat(), call.stdin, call.shell),
            }
        }
        _ => script(walk, call, Language::Python, &[args.words_from(0), rest].concat()),
    })
}

pub fn node(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let values =
        "-e --eval -p --print -r --require --import --loader --env-file --input-type --tsconfig -P --project --run";
    let words: Vec<String> =
        call.args.iter().map(|word| if word == "-pe" { "-e".to_owned() } else { word.clone() }).collect();
    let args = Args::leading(&words, values);
    Some(match (args.value("-e --eval -p --print"), args.value("--run")) {
        _ if args.has("--check -c --test") => call.opaque(walk),
        (Some(text), _) => {
            inline(walk, call, Language::JavaScript, text, &[&["-e".to_owned()], args.words_from(0)].concat())
        }
        (_, Some(task)) => super::tasks::run(walk, call, rules::Runner::Package, &[task.to_owned()], None),
        _ => script(walk, call, Language::JavaScript, args.words_from(usize::from(args.operand(0) == Some("watch")))),
    })
}

pub fn ruby_or_php(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let (language, inline_flag, values) = match call.program {
        "ruby" => (Language::Ruby, "-e", "-e -I -r -C"),
        _ => (Language::Php, "-r", "-r -d -c -S -t"),
    };
    let args = Args::leading(call.args, values);
    if language == Language::Ruby {
        super::editing::in_place(walk, call);
    }
    Some(match args.values(inline_flag).collect::<Vec<_>>().join("\n") {
        _ if args.has(if language == Language::Ruby { "-c" } else { "-l -S" }) => call.opaque(walk),
        text if text.is_empty() => script(walk, call, language, args.words_from(0)),
        text => inline(walk, call, language, &text, &[]),
    })
}

/// `java -jar bfg-1.14.0.jar …` is a call of `bfg`.
pub fn java(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let (jar, args) = call.args.get(call.args.iter().position(|word| word == "-jar")? + 1..)?.split_first()?;
    let program =
        program_name(jar.trim_end_matches(".jar").trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c)));
    Some(rules::judge(walk, &Call { name: &program, program: &program, args, ..*call }))
}

/// A file that is run by its path, in the language that its first line or its name says. `None` if it is no script.
pub fn executable(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let text = walk.files.read_script(call.name, call.shell)?;
    let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    let interpreter = first_line.and_then(|line| {
        line.split_whitespace().map(program_name).find(|word| word != "env" && !word.starts_with('-'))
    });
    let language =
        match interpreter.as_deref().or(call.name.rsplit_once('.').map(|(_, ending)| ending)).unwrap_or_default() {
            "python" | "py" | "uv" => Language::Python,
            "node" | "tsx" | "ts-node" | "npx" | "bun" | "deno" | "zx" | "js" | "mjs" | "ts" => Language::JavaScript,
            "ruby" | "rb" => Language::Ruby,
            "php" => Language::Php,
            "pwsh" | "ps1" => Language::PowerShell,
            "bat" | "cmd" => Language::Cmd,
            "zsh" => Language::Zsh,
            name if interpreter.is_none() || name.ends_with("sh") => Language::Bash,
            _ => return None,
        };
    Some(script(walk, call, language, &[&[call.name.to_owned()], call.args].concat()))
}

fn inline(walk: &mut Walk, call: &Call, language: Language, text: &str, arguments: &[String]) -> Ran {
    let shell = call.shell.child(arguments.to_vec());
    let ran = code::judge(walk, &Source { stdin: call.stdin, ..Source::new(language, text, &shell) });
    if language.is_unix_shell() { ran } else { call.opaque(walk) }
}

fn piped(walk: &mut Walk, call: &Call, language: Language, arguments: &[String]) -> Ran {
    crate::unhooked::reads_commands(walk, call, call.shell);
    let text = walk.text_of(call.stdin, call.shell);
    inline(walk, &Call { stdin: &Stream::Nothing, ..*call }, language, &text, &[&["-".to_owned()], arguments].concat())
}

/// Runs the script that the first of `words` names.
pub fn script(walk: &mut Walk, call: &Call, language: Language, words: &[String]) -> Ran {
    let Some((path, args)) = words.split_first().filter(|(path, _)| !word::among("- /dev/stdin", path)) else {
        return piped(walk, call, language, words.get(1..).unwrap_or_default());
    };
    let program = program_name(path);
    let as_program = Call { name: path, program: &program, args, ..*call };
    // A framework's entry point, such as `manage.py`, says nothing itself: its subcommand does. But a project may
    // also have a `scripts/migrate` of its own, so the file is read too, unless it is a tool's launcher.
    let by_rule = rules::knows(&program).then(|| rules::judge(walk, &as_program));
    let is_launcher =
        path.contains("vendor/") || path.contains("node_modules/") || word::among("gradlew mvnw sbt", &program);
    if let Some(ran) = by_rule.clone().filter(|_| is_launcher) {
        return ran;
    }
    if by_rule.is_none() && !language.is_unix_shell() {
        rules::note_outputs(walk, &as_program);
    }
    let (shell, found_before) = (call.shell.child(words.to_vec()), walk.action_count());
    let ran = code::judge_file(walk, path, &Source { stdin: call.stdin, ..Source::new(language, "", &shell) });
    match ran {
        Some(ran) if language.is_unix_shell() => return ran,
        _ if by_rule.is_some() => {}
        // Only some calls in other languages are recognised, so their arguments still count. Their names do not.
        Some(_) if walk.action_count() == found_before => {
            rules::judge_by_verb(walk, &Call { name: call.program, ..as_program })
        }
        Some(_) => {}
        None => rules::judge_by_verb(walk, &as_program),
    }
    call.opaque(walk)
}
