//! GraphQL, by the fields that a mutation calls.

use crate::api::{Operation, fields};
use crate::code::tokens::{self, Grammar, Kind, Token, from, is_at, outermost};
use crate::shell::Shell;
use crate::walk::Walk;

/// How many of a field's arguments are looked at for the names of what it acts on.
const MAX_ARGUMENT_TOKENS: usize = 64;

/// Judges the mutations in a request, and returns whether it is GraphQL at all.
pub fn judge(walk: &mut Walk, shell: &Shell, request: &Operation) -> bool {
    let mut documents = fields::texts(request.arguments, "query");
    documents.retain(|text| {
        ["mutation", "query", "{", "#", "fragment"].iter().any(|start| text.trim_start().starts_with(start))
    });
    for document in documents.iter().filter(|document| document.contains("mutation")) {
        let (tokens, _) = tokens::read(document, Grammar::GraphQl);
        let mut is_mutation = false;
        for (at, token) in outermost(&tokens) {
            if token.is("{") && std::mem::take(&mut is_mutation) {
                judge_fields(walk, shell, request, from(&tokens, at + 1));
            }
            is_mutation |= token.is("mutation");
        }
    }
    !documents.is_empty()
}

fn judge_fields(walk: &mut Walk, shell: &Shell, request: &Operation, selection: &[Token]) {
    let is_field = |(at, token): &(usize, &Token)| token.kind == Kind::Word && !is_at(selection, at + 1, ":");
    for (at, field) in outermost(selection).filter(is_field) {
        let arguments = from(selection, at + 1).iter().take(MAX_ARGUMENT_TOKENS).take_while(|token| !token.is(")"));
        let arguments: Vec<&Token> = arguments.collect();
        let ids = arguments.windows(3).filter_map(|triple| match triple {
            [key, _, value] if value.kind != Kind::Symbol && key.text.to_lowercase().ends_with("id") => {
                Some(value.text.as_str())
            }
            _ => None,
        });
        let object = ids.fold(field.text.clone(), |text, id| format!("{text} {id}"));
        let is_reported =
            walk.nested(shell, |walk| Operation { name: &field.text, object: &object, ..*request }.judge(walk));
        // Each report goes through all of the request's arguments.
        if is_reported && !walk.spend(shell, request.arguments.to_string().len()) {
            return;
        }
    }
}
