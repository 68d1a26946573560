//! Compiles `rules/**/*.toml` into tables, so that a call parses no TOML and decodes only what it names.

#[path = "src/rules/schema.rs"]
mod schema;

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use heck::ToShoutySnakeCase;
use schema::{CallEffect, Finding, ListedCall, Rule, RuleFile, Tool};
use serde::Serialize;

#[derive(Default)]
struct Tables {
    tools: Table,
    findings: String,
    finding_names: Vec<String>,
    calls: Vec<ListedCall<String>>,
    ids: HashSet<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut tables = Tables::default();
    for path in glob::glob("rules/**/*.toml")? {
        let path = path?;
        if let Err(error) = tables.add_file(&fs::read_to_string(&path)?) {
            println!("cargo::error={}: {}", path.display(), error.to_string().replace('\n', " "));
        }
    }
    tables.write(PathBuf::from(env::var("OUT_DIR")?))
}

impl Tables {
    fn add_file(&mut self, text: &str) -> Result<(), Box<dyn Error>> {
        let file: RuleFile = toml::from_str(text)?;
        file.tool.into_iter().try_for_each(|tool| self.add_tool(tool))?;
        file.call.into_iter().try_for_each(|call| self.add_call(call))?;
        file.finding.into_iter().try_for_each(|finding| self.add_finding(finding))
    }

    fn claim(&mut self, id: &str) -> Result<(), String> {
        if id.is_empty() || self.ids.insert(id.to_owned()) { Ok(()) } else { Err(format!("the id `{id}` is taken")) }
    }

    fn add_tool(&mut self, mut tool: Tool) -> Result<(), Box<dyn Error>> {
        for rule in &mut tool.rule {
            self.claim(&rule.id)?;
            check(rule).map_err(|fault| format!("rule `{}` {:?} {fault}", rule.id, rule.run))?;
            rule.matches.clear();
            rule.ignores.clear();
        }
        let names = std::mem::take(&mut tool.names);
        self.tools.add(names.iter().map(|name| name.to_lowercase()), &tool)
    }

    fn add_call(&mut self, call: ListedCall<String>) -> Result<(), String> {
        use CallEffect::{Destroy, Publish, Send, Wipe, WipeListed, WipeUnfiltered};
        let lacks_words = call.does.is_empty()
            && matches!(call.effect, Wipe | WipeListed | WipeUnfiltered | Destroy | Send | Publish);
        if call.languages.is_empty() || lacks_words || call.effect.acts() && call.matches.is_empty() {
            return Err(format!("the call `{}` lacks `languages`, `does` or `matches`", call.names.trim()));
        }
        let names = call.names.to_lowercase();
        self.calls.push(ListedCall { names, matches: Vec::new(), ignores: Vec::new(), ..call });
        Ok(())
    }

    fn add_finding(&mut self, Finding { id, class, deny, reason, safer, .. }: Finding) -> Result<(), Box<dyn Error>> {
        self.claim(&id)?;
        let (name, effect) = (id.to_shouty_snake_case(), if deny { "Deny" } else { "Ask" });
        self.finding_names.push(name.clone());
        Ok(writeln!(
            self.findings,
            "pub const {name}: Finding<'static> = Finding {{ id: {id:?}, class: Class::{class:?}, \
             effect: Effect::{effect}, reason: {reason:?}, safer: {safer:?} }};"
        )?)
    }

    fn write(mut self, out: PathBuf) -> Result<(), Box<dyn Error>> {
        // The general mechanism comes after every entry that knows better.
        self.calls.sort_by_key(|call| call.effect == CallEffect::Client);
        let mut calls = Table::default();
        for call in &self.calls {
            calls.add(call.names.split_ascii_whitespace().flat_map(keys_of), call)?;
        }
        calls.write(&out, "calls")?;
        self.tools.write(&out, "tools")?;
        writeln!(self.findings, "pub const ALL: &[Finding<'static>] = &[{}];", self.finding_names.join(", "))?;
        Ok(fs::write(out.join("findings.rs"), self.findings)?)
    }
}

/// What becomes the `Table` of `src/rules/table.rs`.
#[derive(Default)]
struct Table {
    entries: Vec<u8>,
    keys: BTreeSet<(String, usize)>,
}

impl Table {
    fn add(&mut self, keys: impl Iterator<Item = String>, entry: &impl Serialize) -> Result<(), Box<dyn Error>> {
        self.keys.extend(keys.map(|key| (key, self.entries.len())));
        self.entries.extend(postcard::to_allocvec(entry)?);
        Ok(())
    }

    fn write(self, out: &Path, name: &str) -> Result<(), Box<dyn Error>> {
        let (mut keys, mut rows) = (String::new(), String::new());
        for (key, offset) in &self.keys {
            write!(rows, "({}, {}, {offset}),", keys.len(), keys.len() + key.len())?;
            keys.push_str(key);
        }
        fs::write(out.join(format!("{name}.bin")), self.entries)?;
        let table = format!("Table {{ keys: {keys:?}, rows: &[{rows}], entries: include_bytes!(\"{name}.bin\") }}");
        Ok(fs::write(out.join(format!("{name}.rs")), table)?)
    }
}

/// Words of which a script must have one to make a call of this pattern. The empty word if there are none such.
fn keys_of(pattern: &str) -> Vec<String> {
    let is_spelled_out = |part: &&str| !part.starts_with(['@', '<']) && !part.contains('*');
    let part = pattern.rsplit('.').find(is_spelled_out).unwrap_or_default();
    part.split('|').map(|choice| schema::first_word_of(choice).to_owned()).collect()
}

fn check(rule: &Rule) -> Result<(), &'static str> {
    let kinds = [rule.pass, rule.class.is_some(), rule.is_wrapper(), rule.language.is_some(), rule.runner.is_some()];
    let touches_files = [&rule.deletes, &rule.overwrites, &rule.uploads].iter().any(|paths| !paths.is_empty());
    let lacks_words = [&rule.id, &rule.does, &rule.reason, &rule.safer].iter().any(|text| text.is_empty());
    match kinds.iter().filter(|kind| **kind).count() {
        0 if !touches_files && rule.chooses.is_none() && !rule.names_outputs() => {
            Err("says nothing about the calls that it matches")
        }
        2.. => Err("may have only one of `pass`, `class`, `runs`, `stands_for`, `language` and `runner`"),
        _ if !rule.stands_for.is_empty() && (rule.run.is_empty() || !rule.runs.is_empty()) => {
            Err("has `stands_for`, so it needs `run` and may not have `runs`")
        }
        _ if rule.class.is_some() && lacks_words => Err("needs `id`, `does`, `reason` and `safer`"),
        _ if rule.class.is_some() && (rule.matches.is_empty() || rule.ignores.is_empty()) => {
            Err("needs `matches` and `ignores`")
        }
        _ => Ok(()),
    }
}
