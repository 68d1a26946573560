//! The languages of databases. Each reader finds harms, and they are reported together.

pub mod file;
mod mongo;
mod redis;
pub mod sql;

use sayso_model::mask_secrets;

use super::Source;
use crate::findings::Finding;
use crate::rules::Language;
use crate::shell::Shell;
use crate::walk::{Details, Ran, Walk};
use crate::word;

/// One thing that a statement does to stored data.
#[derive(Debug, Clone)]
struct Harm {
    finding: Finding<'static>,
    /// Completes "Claude Code wants to …".
    summary: String,
    /// What kind of thing `name` is, as in `table`. May be empty.
    noun: String,
    name: String,
}

impl Harm {
    fn new(finding: Finding<'static>, summary: &str, noun: &str, name: &str) -> Self {
        Self { finding, summary: summary.to_owned(), noun: noun.to_owned(), name: name.to_owned() }
    }
}

pub fn judge(walk: &mut Walk, source: &Source) -> Ran {
    let harms = match source.language {
        Language::Mongo => mongo::harms(source.text),
        Language::Redis => redis::harms(source.text),
        _ => sql::harms(walk, source),
    };
    if !source.is_disposable {
        report(walk, source, harms);
    }
    let printed = (source.language == Language::Sql).then(|| sql::printed_statement(source.text)).flatten();
    printed.map_or_else(Ran::default, Ran::printing)
}

/// Reports one action for each kind of harm, with all the names that it is done to.
fn report(walk: &mut Walk, source: &Source, harms: Vec<Harm>) {
    let mut kinds: Vec<(Harm, Vec<String>)> = Vec::new();
    for harm in harms {
        match kinds.iter_mut().find(|(first, _)| first.summary == harm.summary && first.noun == harm.noun) {
            Some((_, names)) => names.push(harm.name),
            None => kinds.push((harm.clone(), vec![harm.name])),
        }
    }
    for (Harm { finding, summary, noun, .. }, mut names) in kinds {
        names.dedup();
        let plural = if names.len() > 1 && !noun.is_empty() { "s" } else { "" };
        let object = format!("{noun}{plural} {}", word::listed(&names)).trim().to_owned();
        let target = database_target(walk, source.shell, source.target);
        walk.report(&finding, Details { summary, target, object, ..Details::default() });
    }
}

/// A database as an action's target, given its name if that is known.
pub fn database_target(walk: &Walk, shell: &Shell, name: &str) -> String {
    match name {
        "" => format!("a database reached from {}", walk.place(shell)),
        named => without_password(named),
    }
}

/// A database's name without the user, password and options that a connection string may hold.
fn without_password(target: &str) -> String {
    let words = target.split(' ').map(|text| {
        let scheme = text.split_inclusive("://").next().filter(|scheme| scheme.ends_with("://")).unwrap_or_default();
        let address = match text.rsplit_once('@') {
            // Oracle's `user/password@database` is no URL.
            Some((login, address)) if scheme.is_empty() && login.contains([':', '/']) => address,
            _ if scheme.is_empty() => text,
            _ => word::without_login(text),
        };
        format!("{scheme}{}", address.split('?').next().unwrap_or_default())
    });
    mask_secrets(&word::shown(&words.collect::<Vec<_>>().join(" ")))
}
