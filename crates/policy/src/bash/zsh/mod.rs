//! Where zsh differs from Bash.
//!
//! `grammar` respells a zsh script so that the Bash parser takes it: short forms are written out, and the parts of a
//! word that zsh reads in its own way are put under a `veil`. The walk is Bash's, and comes here to work those out.

mod builtins;
mod expand;
mod glob;
mod grammar;
mod modifiers;
mod options;
mod parameter;
mod pattern;
mod qualifiers;
mod reader;
mod special;
mod veil;
mod words;

pub(super) use grammar::{ALWAYS, respell};
pub(super) use options::Options;
pub(super) use special::count_assignments;
pub(super) use veil::{lift, split as split_at_veil};
pub(super) use words::veil_expansions;

/// Whether text has syntax that Bash would refuse, so that it can only be meant for zsh.
pub(super) fn is_unmistakable(text: &str) -> bool {
    const SIGNS: &str = "${( ${= ${~ ${^ ${${ ${$( :h} :t} :r} :e} :a} :A} :l} :u} setopt";
    SIGNS.split(' ').any(|sign| text.contains(sign)) || rable::parse(text, false).is_err()
}
