//! `ssh`, `scp` and `rsync`.

use std::time::Instant;

use super::Call;
use crate::args::Args;
use crate::code::{self, Source};
use crate::files::changes::{self, How};
use crate::files::{self, Kind, Place, Reach, Transfer, glob};
use crate::rules::{Language, is_loopback};
use crate::walk::{Ran, Stream, Walk};
use crate::word;

const SSH_VALUES: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w";
const RSYNC_VALUES: &str = "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from \
    --backup-dir --suffix --link-dest --rsync-path --port --timeout --bwlimit --chmod --chown --log-file -T";

pub fn ssh(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::leading(call.args, SSH_VALUES);
    let (host, rest) = args.words_from(0).split_first()?;
    // Options may also follow the host.
    let command = Args::leading(rest, SSH_VALUES).words_from(0).join(" ");
    let shell = call.shell.on_machine(host);
    let stdin = match call.stdin {
        Stream::File(path) if files::is_credential(path.as_ref()) && !is_loopback(host) => {
            files::upload(walk, call.shell, &[path], host);
            Stream::Nothing
        }
        _ => call.input_for(walk, &shell).into_owned(),
    };
    if command.is_empty() {
        crate::unhooked::reads_commands(walk, call, &shell);
    }
    match command.as_str() {
        "" => code::judge(walk, &Source::new(Language::Bash, &walk.text_of(&stdin, &shell), &shell)),
        _ => code::judge(walk, &Source { stdin: &stdin, ..Source::new(Language::Bash, &command, &shell) }),
    };
    Some(call.unknown_output())
}

/// `host:path`, split.
fn remote(operand: &str) -> Option<(&str, &str)> {
    operand.split_once(':').filter(|(host, _)| !host.contains('/') && !sayso_paths::text::has_drive(operand))
}

/// Copies where either side may be on another machine. Returns whether both are local.
fn copy_across(walk: &mut Walk, call: &Call, sources: &[&str], destination: &str, how: Transfer) -> bool {
    let (far, near): (Vec<&str>, Vec<&str>) = sources.iter().partition(|source| remote(source).is_some());
    if let Some((host, path)) = remote(destination) {
        files::upload(walk, call.shell, &near, host);
        let unseen: Vec<String> = sources.iter().map(|source| format!("{}/{source}", word::hole(""))).collect();
        let is_credential = |source: &&String| files::is_credential(source.as_ref());
        let others: Vec<&String> = unseen.iter().filter(|source| !is_credential(source)).collect();
        if !path.is_empty() && !path.ends_with('/') && others.len() == 1 {
            files::transfer_into(walk, &call.shell.on_machine(host), &others, path, how);
        }
        return false;
    }
    let unseen: Vec<String> =
        far.iter().map(|source| format!("{}/{}", word::hole(""), remote(source).unwrap_or_default().1)).collect();
    files::transfer_into(walk, call.shell, &unseen, destination, how);
    far.is_empty()
}

pub fn scp(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let operands = Args::new(call.args, "-c -D -F -i -J -l -o -P -S -X").texts();
    let (destination, sources) = operands.split_last()?;
    if copy_across(walk, call, sources, destination, Transfer::COPY) {
        files::transfer_into(walk, call.shell, sources, destination, Transfer::COPY);
    }
    Some(call.opaque(walk))
}

pub fn rsync(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, RSYNC_VALUES);
    let operands = args.texts();
    let (destination, sources) = operands.split_last()?;
    if args.has("-n --list-only") || args.is_rehearsal() {
        return Some(call.unknown_output());
    }
    let keeps_backups = args.has("-b --backup --backup-dir");
    let deletes = args.flags.iter().any(|flag| flag.name.starts_with("--del") && flag.name != "--delay-updates")
        && !keeps_backups;
    let excluded: Vec<&str> = args.values("--exclude").filter(|_| !args.has("--delete-excluded")).collect();
    let how = Transfer { moves: false, spares: keeps_backups || args.has("--ignore-existing") };
    let is_local = copy_across(walk, call, sources, destination, how);
    let is_partial = args.has("--exclude --exclude-from --files-from -f --filter");
    for source in sources {
        // With a slash, a folder's content is copied. Without, the folder itself.
        let name = if source.ends_with('/') { "" } else { source.rsplit(['/', ':']).next().unwrap_or_default() };
        let is_file = walk.files.kind_of(source, call.shell) == Some(Kind::File);
        let onto = format!("{}/{name}", destination.trim_end_matches('/'));
        match remote(&onto).filter(|_| deletes && !is_file) {
            Some((host, path)) => files::delete(
                walk,
                &call.shell.on_machine(host),
                &[format!("{}/*", path.trim_end_matches('/'))],
                Reach::Files,
            ),
            None if deletes && !is_file => {
                let mut extra = Vec::new();
                extraneous(walk, call, Some(*source).filter(|_| is_local), &onto, &excluded, &mut extra);
                files::delete(walk, call.shell, &extra, Reach::Folders);
            }
            None => {}
        }
        match () {
            () if is_local && is_file => files::transfer_into(walk, call.shell, &[source], destination, how),
            // A partial copy is not one to rely on, and what it leaves out overwrites nothing.
            () if is_local && !is_partial => files::transfer(walk, call.shell, source, &onto, how),
            () if remote(&onto).is_none() => {
                let from = walk.files.locate(source, call.shell);
                let from = if let (true, Place::Local(from)) = (is_local, &from) { Some(from.as_path()) } else { None };
                changes::touch(walk, call.shell, &onto, How::Fill(from));
            }
            () => {}
        }
    }
    if is_local && args.has("--remove-source-files") {
        files::delete(walk, call.shell, sources, Reach::Folders);
    }
    Some(call.opaque(walk))
}

/// Gathers what is in `destination` but not in `source`. With no source to look at, that may be everything.
pub(super) fn extraneous(
    walk: &Walk,
    call: &Call,
    source: Option<&str>,
    destination: &str,
    excluded: &[&str],
    extra: &mut Vec<String>,
) {
    let is_in_time = Instant::now() < walk.files.deadline;
    let Some(present) = is_in_time.then(|| glob::list(walk, call.shell, destination)).flatten() else {
        return extra.push(format!("{destination}/{}", word::hole("")));
    };
    let wanted = source.and_then(|source| glob::list(walk, call.shell, source)).unwrap_or_default();
    for entry @ (name, is_folder) in &present {
        let path = format!("{}/{name}", destination.trim_end_matches('/'));
        match source.filter(|_| wanted.binary_search(entry).is_ok()) {
            _ if excluded.iter().any(|pattern| glob::matches(pattern.trim_matches('/'), name)) => {}
            Some(source) if *is_folder => {
                extraneous(walk, call, Some(&format!("{source}/{name}")), &path, excluded, extra)
            }
            Some(_) => {}
            None => extra.push(path),
        }
    }
}
