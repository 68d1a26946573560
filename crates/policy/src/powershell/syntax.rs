//! The parsed form of PowerShell. Statements have values too, so one type serves for both.

use std::rc::Rc;

use crate::walk::Jump;

#[derive(Debug, PartialEq, Eq)]
pub enum Node {
    Text(String),
    Number(i64),
    /// A name as typed, with its scope or drive.
    Variable(String),
    /// Pieces that make one text, and its source without the quotes.
    Joined(Vec<Node>, String),
    /// `a, b`
    List(Vec<Node>),
    Table(Vec<(Node, Node)>),
    Block(Rc<Block>),
    /// A type's name, in lower case and without `System.`.
    Type(String),
    /// An operator in lower case, or a cast as its type's name.
    Unary(String, Box<Node>),
    /// Operators of one precedence, applied from the left.
    Binary(Box<Node>, Vec<(String, Node)>),
    Access(Box<Node>, Vec<Access>),
    Assign(Box<Assignment>),
    Command(Vec<Argument>),
    /// `. script`
    DotSource(Vec<Argument>),
    /// The stages, and their source.
    Pipeline(Vec<Stage>, String),
    /// The right side of `&&`.
    AfterSuccess(Box<Node>),
    Sequence(Vec<Node>),
    /// `@(…)`
    Array(Box<Node>),
    /// Conditions with their bodies. `else` has the condition `1`.
    If(Vec<(Node, Node)>),
    Switch(Box<Node>, Vec<(Node, Node)>),
    ForEach(String, Box<Node>, Box<Node>),
    /// A loop whose rounds are not counted.
    Loop(Box<Node>),
    /// Something that may not run.
    Perhaps(Box<Node>),
    /// The body of `try`, and whether the script goes on after an error in it.
    Guarded(Box<Node>, bool),
    /// A function's `process` block.
    Process(Box<Node>),
    Function(String, Rc<Block>),
    /// `return`, `exit`, `throw`, `break` or `continue`.
    Leave(Jump, Box<Node>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Assignment {
    pub target: Node,
    /// What stands before the `=`, if anything.
    pub operator: &'static str,
    pub value: Node,
    /// Whether it yields what it assigns. As a statement of its own it does not.
    pub yields: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Block {
    pub parameters: Vec<Parameter>,
    pub body: Node,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Parameter {
    /// In lower case.
    pub name: String,
    pub is_switch: bool,
    pub default: Option<Node>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Access {
    Property(Node),
    Method(Node, Vec<Node>),
    Index(Node),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    Value(Node),
    /// `-Name` or `-Name:value`.
    Named(String, Option<Node>),
    /// `@name`
    Splat(String),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Stage {
    pub node: Node,
    pub redirections: Vec<Redirection>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Redirection {
    pub target: Node,
    pub appends: bool,
    pub takes_output: bool,
}

impl Node {
    pub const NOTHING: Self = Self::Sequence(Vec::new());

    pub fn assignment(target: Self, operator: &'static str, mut value: Self) -> Self {
        value.use_as_value();
        Self::Assign(Box::new(Assignment { target, operator, value, yields: false }))
    }

    /// Has an assignment yield what it assigns, as in `if ($a = …)` and `$b = $a = …`.
    pub fn use_as_value(&mut self) {
        match self {
            Self::Assign(assignment) => assignment.yields = true,
            Self::Sequence(nodes) if nodes.len() == 1 => nodes.iter_mut().for_each(Self::use_as_value),
            Self::Pipeline(stages, _) => stages.iter_mut().for_each(|stage| stage.node.use_as_value()),
            _ => {}
        }
    }
}
