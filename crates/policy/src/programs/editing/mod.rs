//! Programs that change files in place.

mod jq;
mod sed;

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How, Rewrite};
use crate::files::{self, Content, Reach, edits};
use crate::walk::{Ran, Stream, Walk};
use crate::{findings, patch, tamper, word};

/// Editing in place keeps the rest of a file, unless the script deletes every line.
pub fn sed(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let words: Vec<String> = call.args.iter().map(|word| without_backup_ending(word).to_owned()).collect();
    let args = Args::new(&words, "-e --expression -f --file");
    let ending = bsd_backup_ending(&args);
    let named = args.operands.iter().filter(|operand| !operand.text.is_empty() && Some(operand.position) != ending);
    let mut operands: Vec<&str> = named.map(|operand| operand.text).collect();
    let mut scripts: Vec<&str> = args.values("-e --expression").collect();
    if !args.has("-e --expression -f --file") && !operands.is_empty() {
        scripts.push(operands.remove(0));
    }
    let (is_quiet, is_extended) = (args.has("-n --quiet --silent"), args.has("-E -r --regexp-extended"));
    let is_readable = !is_quiet && !args.has("-f -z --file");
    let rewrite = |text: &str| is_readable.then(|| sed::apply(&scripts.join("\n"), is_extended, text))?;
    if !args.has("-i -I --in-place") {
        return Some(filter(walk, call, &operands, &rewrite));
    }
    walk.private_texts.extend(scripts.iter().map(|script| (*script).to_owned()));
    let prints = |script: &&str| script.contains(['p', 'P', 'w']);
    let prints_nothing = is_quiet && !scripts.is_empty() && !scripts.iter().any(prints);
    // What follows a block's start or a branch runs only on some lines.
    let mut on_every_line = scripts.iter().take_while(|script| !script.contains('{') && !script.ends_with(['b', 't']));
    let empties = prints_nothing || on_every_line.any(|script| word::among("d 1,$d /.*/d /^/d s/.*//", script));
    for path in operands {
        if empties {
            files::write(walk, call.shell, path, Content::Text(""));
        } else {
            changes::touch(walk, call.shell, path, How::Edit(&rewrite));
        }
    }
    Some(call.unknown_output())
}

/// What follows `-i` in its word is the ending of a backup, not more flags.
fn without_backup_ending(word: &str) -> &str {
    if word.starts_with("-i.") { "-i" } else { word }
}

/// The place of the word that BSD's `-i` takes as its backup's ending. No script starts like one, but the file of
/// GNU's `sed -e … -i .env` does.
fn bsd_backup_ending(args: &Args) -> Option<usize> {
    let flag = args.named("-i -I").find(|flag| flag.loose_value.is_some_and(|next| next.starts_with(['.', '~'])))?;
    let is_before_scripts = args.named("-e --expression -f --file").all(|script| script.position > flag.position);
    (is_before_scripts && args.operands.len() > 1).then_some(flag.position + 1)
}

/// What a filter prints. It is worked out only for an agent's settings, to which it may be written back.
fn filter(walk: &mut Walk, call: &Call, paths: &[&str], rewrite: Rewrite) -> Ran {
    let input = match (paths, call.stdin) {
        ([path], _) => read_settings(walk, call, path),
        ([], Stream::File(path)) => read_settings(walk, call, path),
        ([], Stream::Text(text)) if walk.watch.has_read_settings => Some(text.clone()),
        _ => None,
    };
    walk.watch.has_read_settings |= input.is_some();
    input.and_then(|text| rewrite(&text)).map_or_else(|| call.unknown_output(), Ran::printing)
}

/// The text of an agent's settings, or of a copy that the call has made of them.
fn read_settings(walk: &Walk, call: &Call, path: &str) -> Option<String> {
    let is_copy = || {
        walk.files
            .original_of(path, call.shell)
            .is_some_and(|original| tamper::is_settings(walk, call.shell, &original))
    };
    let is_wanted = walk.watch.has_read_settings || tamper::is_settings(walk, call.shell, path) || is_copy();
    is_wanted.then(|| walk.files.read(path, call.shell))?.map(|text| files::as_typed(&text))
}

/// `perl -i` and `ruby -i`. The rest of the call is left to others.
pub fn in_place(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::leading(call.args, "-e -E -I -M -m -r");
    // What follows `-i` in its word is the ending of a backup, not more flags.
    let edits = |word: &String| {
        word.strip_prefix('-')
            .is_some_and(|flags| flags.trim_start_matches(['p', 'n', 'l', 'a', 'w', '0', '7']).starts_with('i'))
    };
    if call.args.iter().any(edits) {
        let script =
            args.value("-e -E").filter(|script| call.program == "perl" && args.has("-p") && script.starts_with('s'));
        let rewrite = |text: &str| sed::apply(script?, true, text).filter(|_| !args.has("-0"));
        for path in args.texts().into_iter().skip(usize::from(!args.has("-e -E"))) {
            changes::touch(walk, call.shell, path, How::Edit(&rewrite));
        }
    }
    None
}

