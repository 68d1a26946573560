//! `for`, `while` and `until`.

use rable::{Node, NodeKind};

use super::Bash;
use super::ways::Way;
use crate::files::Overlay;
use crate::shell::MAX_ROUNDS;
use crate::walk::{Jump, Ran, Status, Stream};
use crate::word;

/// How many rounds of a `while` are followed one by one. Each may copy the arguments, so with more than this many of
/// those, fewer are.
const MAX_COUNTED_ROUNDS: usize = 256;

/// Where a round began.
struct Round<'s> {
    way: Way<'s>,
    files: Overlay,
}

impl<'s> Bash<'_, '_, 's> {
    /// Walks `body` for each item. `bind` sets the loop's variables, and says whether the item is known: one that is
    /// not may be any number of them. Unless the list `is_exact`, any item may be the one that a `break` follows.
    pub(super) fn each<T: Copy>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        is_exact: bool,
        body: &Node,
        stdin: &Stream,
        bind: impl Fn(&mut Self, T) -> bool,
    ) -> Ran {
        self.looping(|bash| {
            let mut all = Ran::default();
            for item in items {
                let (exits, files) = (bash.exits.count(), bash.walk.files.snapshot());
                let ran = match bind(bash, item) {
                    true => bash.until(Jump::Continue, |bash| bash.node(body, stdin)),
                    false => bash.rounds(|bash| {
                        bind(bash, item);
                        bash.node(body, stdin)
                    }),
                };
                bash.append(&mut all, ran);
                let has_left = all.status == Status::Left;
                if has_left && is_exact && bash.exits.ends_loop(exits) || bash.walk.is_exhausted() {
                    break;
                }
                if has_left {
                    bash.walk.files.doubt_since(&files);
                }
            }
            all
        })
    }

    /// `while read` runs once for each line, and any other loop while its condition ends with `goes_on`.
    pub(super) fn repeat(&mut self, condition: &Node, goes_on: Status, body: &Node, stdin: &Stream) -> Ran {
        if let Some(separator) = reads_records(condition) {
            let text = self.glance_at(stdin.clone());
            return self.each(text.split_terminator(separator), false, body, &Stream::Nothing, |bash, record| {
                bash.node(condition, &Stream::Text(record.to_owned()));
                word::is_known(record)
            });
        }
        let round = |bash: &mut Self| bash.unattended(|bash| bash.node(body, stdin));
        self.looping(|bash| {
            // The rounds that go through a script's options are followed one by one.
            let (mut all, mut left) = (Ran::default(), MAX_COUNTED_ROUNDS.pow(2));
            let (before, ran) = loop {
                let (way, place) = (bash.way(), bash.place_in_arguments());
                let status = bash.node(condition, stdin).status;
                if status == goes_on.negated() && bash.missed_directory.is_none() {
                    return all;
                }
                // An unknown first argument may be any number of them.
                let is_plain = way.shell.arguments.get(1).is_none_or(|first| !word::is_hole(first));
                let cost = way.shell.arguments.len().max(MAX_COUNTED_ROUNDS);
                let is_counted = status == goes_on && is_plain && cost <= left;
                let files = bash.walk.files.snapshot();
                let whole_round = |bash: &mut Self| bash.until(Jump::Continue, round);
                let ran = if is_counted { whole_round(bash) } else { bash.in_branch(whole_round) };
                if !is_counted || ran.status != Status::Left && bash.place_in_arguments() == place {
                    break (Round { way, files }, ran);
                }
                bash.append(&mut all, ran);
                if all.status == Status::Left {
                    return all;
                }
                left -= cost;
            };
            let later_round = |bash: &mut Self| {
                bash.node(condition, stdin);
                round(bash)
            };
            let ran = if bash.doubt(before, ran.status) { bash.rounds(later_round) } else { ran };
            bash.append(&mut all, Ran { status: Status::Unknown, ..ran });
            all
        })
    }

    /// Walks a round that may run any number of times. What one changes is unknown to the next.
    pub(super) fn rounds(&mut self, round: impl Fn(&mut Self) -> Ran) -> Ran {
        let mut ran = Ran::default();
        for _ in 0..MAX_ROUNDS {
            let before = Round { way: self.way(), files: self.walk.files.snapshot() };
            ran = self.in_branch(|bash| bash.until(Jump::Continue, &round));
            if !self.doubt(before, ran.status) {
                break;
            }
        }
        Ran { status: Status::Unknown, ..ran }
    }

    /// Doubts the round that has just ended with `status`, and returns whether less is known than before it.
    fn doubt(&mut self, Round { way, files }: Round<'s>, status: Status) -> bool {
        self.walk.files.doubt_since(&files);
        self.meet(way.clone(), status == Status::Left);
        self.shell != way.shell
    }

    /// Walks all of a loop. What follows it is walked however it ends.
    pub(super) fn looping(&mut self, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        self.loops += 1;
        let ran = self.until(Jump::Break, inner);
        self.loops -= 1;
        Ran { status: Status::Probably, ..ran }
    }
}

/// The record separator, if a loop's condition starts with `read`.
fn reads_records(condition: &Node) -> Option<char> {
    match &condition.kind {
        NodeKind::List { items } => reads_records(&items.first()?.command),
        NodeKind::Command { words, .. } => {
            let mut words = words.iter().map(super::parts::source);
            (words.next()? == "read")
                .then(|| if words.any(|word| word.starts_with('-') && word.contains('d')) { '\0' } else { '\n' })
        }
        _ => None,
    }
}
