//! The two spellings of `env` that change how its words are read. Its rule reads the plain one.

use super::Call;
use crate::code::{self, Source};
use crate::rules::{self, Language};
use crate::walk::{Ran, Walk};
use crate::word;

pub fn respell(walk: &mut Walk, call: &Call) -> Option<Ran> {
    let args = rules::args_of(call);
    let end = args.operands.first().map_or(usize::MAX, |operand| operand.position);
    let Some(split) = args.named("-S --split-string").next().filter(|flag| flag.position < end) else {
        // A lone dash is `-i`.
        let (before, after) = call.args.split_at_checked(end).filter(|_| args.operand(0) == Some("-"))?;
        let words = [&["env".to_owned(), "-i".to_owned()], before, after.get(1..)?].concat();
        return Some(super::run(walk, &words, call.stdin, call.shell));
    };
    // The words of the string take the place of `-S`, so they may be flags, the command, or only its start.
    let string = split.value?;
    let is_attached = call.args.get(split.position + 1).is_none_or(|next| !std::ptr::eq(next.as_str(), string));
    let after = call.args.get(split.position + if is_attached { 1 } else { 2 }..)?;
    let earlier = args.flags.iter().take_while(|flag| !std::ptr::eq(*flag, split));
    let before: Vec<String> = earlier
        .map(|flag| flag.value.map_or_else(|| flag.name.clone(), |value| format!("{}={value}", flag.name)))
        .collect();
    let text = if word::is_hole(string) {
        string.to_owned()
    } else {
        let string = string.replace("\\_", " ").replace('\n', " ");
        format!("env {} {string} {}", word::command_line(&before), word::command_line(after))
    };
    Some(code::judge(walk, &Source { stdin: call.stdin, ..Source::new(Language::Bash, &text, call.shell) }))
}
