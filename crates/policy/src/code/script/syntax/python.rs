//! Python's syntax.

use tree_sitter::Node;

use super::super::foreign::shortened;
use super::{Call, Expr, Reader, children, children_of, unescape};

pub(super) fn translate(reader: &Reader, node: Node) -> Option<Expr> {
    let field = |name: &str| reader.field(node, name);
    Some(match node.kind() {
        "block" | "await" | "with_clause" | "as_pattern_target" | "except_clause" | "case_pattern" => {
            reader.block(node)
        }
        "string" => string(reader, node),
        "concatenated_string" => Expr::Template(reader.all(node)),
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
            Expr::List(reader.all(node))
        }
        "dictionary" => Expr::Table(children(node).into_iter().map(|entry| pair(reader, entry)).collect()),
        "list_splat" | "list_splat_pattern" | "dictionary_splat" => Expr::Spread(reader.first(node).into()),
        "attribute" => Expr::member(field("object"), reader.source_of(node, "attribute")),
        "subscript" => subscript(reader, node)?,
        "call" => call(reader, node)?,
        "binary_operator" | "boolean_operator" => reader.binary(node),
        "comparison_operator" => {
            let [left, right] = children(node).try_into().ok()?;
            Expr::binary(
                reader.text.get(left.end_byte()..right.start_byte())?.trim(),
                reader.read(left),
                reader.read(right),
            )
        }
        "unary_operator" => Expr::Number(reader.source(node).parse().ok()?),
        "not_operator" => Expr::Not(field("argument").into()),
        "assignment" => Expr::declare(field("left"), reader.optional(node, "right").unwrap_or(Expr::UNKNOWN)),
        "named_expression" => Expr::declare(field("name"), field("value")),
        "augmented_assignment" => reader.update(node),
        "import_statement" | "import_from_statement" => imports(reader, node),
        "if_statement" => reader.branches(node, "consequence"),
        "conditional_expression" => {
            let [then, condition, otherwise] = children(node).try_into().ok()?;
            Expr::choice(reader.read(condition), reader.read(then), reader.read(otherwise))
        }
        "match_statement" => {
            let case = |clause: Node| {
                let value = children(clause)
                    .first()
                    .filter(|pattern| reader.source(**pattern) != "_")
                    .map(|pattern| reader.read(*pattern));
                (value, reader.field(clause, "consequence"))
            };
            reader.cases(field("subject"), children_of(node, "body").into_iter().map(case).collect())
        }
        "for_statement" => {
            Expr::Block(vec![Expr::each(field("left"), field("right"), field("body")), field("alternative")])
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" => {
            children(node).into_iter().skip(1).take(8).rev().fold(field("body"), |body, clause| match clause.kind() {
                "for_in_clause" => Expr::each(reader.field(clause, "left"), reader.field(clause, "right"), body),
                _ => Expr::choice(reader.first(clause), body, Expr::Nothing),
            })
        }
        "with_statement" | "with_item" => reader.block(node),
        "as_pattern" => Expr::declare(field("alias"), reader.first(node)),
        "lambda" => reader.function(parameters(reader, node), node),
        "function_definition" => Expr::declare(field("name"), reader.function(parameters(reader, node), node)),
        "class_definition" => class(reader, node),
        "decorated_definition" => decorated(reader, node)?,
        _ => return None,
    })
}

fn string(reader: &Reader, node: Node) -> Expr {
    let prefix = reader.source(node).split(['"', '\'']).next().unwrap_or_default().to_ascii_lowercase();
    reader.string(node, |text| {
        let text = if prefix.contains('r') { text.to_owned() } else { unescape(text) };
        if prefix.contains('f') { text.replace("{{", "{").replace("}}", "}") } else { text }
    })
}

fn pair(reader: &Reader, entry: Node) -> (Expr, Expr) {
    match entry.kind() {
        "pair" => (reader.field(entry, "key"), reader.field(entry, "value")),
        "keyword_argument" => (Expr::text(reader.source_of(entry, "name")), reader.field(entry, "value")),
        _ => (Expr::Nothing, reader.read(entry)),
    }
}

