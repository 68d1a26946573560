//! Statements, branches, loops and calls. A branch that may or may not run is walked, and then doubted.

use std::rc::Rc;

use super::binding::{Bound, Given, Signature};
use super::state::{State, either};
use super::syntax::{Block, Node};
use super::value::Value;
use super::{PowerShell, operators};
use crate::walk::Jump;
use crate::{shell, word};

impl<'s> PowerShell<'_, '_, 's> {
    pub(super) fn node(&mut self, node: &Node) -> Value {
        let value = self.nested(|this| this.evaluate(node));
        // Reading a variable copies its text, but shares its list or table.
        if !matches!((node, &value), (Node::Variable(_), Value::List(_) | Value::Table(_))) {
            self.spend(value.bytes());
        }
        value
    }

    /// Runs `inner` one level deeper, within the walk's limits.
    pub(super) fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.walk.enter(&self.state.shell) {
            return Value::Null;
        }
        let value = inner(self);
        self.walk.leave();
        value
    }

    fn evaluate(&mut self, node: &Node) -> Value {
        match node {
            Node::Text(text) => Value::Text(text.clone()),
            Node::Number(number) => Value::Number(*number),
            Node::Type(name) => Value::Type(name.clone()),
            Node::Block(block) => Value::Block(Rc::clone(block)),
            Node::Variable(name) => self.variable(name),
            Node::Joined(pieces, source) => self.join(pieces, source),
            Node::List(nodes) => Value::gathered(nodes.iter().map(|node| self.node(node))),
            Node::Array(inner) => self.node(inner).into_list(),
            Node::Table(entries) => {
                Value::table(entries.iter().map(|(key, value)| (self.node(key).text(), self.node(value))).collect())
            }
            Node::Unary(operator, operand) => {
                let value = self.node(operand);
                self.unary(operator, value)
            }
            Node::Binary(first, rest) => {
                let first = self.node(first);
                rest.iter().fold(first, |left, (operator, right)| operators::binary(&left, operator, &self.node(right)))
            }
            Node::Access(holder, accesses) => self.access(holder, accesses),
            Node::Assign(assignment) => self.assignment(assignment),
            Node::Command(_) | Node::DotSource(_) => self.stage(node, None),
            Node::Pipeline(stages, source) => self.pipeline(stages, source),
            Node::AfterSuccess(inner) => {
                self.assume_directory();
                self.node(inner)
            }
            Node::Sequence(nodes) => self.sequence(nodes),
            Node::If(branches) => self.branch(branches),
            Node::Switch(subject, clauses) => self.switch(subject, clauses),
            Node::ForEach(name, items, body) => {
                let (is_exact, items) = (is_spelled_out(items), self.node(items));
                self.each_of(&items, is_exact, name, |this, _| this.node(body))
            }
            Node::Loop(body) => self.until(Jump::Break, |this| this.rounds(|this| this.node(body))),
            Node::Perhaps(inner) => self.perhaps(|this| this.node(inner)),
            Node::Guarded(inner, true) => self.contained(Jump::Exit, |this| this.node(inner)),
            Node::Guarded(inner, false) => {
                let value = self.node(inner);
                self.has_left = false;
                value
            }
            Node::Process(body) => self.process(body),
            Node::Function(name, block) => {
                self.functions.define(name, Rc::clone(block), self.exits.may_skip_this());
                Value::Null
            }
            Node::Leave(jump, inner) => {
                let value = self.node(inner);
                self.exits.note(*jump, 0, self.state.clone(), &mut self.walk.files);
                self.has_left = true;
                value
            }
        }
    }

    fn join(&mut self, pieces: &[Node], source: &str) -> Value {
        let text = Value::gathered(pieces.iter().map(|piece| Value::Text(self.node(piece).text()))).joined("");
        if text != source {
            self.spellings.insert(text.clone(), source.to_owned());
        }
        Value::Text(text)
    }

    fn sequence(&mut self, nodes: &[Node]) -> Value {
        if let [only] = nodes {
            return self.node(only);
        }
        Value::gathered(
            nodes.iter().map_while(|node| (!self.has_left && !self.walk.is_exhausted()).then(|| self.node(node))),
        )
    }

    /// What follows runs only if the last `cd` worked, so some earlier program must have made the folder.
    pub(super) fn assume_directory(&mut self) {
        if let Some(directory) = self.missed_directory.take() {
            self.state.shell.cwd = directory;
        }
    }

    /// Walks something to whose end `jump` leads, and goes on from all the ways that get there.
    fn until(&mut self, jump: Jump, inner: impl FnOnce(&mut Self) -> Value) -> Value {
        let (start, value) = (self.exits.count(), inner(self));
        if let Some(early) = shell::joined(&self.exits.arrive(start, jump, &mut self.walk.files), State::merge) {
            self.rejoin(early);
        }
        value
    }

    /// Goes on from another way, and from this one unless it has left.
    fn rejoin(&mut self, other: State<'s>) {
        if std::mem::take(&mut self.has_left) { self.state = other } else { self.state.merge(&other) }
    }

    /// Like `until`, but what follows is walked however it ends.
    pub(super) fn contained(&mut self, jump: Jump, inner: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = self.until(jump, inner);
        self.has_left = false;
        value
    }

    /// Walks something that may not run.
    pub(super) fn perhaps(&mut self, inner: impl FnOnce(&mut Self) -> Value) -> Value {
        let (before, files) = (self.state.clone(), self.walk.files.snapshot());
        let value = self.in_branch(inner);
        self.walk.files.doubt_since(&files);
        self.rejoin(before);
        value
    }

    fn in_branch(&mut self, inner: impl FnOnce(&mut Self) -> Value) -> Value {
        self.functions.branches += 1;
        let value = inner(self);
        self.functions.branches -= 1;
        value
    }

    fn branch(&mut self, branches: &[(Node, Node)]) -> Value {
        let (mut values, mut ends) = (Vec::new(), Vec::new());
        let mut files = None;
        for (condition, body) in branches {
            match self.node(condition).truth() {
                Some(false) => {}
                Some(true) => {
                    values.push(if files.is_some() { self.in_branch(|this| this.node(body)) } else { self.node(body) });
                    break;
                }
                None => {
                    let before = self.state.clone();
                    let snapshot = files.get_or_insert_with(|| self.walk.files.snapshot());
                    values.push(self.in_branch(|this| this.node(body)));
                    self.walk.files.doubt_since(snapshot);
                    let end = std::mem::replace(&mut self.state, before);
                    ends.extend((!std::mem::take(&mut self.has_left)).then_some(end));
                }
            }
        }
        if let Some(snapshot) = files {
            self.walk.files.doubt_since(&snapshot);
        }
        if let Some(end) = shell::joined(&ends, State::merge) {
            self.rejoin(end);
        }
        let values = values.into_iter().filter(|value| *value != Value::Null);
        values.reduce(|a, b| either(&a, &b, "IF")).unwrap_or_default()
    }

    fn switch(&mut self, subject: &Node, clauses: &[(Node, Node)]) -> Value {
        let subject = self.node(subject);
        self.each(&subject, "_", |this, item| {
            let mut has_matched = false;
            Value::gathered(clauses.iter().map(|(pattern, body)| {
                let matches = match this.node(pattern) {
                    Value::Null | Value::Block(_) => None,
                    Value::Text(text) if text.eq_ignore_ascii_case("default") => has_matched.then_some(false),
                    pattern => operators::binary(item, "-eq", &pattern).truth(),
                };
                has_matched |= matches == Some(true);
                match matches {
                    Some(true) => this.contained(Jump::Break, |this| this.node(body)),
                    Some(false) => Value::Null,
                    None => this.perhaps(|this| this.node(body)),
                }
            }))
        })
    }

    /// Walks `body` with the variable `name` set to each item in turn. An unknown one may be any number of them.
    pub(super) fn each(&mut self, items: &Value, name: &str, body: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        self.each_of(items, false, name, body)
    }

    /// Unless the list `is_exact`, any item may be the one that a `break` follows.
    fn each_of(
        &mut self,
        items: &Value,
        is_exact: bool,
        name: &str,
        mut body: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let outer = self.variable("_");
        let value = self.contained(Jump::Break, |this| {
            let mut values = Vec::new();
            for item in this.unrolled(items) {
                let (exits, files) = (this.exits.count(), this.walk.files.snapshot());
                this.has_left = false;
                let mut round = |this: &mut Self| {
                    this.set(name, item.clone());
                    body(this, &item)
                };
                values.push(if item.is_known() { this.until(Jump::Continue, round) } else { this.rounds(&mut round) });
                if this.has_left && is_exact && this.exits.ends_loop(exits) || this.walk.is_exhausted() {
                    break;
                }
                if this.has_left {
                    this.walk.files.doubt_since(&files);
                }
            }
            Value::gathered(values)
        });
        self.set("_", outer);
        value
    }

    /// Walks a round that may run any number of times. What one changes is unknown to the next.
    fn rounds(&mut self, mut round: impl FnMut(&mut Self) -> Value) -> Value {
        let mut value = Value::Null;
        for _ in 0..shell::MAX_ROUNDS {
            let before = self.state.clone();
            value = self.perhaps(|this| this.until(Jump::Continue, &mut round));
            if self.state == before {
                break;
            }
        }
        value
    }

    /// The first parameter that was given no argument is taken to be the one that the pipeline fills.
    fn process(&mut self, body: &Node) -> Value {
        let input = self.variable("input");
        if input == Value::Null {
            return self.node(body);
        }
        let parameters = self.frames.last().into_iter().flat_map(|block| &block.parameters);
        let piped =
            parameters.map(|parameter| parameter.name.clone()).find(|name| self.variable(name) == Value::unknown(name));
        self.each(&input, "_", |this, item| {
            piped.iter().for_each(|name| this.set(name, item.clone()));
            this.contained(Jump::Return, |this| this.node(body))
        })
    }

    /// Calls a function or script block. Its own variables end with it; one that it changes in passing is doubted,
    /// since it may be the script's.
    pub(super) fn call(&mut self, block: &Rc<Block>, arguments: Vec<Given>, input: Option<Value>) -> Value {
        let before = self.state.variables.clone();
        let value = self.call_in_scope(block, arguments, input);
        let own = block.parameters.iter().map(|parameter| parameter.name.as_str());
        for name in own.chain(["args", "input", "whatifpreference", "psboundparameters"]) {
            self.state.variables.restore(name, &before);
        }
        self.state.variables.merge(&before);
        value
    }

    pub(super) fn call_in_scope(&mut self, block: &Rc<Block>, arguments: Vec<Given>, input: Option<Value>) -> Value {
        if self.frames.iter().filter(|open| Rc::ptr_eq(open, block)).count() >= 2 {
            return Value::Null;
        }
        let names = |switches: bool| {
            let fitting = block.parameters.iter().filter(|parameter| parameter.is_switch == switches);
            fitting.map(|parameter| parameter.name.as_str()).collect::<Vec<_>>().join(" ")
        };
        let bound = Bound::new(arguments, Signature(&names(false), "", &names(true)));
        for parameter in &block.parameters {
            let value = match (bound.get(&parameter.name), &parameter.default) {
                (Some(value), _) => value.clone(),
                (None, Some(default)) => self.node(default),
                (None, None) if parameter.is_switch => Value::Bool(false),
                (None, None) => Value::Text(word::hole(&parameter.name)),
            };
            self.set(&parameter.name, value);
        }
        if bound.has("whatif") {
            self.set("whatifpreference", Value::Bool(true));
        }
        self.set("args", Value::gathered(bound.rest).into_list());
        self.set("input", input.unwrap_or_default());
        self.frames.push(Rc::clone(block));
        let value = self.contained(Jump::Return, |this| this.node(&block.body));
        self.frames.pop();
        value
    }
}

/// Whether a loop's items are listed one by one. A command's output is only roughly known, and not in its order.
fn is_spelled_out(items: &Node) -> bool {
    let Node::Pipeline(stages, _) = items else { return false };
    let [only] = stages.as_slice() else { return false };
    match &only.node {
        Node::Array(inner) => {
            matches!(&**inner, Node::Sequence(all) if matches!(all.as_slice(), [one] if is_spelled_out(one)))
        }
        node => matches!(node, Node::List(_)),
    }
}
