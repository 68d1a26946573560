//! Programs whose output often becomes a path or a script.

use std::path::Path;

use super::Call;
use crate::args::Args;
use crate::files::{self, Kind, Place, glob};
use crate::shell::Shell;
use crate::walk::{Ran, Status, Stream, Walk};
use crate::word;

fn printed(text: String) -> Option<Ran> {
    Some(Ran { status: Status::Success, output: Stream::Text(text) })
}

fn lines(lines: impl Iterator<Item = String>) -> Option<Ran> {
    Some(Ran::printing(lines.map(|line| line + "\n").collect()))
}

pub fn unescape(text: &str) -> String {
    let pieces = text.split("\\\\").map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\0"));
    pieces.collect::<Vec<_>>().join("\\")
}

pub fn echo(_: &mut Walk, call: &Call) -> Option<Ran> {
    let is_flags = |word: &&String| {
        word.strip_prefix('-').is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|b| b"neE".contains(&b)))
    };
    let (flags, words) = call.args.split_at(call.args.iter().take_while(is_flags).count());
    let (flags, text) = (flags.concat(), words.join(" "));
    printed(if flags.contains('e') { unescape(&text) } else { text } + if flags.contains('n') { "" } else { "\n" })
}

/// zsh's `print`.
pub fn print(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::leading(call.args, "-u -f -C");
    let words = args.words_from(usize::from(args.operand(0) == Some("-")));
    if let Some(format) = args.value("-f") {
        return printf(walk, &Call { args: &[&[format.to_owned()], words].concat(), ..*call });
    }
    let end = if args.has("-N") { "\0" } else { "\n" };
    let text = words.join(if args.has("-l -N -C") { end } else { " " });
    printed(if args.has("-r -R") { text } else { unescape(&text) } + if args.has("-n") { "" } else { end })
}

pub fn printf(walk: &mut Walk, call: &Call) -> Option<Ran> {
    /// Stands for `%%` while the format is split.
    const PERCENT: &str = "\u{1}";
    let mut words = call.args.iter().skip_while(|word| *word == "--").peekable();
    let format = unescape(words.next()?).replace("%%", PERCENT);
    let mut text = String::new();
    // The format is used again for as long as there are words.
    while walk.spend(call.shell, format.len()) {
        let mut pieces = format.split('%');
        text.extend(pieces.next());
        for piece in pieces {
            let (value, after) =
                (words.next().map_or("", String::as_str), piece.trim_start_matches(|c: char| !c.is_ascii_alphabetic()));
            match piece.chars().next() {
                Some('s' | 'd') => text.push_str(value),
                Some('b') => text.push_str(&unescape(value)),
                Some('q') => text.push_str(&word::command_line(&[value])),
                _ => text.push_str(&word::output_of(["printf"])),
            }
            text.push_str(after.get(1..).unwrap_or_default());
        }
        if words.peek().is_none() || !format.contains('%') {
            return printed(text.replace(PERCENT, "%"));
        }
    }
    Some(call.unknown_output())
}

/// What a filter reads: its file operands, or else standard input.
pub fn input_of(walk: &Walk, call: &Call, paths: &[&str]) -> Stream {
    let stream = |path: &&str| if *path == "-" { call.stdin.clone() } else { Stream::File(call.shell.absolute(path)) };
    paths
        .iter()
        .map(stream)
        .reduce(|all, next| walk.concatenate(all, next, call.shell))
        .unwrap_or_else(|| call.stdin.clone())
}

pub fn cat(walk: &mut Walk, call: &Call) -> Option<Ran> {
    Some(Ran { output: input_of(walk, call, &Args::new(call.args, "").texts()), ..Ran::default() })
}

