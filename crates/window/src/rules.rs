//! The rules in the rule files, and adding one for a recorded call.

use std::path::Path;

use anyhow::{Context, Result, bail};
use sayso_config::{Config, Fault, Rule};
use sayso_consent::spelled;
use sayso_model::{Class, Verdict};
use sayso_protocol::Decision;
use serde::Serialize;
use uuid::Uuid;

use crate::{Backend, Places};

/// What the rule files say in one folder.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct RulesInForce {
    /// Where the user's own rules go, whether or not it exists.
    user_file: String,
    rules: Vec<FileRule>,
    /// What cannot be read. While there is any, every call that could change something asks.
    faults: Vec<Mistake>,
    /// What is left out, and harms nothing.
    ignored: Vec<Mistake>,
    /// How long a grant can last, in words, if a file says.
    longest_grant: Option<String>,
    /// The classes that the files keep out of every grant.
    never_granted: Vec<Class>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FileRule {
    id: String,
    /// `null` for a rule that only gives a name.
    effect: Option<Verdict>,
    /// What it matches, in words.
    subject: String,
    reason: Option<String>,
    remedy: Option<String>,
    /// Its file and line.
    place: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Mistake {
    place: String,
    problem: String,
    advice: String,
}

/// What "Stop asking about this" would add, and to which file.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct NarrowRule {
    file: String,
    toml: String,
}

impl Backend {
    /// What holds outside any project.
    pub(crate) fn config(&self) -> Config {
        Config::load(&self.places.sources, &[])
    }

    /// A folder that is not there, as while it is being typed, has no rules of its own.
    pub(crate) fn rules(&self, folder: String) -> Result<RulesInForce> {
        let (places, sources) = (&self.places, &self.places.sources);
        let folder = places.folder(&folder).unwrap_or_else(|_| sources.home.clone());
        let Config { rules, faults, mut ignored, grants, .. } = Config::load(sources, &[&folder]);
        ignored.extend(Config::misnamed(sources, &folder));
        let mistakes = |faults: Vec<Fault>| faults.into_iter().map(|fault| Mistake::of(fault, places)).collect();
        Ok(RulesInForce {
            user_file: places.show(&sources.user),
            rules: rules.into_iter().map(|rule| FileRule::of(rule, places)).collect(),
            faults: mistakes(faults),
            ignored: mistakes(ignored),
            longest_grant: grants.longest.map(spelled),
            never_granted: grants.never,
        })
    }

    pub(crate) fn narrow_rule(&self, call: Uuid) -> Result<NarrowRule> {
        let request = self.read(|history| history.request(call))?.context("this call has been pruned")?;
        let sources = &self.places.sources;
        let toml = Config::load(sources, &[Path::new(&request.cwd)]).narrow_rules(&request, &sources.home)?;
        Ok(NarrowRule { file: self.places.show(&sources.user), toml })
    }

    /// Succeeds once the human has approved it in the dialog. The broker builds the rule again, from the record.
    pub(crate) fn stop_asking(&self, call: Uuid) -> Result<()> {
        match self.broker()?.propose_rule(call)? {
            Decision::Approved => Ok(()),
            decision => bail!("no rule was saved, because {}", decision.why_not()),
        }
    }
}

impl FileRule {
    fn of(rule: Rule, places: &Places) -> Self {
        let (subject, place) = (rule.subject(), format!("{}:{}", places.show(&rule.file.path), rule.line));
        Self { id: rule.id, effect: rule.effect, subject, reason: rule.reason, remedy: rule.remedy, place }
    }
}

impl Mistake {
    fn of(fault: Fault, places: &Places) -> Self {
        Self { place: places.show(Path::new(&fault.place())), problem: fault.problem, advice: fault.advice }
    }
}
