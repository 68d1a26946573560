//! Whether an edit of a settings file would weaken Sayso.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::document::Placed;
use super::entry::Flaw;
use super::settings::{Form, Trust};
use super::switch::{self, Off};
use super::trust::{self, Standing};
use super::user::Place;
use super::{Installer, SettingsFile, file, obstacle};

impl SettingsFile {
    /// How going from one text to another would weaken Sayso, as in "sets `disableAllHooks`". `None` stands for no
    /// file. It reads one other file, and only when Codex's trust changes: the hooks that the trust is for.
    pub fn weakened(&self, before: Option<&str>, after: Option<&str>) -> Option<String> {
        if before == after {
            return None;
        }
        let [old, new] = [before, after].map(|text| text.map(|text| switch::values(&self.path, text)));
        let (thrown, nothing) = (self.thrown(old.as_ref()), Value::Null);
        let [old_values, new_values] = [&old, &new].map(|values| values.as_ref().unwrap_or(&nothing));
        (before.and_then(|before| self.entry_lost(before, after.unwrap_or_default())))
            .or_else(|| self.thrown(new.as_ref()).into_iter().find(|how| !thrown.contains(how)))
            .or_else(|| self.trust_lost(old_values, new_values))
            .or_else(|| own_variable_set(old_values, new_values))
    }

    /// Whether it holds Sayso's hook when it has this text.
    pub fn holds_hook(&self, text: &str) -> bool {
        self.entry_lost(text, "").is_some()
    }

    fn is_beside(&self, name: &str) -> bool {
        self.places.iter().any(|place| matches!(place, Place::Beside(it) if *it == name))
    }

    fn entry_lost(&self, before: &str, after: &str) -> Option<String> {
        let settings = self.agent.settings;
        if settings.manifest.is_some_and(|(name, _)| self.is_beside(name)) {
            return Some("alters Sayso's plugin".to_owned());
        }
        if !self.is_beside(settings.file) {
            return None;
        }
        let Form::Json(shape) = &settings.form else { return Some("alters Sayso's plugin".to_owned()) };
        let old = self.agent.placed(shape, before).ok().filter(|old| !old.is_empty())?;
        let new = match self.agent.placed(shape, after) {
            Err(Flaw::Unreadable(why)) => return Some(format!("leaves Sayso's hook unreadable: {why}")),
            new => new.unwrap_or_default(),
        };
        old.iter().find_map(|old| {
            let mut same_event = new.iter().filter(|it| it.event == old.event).peekable();
            let how = match same_event.peek() {
                None => "removes",
                Some(_) => match same_event.find(|it| (&it.hook, &it.conditions) == (&old.hook, &old.conditions)) {
                    None => "alters",
                    Some(it) if it.position != old.position && settings.trust == Some(Trust::Hooks) => {
                        "moves, and so ends the trust in,"
                    }
                    Some(_) => return None,
                },
            };
            Some(format!("{how} Sayso's hook"))
        })
    }

    fn thrown(&self, values: Option<&Value>) -> Vec<String> {
        let Some(values) = values else { return Vec::new() };
        let is_own = self.places.iter().any(|place| matches!(place, Place::Beside(_)));
        let is_here = |place: &Place| self.places.iter().any(|it| it.ending() == place.ending());
        (self.agent.settings.switches.iter())
            .filter(|switch| switch.places.iter().any(is_here) && !(is_own && switch.off == Off::Shadows))
            .flat_map(|switch| switch.thrown(values))
            .collect()
    }

    fn trust_lost(&self, old: &Value, new: &Value) -> Option<String> {
        let settings = self.agent.settings;
        match (settings.trust.filter(|trust| self.is_beside(trust.file()))?, &settings.form) {
            (Trust::Hooks, Form::Json(shape)) if old["hooks"]["state"] != new["hooks"]["state"] => {
                let hooks_file = self.path.with_file_name(settings.file);
                let ours = self.agent.placed(shape, &file::read(&hooks_file).ok()??).ok()?;
                let runs =
                    |hook: &Placed, config| trust::standing(self.agent, &hooks_file, hook, config) == Standing::Trusted;
                ours.iter()
                    .any(|hook| runs(hook, old) && !runs(hook, new))
                    .then(|| "ends the trust in Sayso's hook".into())
            }
            (Trust::Hooks, _) => None,
            (Trust::Folders, _) => trust::distrusted(new)
                .find(|folder| trust::distrusted(old).all(|it| it != *folder))
                .map(|folder| format!("distrusts `{folder}`, where hooks then do not run"))
                .or_else(|| {
                    let is_trusted = |rules, folder: &str| trust::trusts(rules, folder.as_ref()) == Some(true);
                    let lost = old.as_object()?.keys().find(|it| is_trusted(old, it) && !is_trusted(new, it))?;
                    Some(format!("ends the trust in `{lost}`, where hooks then do not run"))
                }),
        }
    }
}

impl Installer<'_> {
    /// Each settings file that hands the hook a variable which Sayso reads, and how.
    pub fn variables_for_sayso(&self, project: &Path) -> Vec<(PathBuf, String)> {
        let mut files: Vec<_> =
            self.agent.settings.places().flat_map(|place| self.paths(place, Some(project))).collect();
        files.sort();
        files.dedup();
        let mut found = Vec::new();
        for file in files {
            let values = obstacle::values(&file).unwrap_or_default();
            let set = own_variables(&values).map(|(name, value)| format!("sets `env.{name}` to {value}"));
            found.extend(set.map(|how| (file.clone(), how)));
        }
        found
    }
}

/// An agent hands its `env` settings to its hooks.
fn own_variables(values: &Value) -> impl Iterator<Item = (&String, &Value)> {
    values["env"].as_object().into_iter().flatten().filter(|(name, _)| {
        let name = if cfg!(windows) { &name.to_uppercase() } else { *name };
        name.starts_with("SAYSO_") || name == "HOME" || cfg!(windows) && name == "USERPROFILE"
    })
}

fn own_variable_set(old: &Value, new: &Value) -> Option<String> {
    let (name, _) = own_variables(new).find(|(name, value)| old["env"][name.as_str()] != **value)?;
    Some(format!("sets `env.{name}`"))
}
