//! `sayso rules`: what is in force here, and from which file.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use sayso_config::{Config, Origin, Rule, Sources};
use sayso_consent::spelled;
use sayso_model::{visible, with_tilde};
use serde_json::json;

use super::print_fault;
use crate::commands::json::json_line;
use crate::setting;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// List the built-in rules instead
    #[arg(long)]
    built_in: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if options.built_in {
        list_built_in(&mut out, options.json)?;
        return Ok(out.flush()?);
    }
    let (sources, here) = (setting::sources()?, setting::directory()?);
    let config = Config::load(&sources, &[&here]);
    if options.json {
        for rule @ Rule { id, file, line, effect, remedy, .. } in &config.rules {
            let (path, covers) = (file.path.to_string_lossy(), rule.subject());
            let row = json!({
                "id": id, "effect": effect, "covers": covers, "remedy": remedy,
                "file": path, "line": line, "origin": file.origin,
            });
            writeln!(out, "{}", json_line(&row)?)?;
        }
    } else {
        list(&mut out, &config, &sources)?;
    }
    out.flush()?;
    let mut errors = io::stderr().lock();
    let misnamed = Config::misnamed(&sources, &here);
    config.ignored.iter().chain(&misnamed).try_for_each(|note| print_fault(&mut errors, "note", note))?;
    config.faults.iter().try_for_each(|fault| print_fault(&mut errors, "error", fault))?;
    ensure!(config.faults.is_empty(), "until that is mended, every call that could change something asks");
    Ok(())
}

fn list(out: &mut impl Write, config: &Config, sources: &Sources) -> io::Result<()> {
    let shown = |path| visible(&with_tilde(path, Some(&sources.home)));
    for file in &config.files {
        let whose = match file.origin {
            Origin::Organisation => "your organisation's",
            Origin::User => "yours",
            Origin::TrustedProject => "the project's, trusted",
            Origin::Project => "the project's; it can only tighten, and runs no script",
        };
        writeln!(out, "{} ({whose})", shown(&file.path))?;
        for rule in config.rules.iter().filter(|rule| rule.file == *file) {
            let effect = rule.effect.map_or_else(|| "name".to_owned(), |effect| effect.to_string());
            writeln!(out, "  {effect:7}{} (line {})", visible(&rule.id), rule.line)?;
            for line in [rule.subject()].into_iter().chain(rule.remedy.iter().map(|it| format!("Instead: {it}"))) {
                writeln!(out, "{:9}{}", "", visible(&line))?;
            }
        }
        writeln!(out)?;
    }
    if config.files.is_empty() {
        writeln!(out, "You have no rules of your own. They go in {}.\n", shown(&sources.user))?;
    }
    writeln!(out, "{} rules are built in: see `sayso rules --built-in`.", sayso_policy::built_in().len())?;
    writeln!(out, "A dialog waits for {}.", spelled(config.wait))?;
    if let Some(longest) = config.grants.longest {
        writeln!(out, "A grant lasts {} at most.", spelled(longest))?;
    }
    config.grants.never.iter().try_for_each(|class| writeln!(out, "No grant covers `{class}`."))
}

fn list_built_in(out: &mut impl Write, as_json: bool) -> Result<()> {
    let rules = sayso_policy::built_in();
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    for rule in &rules {
        if as_json {
            writeln!(out, "{}", json_line(rule)?)?;
        } else {
            let [effect, class] = [rule.effect.to_string(), rule.class.to_string()];
            writeln!(out, "{effect:5}{class:11}{:width$} {}", rule.id, rule.does.as_ref().unwrap_or(&rule.reason))?;
        }
    }
    Ok(())
}
