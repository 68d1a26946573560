//! What a `jq` program makes of a JSON text.

use jaq_core::load::{Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Vars, data};
use jaq_json::{Val, read};
use serde_json::{Value, json};

use crate::word;

/// `test`, for a pattern that has none of the characters `$(*+.?[\^{|`.
const LITERAL_TEST: &str = "def test($text): if $text | explode - [36,40,42,43,46,63,91,92,94,123,124] | implode == $text \
                            then contains($text) else error end;";

/// The one value that a program prints, given variables as (`$name`, JSON). `None` for any other outcome.
pub fn apply(program: &str, variables: &[(String, String)], input: &str) -> Option<String> {
    /// What could run without end.
    const BARRED: &str = "def repeat while until range recurse combinations";
    /// The part of the library that needs no clock, mathematics or regular expressions.
    const STANDARD: &str = "null isboolean isnumber isstring isarray isobject type values nulls booleans numbers \
                            strings arrays objects iterables scalars add unique_by unique keys pick flatten max_by max";
    const MAX_PROGRAM_BYTES: usize = 8192;
    /// Each stage of a pipe can multiply what it is given.
    const MAX_STAGES: usize = 12;
    let code = program.split('"').step_by(2).collect::<Vec<_>>().join(" ");
    let repeats_text = code.split('*').skip(1).any(|factor| !factor.trim_start().starts_with(['.', '$', '{']));
    let is_bounded = program.len() <= MAX_PROGRAM_BYTES
        && code.matches('|').count() <= MAX_STAGES
        && !repeats_text
        && !program.contains("\\(")
        && !names(&code).any(|name| word::among(BARRED, name));
    if !is_bounded {
        return None;
    }
    let input = with_parents(program, input)?;
    let program = &format!("{LITERAL_TEST} {program}");
    let arena = Arena::default();
    let definitions =
        jaq_core::defs().chain(jaq_std::defs().filter(|it| word::among(STANDARD, it.name))).chain(jaq_json::defs());
    let modules = Loader::new(definitions).load(&arena, File { code: program.as_str(), path: () }).ok()?;
    let filter = Compiler::default()
        .with_funs(jaq_core::funs().chain(jaq_std::base_funs()).chain(jaq_json::funs()))
        .with_global_vars(variables.iter().map(|(name, _)| name.as_str()))
        .compile(modules)
        .ok()?;
    let parse = |text: &str| read::parse_single(text.as_bytes()).ok();
    let values: Option<Vec<Val>> = variables.iter().map(|(_, json)| parse(json)).collect();
    let context = Ctx::<data::JustLut<Val>>::new(&filter.lut, Vars::new(values?));
    let mut outputs = filter.id.run((context, parse(&input)?));
    let output = outputs.next()?.ok()?;
    outputs.next().is_none().then(|| format!("{output}\n"))
}

/// The names and the paths such as `.a.b` in a program.
fn names(program: &str) -> impl Iterator<Item = &str> {
    program.split(|c: char| !c.is_alphanumeric() && !"._".contains(c))
}

/// `jq` makes the objects on the way to `.a.b.c = …`, and this library does not. So they are made beforehand.
fn with_parents(program: &str, input: &str) -> Option<String> {
    let mut value: Value = serde_json::from_str(input).ok()?;
    for path in names(program) {
        let parents = path.strip_prefix('.').and_then(|path| path.rsplit_once('.')).map(|(parents, _)| parents);
        let mut keys = parents.into_iter().flat_map(|parents| parents.split('.'));
        keys.try_fold(&mut value, |value, key| Some(value.as_object_mut()?.entry(key).or_insert_with(|| json!({}))));
    }
    Some(value.to_string())
}
