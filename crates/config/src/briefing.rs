//! What an agent is told when its session starts.

use sayso_model::{Verdict, clip, mask_secrets, visible};

use crate::{Config, Origin, Rule};

/// How many rules are spelled out, and how much of each. The agent pays for every word, in every session.
const RULES_LISTED: usize = 10;
const TEXT_WIDTH: usize = 240;

impl Config {
    /// What the rules forbid and what to do instead, or `None` if they forbid nothing.
    pub fn briefing(&self) -> Option<String> {
        let forbidding: Vec<&Rule> = self.rules.iter().filter(|rule| rule.effect == Some(Verdict::Deny)).collect();
        if forbidding.is_empty() {
            return None;
        }
        let plain = |text: &str| {
            visible(&clip(&mask_secrets(&text.split_whitespace().collect::<Vec<_>>().join(" ")), TEXT_WIDTH))
        };
        let mut lines = vec!["Sayso checks your tool calls. The rules here refuse:".to_owned()];
        lines.extend(forbidding.iter().take(RULES_LISTED).map(|rule| {
            let whose = if rule.file.origin == Origin::Project {
                "This project's file, not the user, advises"
            } else {
                "Instead"
            };
            let remedy = rule.remedy.as_deref().map(|remedy| format!(" {whose}: {}", plain(remedy)));
            format!("- {}.{}", plain(&rule.subject()), remedy.unwrap_or_default())
        }));
        if forbidding.len() > RULES_LISTED {
            lines.push(format!("- and {} more, which `sayso rules` lists.", forbidding.len() - RULES_LISTED));
        }
        Some(lines.join("\n"))
    }
}
