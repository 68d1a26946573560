//! Rule files for a project, and the verdicts that they lead to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_config::{Config, Sources};
use sayso_model::Verdict;
use sayso_policy::Judgement;

use super::Project;

pub fn examples() -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|folder| folder.join("docs/examples"));
    folders.find(|folder| folder.is_dir()).unwrap()
}

pub fn example(name: &str) -> String {
    fs::read_to_string(examples().join(name)).unwrap()
}

impl Project {
    /// Sets the text of the organisation's, the user's and the project's file.
    pub fn set_rules(&mut self, organisation: &str, user: &str, project: &str) {
        let home = self.surroundings.home.clone();
        let sources =
            Sources { organisation: self.scratch().join("etc.toml"), ..Sources::new(&home.join(".sayso"), &home) };
        fs::write(&sources.organisation, organisation).unwrap();
        self.write("../.sayso/config.toml", user);
        self.write(".sayso.toml", project);
        self.surroundings.config = Arc::new(Config::load(&sources, &[&self.root]));
    }

    /// With a user's file that has no mistake.
    #[track_caller]
    pub fn with_rules(mut self, user: &str) -> Self {
        self.set_rules("", user, "");
        assert_eq!(self.surroundings.config.faults, []);
        self
    }

    /// Judges a call that is written like a rule's example.
    pub fn judge_example(&self, call: &str) -> Judgement {
        sayso_policy::judge(&sayso_policy::read_example(call, &self.root).unwrap(), &self.surroundings)
    }

    /// Checks a table with one call a line, each after its verdict.
    #[track_caller]
    pub fn assert_verdicts(&self, table: &str) {
        let rows = table.lines().filter_map(|line| line.trim().split_once(' '));
        let wrong: Vec<String> = rows
            .filter_map(|(expected, call)| {
                let actions = self.judge_example(&call.trim().replace('⏎', "\n")).actions;
                let (verdict, rules) =
                    (Verdict::of(&actions), actions.iter().map(|action| &action.rule).collect::<Vec<_>>());
                (verdict.to_string() != expected).then(|| format!("{verdict} {rules:?}, not {expected}: {call}"))
            })
            .collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}
