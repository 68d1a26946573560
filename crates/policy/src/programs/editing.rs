//! Programs that change files in place.

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Reach, edits};
use crate::walk::{Ran, Walk};
use crate::word;

/// Editing in place keeps the rest of a file, unless the script deletes every line.
pub fn sed(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-e --expression -f --file");
    let mut operands: Vec<&str> = args.texts().into_iter().filter(|operand| !operand.is_empty()).collect();
    let script =
        args.value("-e --expression").or_else(|| (!operands.is_empty() && !args.has("-f")).then(|| operands.remove(0)));
    if !args.has("-i --in-place") {
        return Some(call.unknown_output());
    }
    walk.private_texts.extend(args.values("-e --expression").chain(script).map(str::to_owned));
    let prints_nothing = args.has("-n") && script.is_some_and(|script| !script.contains(['p', 'P', 'w']));
    let empties = prints_nothing || script.is_some_and(|script| word::among("d 1,$d /.*/d /^/d s/.*//", script));
    for path in operands {
        if empties {
            files::write(walk, call.shell, path, Content::Text(""));
        } else {
            changes::touch(walk, call.shell, path, How::Edit(&|_| None));
        }
    }
    Some(call.unknown_output())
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
        for path in args.texts().into_iter().skip(usize::from(!args.has("-e -E"))) {
            changes::touch(walk, call.shell, path, How::Edit(&|_| None));
        }
    }
    None
}

/// `sd` edits every file that it is given.
pub fn sd(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-f --flags -n --max-replacements");
    for path in args.texts().into_iter().skip(2).filter(|_| !args.has("-p --preview")) {
        changes::touch(walk, call.shell, path, How::Edit(&|_| None));
    }
    Some(call.unknown_output())
}

/// `jq`, and `yq`, which can edit in place.
pub fn jq(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "");
    if let Some(path) = args.texts().last().filter(|_| args.has("-i --inplace --in-place")) {
        changes::touch(walk, call.shell, path, How::Edit(&|_| None));
    }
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
        let path = named.or_else(|| diff.path.splitn(strip + 1, '/').last()).unwrap_or_default();
        let rewrite = |old: &str| edits::patched(old, diff.hunks).filter(|_| !args.has("-R --reverse"));
        changes::touch(walk, &shell, path, if diff.deletes { How::Delete(Reach::Files) } else { How::Edit(&rewrite) });
    }
    if let Some(path) = named.filter(|_| diffs.is_empty()) {
        changes::touch(walk, &shell, path, How::Edit(&|_| None));
    }
    Some(call.opaque(walk))
}
