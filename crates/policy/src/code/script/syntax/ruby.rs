//! Ruby's syntax.

use tree_sitter::{Node, Point};

use super::{Call, Expr, Reader, children, children_of, unescape};
use crate::walk::Jump;

pub(super) fn translate(reader: &Reader, node: Node) -> Option<Expr> {
    let field = |name: &str| reader.field(node, name);
    Some(match node.kind() {
        "body_statement"
        | "block_body"
        | "then"
        | "else"
        | "do"
        | "begin"
        | "ensure"
        | "in"
        | "parenthesized_statements"
        | "pattern" => reader.block(node),
        "rescue" => Expr::choice(Expr::UNKNOWN, field("body"), Expr::Nothing),
        "constant" | "self" | "global_variable" | "instance_variable" => Expr::name(reader.source(node)),
        "simple_symbol" | "hash_key_symbol" => Expr::text(reader.source(node).trim_start_matches(':')),
        "string" | "bare_string" | "bare_symbol" => reader.string(node, unescape),
        "heredoc_beginning" => {
            let next_line = Point::new(node.start_position().row + 1, 0);
            let inside = reader.root.named_descendant_for_point_range(next_line, next_line)?;
            let body =
                [Some(inside), inside.parent()].into_iter().flatten().find(|one| one.kind() == "heredoc_body")?;
            reader.string(body, unescape)
        }
        "heredoc_body" => Expr::Nothing,
        "subshell" => Expr::call(Expr::name("system"), vec![reader.string(node, unescape)], node.byte_range()),
        "array" | "string_array" | "symbol_array" | "left_assignment_list" | "right_assignment_list" => {
            Expr::List(reader.all(node))
        }
        "hash" => Expr::Table(children(node).into_iter().map(|entry| pair(reader, entry)).collect()),
        "splat_argument" => Expr::Spread(reader.first(node).into()),
        "scope_resolution" => Expr::member(reader.optional(node, "scope")?, reader.source_of(node, "name")),
        "element_reference" => {
            let index = children(node).get(1).map_or(Expr::UNKNOWN, |index| reader.read(*index));
            match reader.source_of(node, "object") {
                "Dir" => Expr::call(Expr::member(field("object"), "glob"), vec![index], node.byte_range()),
                _ => Expr::Index(field("object").into(), index.into()),
            }
        }
        "call" => call(reader, node),
        "block" | "do_block" | "lambda" => function(reader, node),
        // `&:destroy` calls that method of each item.
        "block_argument" => {
            let method = Expr::member(Expr::name("it"), reader.source(node).strip_prefix("&:")?);
            let body = Expr::call(method, Vec::new(), node.byte_range());
            Expr::Function(super::Function { parameters: vec![(Expr::name("it"), None)], body }.into())
        }
        "binary" => reader.binary(node),
        "unary" if matches!(reader.source_of(node, "operator"), "!" | "not") => Expr::Not(field("operand").into()),
        "assignment" => Expr::assign(field("left"), field("right")),
        "operator_assignment" => reader.update(node),
        "if" | "elsif" | "conditional" => Expr::choice(field("condition"), field("consequence"), field("alternative")),
        "unless" => Expr::choice(field("condition"), field("alternative"), field("consequence")),
        "if_modifier" => Expr::choice(field("condition"), field("body"), Expr::Nothing),
        "unless_modifier" => Expr::choice(field("condition"), Expr::Nothing, field("body")),
        "when" => Expr::choice(Expr::UNKNOWN, field("body"), Expr::Nothing),
        "for" => Expr::each(field("pattern"), field("value"), field("body")),
        "next" => Expr::Jump(Jump::Continue),
        "return" => Expr::Return(children(node).first().map_or(Expr::Nothing, |list| reader.first(*list)).into()),
        "method" | "singleton_method" => {
            Expr::declare(Expr::name(reader.source_of(node, "name")), function(reader, node))
        }
        "class" if node.child_by_field_name("superclass").is_some() => Expr::Nothing,
        "class" | "module" => Expr::declare(field("name"), Expr::Class(field("body").into())),
        _ => return None,
    })
}

fn pair(reader: &Reader, entry: Node) -> (Expr, Expr) {
    (reader.field(entry, "key"), reader.field(entry, "value"))
}

fn call(reader: &Reader, node: Node) -> Expr {
    let callee = match (reader.optional(node, "receiver"), reader.source_of(node, "method")) {
        (Some(class), "new") => class,
        (Some(receiver), method) => Expr::member(receiver, method.trim_end_matches(['!', '?'])),
        (None, name) => Expr::name(name),
    };
    let (keywords, arguments): (Vec<Node>, Vec<Node>) =
        children_of(node, "arguments").into_iter().partition(|one| one.kind() == "pair");
    Expr::Call(Box::new(Call {
        callee,
        arguments: arguments.into_iter().map(|one| reader.read(one)).chain(reader.optional(node, "block")).collect(),
        keywords: keywords.into_iter().map(|keyword| pair(reader, keyword)).collect(),
        source: node.byte_range(),
    }))
}

fn function(reader: &Reader, node: Node) -> Expr {
    let parameter =
        |one: Node| (reader.optional(one, "name").unwrap_or_else(|| reader.read(one)), reader.optional(one, "value"));
    reader.function(children_of(node, "parameters").into_iter().map(parameter).collect(), node)
}
