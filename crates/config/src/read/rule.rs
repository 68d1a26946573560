//! A `[[rule]]` table.

use std::time::Duration;

use sayso_model::{Class, Verdict};
use toml_spanner::Table;

use super::Reader;
use super::values::Entry;
use crate::{Check, Example, Origin, PathPattern, Rule};

pub const KEYS: [&str; 20] = [
    "id", "run", "tool", "write", "delete", "object", "target", "class", "builtin", "folder", "except", "effect",
    "require", "timeout", "assign", "name", "reason", "remedy", "matches", "ignores",
];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(30);

impl Reader<'_> {
    pub(super) fn rules(&mut self, entry: Entry) {
        for item in entry.items() {
            let table = item.value.as_table().or_else(|| self.wrong_type(item, "`[[rule]]` above each rule"));
            let Some(rule) = table.and_then(|table| self.rule(table, item.at)) else { continue };
            if !self.ids.insert(rule.id.clone()) {
                self.fault(item.at, format!("the id `{}` is taken", rule.id), "give each rule its own".to_owned());
            }
            if rule.loosens() && self.file.origin == Origin::Project {
                let advice = "list this folder under `trusted` in `~/.sayso/config.toml`".to_owned();
                self.ignore(
                    item.at,
                    format!("a project's file can only tighten, so `{}` has no effect", rule.id),
                    advice,
                );
            } else {
                self.config.rules.push(rule);
            }
        }
    }

    fn rule(&mut self, table: &Table, at: usize) -> Option<Rule> {
        let faults = self.config.faults.len();
        let mut rule = Rule { file: self.file.clone(), line: self.line(at), ..Rule::default() };
        let mut timeout = None;
        for entry in Entry::all(table) {
            let is_empty_list = entry.value.as_array().is_some_and(|list| list.is_empty());
            match entry.key {
                "matches" | "ignores" => rule.examples.extend(self.each(entry, Self::example)),
                "except" => rule.except = self.each(entry, Self::exception),
                // Without its condition, the rule would match more than was meant.
                key if is_empty_list => self.fault(entry.at, format!("`{key}` is empty"), "fill it in".to_owned()),
                "id" => rule.id = self.word(entry).unwrap_or_default().to_owned(),
                "run" => rule.run = self.each(entry, Self::command),
                "tool" => rule.tool = self.each(entry, Self::tools).concat(),
                "write" => rule.write = self.each(entry, Self::path),
                "delete" => rule.delete = self.each(entry, Self::path),
                "object" => rule.object = self.each(entry, Self::names).concat(),
                "target" => rule.target = self.each(entry, Self::names).concat(),
                "class" => rule.class = self.each(entry, Self::choice::<Class>),
                "builtin" => rule.builtin = self.words(entry),
                "folder" => rule.folder = self.each(entry, Self::path),
                "effect" => rule.effect = self.choice(entry),
                "require" => rule.require = self.check(entry),
                "timeout" => timeout = self.duration(entry, Duration::from_millis(100)..=LONGEST_TIMEOUT),
                "assign" => rule.assign = self.choice(entry),
                "name" => rule.name = self.sentence(entry).map(str::to_owned),
                "reason" => rule.reason = self.sentence(entry).map(str::to_owned),
                "remedy" => rule.remedy = self.sentence(entry).map(str::to_owned),
                _ => self.stray_key(entry, &KEYS),
            }
        }
        if self.config.faults.len() > faults {
            return None;
        }
        self.fill_in(&mut rule, timeout);
        let Some((problem, advice)) = contradiction(&rule, timeout.is_some()) else { return Some(rule) };
        self.fault(at, format!("this rule {problem}"), advice.to_owned());
        None
    }

    /// Adds what the rule's keys imply.
    fn fill_in(&self, rule: &mut Rule, timeout: Option<Duration>) {
        let implied = rule.require.as_ref().map(|_| Verdict::Deny).or(rule.assign.map(|_| Verdict::Ask));
        rule.effect = rule.effect.or(implied);
        if let Some(check) = &mut rule.require {
            check.timeout = timeout.unwrap_or(check.timeout);
            // The human stands in for a script that may not be run.
            rule.effect = rule.effect.map(|effect| if check.is_trusted { effect } else { effect.min(Verdict::Ask) });
        }
        // In a rule about files, `docs/**` is no command, or it would spare whatever runs there.
        let is_call = |text: &&String| {
            !rule.names_files() || !text.split(' ').next().is_some_and(|first| first.contains(['*', '{']))
        };
        rule.except_calls = rule.except.iter().filter(is_call).cloned().collect();
        if rule.names_files() {
            let pattern = |text: &String| PathPattern::new(text, self.home, self.file.project());
            rule.except_paths = rule.except.iter().map(pattern).collect();
        }
    }

    fn check(&mut self, entry: Entry) -> Option<Check> {
        let mut words = self.words(entry).into_iter();
        let (script, folder) = (words.next()?, self.file.folder().to_owned());
        let script = script.strip_prefix("~/").map_or_else(|| folder.join(&script), |rest| self.home.join(rest));
        let is_trusted = self.file.origin != Origin::Project;
        Some(Check { script, arguments: words.collect(), timeout: DEFAULT_TIMEOUT, folder, is_trusted })
    }

    fn example(&mut self, entry: Entry) -> Option<Example> {
        let text = self.sentence(entry)?;
        let call = if text.as_bytes().contains(&b'\r') { text.replace("\r\n", "\n") } else { text.to_owned() };
        Some(Example { call, line: self.line(entry.at), matches: entry.key == "matches" })
    }
}

