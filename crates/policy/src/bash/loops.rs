//! `for`, `while` and `until`.

use rable::{Node, NodeKind};

use super::Bash;
use crate::shell::MAX_ROUNDS;
use crate::walk::{Jump, Ran, Status, Stream};
use crate::word;

impl Bash<'_, '_, '_> {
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

    /// `while read` runs once for each line, and any other loop any number of times.
    pub(super) fn repeat(&mut self, condition: &Node, body: &Node, stdin: &Stream) -> Ran {
        if let Some(separator) = reads_records(condition) {
            let text = self.glance_at(stdin.clone());
            return self.each(text.split_terminator(separator), false, body, &Stream::Nothing, |bash, record| {
                bash.node(condition, &Stream::Text(record.to_owned()));
                word::is_known(record)
            });
        }
        self.looping(|bash| {
            bash.rounds(|bash| {
                bash.node(condition, stdin);
                bash.unattended(|bash| bash.node(body, stdin))
            })
        })
    }

    /// Walks a round that may run any number of times. What one changes is unknown to the next.
    pub(super) fn rounds(&mut self, round: impl Fn(&mut Self) -> Ran) -> Ran {
        let mut ran = Ran::default();
        for _ in 0..MAX_ROUNDS {
            let (before, way, files) = (self.shell.clone(), self.way(), self.walk.files.snapshot());
            ran = self.in_branch(|bash| bash.until(Jump::Continue, &round));
            self.walk.files.doubt_since(&files);
            self.meet(way, ran.status == Status::Left);
            if self.shell == before {
                break;
            }
        }
        Ran { status: Status::Unknown, ..ran }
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