pub fn ls(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "");
    let paths = if args.operands.is_empty() { vec!["."] } else { args.texts() };
    let is_plain = args.flags.iter().all(|flag| word::among("-1 -a -A -d -t -r -S", &flag.name));
    let (enters_folders, shows_hidden) = (!args.has("-d"), args.has("-a -A"));
    let names = |path: &&str| match walk.files.kind_of(path, call.shell)? {
        Kind::Absent => Some(Vec::new()),
        Kind::Folder if enters_folders => {
            let names = glob::list(walk, call.shell, path)?.into_iter().map(|(name, _)| name);
            Some(names.filter(|name| shows_hidden || !name.starts_with('.')).collect())
        }
        _ => Some(vec![(*path).to_owned()]),
    };
    let listing =
        (is_plain && walk.may_look_closer()).then(|| paths.iter().map(names).collect::<Option<Vec<_>>>()).flatten();
    listing.map_or_else(|| Some(call.unknown_output()), |listing| lines(listing.into_iter().flatten()))
}

/// Long sequences are left unknown: a loop over one is walked once.
pub fn seq(_: &mut Walk, call: &Call) -> Option<Ran> {
    let numbers: Option<Vec<u32>> = call.args.iter().map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[last @ ..=8]) => lines((1..=last).map(|n| n.to_string())),
        Some(&[first, last]) if last.saturating_sub(first) < 8 => lines((first..=last).map(|n| n.to_string())),
        _ => Some(call.unknown_output()),
    }
}

pub fn mktemp(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-p --suffix");
    let in_temporary = args.operands.is_empty() || args.has("-t --tmpdir");
    let folder =
        args.value("-p --tmpdir").map(str::to_owned).or_else(|| in_temporary.then(|| call.shell.temporary_folder()));
    let name = format!("{}{}", args.operand(0).unwrap_or("tmp.XXXXXXXXXX"), walk.files.fresh_number());
    let path = folder.map_or(name.clone(), |folder| format!("{}/{name}", folder.trim_end_matches('/')));
    walk.files.make_unnamed(&path, call.shell, if args.has("-d --directory") { Kind::Folder } else { Kind::File });
    printed(path + "\n")
}

/// The folder that holds a path, by its text alone.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| if folder.is_empty() { "/" } else { folder })
}

pub fn path(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "");
    let operand = &*call.shell.plain(args.operand(0).unwrap_or("."));
    let trimmed = if operand == "/" { operand } else { operand.trim_end_matches('/') };
    let located = |path: &str| match walk.files.locate(path, call.shell) {
        Place::Local(path) if call.shell.host.is_none() => Some(crate::windows::text(walk.surroundings, &path)),
        _ => None,
    };
    let text = match call.program {
        "pwd" if args.has("-P") => located("."),
        "pwd" => Some(files::tidy(&call.shell.cwd)),
        _ if !word::is_known(trimmed.rsplit('/').next().unwrap_or_default()) => None,
        "which" => {
            return Some(Ran { status: Status::Unknown, ..Ran::printing(which(walk, call.shell, operand) + "\n") });
        }
        "dirname" => Some(parent(trimmed).to_owned()),
        "basename" => Path::new(trimmed).file_name().map(|name| {
            let name = name.to_string_lossy();
            args.operand(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).to_owned()
        }),
        "readlink" if !args.has("-f -e -m") => None,
        _ if args.has("--relative-to -s") => None,
        _ => located(operand),
    };
    text.map_or_else(|| Some(call.unknown_output()), |text| lines([text].into_iter()))
}

/// Where a program is on the `PATH`. Its name stands for it unless that matters, as it does when the file is changed.
pub fn which(walk: &Walk, shell: &Shell, name: &str) -> String {
    let folders = shell.get("PATH").filter(|_| name.starts_with("sayso")).unwrap_or_default();
    let mut paths = std::env::split_paths(&folders)
        .filter(|folder| !folder.as_os_str().is_empty())
        .map(|folder| format!("{}/{name}{}", folder.display(), std::env::consts::EXE_SUFFIX));
    paths.find(|path| walk.files.kind_of(path, shell) == Some(Kind::File)).unwrap_or_else(|| name.to_owned())
}
