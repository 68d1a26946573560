//! Changes to the files that keep Sayso on.

use crate::files::changes::Change;
use crate::files::{Place, tidy};
use crate::findings;
use crate::shell::Shell;
use crate::walk::{Details, Walk};

pub fn change(walk: &mut Walk, shell: &Shell, change: &Change) {
    let path = match change.place {
        Place::Local(path) => path.clone(),
        Place::Unknown(path) if shell.host.is_none() => path.into(),
        _ => return,
    };
    if change.writes() && tidy(change.path).ends_with(".sayso.toml") {
        let (target, object) = walk.files.name_paths(&[path]);
        let summary = "change Sayso's rules".to_owned();
        let preview =
            change.text_after(walk, shell).filter(|_| !change.is_whole()).and_then(|text| walk.message(&text));
        walk.report(&findings::TAMPER_RULES, Details { summary, target, object, loss: None, preview });
    }
}
