//! Programs that run a command on each item of a list.

use super::Call;
use crate::args::Args;
use crate::code::{self, Source};
use crate::rules::Language;
use crate::walk::{Ran, Stream, Walk};
use crate::word;

/// Programs for which one call with every item does what a call for each would.
const TAKING_MANY: &str = "rm shred unlink grep wc ls chmod stat file sed";

/// Runs `command` for each item, which takes the place of `marker`.
pub fn run_on(walk: &mut Walk, call: &Call, command: &[String], marker: &str, items: &[String]) -> Stream {
    let markers: usize = command.iter().map(|word| word.matches(marker).count()).sum();
    if let Some((_, start)) = command.split_last().filter(|(last, _)| *last == marker && markers == 1) {
        return run_in_batches(walk, call, start, items, 1);
    }
    let mut output = Stream::Nothing;
    for item in items {
        if !walk.spend(call.shell, markers.saturating_mul(item.len())) {
            break;
        }
        let words: Vec<String> = command.iter().map(|word| word.replace(marker, item)).collect();
        output = run_after(walk, call, output, &words);
    }
    output
}

/// Runs `command` with up to `size` items at a time at its end.
fn run_in_batches(walk: &mut Walk, call: &Call, command: &[String], items: &[String], size: usize) -> Stream {
    let takes_many = command.first().is_some_and(|program| word::among(TAKING_MANY, program));
    let mut output = Stream::Nothing;
    for batch in items.chunks(if takes_many { usize::MAX } else { size.max(1) }) {
        output = run_after(walk, call, output, &[command, batch].concat());
        if walk.is_exhausted() {
            break;
        }
    }
    output
}

/// Runs a command, and adds what it prints to `output`.
fn run_after(walk: &mut Walk, call: &Call, output: Stream, words: &[String]) -> Stream {
    let ran = super::run_as_step(walk, words, &Stream::Nothing, call.shell);
    walk.concatenate(output, ran.output, call.shell)
}

fn input(walk: &Walk, call: &Call, file: Option<&str>) -> String {
    match file.map_or_else(|| call.stdin.clone(), |path| Stream::File(call.shell.absolute(path))) {
        Stream::Nothing => word::hole("INPUT"),
        stream => walk.glance_at(stream, call.shell),
    }
}

pub fn xargs(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let values = "-I -J -R -S -n --max-args -P --max-procs -d --delimiter -a --arg-file -L -s -E";
    let args = Args::leading(call.args, values);
    let text = input(walk, call, args.value("-a --arg-file"));
    let marker = args.value("-I -J --replace").or_else(|| args.has("-i --replace").then_some("{}"));
    let delimiter = match args.value("-d --delimiter") {
        Some(delimiter) => Some(super::unescape(delimiter)),
        None if args.has("-0 --null") => Some("\0".to_owned()),
        None => (marker.is_some() && !args.has("-J")).then(|| "\n".to_owned()),
    };
    let items: Vec<String> = match delimiter {
        Some(delimiter) => text
            .split(&delimiter)
            .map(|item| item.trim_matches('\n').to_owned())
            .filter(|item| !item.is_empty())
            .collect(),
        None => shlex::split(&text.replace('#', "\\#"))
            .unwrap_or_else(|| text.split_whitespace().map(str::to_owned).collect()),
    };
    let command = args.words_from(0);
    let batch_size = args.value("-n --max-args").or(args.value("-L").filter(|lines| *lines == "1"));
    let output = match (marker, batch_size.and_then(|size| size.parse().ok())) {
        _ if command.is_empty() => Stream::Text(items.join(" ")),
        // BSD's `-J` puts all the items in the place of one word.
        (Some(marker), _) if args.has("-J") && !args.has("-n -L") => {
            let at = command.iter().position(|word| word == marker).unwrap_or(command.len());
            let words = [command.get(..at)?, &items, command.get(at + 1..).unwrap_or_default()].concat();
            run_after(walk, call, Stream::Nothing, &words)
        }
        (Some(marker), _) => run_on(walk, call, command, marker, &items),
        (None, Some(size)) if !items.is_empty() => run_in_batches(walk, call, command, &items, size),
        _ if items.is_empty() && args.has("-r --no-run-if-empty") => Stream::Nothing,
        _ => run_after(walk, call, Stream::Nothing, &[command, &items].concat()),
    };
    Some(Ran { output, ..Ran::default() })
}

/// GNU `parallel` hands each command to a shell.
pub fn parallel(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let (own, listed) = call.args.split_at(call.args.iter().position(|word| word == ":::").unwrap_or(call.args.len()));
    let args = Args::leading(own, "-j --jobs -P -n -N -a --joblog --delay --timeout --colsep --halt -S");
    if args.is_rehearsal() {
        return Some(call.opaque(walk));
    }
    let items: Vec<String> = match listed.get(1..) {
        Some(items) => items.iter().filter(|item| *item != ":::").cloned().collect(),
        None => input(walk, call, args.value("-a")).split_terminator(['\n', '\0']).map(str::to_owned).collect(),
    };
    let template = args.words_from(0).join(" ");
    let markers = template.matches("{}").count();
    for item in items {
        let quoted = if template.is_empty() { item } else { word::command_line(&[item]) };
        if !walk.spend(call.shell, template.len().saturating_add(markers.saturating_mul(quoted.len()))) {
            break;
        }
        let command = if markers > 0 { template.replace("{}", &quoted) } else { format!("{template} {quoted}") };
        code::judge(walk, &Source::new(Language::Bash, &command, &call.shell.child(Vec::new())));
    }
    Some(call.opaque(walk))
}
