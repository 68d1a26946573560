//! Parses a script into one small tree that is the same for every language.

mod javascript;
mod php;
mod python;
mod ruby;
mod tree;

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Instant;

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use crate::walk::Jump;
pub use tree::{Call, Expr, Function};

use crate::rules::Language;

/// Stands before the text of a regular expression that is written as a literal.
pub const REGEX: &str = "(?:)";
/// How deep a script's syntax may nest.
const MAX_DEPTH: usize = 400;
/// The target of a `+=` is read twice, so nested ones double the work at each level.
const MAX_READS_PER_BYTE: usize = 3;

/// A script's tree, or `None` if it is past the limits of time or nesting.
pub fn parse(language: Language, text: &str, deadline: Instant) -> Option<Expr> {
    let (grammar, translate): (_, Translate) = match language {
        Language::Python => (tree_sitter_python::LANGUAGE, python::translate),
        Language::Ruby => (tree_sitter_ruby::LANGUAGE, ruby::translate),
        Language::Php => (tree_sitter_php::LANGUAGE_PHP_ONLY, php::translate),
        _ => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, javascript::translate),
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut in_time =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let tree =
        parser.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), None, Some(options))?;
    let reads_left = Cell::new(MAX_READS_PER_BYTE * text.len());
    let reader =
        Reader { text, translate, root: tree.root_node(), depth: Cell::new(0), reads_left, is_cut: Cell::new(false) };
    let script = reader.block(reader.root);
    (!reader.is_cut.get()).then_some(script)
}

/// Makes room on the stack for one more level of a tree, and for the commands that it may run.
pub fn with_stack<T>(inner: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 16 << 20, inner)
}

/// Translates a node that means something in its language.
type Translate = fn(&Reader, Node) -> Option<Expr>;

struct Reader<'t> {
    text: &'t str,
    root: Node<'t>,
    translate: Translate,
    depth: Cell<usize>,
    reads_left: Cell<usize>,
    /// Whether a part was left unread because of a limit.
    is_cut: Cell<bool>,
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// The children of a node's field.
fn children_of<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.child_by_field_name(field).map(children).unwrap_or_default()
}

