//! `if` and `case`.

use rable::{CasePattern, Node};

use super::Bash;
use super::ways::Way;
use crate::walk::{Ran, Status, Stream};
use crate::word;

impl Bash<'_, '_, '_> {
    pub(super) fn in_branch(&mut self, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        self.functions.branches += 1;
        let ran = inner(self);
        self.functions.branches -= 1;
        ran
    }

    /// Walks ways of which exactly one runs.
    pub(super) fn one_of(&mut self, ways: &[Option<&Node>], stdin: &Stream) -> Ran {
        self.one_of_after(None, ways, stdin)
    }

    /// The same where the first way runs only if `test` has succeeded.
    fn one_of_after(&mut self, mut test: Option<&Node>, ways: &[Option<&Node>], stdin: &Stream) -> Ran {
        let start = self.way();
        let (mut all, mut ends, mut texts) = (Ran::status(Status::Left), Vec::new(), Vec::new());
        for way in ways {
            self.resume(start.clone());
            test.take().into_iter().for_each(|test| self.assume_passed(test));
            let files = self.walk.files.snapshot();
            let ran = way.map_or_else(Ran::default, |node| self.in_branch(|bash| bash.node(node, stdin)));
            texts.push(self.walk.files.doubt_since(&files));
            if ran.status != Status::Left {
                ends.push(self.way());
                all.status = Status::Unknown;
            }
            if ran.output != Stream::Nothing && ran.output != all.output {
                let is_first = all.output == Stream::Nothing;
                all.output = if is_first { ran.output } else { Stream::Text(word::output_of(["if"])) };
            }
        }
        self.walk.files.settle(texts);
        self.resume(Way::joined(&ends).unwrap_or(start));
        all
    }

    /// Walks ways of which any may run, one after another. The first `sure` of them do.
    fn any_of(&mut self, ways: &[Option<&Node>], sure: usize, stdin: &Stream) -> Ran {
        let mut all = Ran::default();
        for (position, way) in ways.iter().enumerate() {
            let ran = match way {
                Some(node) if position < sure => self.node(node, stdin),
                _ => self.one_of(&[*way, None], stdin),
            };
            self.append(&mut all, ran);
            if all.status == Status::Left {
                break;
            }
        }
        all
    }

    pub(super) fn branch(&mut self, condition: &Node, then: &Node, otherwise: Option<&Node>, stdin: &Stream) -> Ran {
        let status = self.node(condition, stdin).status;
        let missed = self.missed_directory.take();
        match (status, otherwise) {
            (Status::Success, _) => self.node(then, stdin),
            (Status::Failure, _) if missed.is_some() => {
                self.subshell(|bash| {
                    bash.shell.cwd = missed.unwrap_or_default();
                    bash.node(then, stdin)
                });
                otherwise.map_or_else(Ran::default, |node| self.node(node, stdin))
            }
            (Status::Failure, Some(otherwise)) => self.node(otherwise, stdin),
            (Status::Failure, None) => Ran::status(Status::Success),
            _ => self.one_of_after(Some(condition), &[Some(then), otherwise], stdin),
        }
    }

    pub(super) fn case(&mut self, subject: &Node, clauses: &[CasePattern], stdin: &Stream) -> Ran {
        if super::parts::source(subject) == super::zsh::ALWAYS {
            return self.always(clauses, stdin);
        }
        let subject = self.expand_to_text(subject);
        let (mut ways, mut certain, mut falls_in, mut goes_on) = (Vec::new(), false, false, false);
        let mut sure = 0;
        for clause in clauses {
            let patterns: Vec<_> = clause.patterns.iter().map(|pattern| self.expand_node(pattern)).collect();
            let outcomes: Vec<_> = patterns.iter().map(|pattern| self.matches(pattern, &subject)).collect();
            let matches = outcomes.contains(&Some(true));
            if !matches && !outcomes.contains(&None) && !falls_in {
                continue;
            }
            let is_sure = sure == ways.len() && (matches || falls_in);
            sure += usize::from(is_sure);
            ways.push(clause.body.as_ref());
            certain |= matches;
            falls_in = clause.terminator == ";&";
            if falls_in || clause.terminator == ";;&" {
                goes_on = true;
            } else if matches || is_sure {
                break;
            }
        }
        match ways.as_slice() {
            [Some(only)] if certain => self.node(only, stdin),
            _ if goes_on => self.any_of(&ways, sure, stdin),
            _ => self.one_of(&ways.into_iter().chain((!certain).then_some(None)).collect::<Vec<_>>(), stdin),
        }
    }

    /// zsh's `{ … } always { … }`, whose second block runs however the first one ends.
    fn always(&mut self, blocks: &[CasePattern], stdin: &Stream) -> Ran {
        let (mut all, mut first) = (Ran::default(), None);
        for block in blocks.iter().filter_map(|block| block.body.as_ref()) {
            let ran = self.node(block, stdin);
            first.get_or_insert(ran.status);
            self.append(&mut all, ran);
        }
        Ran { status: first.unwrap_or_default(), ..all }
    }
}
