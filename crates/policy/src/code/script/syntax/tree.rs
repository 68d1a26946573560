//! The one small tree that every language's syntax becomes.

use std::ops::Range;
use std::rc::Rc;

use crate::walk::Jump;

use super::super::foreign::Foreign;

#[derive(Debug, Clone)]
pub enum Expr {
    Nothing,
    Truth(bool),
    Number(i64),
    Text(Rc<str>),
    /// A string with values in it.
    Template(Vec<Expr>),
    List(Vec<Expr>),
    /// Keys and values. A `Spread` as the value adds all of another table.
    Table(Vec<(Expr, Expr)>),
    Spread(Box<Expr>),
    Name(String),
    /// A module, by the parts of its name.
    Import(Vec<String>),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Call>),
    Binary(String, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// Sets a name, a member, or the names in a list or table.
    Assign(Box<Expr>, Box<Expr>),
    /// The same, with names that are new in the current scope.
    Declare(Box<Expr>, Box<Expr>),
    Function(Rc<Function>),
    /// A table of what its body defines.
    Class(Box<Expr>),
    If(Box<[Expr; 3]>),
    /// Item, items and body. Its value lists the body's values.
    Each(Box<[Expr; 3]>),
    /// Body, handlers, and what runs in any case.
    Try(Box<[Expr; 3]>),
    /// The body of a `switch` case, which several cases may share and a `break` ends.
    Case(Rc<Expr>),
    Return(Box<Expr>),
    Jump(Jump),
    /// Has the value of its last part.
    Block(Vec<Expr>),
    /// Parts that run, with a value that is not followed.
    Other(Vec<Expr>),
}

#[derive(Debug, Clone)]
pub struct Call {
    pub callee: Expr,
    pub arguments: Vec<Expr>,
    pub keywords: Vec<(Expr, Expr)>,
    pub source: Range<usize>,
}

#[derive(Debug)]
pub struct Function {
    /// Each name or pattern, with its default.
    pub parameters: Vec<(Expr, Option<Expr>)>,
    pub body: Expr,
}

impl Expr {
    pub const UNKNOWN: Self = Self::Other(Vec::new());

    /// A name. Every language's word for the current object becomes `this`, and for its set-up, `constructor`.
    pub(super) fn name(name: &str) -> Self {
        Self::Name(
            match name {
                "self" | "cls" | "$this" => "this",
                "__init__" | "initialize" | "__construct" => "constructor",
                other => other,
            }
            .to_owned(),
        )
    }

    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub(super) fn import(name: &str, separators: &[char]) -> Self {
        Self::Import(Foreign::named(name.split(separators).filter(|part| !part.is_empty())).names)
    }

    pub(super) fn member(object: Self, name: &str) -> Self {
        Self::Member(object.into(), name.to_owned())
    }

    pub(super) fn call(callee: Self, arguments: Vec<Self>, source: Range<usize>) -> Self {
        Self::Call(Call { callee, arguments, keywords: Vec::new(), source }.into())
    }

    pub(super) fn binary(operator: &str, left: Self, right: Self) -> Self {
        Self::Binary(operator.to_owned(), left.into(), right.into())
    }

    pub(super) fn assign(target: Self, value: Self) -> Self {
        Self::Assign(target.into(), value.into())
    }

    pub(super) fn declare(target: Self, value: Self) -> Self {
        Self::Declare(target.into(), value.into())
    }

    pub(super) fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If([condition, then, otherwise].into())
    }

    pub(super) fn each(item: Self, items: Self, body: Self) -> Self {
        Self::Each([item, items, body].into())
    }

    /// A loop that runs an unknown number of times.
    pub(super) fn repeated(body: Self) -> Self {
        Self::each(Self::Nothing, Self::UNKNOWN, body)
    }
}
