//! Compiles `rules/**/*.toml` into tables, so that a call parses no TOML and decodes only the tools that it names.

#[path = "src/rules/schema.rs"]
mod schema;

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use heck::ToShoutySnakeCase;
use schema::{CallEffect, Finding, ListedCall, Rule, RuleFile, Tool};

/// Names are kept in one string and tools in one blob, so that a look-up touches few pages.
#[derive(Default)]
struct Tables {
    tools: Vec<u8>,
    index: Vec<(String, usize)>,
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
        self.index.extend(tool.names.drain(..).map(|name| (name.to_lowercase(), self.tools.len())));
        self.tools.extend(postcard::to_allocvec(&tool)?);
        Ok(())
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
        self.index.sort();
        let (mut names, mut rows) = (String::new(), String::new());
        for (name, offset) in &self.index {
            write!(rows, "({}, {}, {offset}),", names.len(), names.len() + name.len())?;
            names.push_str(name);
        }
        let index = format!("static NAMES: &str = {names:?};\nstatic INDEX: &[(u32, u32, u32)] = &[{rows}];\n");
        fs::write(out.join("index.rs"), index)?;
        // The general mechanism comes after every entry that knows better.
        self.calls.sort_by_key(|call| call.effect == CallEffect::Client);
        fs::write(out.join("calls.bin"), postcard::to_allocvec(&self.calls)?)?;
        fs::write(out.join("tools.bin"), self.tools)?;
        writeln!(self.findings, "pub const ALL: &[Finding<'static>] = &[{}];", self.finding_names.join(", "))?;
        Ok(fs::write(out.join("findings.rs"), self.findings)?)
    }
}

fn check(rule: &Rule) -> Result<(), &'static str> {
    let kinds =
        [rule.pass, rule.class.is_some(), !rule.runs.is_empty(), rule.language.is_some(), rule.runner.is_some()];
    let touches_files = [&rule.deletes, &rule.overwrites, &rule.uploads].iter().any(|paths| !paths.is_empty());
    let lacks_words = [&rule.id, &rule.does, &rule.reason, &rule.safer].iter().any(|text| text.is_empty());
    match kinds.iter().filter(|kind| **kind).count() {
        0 if !touches_files && rule.chooses.is_none() && !rule.names_outputs() => {
            Err("says nothing about the calls that it matches")
        }
        2.. => Err("may have only one of `pass`, `class`, `runs`, `language` and `runner`"),
        _ if rule.class.is_some() && lacks_words => Err("needs `id`, `does`, `reason` and `safer`"),
        _ if rule.class.is_some() && (rule.matches.is_empty() || rule.ignores.is_empty()) => {
            Err("needs `matches` and `ignores`")
        }
        _ => Ok(()),
    }
}
