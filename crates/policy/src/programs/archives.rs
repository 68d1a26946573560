//! `tar` and `zip`. An archive is another copy of what went into it.

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Reach};
use crate::walk::{Ran, Stream, Walk};

pub fn tar(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let words = with_dashes(call.args);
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
    let archive = args.value("-f --file").filter(|archive| *archive != "-");
    if let Some(archive) = archive {
        files::write(walk, call.shell, archive, Content::Unknown);
        if !args.has("--exclude -X --exclude-from") {
            walk.files.pack(&members, archive, call.shell);
        }
    }
    if args.has("--remove-files") {
        files::delete(walk, call.shell, &members, Reach::Folders);
    }
    // Piped on, it is as secret as its most secret member.
    let secret = members.into_iter().find(|member| archive.is_none() && files::is_credential(member.as_ref()));
    Some(secret.map_or_else(|| call.unknown_output(), |path| Ran { output: Stream::File(path), ..Ran::default() }))
}

/// The first word may be flags without a dash, as in `tar cfz a.tgz`. Their values follow in the same order.
fn with_dashes(words: &[String]) -> Vec<String> {
    let Some((letters, rest)) = words.split_first().filter(|(first, _)| !first.starts_with('-')) else {
        return words.to_vec();
    };
    let (mut dashed, mut rest) = (Vec::new(), rest.iter().cloned());
    for letter in letters.chars() {
        dashed.push(format!("-{letter}"));
        if "fCTXI".contains(letter) {
            dashed.extend(rest.next());
        }
    }
    dashed.extend(rest);
    dashed
}

pub fn zip(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-x -i -P -b");
    let operands = args.texts();
    let (archive, members) = operands.split_first()?;
    let members: Vec<String> = members.iter().map(|member| call.shell.absolute(member)).collect();
    // `zip` adds to an archive that is there.
    files::append(walk, call.shell, archive, Content::Unknown);
    if args.has("-r") && !args.has("-x -i") {
        walk.files.pack(&members, archive, call.shell);
    }
    if args.has("-m --move") {
        files::delete(walk, call.shell, &members, Reach::Folders);
    }
    Some(call.unknown_output())
}
