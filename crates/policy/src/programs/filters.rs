//! Filters in a pipe. Where one cannot be followed exactly, it lets through at least what it really would.

use regex_lite::RegexBuilder;

use super::Call;
use super::printing::{input_of, unescape};
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content};
use crate::walk::{Ran, Status, Stream, Walk};
use crate::word;

/// Filters that drop or reorder lines.
pub fn pass_on(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-n -c -k -t -o");
    let output = match input_of(walk, call, &args.texts()) {
        Stream::File(path) if call.program == "head" && path.starts_with("/dev/") => {
            return Some(call.unknown_output());
        }
        other => other,
    };
    if !matches!(&output, Stream::Text(text) if text.lines().nth(1).is_none()) {
        walk.guesses.make();
    }
    // `sort -o` may safely name the file that it reads.
    match args.value("-o").filter(|_| call.program == "sort") {
        Some(path) if args.texts().contains(&path) => changes::touch(walk, call.shell, path, How::Edit(&|_| None)),
        Some(path) => files::write(walk, call.shell, path, Content::Unknown),
        None => {}
    }
    Some(Ran { output, ..Ran::default() })
}

pub fn grep(walk: &mut Walk, call: &Call) -> Option<Ran> {
    /// The work is the pattern's length times the text's.
    const MAX_WORK: usize = 1 << 30;
    let args = Args::new(call.args, "-e -f -m -A -B -C");
    let unknown = Ran { status: Status::Unknown, ..call.unknown_output() };
    let pattern = args.value("-e").or(args.operand(0)).unwrap_or_default();
    let picks_lines =
        args.flags.iter().all(|flag| word::among("-v -i -E -F -x -e", &flag.name)) && args.values("-e").count() < 2;
    let text = match call.stdin {
        Stream::Text(text) if picks_lines && args.operands.len() == usize::from(!args.has("-e")) => text,
        _ => return Some(unknown),
    };
    let is_extended = args.has("-E") || call.program == "egrep";
    let source = match () {
        () if args.has("-F") || call.program == "fgrep" => regex_lite::escape(pattern),
        () if is_extended || !pattern.contains(['+', '?', '(', '{', '|']) => pattern.to_owned(),
        () => {
            walk.guesses.make();
            return Some(Ran { output: call.stdin.clone(), ..unknown });
        }
    };
    let source = if args.has("-x") { format!("^(?:{source})$") } else { source };
    let is_small = pattern.len().saturating_mul(text.len()) <= MAX_WORK;
    let is_readable = is_small && word::is_known(text) && word::is_known(pattern) && walk.may_look_closer();
    let compiled = || RegexBuilder::new(&source).case_insensitive(args.has("-i")).build().ok();
    let is_inverted = args.has("-v");
    let output = match is_readable.then(compiled).flatten() {
        Some(regex) => {
            text.lines().filter(|line| regex.is_match(line) != is_inverted).flat_map(|line| [line, "\n"]).collect()
        }
        None if word::is_known(text) => return Some(unknown),
        None => text.clone(),
    };
    Some(Ran { status: Status::Unknown, output: Stream::Text(output) })
}

/// A credential is still one when it is encoded or packed.
pub fn encode(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let output = input_of(walk, call, &Args::new(call.args, "-w --wrap").texts());
    matches!(&output, Stream::File(path) if files::is_credential(path.as_ref()))
        .then(|| Ran { output, ..Ran::default() })
}

/// Follows `tr` only where it swaps one separator for another.
pub fn tr(_: &mut Walk, call: &Call) -> Option<Ran> {
    match (call.args, call.stdin) {
        ([from, to], Stream::Text(text)) if unescape(from).len() == 1 && unescape(to).len() == 1 => {
            Some(Ran::printing(text.replace(&unescape(from), &unescape(to))))
        }
        _ => Some(call.unknown_output()),
    }
}

pub fn tee(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "");
    let content = match call.stdin {
        Stream::Nothing => Content::Text(""),
        Stream::Text(text) => Content::Text(text),
        Stream::File(path) => Content::CopyOf(path),
    };
    let appends = args.has("-a --append");
    for path in args.texts() {
        if appends {
            files::append(walk, call.shell, path, content)
        } else if call.program == "sponge" {
            // It exists to write a filter's output back to the file that it came from.
            files::write_back(walk, call.shell, path, content)
        } else {
            files::write(walk, call.shell, path, content)
        }
    }
    Some(Ran { output: call.stdin.clone(), ..Ran::default() })
}