impl Reader<'_> {
    fn source(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn source_of(&self, node: Node, field: &str) -> &str {
        node.child_by_field_name(field).map_or("", |child| self.source(child))
    }

    fn read(&self, node: Node) -> Expr {
        if self.depth.get() >= MAX_DEPTH || self.reads_left.get() == 0 {
            self.is_cut.set(true);
            return Expr::UNKNOWN;
        }
        self.reads_left.set(self.reads_left.get() - 1);
        self.depth.set(self.depth.get() + 1);
        let expr = with_stack(|| (self.translate)(self, node).unwrap_or_else(|| self.common(node)));
        self.depth.set(self.depth.get() - 1);
        expr
    }

    /// What the grammars call by the same names.
    fn common(&self, node: Node) -> Expr {
        match node.kind() {
            "identifier" => Expr::name(self.source(node)),
            "true" | "false" | "boolean" => Expr::Truth(self.source(node).eq_ignore_ascii_case("true")),
            "none" | "null" | "nil" | "undefined" => Expr::Nothing,
            "integer" | "number" => self.source(node).parse().map_or(Expr::UNKNOWN, Expr::Number),
            "expression_statement" | "parenthesized_expression" | "else_clause" | "finally_clause" => self.block(node),
            "return_statement" => Expr::Return(self.block(node).into()),
            "break_statement" => Expr::Jump(Jump::Break),
            "continue_statement" => Expr::Jump(Jump::Continue),
            "raise_statement" | "throw_statement" | "throw_expression" | "exit_statement" => {
                Expr::Block(vec![self.block(node), Expr::Jump(Jump::Exit)])
            }
            "while_statement" | "do_statement" | "for_statement" | "while" | "until" => {
                Expr::repeated(self.block(node))
            }
            "try_statement" => {
                let part = |is_wanted: fn(&str) -> bool| {
                    Expr::Block(
                        children(node)
                            .into_iter()
                            .filter(|child| is_wanted(child.kind()))
                            .map(|child| self.read(child))
                            .collect(),
                    )
                };
                let body = Expr::Block(vec![self.field(node, "body"), part(|kind| kind == "else_clause")]);
                let handlers = part(|kind| kind.starts_with("except") || kind == "catch_clause");
                Expr::Try([body, handlers, part(|kind| kind == "finally_clause")].into())
            }
            _ => Expr::Other(self.all(node)),
        }
    }

    fn field(&self, node: Node, field: &str) -> Expr {
        self.optional(node, field).unwrap_or(Expr::Nothing)
    }

    fn optional(&self, node: Node, field: &str) -> Option<Expr> {
        node.child_by_field_name(field).map(|child| self.read(child))
    }

    fn all(&self, node: Node) -> Vec<Expr> {
        children(node).into_iter().map(|child| self.read(child)).collect()
    }

    fn first(&self, node: Node) -> Expr {
        children(node).first().map_or(Expr::UNKNOWN, |child| self.read(*child))
    }

    fn block(&self, node: Node) -> Expr {
        let mut parts = self.all(node);
        if parts.len() == 1 { parts.pop().unwrap_or(Expr::Nothing) } else { Expr::Block(parts) }
    }

    fn binary(&self, node: Node) -> Expr {
        Expr::binary(self.source_of(node, "operator"), self.field(node, "left"), self.field(node, "right"))
    }

    /// `left += right` and its kind.
    fn update(&self, node: Node) -> Expr {
        Expr::assign(self.field(node, "left"), self.binary(node))
    }

    /// An `if`, with its `elif`s and `else` as siblings.
    fn branches(&self, node: Node, body: &str) -> Expr {
        let later: Vec<Node> = node.children_by_field_name("alternative", &mut node.walk()).collect();
        let branch =
            |node: Node, otherwise| Expr::choice(self.field(node, "condition"), self.field(node, body), otherwise);
        self.is_cut.set(self.is_cut.get() || later.len() > MAX_DEPTH);
        let otherwise = later.into_iter().take(MAX_DEPTH).rev().fold(Expr::Nothing, |otherwise, clause| {
            if clause.kind() == "else_clause" { self.read(clause) } else { branch(clause, otherwise) }
        });
        branch(node, otherwise)
    }

    /// Cases, each a value to compare with and a body. One without a value is taken if no other is.
    fn cases(&self, subject: Expr, cases: Vec<(Option<Expr>, Expr)>) -> Expr {
        const SUBJECT: &str = "<subject>";
        let mut cases = cases.into_iter().rev();
        let (mut tests, mut default, mut next_body) = (Vec::new(), Expr::Nothing, None);
        for (value, body) in cases.by_ref().take(MAX_DEPTH) {
            // A case with no body shares the next one's.
            let body = match next_body.take() {
                Some(shared) if matches!(&body, Expr::Block(parts) if parts.is_empty()) => shared,
                _ => Rc::new(body),
            };
            let run = Expr::Case(Rc::clone(&body));
            match value {
                Some(value) => tests.push((Expr::binary("==", Expr::name(SUBJECT), value), run)),
                None => default = run,
            }
            next_body = Some(body);
        }
        self.is_cut.set(self.is_cut.get() || cases.next().is_some());
        let chain = tests.into_iter().fold(default, |otherwise, (test, run)| Expr::choice(test, run, otherwise));
        Expr::Block(vec![Expr::declare(Expr::name(SUBJECT), subject), chain])
    }

    /// A string from its pieces: plain text, escapes and values.
    fn string(&self, node: Node, plain: impl Fn(&str) -> String) -> Expr {
        let piece = |child: Node| match child.kind() {
            "string_start" | "string_end" | "heredoc_end" => None,
            "string_content" | "string_fragment" | "heredoc_content" | "nowdoc_string" | "escape_sequence" => {
                Some(Expr::text(&plain(self.source(child))))
            }
            "interpolation" | "template_substitution" => Some(self.first(child)),
            _ => Some(self.read(child)),
        };
        Expr::Template(children(node).into_iter().filter_map(piece).collect())
    }

    fn function(&self, parameters: Vec<(Expr, Option<Expr>)>, node: Node) -> Expr {
        Expr::Function(Rc::new(Function { parameters, body: self.field(node, "body") }))
    }
}

fn unescape(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(c) = characters.next() {
        match (c == '\\').then(|| characters.next()).flatten() {
            None => plain.push(c),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('\n' | 'r') => {}
            Some(escaped @ ('\\' | '\'' | '"' | '`' | '$')) => plain.push(escaped),
            Some(other) => plain.extend([c, other]),
        }
    }
    plain
}
