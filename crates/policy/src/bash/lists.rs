//! Commands in a row, joined by lines, `;`, `&`, `&&` and `||`. What may or may not run is walked, and then doubted.

use rable::{ListItem, ListOperator, Node, NodeKind};

use super::Bash;
use super::ways::Way;
use crate::files::Overlay;
use crate::walk::{Ran, Status, Stream};

/// A command in a list, and the operator after it.
struct Item<'n> {
    command: &'n Node,
    operator: Option<ListOperator>,
}

/// The parser nests a list one level deeper for each command in it.
fn flatten(items: &[ListItem]) -> Vec<Item<'_>> {
    let mut pending: Vec<Item> =
        items.iter().map(|item| Item { command: &item.command, operator: item.operator }).collect();
    let mut flat = Vec::new();
    while let Some(outer) = pending.pop() {
        match &outer.command.kind {
            NodeKind::List { items } => pending.extend(items.iter().enumerate().map(|(position, item)| {
                let inherited = outer.operator.filter(|_| position + 1 == items.len());
                Item { command: &item.command, operator: item.operator.or(inherited) }
            })),
            _ => flat.push(outer),
        }
    }
    flat.reverse();
    flat
}

/// The point at which a chain of `&&` may have stopped.
struct Detour<'s> {
    way: Way<'s>,
    files: Overlay,
    /// The status of the command there.
    odds: Status,
}

impl<'s> Bash<'_, '_, 's> {
    pub(super) fn sequence(&mut self, nodes: &[Node], stdin: &Stream) -> Ran {
        let mut all = Ran::status(Status::Success);
        for node in nodes {
            let ran = self.node(node, stdin);
            self.append(&mut all, ran);
            if !self.ends_statement(all.status) {
                break;
            }
        }
        all
    }

    pub(super) fn append(&self, all: &mut Ran, next: Ran) {
        all.output = self.walk.concatenate(std::mem::take(&mut all.output), next.output, &self.shell);
        all.status = next.status;
    }

    /// Closes one statement, and says whether the next one runs.
    fn ends_statement(&mut self, status: Status) -> bool {
        if self.options.exit_on_error {
            self.assume_directory();
        }
        self.missed_directory = None;
        status != Status::Left && !self.walk.is_exhausted()
    }

    /// What follows runs only if the last `cd` worked, so some earlier program must have made the folder.
    fn assume_directory(&mut self) {
        if let Some(directory) = self.missed_directory.take() {
            self.shell.cwd = directory;
        }
    }

    pub(super) fn list(&mut self, items: &[ListItem], stdin: &Stream) -> Ran {
        let (items, mut all) = (flatten(items), Ran::status(Status::Success));
        let joins = |item: &Item| matches!(item.operator, Some(ListOperator::And | ListOperator::Or));
        for (position, chain) in items.split_inclusive(|item| !joins(item)).enumerate() {
            // The last statement is closed by the caller, which may be an `if` that tests its `cd`.
            if position > 0 && !self.ends_statement(all.status) {
                break;
            }
            let ran = match chain.last().and_then(|item| item.operator) {
                Some(ListOperator::Background) => {
                    self.unattended(|bash| bash.subshell(|bash| bash.chain(chain, stdin)))
                }
                _ => self.chain(chain, stdin),
            };
            self.append(&mut all, ran);
        }
        all
    }

    /// Walks something that may still be running after the call: in the background, or in a loop with no set end.
    pub(super) fn unattended(&mut self, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        let outer = std::mem::replace(&mut self.walk.watch.context.is_unattended, true);
        let ran = inner(self);
        self.walk.watch.context.is_unattended = outer;
        ran
    }

