//! Reads tox's settings, from INI or TOML, into the shape that its TOML has.

use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::super::{Format, Manifest, Toml, text};

/// How many environments one list may name.
const MAX_NAMES: usize = 64;

struct Ini(Rc<Value>);

/// A file of TOML that is tox's alone.
struct Own(Rc<Value>);

/// Its table in `pyproject.toml`.
struct Shared(Rc<Value>);

impl Format for Ini {
    fn parse(text: &str) -> Option<Self> {
        Some(Self(from_ini(text)?.into()))
    }
}

impl Format for Own {
    fn parse(text: &str) -> Option<Self> {
        Some(Self(from_toml(text, "")?.into()))
    }
}

impl Format for Shared {
    fn parse(text: &str) -> Option<Self> {
        Some(Self(from_toml(text, "/tool/tox")?.into()))
    }
}

/// `None` if the file has nothing for tox.
pub fn read(manifest: &Manifest) -> Option<Rc<Value>> {
    Some(match &manifest.path {
        path if path.ends_with("pyproject.toml") => Rc::clone(&manifest.parsed::<Shared>()?.0),
        path if path.ends_with(".toml") => Rc::clone(&manifest.parsed::<Own>()?.0),
        _ => Rc::clone(&manifest.parsed::<Ini>()?.0),
    })
}

fn from_toml(toml: &str, pointer: &str) -> Option<Value> {
    let settings = Toml::parse(toml)?.0.pointer_mut(pointer)?.take();
    text(&settings, "legacy_tox_ini").and_then(from_ini).or(Some(settings))
}

/// Each value is the text of its lines. `sections` has them by the names that references use.
fn from_ini(ini: &str) -> Option<Value> {
    let mut sections: Vec<(&str, Map<String, Value>)> = Vec::new();
    let mut key = "";
    for line in ini.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            sections.push((name, Map::new()));
        } else if let Some((_, section)) = sections.last_mut() {
            if let Some((name, value)) = line.split_once('=').filter(|_| !line.starts_with([' ', '\t'])) {
                key = name.trim();
                section.insert(key.to_owned(), value.trim().into());
            } else if let Some(Value::String(value)) = section.get_mut(key) {
                value.extend(["\n", line.trim()]);
            }
        }
    }
    sections.iter().find(|(name, _)| name.starts_with("tox") || name.starts_with("testenv"))?;
    let declared = sections.iter().filter_map(|(name, section)| Some((name.strip_prefix("testenv:")?, section)));
    let environments: Map<String, Value> = declared
        .flat_map(|(list, section)| names(list).into_iter().map(|name| (name, section.clone().into())))
        .collect();
    let sections: Value = sections.into_iter().collect();
    let core = sections.get("tox").or(sections.get("tox:tox"));
    let list = core.and_then(|core| core.get("env_list").or(core.get("envlist")));
    Some(
        json!({ "env_list": list, "env_run_base": sections.get("testenv"), "env": environments, "sections": sections }),
    )
}

/// The names in a list such as `lint, py{312,313}-unit`.
pub fn names(list: &str) -> Vec<String> {
    let mut is_in_braces = false;
    let items = list.split(|c| {
        is_in_braces = c == '{' || is_in_braces && c != '}';
        !is_in_braces && (c == ',' || c == '\n')
    });
    let expand = |item: &str| {
        item.trim().split(['{', '}']).fold(vec![String::new()], |starts, choices| {
            let longer =
                starts.iter().flat_map(|start| choices.split(',').map(move |end| format!("{start}{}", end.trim())));
            longer.take(MAX_NAMES).collect()
        })
    };
    items.flat_map(expand).filter(|name| !name.is_empty()).take(MAX_NAMES).collect()
}
