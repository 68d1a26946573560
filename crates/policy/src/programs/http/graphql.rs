//! GraphQL, by the fields that a mutation calls.

use std::collections::HashSet;

use crate::api::{Operation, fields};
use crate::code::tokens::{self, Grammar, Kind, Token, from, is_at, outermost};
use crate::shell::Shell;
use crate::walk::Walk;

/// How many of a field's arguments are looked at for the names of what it acts on.
const MAX_ARGUMENT_TOKENS: usize = 64;

/// The mutations of one request.
struct Mutations<'m> {
    request: &'m Operation<'m>,
    /// The size of the request without its document, which is gone through for each field that is judged.
    variable_bytes: usize,
    /// The fields that have passed. What a field is given in the document plays no part in that.
    harmless: HashSet<String>,
    /// The fields that have been reported, each with its ids.
    reported: HashSet<String>,
}

/// Judges the mutations in a request, and returns whether it is GraphQL at all.
pub fn judge(walk: &mut Walk, shell: &Shell, request: &Operation) -> bool {
    let mut documents = fields::texts(request.arguments, "query");
    documents.retain(|text| {
        ["mutation", "query", "{", "#", "fragment"].iter().any(|start| text.trim_start().starts_with(start))
    });
    if documents.is_empty() {
        return false;
    }
    let document_bytes = request.arguments.get("query").map_or(0, |query| query.to_string().len());
    let variable_bytes = request.arguments.to_string().len().saturating_sub(document_bytes);
    let mut mutations = Mutations { request, variable_bytes, harmless: HashSet::new(), reported: HashSet::new() };
    for document in documents.iter().filter(|document| document.contains("mutation")) {
        let (tokens, _) = tokens::read(document, Grammar::GraphQl);
        let mut is_mutation = false;
        for (at, token) in outermost(&tokens) {
            if token.is("{") && std::mem::take(&mut is_mutation) {
                judge_fields(walk, shell, &mut mutations, from(&tokens, at + 1));
            }
            is_mutation |= token.is("mutation");
        }
    }
    true
}

fn judge_fields(walk: &mut Walk, shell: &Shell, mutations: &mut Mutations, selection: &[Token]) {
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
        if mutations.harmless.contains(&field.text) || mutations.reported.contains(&object) {
            continue;
        }
        let operation = Operation { name: &field.text, object: &object, ..*mutations.request };
        if walk.nested(shell, |walk| operation.judge(walk)) {
            mutations.reported.insert(object);
        } else {
            mutations.harmless.insert(field.text.clone());
        }
        if !walk.spend(shell, mutations.variable_bytes) {
            return;
        }
    }
}
