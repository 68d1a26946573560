//! Runs the `matches` and `ignores` examples of every built-in rule, and of every call that is listed for scripts.

mod common;
#[path = "../src/rules/schema.rs"]
mod schema;

use common::Project;
use sayso_model::Action;
use schema::{Language, RuleFile};

#[test]
fn every_rule_matches_and_ignores_its_examples() {
    let project = Project::in_use();
    let (mut faults, mut examples) = (Vec::new(), 0);
    for path in glob::glob("rules/**/*.toml").unwrap().map(Result::unwrap) {
        let file: RuleFile = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let rules = file.tool.into_iter().flat_map(|tool| tool.rule);
        let rules = rules.map(|rule| (rule.class.map(|_| rule.id), rule.matches, rule.ignores));
        for (id, matches, ignores) in
            rules.chain(file.finding.into_iter().map(|rule| (Some(rule.id), rule.matches, rule.ignores)))
        {
            let expectations =
                matches.iter().map(|command| (command, true)).chain(ignores.iter().map(|command| (command, false)));
            for (command, should_match) in expectations {
                examples += 1;
                let found: Vec<String> = project.judge(command).actions.into_iter().map(|action| action.rule).collect();
                let is_right = match &id {
                    Some(id) if should_match => found.contains(id),
                    _ => found.is_empty() != should_match,
                };
                if !is_right {
                    let wanted = if should_match { id.as_deref().unwrap_or("any rule") } else { "nothing" };
                    faults
                        .push(format!("{}: {command:?} should match {wanted}, but matches {found:?}", path.display()));
                }
            }
        }
    }
    assert!(examples > 0);
    assert!(faults.is_empty(), "{} of {examples} examples fail:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_listed_call_matches_and_ignores_its_examples() -> Result<(), Box<dyn std::error::Error>> {
    let (project, mut faults, mut examples) = (Project::in_use(), Vec::new(), 0);
    for path in glob::glob("rules/**/*.toml")? {
        for call in toml::from_str::<RuleFile>(&std::fs::read_to_string(path?)?)?.call {
            let (program, file) = match call.languages.first() {
                Some(Language::Python) => ("python3", "example.py"),
                Some(Language::Ruby) => ("ruby", "example.rb"),
                Some(Language::Php) => ("php", "example.php"),
                _ => ("node", "example.js"),
            };
            let actions = |text: &str| {
                project.write(file, text);
                project.judge(&format!("{program} {file}")).actions
            };
            // An example must be understood, not merely ask because something in it was not.
            let is_understood =
                |action: &Action| !["unparsed-shell", "delete-unknown-path"].contains(&action.rule.as_str());
            let missed = call.matches.iter().filter(|text| !actions(text).iter().any(is_understood));
            let stopped = call.ignores.iter().filter(|text| !actions(text).is_empty());
            faults.extend(missed.map(|text| format!("should ask: {text}")));
            faults.extend(stopped.map(|text| format!("should pass: {text}")));
            examples += call.matches.len() + call.ignores.len();
        }
    }
    assert!(examples > 0 && faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
