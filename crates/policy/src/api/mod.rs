//! A named operation of some service, with JSON arguments: an endpoint, a GraphQL mutation or an MCP tool.

pub mod fields;
mod verbs;

use heck::ToSnakeCase;
use sayso_model::Class;
use serde_json::Value;

pub use verbs::is_mild;

use crate::code::{self, Source};
use crate::findings::{self, Finding};
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Details, Walk};
use crate::word;

/// How many words of a name are read.
const MAX_WORDS: usize = 32;

/// A name's words in lower case, however it joins them.
pub fn words_of(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').filter(|part| !part.is_empty()).take(MAX_WORDS).map(str::to_owned).collect()
}

/// Keeps the parts of a message out of the record, and returns the first lines of each for the dialog.
pub fn preview(walk: &mut Walk, texts: &[String]) -> Option<String> {
    let previews: Vec<String> = texts.iter().filter_map(|text| walk.message(text)).collect();
    (!previews.is_empty()).then(|| previews.join("\n"))
}

/// One operation, as the general rule sees it.
#[derive(Debug, Clone, Copy)]
pub struct Operation<'o> {
    /// Holds the verb, as in `delete_project` or `chat.postMessage`.
    pub name: &'o str,
    /// The server's or the host's name, which may say what kind of service it is.
    pub service: &'o str,
    pub arguments: &'o Value,
    pub target: &'o str,
    /// What it acts on, if the arguments name nothing.
    pub object: &'o str,
}

impl Operation<'_> {
    /// Reports the operation if its name, or the argument that chooses its action, has a Tier-0 verb.
    pub fn judge(&self, walk: &mut Walk) -> bool {
        let by_action = || {
            let action = fields::action(self.arguments).filter(|_| !verbs::only_reads(self.name))?;
            let name = format!("{action} {}", self.name);
            Some((verbs::classify(&Operation { name: &name, ..*self })?, name))
        };
        let found = verbs::classify(self).map(|finding| (finding, self.name.to_owned())).or_else(by_action);
        found.map(|(finding, name)| self.report(walk, &finding, &format!("call {name}"))).is_some()
    }

    /// Reports the operation, with a message's recipients and first lines, or else the names in its arguments.
    pub fn report(&self, walk: &mut Walk, finding: &Finding, summary: &str) {
        let is_message = matches!(finding.class, Class::Send | Class::Publish);
        let texts = if is_message { fields::message(self.arguments) } else { Vec::new() };
        walk.private_texts.extend(fields::contents(self.arguments));
        let preview = preview(walk, &texts);
        let mut names = if finding.class == Class::Send { fields::recipients(self.arguments) } else { Vec::new() };
        if names.is_empty() {
            names = fields::names(self.arguments);
        }
        let details = Details {
            summary: summary.to_owned(),
            target: self.target.to_owned(),
            object: if names.is_empty() { self.object.to_owned() } else { word::listed(&names) },
            loss: None,
            preview,
        };
        walk.report(finding, details);
    }

    /// Judges the SQL among the arguments, and returns whether there is any. A search's text is never SQL.
    pub fn judge_sql(&self, walk: &mut Walk, shell: &Shell) -> bool {
        const PROSE: &str = "search docs documentation ask explain validate lint format parse analyze translate \
                             completions embeddings chat suggest generate";
        let mut texts = fields::statements(self.arguments);
        texts.retain(|text| code::reads_as_sql(text));
        if texts.is_empty() || words_of(self.name).iter().any(|part| word::among(PROSE, part)) {
            return false;
        }
        // A list of statements is one script, and may be one transaction.
        code::judge(walk, &Source { target: self.target, ..Source::new(Language::Sql, &texts.join("\n;"), shell) });
        true
    }

    /// Reports a post in `repository`, given as `owner/name`, unless that is one of the project's remotes.
    pub fn judge_post_in(&self, walk: &mut Walk, shell: &Shell, repository: &str) {
        let is_own = || walk.files.repository_of(shell).is_some_and(|own| own.owns(repository));
        if word::is_known(repository) && !is_own() {
            self.report(walk, &findings::FOREIGN_POST, &format!("post in {repository}"));
        }
    }
}
