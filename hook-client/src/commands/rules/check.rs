//! `sayso rules check`.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use sayso_config::{Config, Origin, PROJECT_FILE};
use sayso_model::counted;
use sayso_policy::Surroundings;

use super::print_fault;
use crate::setting;

#[derive(clap::Args)]
pub struct Options {
    /// The files to check [default: those in force in this folder]
    files: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let (sources, here) = (setting::sources()?, setting::directory()?);
    let in_force = setting::surroundings(&[&here])?;
    let (mut config, mut notes) = (Config::default(), Vec::new());
    // A project's rules are checked as if it were trusted, so that a team's CI tries them all.
    let mut add = |file: &PathBuf, origin| {
        config.add_file(
            file,
            if file.ends_with(PROJECT_FILE) { Origin::TrustedProject } else { origin },
            &sources.home,
        );
    };
    for file in &options.files {
        ensure!(file.symlink_metadata().is_ok(), "there is no file `{}`", file.display());
        ensure!(!file.is_dir(), "`{}` is a folder: name a rule file, or run `sayso rules check` there", file.display());
        add(&path::absolute(file)?, Origin::User);
    }
    if options.files.is_empty() {
        in_force.config.files.iter().for_each(|file| add(&file.path, file.origin));
        config.faults.extend(Config::misnamed(&sources, &here));
        notes.extend(in_force.config.ignored.iter().filter(|note| !config.ignored.contains(note)).cloned());
    }

    let surroundings = Surroundings { config: Arc::new(config), ..in_force };
    let config = &surroundings.config;
    let mut faults =
        [config.faults.clone(), config.ignored.clone(), sayso_policy::verify(&surroundings, &here)].concat();
    faults.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    let mut out = io::stdout().lock();
    faults.iter().try_for_each(|fault| print_fault(&mut out, "error", fault))?;
    notes.iter().try_for_each(|note| print_fault(&mut out, "note", note))?;
    ensure!(faults.is_empty(), "found {}", counted(faults.len(), "mistake"));
    let examples = config.rules.iter().map(|rule| rule.examples.len()).sum();
    let [files, rules, examples] = [(config.files.len(), "file"), (config.rules.len(), "rule"), (examples, "example")]
        .map(|(count, noun)| counted(count, noun));
    Ok(writeln!(out, "No mistakes in {files}, with {rules} and {examples}.")?)
}
