//! Recursive changes of owner or mode. Each file's old setting is gone, which outside the project can break a system.

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Kind, Place, Reach};
use crate::walk::{Details, Ran, Walk};
use crate::{findings, word};

pub fn change(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "--reference --from");
    // A mode such as `-w` reads as a flag, and then every operand is a path.
    let has_setting = args.has("--reference") || call.program == "chmod" && args.has("-r -w -x");
    let is_outside = |path: &&str| match walk.files.locate(path, call.shell) {
        Place::Local(path) => walk.files.kind(&path) != Some(Kind::File) && !walk.files.is_workspace(&path),
        Place::Unknown(path) => {
            (call.shell.host.is_some() || !word::is_known(&path)) && !files::reads_as_disposable(&path)
        }
        Place::Throwaway => false,
    };
    let is_recursive = args.has("-R --recursive");
    // A list that a quick walk left unknown may be a long one.
    args.texts().iter().for_each(|path| _ = walk.files.note_unknown(path));
    let paths: Vec<&str> = args.texts().into_iter().skip(usize::from(!has_setting)).collect();
    let outside: Vec<&str> = paths.iter().copied().filter(|_| is_recursive).filter(is_outside).collect();
    let setting = if has_setting { call.args.first().map(String::as_str) } else { args.operand(0) };
    let how = How::Mode(if is_recursive { Reach::Folders } else { Reach::Files }, setting.unwrap_or_default());
    paths.iter().for_each(|path| changes::touch(walk, call.shell, path, how));
    if !outside.is_empty() {
        let summary =
            format!("change the {} of everything in a folder", if call.program == "chmod" { "mode" } else { "owner" });
        let object = word::listed(&outside.iter().map(|path| walk.files.shown(path.as_ref())).collect::<Vec<_>>());
        let target = call.shell.machine();
        walk.report(&findings::RECURSIVE_OWNERSHIP, Details { summary, target, object, ..Details::default() });
    }
    Some(Ran::default())
}
