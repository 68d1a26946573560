//! Where a command runs: machine, directory and variables.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use sayso_model::THIS_COMPUTER;
use sayso_paths::text::has_drive;

use crate::{Surroundings, windows, word};

/// A machine or container whose files Sayso cannot see.
#[derive(Debug, PartialEq)]
pub struct Host {
    pub name: String,
    /// Folders there that are really folders here, as (there, here).
    pub mounts: Vec<(String, String)>,
    /// Whether its own files end with the command, as a new container's do.
    pub throwaway: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct Variable {
    /// One value, or an array's.
    values: Vec<String>,
    is_array: bool,
    exported: bool,
}

/// The state of one shell. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Shell<'a> {
    surroundings: &'a Surroundings,
    /// The working directory, which may have holes.
    pub cwd: String,
    /// `None` on this computer.
    pub host: Option<Rc<Host>>,
    /// `$0`, `$1` and so on.
    pub arguments: Rc<Vec<String>>,
    variables: Rc<BTreeMap<String, Variable>>,
}

impl<'a> Shell<'a> {
    pub fn new(surroundings: &'a Surroundings, cwd: &Path) -> Self {
        let cwd = windows::text(surroundings, cwd);
        Self { surroundings, cwd, host: None, arguments: Rc::default(), variables: Rc::default() }
    }

    /// A fresh shell on another machine.
    pub fn on(&self, host: Host) -> Self {
        Self { host: Some(Rc::new(host)), ..Self::new(self.surroundings, Path::new(&word::hole("PWD"))) }
    }

    /// A fresh shell on the machine, or in the running container, of that name.
    pub fn on_machine(&self, name: &str) -> Self {
        self.on(Host { name: name.to_owned(), mounts: Vec::new(), throwaway: false })
    }

    /// The machine, as a person would name it.
    pub fn machine(&self) -> String {
        self.host.as_ref().map_or(THIS_COMPUTER, |host| &host.name).to_owned()
    }

    /// The same shell in another directory.
    pub fn within(&self, directory: &str) -> Self {
        Self { cwd: self.absolute(directory), ..self.clone() }
    }

    /// The shell of a new process, which sees only exported variables.
    pub fn child(&self, arguments: Vec<String>) -> Self {
        let mut child = Self { arguments: Rc::new(arguments), ..self.clone() };
        if child.variables.values().any(|variable| !variable.exported) {
            Rc::make_mut(&mut child.variables).retain(|_, variable| variable.exported);
        }
        child
    }

    /// Whether its paths are those of this computer, and that runs Windows.
    pub fn is_on_windows(&self) -> bool {
        self.surroundings.system.is_windows() && self.host.is_none()
    }

    /// A path with slashes, and on Windows in its plain form.
    pub fn plain<'p>(&self, path: &'p str) -> Cow<'p, str> {
        if self.is_on_windows() { windows::plain(self.surroundings, path).into() } else { path.into() }
    }

    /// A path joined to the working directory, without looking at any file.
    pub fn absolute(&self, path: &str) -> String {
        if self.is_on_windows() {
            return windows::absolute(&self.cwd, &self.plain(path));
        }
        let rooted =
            path.starts_with('/') || has_drive(path) || !path.is_empty() && word::known_prefix(path).is_empty();
        if rooted { path.to_owned() } else { format!("{}/{path}", self.cwd.trim_end_matches('/')) }
    }

    /// A variable's values, or `None` if the hook cannot see it: the agent's shell may still have it.
    pub fn values(&self, name: &str) -> Option<Vec<String>> {
        if let Some(variable) = self.variables.get(name) {
            return Some(variable.values.clone());
        }
        let value = match name {
            "PWD" => self.cwd.clone(),
            _ if self.host.is_some() => return None,
            "HOME" => windows::text(self.surroundings, self.surroundings.shell_home()),
            "OLDPWD" | "_" => return None,
            _ => conceal(name, self.surroundings.variable(name)?.to_owned()),
        };
        Some(vec![value])
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.values(name).map(|values| values.into_iter().next().unwrap_or_default())
    }

    /// A variable's value, or a hole.
    pub fn value(&self, name: &str) -> String {
        self.get(name).unwrap_or_else(|| word::hole(name))
    }

    /// Each value that the call has given to a variable, with its name.
    pub fn assigned(&self) -> impl Iterator<Item = (&str, String)> {
        self.variables
            .iter()
            .flat_map(|(name, variable)| variable.values.iter().map(|value| (name.as_str(), value.clone())))
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.put(name, vec![conceal(name, value)], false);
    }

    pub fn set_array(&mut self, name: &str, values: Vec<String>) {
        self.put(name, values, true);
    }

    pub fn is_array(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|variable| variable.is_array)
    }

    fn put(&mut self, name: &str, values: Vec<String>, is_array: bool) {
        let inherited = name == "HOME" || self.surroundings.variable(name).is_some();
        let exported = self.variables.get(name).map_or(inherited, |old| old.exported);
        Rc::make_mut(&mut self.variables).insert(name.to_owned(), Variable { values, is_array, exported });
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = Rc::make_mut(&mut self.variables).get_mut(name) {
            variable.exported = true;
        }
    }

    /// Sets and exports the variable that a `NAME=value` word names. Returns whether it is such a word.
    pub fn export_assignment(&mut self, assignment: &str) -> bool {
        let Some((name, value)) = assignment.split_once('=').filter(|(name, _)| is_name(name)) else { return false };
        self.set(name, value.to_owned());
        self.export(name);
        true
    }

    /// Gives a variable the state that it has in `earlier`.
    pub fn restore(&mut self, name: &str, earlier: &Self) {
        let variables = Rc::make_mut(&mut self.variables);
        match earlier.variables.get(name) {
            Some(variable) => variables.insert(name.to_owned(), variable.clone()),
            None => variables.remove(name),
        };
    }

    /// Joins two ways that the script may have gone: what they disagree on becomes unknown.
    pub fn merge(&mut self, other: &Self) {
        if self.cwd != other.cwd {
            self.cwd = word::hole("PWD");
        }
        if self.arguments != other.arguments {
            let count = self.arguments.len().max(other.arguments.len());
            let agreed = |at: usize| self.arguments.get(at).filter(|mine| other.arguments.get(at) == Some(mine));
            let merged = (0..count).map(|at| agreed(at).cloned().unwrap_or_else(|| word::hole(&at.to_string())));
            self.arguments = Rc::new(merged.collect());
        }
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        let names = self.variables.keys().chain(other.variables.keys());
        let disputed: Vec<String> = names.filter(|name| self.values(name) != other.values(name)).cloned().collect();
        for name in disputed {
            self.set(&name, word::hole(&name));
        }
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A secret's value is never needed to judge a call, so it is dropped before it can reach a dialog or the record.
pub fn conceal(name: &str, value: String) -> String {
    let is_secret = !name.contains(char::is_lowercase) && sayso_model::holds_secret(name, &value);
    if is_secret { word::hole(name) } else { value }
}

impl PartialEq for Shell<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cwd == other.cwd && self.arguments == other.arguments && self.variables == other.variables
    }
}
