//! Programs that make, copy and move local files.

use sayso_paths::Family;

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Kind, Transfer};
use crate::walk::{Ran, Status, Stream, Walk};

pub fn copy_or_move(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group");
    let mut sources = args.texts();
    if call.program == "install" && args.has("-d --directory") {
        return create(walk, &Call { program: "mkdir", ..*call });
    }
    // With nobody at the keyboard, `-i` answers no. `yes | cp -i` does not.
    let answers_no = match call.stdin {
        Stream::Nothing => true,
        Stream::File(path) => path == "/dev/null",
        Stream::Text(text) => crate::word::is_known(text) && !text.contains(['y', 'Y']),
    };
    let spares = args.has("-n --no-clobber -b --backup")
        || args.has("-i --interactive") && !args.has("-f --force") && answers_no
        || args.words.iter().any(|word| word.starts_with("--update=none"));
    let how = Transfer { moves: call.program.ends_with("mv"), spares };
    let folder = args.value("-t --target-directory").map(|folder| format!("{folder}/"));
    match (folder.as_deref().or_else(|| sources.pop()), sources.as_slice()) {
        (Some(destination), [source]) if args.has("-T --no-target-directory") => {
            files::transfer(walk, call.shell, source, destination, how)
        }
        (Some(destination), sources) if !args.has("--help") => {
            // A Mac's own `cp` copies what is in a folder whose name ends in a slash.
            let is_apples = call.program == "cp"
                && !call.name.ends_with("gcp")
                && call.shell.host.is_none()
                && walk.files.system().family == Family::MacOs;
            let meant =
                |source: &&str| format!("{source}{}", if is_apples && source.ends_with('/') { "." } else { "" });
            files::transfer_into(walk, call.shell, &sources.iter().map(meant).collect::<Vec<_>>(), destination, how)
        }
        _ => {}
    }
    Some(Ran::default())
}

/// `ditto` merges what is in a folder into the destination, or packs or unpacks it.
pub fn ditto(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "--arch --bom --zlibCompressionLevel");
    let mut sources = args.texts();
    let destination = sources.pop()?;
    if args.has("-x") {
        changes::touch(walk, call.shell, destination, How::Fill(None));
        return Some(call.opaque(walk));
    }
    if args.has("-c") {
        files::write(walk, call.shell, destination, Content::Unknown);
        return Some(Ran::default());
    }
    let is_folder = |path: &str| walk.files.kind_of(path, call.shell) == Some(Kind::Folder);
    let (folders, others): (Vec<&str>, Vec<&str>) = sources.into_iter().partition(|source| is_folder(source));
    folders.iter().for_each(|folder| files::transfer(walk, call.shell, folder, destination, Transfer::COPY));
    files::transfer_into(walk, call.shell, &others, destination, Transfer::COPY);
    Some(Ran::default())
}

pub fn ln(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-t -S");
    if let [target, path] = args.texts().as_slice() {
        let into_folder = !args.has("-n -h -T") && walk.files.kind_of(path, call.shell) == Some(Kind::Folder);
        let name = target.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let path = if into_folder { format!("{path}/{name}") } else { (*path).to_owned() };
        let target = if args.has("-s --symbolic") && !args.has("-r") {
            (*target).to_owned()
        } else {
            call.shell.absolute(target)
        };
        files::link(walk, call.shell, &target, &path, args.has("-f --force") && !args.has("-b --backup"));
    }
    Some(Ran::default())
}

pub fn dd(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let setting = |key: &str| call.args.iter().rev().find_map(|word| word.strip_prefix(key));
    match (setting("if="), setting("of=")) {
        (_, Some(output)) if setting("oflag=").is_some_and(|flags| flags.contains("append")) => {
            changes::touch(walk, call.shell, output, How::Append(Content::Unknown));
        }
        (Some(input), Some(output)) => files::transfer(walk, call.shell, input, output, Transfer::COPY),
        (None, Some(output)) => files::write(walk, call.shell, output, Content::Unknown),
        _ => {}
    }
    Some(call.unknown_output())
}

pub fn create(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let (kind, values) =
        if call.program == "mkdir" { (Kind::Folder, "-m --mode -o -g") } else { (Kind::File, "-d -t -r") };
    let args = Args::new(call.args, values);
    let paths = args.texts();
    // `mkdir x || …` must still be walked when `x` is there.
    let is_new = |path: &&str| walk.files.kind_of(path, call.shell) == Some(Kind::Absent);
    let status = if kind == Kind::Folder && !args.has("-p --parents") && !paths.iter().all(is_new) {
        Status::Unknown
    } else {
        Status::Probably
    };
    paths.iter().for_each(|path| files::create(walk, call.shell, path, kind));
    Some(Ran::status(status))
}