    /// Commands joined by `&&` and `||`.
    fn chain(&mut self, chain: &[Item], stdin: &Stream) -> Ran {
        let mut all = Ran::status(Status::Success);
        let mut detour: Option<Detour<'s>> = None;
        for (position, item) in chain.iter().enumerate() {
            let [left, further_left] = [1, 2].map(|back| chain.get(position.checked_sub(back)?));
            match (left.and_then(|left| left.operator), all.status) {
                (Some(ListOperator::Or), Status::Success | Status::Left) if detour.is_none() => {}
                (Some(ListOperator::Or), status) => {
                    let exits = self.exits.count();
                    self.or_else(&mut all, detour.take(), item.command, stdin);
                    if left.is_some_and(|left| self.handles_failure(left.command, status, item.command)) {
                        self.exits.end(exits);
                    }
                }
                (_, Status::Left) => {}
                (_, Status::Failure) if self.missed_directory.is_none() => {}
                (_, status) => {
                    if status != Status::Success && detour.as_ref().is_none_or(|detour| detour.odds == Status::Probably)
                    {
                        // If no program can have made the folder, the `cd` surely fails.
                        let odds = if status == Status::Failure && self.walk.ran_opaque_program {
                            Status::Probably
                        } else {
                            status
                        };
                        detour = Some(Detour { way: self.way(), files: self.walk.files.snapshot(), odds });
                    }
                    self.assume_directory();
                    let has_run = |_: &&Item| further_left.is_none_or(|it| it.operator == Some(ListOperator::And));
                    left.filter(has_run).into_iter().for_each(|left| self.assume_passed(left.command));
                    let ran = match detour.as_ref().is_some_and(|detour| detour.odds != Status::Probably) {
                        true => self.in_branch(|bash| bash.node(item.command, stdin)),
                        false => self.node(item.command, stdin),
                    };
                    self.append(&mut all, ran);
                }
            }
        }
        if let Some(Detour { way, files, odds }) = detour {
            match (odds, all.status) {
                (Status::Probably, Status::Success | Status::Probably) => {
                    return Ran { status: Status::Probably, ..all };
                }
                (Status::Probably, Status::Unknown | Status::Failure) => return all,
                (Status::Failure, _) => self.resume(way),
                (_, status) => self.rejoin(way, status),
            }
            self.walk.files.doubt_since(&files);
            all.status = Status::Unknown;
        }
        all
    }

    fn or_else(&mut self, all: &mut Ran, detour: Option<Detour<'s>>, node: &Node, stdin: &Stream) {
        let missed = self.missed_directory.take();
        if all.status == Status::Failure && detour.is_none() {
            let ran = self.node(node, stdin);
            let leaves_for = missed.filter(|_| ran.status == Status::Left);
            self.append(all, ran);
            // After `cd folder || exit`, the rest runs only in that folder.
            if let Some(directory) = leaves_for {
                (self.shell.cwd, all.status) = (directory, Status::Probably);
            }
            return;
        }
        let ran = self.otherwise(detour.as_ref().map(|detour| detour.way.clone()), |bash| bash.node(node, stdin));
        if let Some(detour) = detour.filter(|detour| detour.odds != Status::Probably && ran.status != Status::Left) {
            self.walk.files.doubt_since(&detour.files);
        }
        // What the usual case prints is what counts: `$(git rev-parse --show-toplevel || pwd)`.
        let output = if all.output == Stream::Nothing { ran.output } else { Stream::Nothing };
        self.append(all, Ran { status: Status::Probably, output });
    }

    /// Walks the right side of `||`, from the state in which the left side failed.
    fn otherwise(&mut self, failed: Option<Way<'s>>, inner: impl FnOnce(&mut Self) -> Ran) -> Ran {
        let (succeeded, files) = (self.way(), self.walk.files.snapshot());
        self.resume(failed.unwrap_or_else(|| succeeded.clone()));
        let ran = self.in_branch(inner);
        self.walk.files.doubt_since(&files);
        self.rejoin(succeeded, ran.status);
        ran
    }

    /// Joins the way just walked, which ended with `status`, to another way.
    fn rejoin(&mut self, other: Way<'s>, status: Status) {
        if status == Status::Left { self.resume(other) } else { self.join(&other) }
    }
}