/// `sd` edits every file that it is given.
pub fn sd(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-f --flags -n --max-replacements");
    let rewrite = |text: &str| {
        let (pattern, replacement) = args.operand(0).zip(args.operand(1)).filter(|_| !args.has("-f --flags"))?;
        let is_small = |matches: usize| matches.saturating_mul(replacement.len()) <= word::MAX_TEXT_BYTES;
        if args.has("-F -s --fixed-strings") {
            return is_small(text.matches(pattern).count()).then(|| text.replace(pattern, replacement));
        }
        let regex = regex_lite::Regex::new(&format!("(?m){pattern}")).ok()?;
        // Each `$` may stand for the whole match.
        let copied = replacement.matches('$').count().saturating_mul(text.len());
        (is_small(regex.find_iter(text).count()) && copied <= word::MAX_TEXT_BYTES)
            .then(|| regex.replace_all(text, replacement).into_owned())
    };
    if !args.has("-p --preview") {
        args.texts().iter().skip(2).for_each(|path| changes::touch(walk, call.shell, path, How::Edit(&rewrite)));
    }
    Some(call.unknown_output())
}

/// `jq`, and `yq`, which can edit in place.
pub fn jq(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let (mut words, mut variables, mut rest) = (Vec::new(), Vec::new(), call.args.iter());
    while let Some(word) = rest.next() {
        if word::among("--arg --argjson --slurpfile --rawfile", word) {
            let (name, value) = rest.next().zip(rest.next())?;
            let json = if word == "--arg" { serde_json::json!(value).to_string() } else { value.clone() };
            variables.extend(word.starts_with("--arg").then(|| (format!("${name}"), json)));
        } else {
            words.push(word.clone());
        }
    }
    let args = Args::new(&words, "--indent -o --output-format -p --input-format");
    let operands = args.texts();
    let (program, paths) = operands.get(usize::from(word::among("e eval", operands.first()?))..)?.split_first()?;
    let rewrite = |text: &str| {
        let is_readable = !args.has("-f -R --from-file --raw-input --stream");
        let from_yaml = (call.program == "yq").then(|| files::document::parse(text)).flatten().map(|it| it.to_string());
        is_readable.then(|| jq::apply(program, &variables, from_yaml.as_deref().unwrap_or(text)))?
    };
    let gathered = if args.has("-n --null-input") {
        // Nothing tells where the output goes but the command's own text.
        Some(walk.steps.last().filter(|step| step.contains("settings")).map(|_| "null".to_owned()))
    } else if args.has("-s --slurp") {
        walk.watch.has_read_settings |= paths.iter().any(|path| tamper::is_settings(walk, call.shell, path));
        let texts: Option<Vec<String>> = paths.iter().map(|path| read_settings(walk, call, path)).collect();
        Some(texts.filter(|texts| !texts.is_empty()).map(|texts| format!("[{}]", texts.join(","))))
    } else {
        None
    };
    if let Some(input) = gathered {
        return Some(input.and_then(|text| rewrite(&text)).map_or_else(|| call.unknown_output(), Ran::printing));
    }
    if !args.has("-i --inplace --in-place") {
        // Raw output is for words, not for a file.
        let is_raw = args.has("-r -j --raw-output");
        return Some(filter(walk, call, paths, &|text| rewrite(text).filter(|json| !is_raw || json.starts_with('{'))));
    }
    paths.iter().for_each(|path| changes::touch(walk, call.shell, path, How::Edit(&rewrite)));
    Some(call.unknown_output())
}

/// `patch`, and `git apply` given the words after `apply`.
pub fn patch(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-p --strip -i --input -d --directory -o --output -r -F --exclude --include");
    if args.is_rehearsal() || args.has("--check --stat --numstat --summary --cached") {
        return Some(call.unknown_output());
    }
    let is_git = call.program == "git";
    let (named, patch_file) = if is_git { (None, args.operand(0)) } else { (args.operand(0), args.operand(1)) };
    let text = match args.value("-i --input").or(patch_file).filter(|path| *path != "-") {
        Some(path) => walk.files.read(path, call.shell).unwrap_or_default(),
        None => walk.text_of(call.stdin, call.shell),
    };
    let shell = call.shell.within(args.value("-d --directory").unwrap_or("."));
    let strip = args.value("-p --strip").and_then(|count| count.parse().ok()).unwrap_or(usize::from(is_git));
    let diffs = edits::diffs(&text);
    for diff in &diffs {
        let path = named.or_else(|| diff.path.splitn(strip.saturating_add(1), '/').last()).unwrap_or_default();
        let rewrite = |old: &str| edits::patched(old, diff.hunks).filter(|_| !args.has("-R --reverse"));
        changes::touch(walk, &shell, path, if diff.deletes { How::Delete(Reach::Files) } else { How::Edit(&rewrite) });
    }
    if let Some(path) = named.filter(|_| diffs.is_empty()) {
        changes::touch(walk, &shell, path, How::Edit(&|_| None));
    }
    Some(call.opaque(walk))
}

/// Codex's patch tool, called from a shell.
pub fn apply_patch(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let text = call.args.first().cloned().unwrap_or_else(|| walk.text_of(call.stdin, call.shell));
    // A line that is unknown from its start may be any header.
    if let Some(line) = text.lines().find(|line| !line.is_empty() && word::known_prefix(line).is_empty()) {
        walk.unseen(&findings::UNSEEN_CODE, call.shell, line);
    }
    patch::judge(walk, call.shell, &text);
    walk.private_texts.push(text);
    Some(Ran::default())
}
