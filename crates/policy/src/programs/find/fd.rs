//! `fd`, which is `find` with a regular expression. What git ignores is taken to match too.

use regex_lite::RegexBuilder;

use crate::args::Args;
use crate::programs::{Call, xargs};
use crate::walk::{Ran, Stream, Walk};
use crate::word;

const VALUES: &str = "-e --extension -t --type -d --max-depth --min-depth -E --exclude -S --size --changed-before \
    --changed-within --search-path -j --threads";

pub fn run(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let is_exec = |word: &String| word::among("-x -X --exec --exec-batch", word);
    let (own, inner) = call.args.split_at(call.args.iter().position(is_exec).unwrap_or(call.args.len()));
    let args = Args::new(own, VALUES);
    let words = as_find(&args);
    let Stream::Text(found) = super::run(walk, &Call { args: &words, ..*call })?.output else {
        return Some(Ran::default());
    };
    let pattern = args.operand(0).unwrap_or_default();
    let is_regex = !args.has("-g --glob -p --full-path -F --fixed-strings") && word::is_known(pattern);
    let compiled = || RegexBuilder::new(pattern).case_insensitive(true).build().ok();
    let regex = (is_regex && word::is_known(&found)).then(compiled).flatten();
    let fits = |path: &&str| regex.as_ref().is_none_or(|regex| regex.is_match(path.rsplit('/').next().unwrap_or(path)));
    let paths: Vec<String> = found.lines().filter(fits).map(str::to_owned).collect();
    let Some(command) = inner.get(1..) else {
        return Some(Ran::printing(paths.join(if args.has("-0 --print0") { "\0" } else { "\n" })));
    };
    let mut command: Vec<String> = command.iter().take_while(|word| *word != ";").cloned().collect();
    command.extend((!command.iter().any(|word| word.contains("{}"))).then(|| "{}".to_owned()));
    Some(Ran { output: xargs::run_on(walk, call, &command, "{}", &paths), ..Ran::default() })
}

/// The arguments with which `find` prints at least the same paths.
fn as_find(args: &Args) -> Vec<String> {
    let roots = args.texts().into_iter().skip(1).chain(args.values("--search-path"));
    let mut words: Vec<&str> = roots.chain(["-mindepth", "1"]).collect();
    words.extend(args.value("-d --max-depth").into_iter().flat_map(|depth| ["-maxdepth", depth]));
    let hidden = (!args.has("-H --hidden -u --unrestricted")).then_some(".*");
    for name in args.values("-E --exclude").filter(|name| word::is_known(name)).chain(hidden) {
        words.extend(["-name", name, "-prune", "-o"]);
    }
    let kinds: Vec<&str> = args.values("-t --type").collect();
    match kinds.as_slice() {
        ["e" | "empty"] => words.push("-empty"),
        ["x" | "executable"] => words.extend(["-type", "f"]),
        [kind] => words.extend(["-type", kind.get(..1).unwrap_or_default()]),
        _ => {}
    }
    words.extend(args.operand(0).filter(|_| args.has("-g --glob")).into_iter().flat_map(|name| ["-iname", name]));
    let endings: Vec<String> =
        args.values("-e --extension").map(|ending| format!("*.{}", ending.trim_start_matches('.'))).collect();
    if !endings.is_empty() {
        words.push("(");
        words.extend(endings.iter().flat_map(|name| ["-o", "-iname", name.as_str()]).skip(1));
        words.push(")");
    }
    words.into_iter().chain(["-print"]).map(str::to_owned).collect()
}
