//! `rm`, `shred` and `truncate`.

use super::Call;
use crate::args::Args;
use crate::files::changes::{self, How};
use crate::files::{self, Content, Reach};
use crate::walk::{Ran, Walk};

pub fn rm(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, if call.program == "shred" { "-n --iterations -s --size" } else { "" });
    if args.has("--help --version") {
        return Some(Ran::default());
    }
    // GNU takes any unambiguous start of a long flag, and an unknown word may hold flags.
    let is_recursive = args.has("-r -R")
        || args.flags.iter().any(|flag| {
            flag.name.len() > 2 && "--recursive".starts_with(&flag.name) || !crate::word::is_known(&flag.name)
        });
    let (devices, paths): (Vec<&str>, Vec<&str>) =
        args.texts().into_iter().partition(|path| call.program == "shred" && path.starts_with("/dev/"));
    devices.iter().for_each(|device| files::write(walk, call.shell, device, Content::Unknown));
    files::delete(walk, call.shell, &paths, if is_recursive { Reach::Folders } else { Reach::Files });
    Some(Ran::default())
}

pub fn truncate(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = Args::new(call.args, "-s --size -r --reference");
    let grows = args.value("-s --size").is_some_and(|size| size.starts_with(['+', '>']));
    for path in args.texts() {
        if grows {
            changes::touch(walk, call.shell, path, How::Append(Content::Unknown));
        } else {
            files::write(walk, call.shell, path, Content::Text(""));
        }
    }
    Some(Ran::default())
}
