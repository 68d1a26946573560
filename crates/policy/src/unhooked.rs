//! What an agent hides from its hooks.

use crate::findings;
use crate::shell::Shell;
use crate::walk::{Details, Walk};

/// Reports a tool that starts `what`, whose own tool calls fire no hook. Its `text` is a prompt, or may hold one.
pub fn tool(walk: &mut Walk, shell: &Shell, what: &str, text: &str) {
    walk.private_texts.push(text.to_owned());
    let summary = format!("start {what} whose tool calls Sayso cannot see");
    let details = Details { summary, target: walk.place(shell), object: what.to_owned(), ..Details::default() };
    walk.report(&findings::UNHOOKED_TOOL, details);
}