/// What keeps a rule from meaning anything, and what to do about it.
fn contradiction(rule: &Rule, has_timeout: bool) -> Option<(&'static str, &'static str)> {
    let (names_call, names_thing) = (rule.names_call(), rule.names_thing());
    Some(match rule.effect {
        _ if rule.id.is_empty() => ("has no `id`", "name it, as in `id = \"no-sudo\"`"),
        _ if !(names_call
            || names_thing
            || rule.names_files()
            || rule.needs_action()
            || rule.loosens() && !rule.folder.is_empty()) =>
        {
            ("does not say what it matches", "add `run`, `tool`, `write`, `delete`, `object`, `target` or `class`")
        }
        _ if names_thing
            && rule.run.is_empty()
            && !rule.tool.is_empty()
            && rule.tool.iter().all(|tool| is_plain_tool(tool)) =>
        {
            ("has a `target` or `object`, but Sayso reads no arguments of that tool", "remove it, or name an MCP tool")
        }
        _ if rule.name.is_some() && !names_thing => {
            ("has a `name` but nothing to give it to", "add `object` or `target`; the rule's own name is its `id`")
        }
        _ if rule.names_files() && names_thing => {
            ("is about both files and an object or target", "split it into two rules")
        }
        None if names_call && !rule.class.is_empty() => {
            ("has a `class` but no `effect`", "to give a program a class, write `assign` in place of `class`")
        }
        None if rule.name.is_none() => ("has no `effect`", "add `effect = \"deny\"`, or `ask`, `record` or `pass`"),
        _ if has_timeout && rule.require.is_none() => ("has a `timeout` but no `require`", "remove the `timeout`"),
        Some(Verdict::Pass) if rule.require.is_some() || rule.assign.is_some() => {
            ("passes, so its `require` or `assign` would do nothing", "remove the `effect`")
        }
        Some(Verdict::Pass) if rule.class.contains(&Class::Tamper) => {
            ("would pass `tamper`, which always asks", "remove it")
        }
        _ if rule.assign.is_some() && rule.needs_action() => {
            ("both matches a Tier-0 action and assigns a class", "keep `assign`, and match with `run` or `tool`")
        }
        _ => return None,
    })
}

/// Whether a tool is one of an agent's own, other than its shell.
fn is_plain_tool(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    !["mcp", "__", "*", "sh", "monitor"].iter().any(|part| name.contains(part))
}
