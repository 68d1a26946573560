//! The flags that choose entries, and what to say when they choose none.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueHint;
use clap::builder::NonEmptyStringValueParser;
use jiff::Timestamp;
use sayso_agents::AGENTS;
use sayso_model::{Class, Outcome};
use sayso_paths::System;
use sayso_store::{Filter, History, Tally};
use strum::IntoEnumIterator;

use crate::commands::choice::one_of;
use crate::commands::when;
use crate::setting;

/// How many of the history's own values a hint names.
const SUGGESTED: usize = 6;

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Each of these words is in the command, directory, branch, target, object or rule, in any case
    #[arg(long, short, value_name = "WORDS", allow_hyphen_values = true)]
    search: Vec<String>,
    /// It ended in one of these ways
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Outcome>(Outcome::iter()))]
    outcome: Vec<Outcome>,
    /// It has an action of one of these classes
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Class>(Class::iter()))]
    class: Vec<Class>,
    /// This agent asked
    #[arg(long, ignore_case = true, value_parser = one_of::<String>(AGENTS.iter().map(|agent| agent.id).chain(["demo"])))]
    agent: Option<String>,
    /// In this folder or below it, or in the project of this name
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    project: Option<PathBuf>,
    /// In this session of an agent
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// From this other machine
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    host: Option<String>,
    /// From this computer
    #[arg(long, conflicts_with = "host")]
    local: bool,
    /// This rule found one of its actions
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// From then on: 2d, 90m, today, yesterday, 14:30, 2027-01-31 or "2027-01-31 14:30"
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Timestamp>,
    /// Up to then, or to the end of that day
    #[arg(long, value_name = "WHEN", value_parser = when::until)]
    until: Option<Timestamp>,
}

impl Filters {
    pub fn resolve(self, history: &History) -> Result<Filter> {
        let is_in_order = self.since.zip(self.until).is_none_or(|(since, until)| since < until);
        ensure!(is_in_order, "`--since` must be earlier than `--until`");
        Ok(Filter {
            outcomes: self.outcome,
            classes: self.class,
            agent: self.agent,
            project: self.project.map(|typed| project(&typed, history)).transpose()?,
            session: self.session,
            host: self.host.or(self.local.then(String::new)),
            rule: self.rule,
            grant: None,
            since: self.since,
            until: self.until,
            search: self.search.join(" "),
        })
    }
}

/// The project that the table shows by that name, or else the folder at that path.
fn project(typed: &Path, history: &History) -> Result<String> {
    if typed.file_name() == Some(typed.as_os_str()) {
        let mut named = history.menus()?.projects;
        named.retain(|project| Path::new(&project.value).ends_with(typed));
        match named.as_slice() {
            [] => {}
            [one] => return Ok(one.value.clone()),
            many => bail!("several projects are called `{}`; give the path of one: {}", typed.display(), list(many)),
        }
    }
    let absolute = setting::absolute(typed)?.display().to_string();
    // An agent may have reported the path with its links, and the folder may be gone.
    let is_recorded = has_calls(history, &Filter { project: Some(absolute.clone()), ..Filter::default() })?;
    Ok(if is_recorded { absolute } else { System::CURRENT.real(absolute.as_ref()).display().to_string() })
}

/// Names a value that no call at all has, since it is most likely mistyped.
pub fn unknown_value(filter: &Filter, history: &History) -> Result<Option<String>> {
    let (menus, none) = (history.menus()?, Filter::default);
    for (name, value, alone, known) in [
        ("project", &filter.project, Filter { project: filter.project.clone(), ..none() }, menus.projects),
        ("session", &filter.session, Filter { session: filter.session.clone(), ..none() }, menus.sessions),
        ("host", &filter.host, Filter { host: filter.host.clone(), ..none() }, menus.hosts),
        ("rule", &filter.rule, Filter { rule: filter.rule.clone(), ..none() }, menus.rules),
    ] {
        let Some(value) = value.as_ref().filter(|value| !value.is_empty()) else { continue };
        if !has_calls(history, &alone)? {
            let mut known: Vec<Tally> = known.into_iter().filter(|known| !known.value.is_empty()).collect();
            known.sort_by_cached_key(|known| (!known.value.contains(value), strsim::levenshtein(value, &known.value)));
            let hint = if known.is_empty() { String::new() } else { format!(" The nearest: {}.", list(&known)) };
            return Ok(Some(format!("No call has the {name} `{value}`.{hint}")));
        }
    }
    Ok(None)
}

fn has_calls(history: &History, filter: &Filter) -> Result<bool> {
    Ok(!history.page(filter, None, 1)?.rows.is_empty())
}

fn list(values: &[Tally]) -> String {
    values.iter().take(SUGGESTED).map(|tally| format!("`{}`", tally.value)).collect::<Vec<_>>().join(", ")
}