fn subscript(reader: &Reader, node: Node) -> Option<Expr> {
    let index = node.child_by_field_name("subscript")?;
    let from = reader.source(index).strip_suffix(':').and_then(|from| from.parse().ok());
    let object = reader.field(node, "value");
    Some(match from {
        Some(from) => Expr::call(Expr::member(object, "slice"), vec![Expr::Number(from)], node.byte_range()),
        None => Expr::Index(object.into(), reader.read(index).into()),
    })
}

fn call(reader: &Reader, node: Node) -> Option<Expr> {
    let list = node.child_by_field_name("arguments")?;
    let all = if list.kind() == "argument_list" { children(list) } else { vec![list] };
    let (keywords, arguments): (Vec<Node>, Vec<Node>) =
        all.into_iter().partition(|argument| matches!(argument.kind(), "keyword_argument" | "dictionary_splat"));
    Some(Expr::Call(Box::new(Call {
        callee: reader.field(node, "function"),
        arguments: arguments.into_iter().map(|argument| reader.read(argument)).collect(),
        keywords: keywords.into_iter().map(|keyword| pair(reader, keyword)).collect(),
        source: node.byte_range(),
    })))
}

fn imports(reader: &Reader, node: Node) -> Expr {
    let module = &shortened(reader.source_of(node, "module_name"));
    if children(node).last().is_some_and(|last| last.kind() == "wildcard_import") {
        return Expr::declare(Expr::name("*"), Expr::import(module, &['.']));
    }
    let import = |name: Node| {
        let (path, alias) = match name.kind() {
            "aliased_import" => (reader.source_of(name, "name"), reader.source_of(name, "alias")),
            _ => reader.source(name).split('.').next().map(|top| (top, top)).unwrap_or_default(),
        };
        Expr::declare(Expr::name(alias), Expr::import(&format!("{module}.{path}"), &['.']))
    };
    Expr::Block(node.children_by_field_name("name", &mut node.walk()).map(import).collect())
}

fn parameters(reader: &Reader, node: Node) -> Vec<(Expr, Option<Expr>)> {
    let parameter = |node: Node| match node.kind() {
        "keyword_separator" | "positional_separator" => None,
        "default_parameter" | "typed_default_parameter" => {
            Some((reader.field(node, "name"), reader.optional(node, "value")))
        }
        "typed_parameter" => Some((reader.first(node), None)),
        _ => Some((reader.read(node), None)),
    };
    let all = children_of(node, "parameters").into_iter().filter_map(parameter);
    all.filter(|(name, _)| !matches!(name, Expr::Name(name) if name == "this")).collect()
}

/// A database model is known by its name alone, as if it were imported.
fn class(reader: &Reader, node: Node) -> Expr {
    let is_model =
        ["Model", "Base", "Document"].iter().any(|base| reader.source_of(node, "superclasses").contains(base));
    if is_model {
        Expr::Nothing
    } else {
        Expr::declare(reader.field(node, "name"), Expr::Class(reader.field(node, "body").into()))
    }
}

/// A function marked as a command of Click or Typer is handed to `<command>`, which runs it if it is the one asked for.
fn decorated(reader: &Reader, node: Node) -> Option<Expr> {
    let definition = node.child_by_field_name("definition")?;
    let marks = children(node).into_iter().filter(|child| child.kind() == "decorator").map(|mark| reader.source(mark));
    let mut marks = marks.filter(|mark| mark.split('(').next().is_some_and(|name| name.ends_with(".command")));
    let Some(mark) = marks.next() else { return Some(reader.read(definition)) };
    let name = mark
        .split(['"', '\''])
        .nth(1)
        .filter(|_| !mark.contains("(help"))
        .unwrap_or(reader.source_of(definition, "name"));
    Some(Expr::call(Expr::name("<command>"), vec![Expr::text(name), reader.read(definition)], 0..0))
}
