//! `tar` and `zip`. An archive is another copy of what went into it.

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Reach};
use crate::walk::{Ran, Stream, Walk};

pub fn tar(walk: &mut Walk, call: &Call) -> Option<Ran> {
    // The first word may be flags without a dash.
    let mut words = call.args.to_vec();
    words.iter_mut().take(1).filter(|first| !first.starts_with('-')).for_each(|first| first.insert(0, '-'));
    let args = Args::new(&words, "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I");
    let inside = call.shell.within(args.value("-C --directory").unwrap_or("."));
    if args.has("-x --extract --get") && !args.has("-O --to-stdout") {
        changes::touch(walk, &inside, ".", How::Fill(None));
        args.texts().iter().for_each(|member| changes::touch(walk, &inside, member, How::Write(Content::Unknown)));
    } else if let Some(archive) = args.value("-f --file").filter(|_| args.has("-r --append -u --update --delete")) {
        changes::touch(walk, call.shell, archive, How::Edit(&|_| None));
    }
    if !args.has("-c --create") {
        return Some(call.opaque(walk));
    }
    let members: Vec<String> = args.texts().iter().map(|member| inside.absolute(member)).collect();
    match args.value("-f --file").filter(|archive| *archive != "-") {
        Some(archive) => {
            pack(walk, call, archive, &members, args.has("--exclude -X --exclude-from"), args.has("--remove-files"))
        }
        // Piped on, it is as secret as its most secret member.
        None => {
            let secret = members.into_iter().find(|member| files::is_credential(member.as_ref()));
            return Some(
                secret
                    .map_or_else(|| call.unknown_output(), |path| Ran { output: Stream::File(path), ..Ran::default() }),
            );
        }
    }
    Some(call.unknown_output())
}

pub fn zip(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-x -i -P -b");
    let operands = args.texts();
    let (archive, members) = operands.split_first()?;
    let members: Vec<String> = members.iter().map(|member| call.shell.absolute(member)).collect();
    pack(walk, call, archive, &members, args.has("-x -i") || !args.has("-r"), args.has("-m --move"));
    Some(call.unknown_output())
}

fn pack(walk: &mut Walk, call: &Call, archive: &str, members: &[String], is_partial: bool, removes: bool) {
    // `zip` adds to an archive that is there.
    if call.program == "zip" {
        files::append(walk, call.shell, archive, Content::Unknown);
    } else {
        files::write(walk, call.shell, archive, Content::Unknown);
    }
    if !is_partial {
        walk.files.pack(members, archive, call.shell);
    }
    if removes {
        files::delete(walk, call.shell, members, Reach::Folders);
    }
}
