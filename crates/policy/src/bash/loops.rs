//! `for`, `while` and `until`.

use rable::{Node, NodeKind};

use super::Bash;
use crate::shell::MAX_ROUNDS;
use crate::walk::{Jump, Ran, Status, Stream};
use crate::word;

impl Bash<'_, '_, '_> {
    /// Walks `body` for each item. `bind` sets the loop's variables, and says whether the item is known: one that is
    /// not may be any number of them.
    pub(super) fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        body: &Node,
        stdin: &Stream,
        bind: impl Fn(&mut Self, T) -> bool,
    ) -> Ran {
        self.looping(|bash| {
            let mut all = Ran::default();
            for item in items {
                if all.status == Status::Left || bash.walk.is_exhausted() {
                    break;
                }
                let round = |bash: &mut Self| bash.node(body, stdin);
                let ran = if bind(bash, item) { bash.until(Jump::Continue, round) } else { bash.rounds(round) };
                bash.append(&mut all, ran);
            }
            all
        })
    }

    /// `while read` runs once for each line, and any other loop any number of times.
    pub(super) fn repeat(&mut self, condition: &Node, body: &Node, stdin: &Stream) -> Ran {
        if let Some(separator) = reads_records(condition) {
            let text = self.glance_at(stdin.clone());
            return self.each(text.split_terminator(separator), body, &Stream::Nothing, |bash, record| {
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
            let before = self.shell.clone();
            ran = self.perhaps(|bash| bash.until(Jump::Continue, &round));
            if self.shell == before {
                break;
            }
        }
        ran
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
