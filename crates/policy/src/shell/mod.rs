//! Where a command runs: machine, directory and variables.

mod arguments;
mod definitions;
mod temporary;
mod variable;
mod variables;

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use sayso_model::THIS_COMPUTER;
use sayso_paths::text::has_drive;

pub use self::arguments::Arguments;
pub use self::definitions::Definitions;
pub use self::variable::Attribute;
use self::variable::Variable;
pub use self::variables::Changes;
use self::variables::{Scope, Variables};
use crate::{Surroundings, windows, word};

/// A machine or container whose files Sayso cannot see.
#[derive(Debug, PartialEq)]
pub struct Host {
    pub name: String,
    /// Folders there that are really folders here, as (there, here), in the order of `files::mount_table`.
    pub mounts: Vec<(String, String)>,
    /// Whether its own files end with the command, as a new container's do.
    pub throwaway: bool,
}

/// The state of one shell. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Shell<'a> {
    surroundings: &'a Surroundings,
    /// The working directory, which may have holes.
    pub cwd: String,
    /// The directories that `pushd` has left.
    earlier: rpds::Stack<String>,
    /// `None` on this computer.
    pub host: Option<Rc<Host>>,
    pub arguments: Rc<Arguments>,
    variables: Variables,
}

impl<'a> Shell<'a> {
    pub fn new(surroundings: &'a Surroundings, cwd: &Path) -> Self {
        let cwd = windows::text(surroundings, cwd);
        Self {
            surroundings,
            cwd,
            earlier: rpds::Stack::new(),
            host: None,
            arguments: Rc::default(),
            variables: Variables::default(),
        }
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

    /// Keeps a directory to come back to.
    pub fn push_directory(&mut self, directory: String) {
        self.earlier.push_mut(directory);
    }

    /// Goes back to the last directory that was kept, if there is one.
    pub fn pop_directory(&mut self) -> Option<()> {
        self.cwd = self.earlier.peek()?.clone();
        self.earlier.pop_mut();
        Some(())
    }

    fn has_directories_of(&self, other: &Self) -> bool {
        // From where the two parted, they share their entries.
        let mut apart = self.earlier.iter().zip(&other.earlier).take_while(|(own, other)| !std::ptr::eq(*own, *other));
        self.earlier.size() == other.earlier.size() && apart.all(|(own, other)| own == other)
    }

    /// The shell of a new process, which sees only exported variables.
    pub fn child(&self, arguments: Vec<String>) -> Self {
        Self {
            arguments: Rc::new(arguments.into()),
            variables: self.variables.only_exported(),
            earlier: rpds::Stack::new(),
            ..self.clone()
        }
    }

    /// Replaces `$0` and those after it.
    pub fn set_arguments(&mut self, arguments: Vec<String>) {
        self.arguments = Rc::new(arguments.into());
    }

    /// Replaces `$1` and those after it.
    pub fn set_operands(&mut self, operands: &[String]) {
        let script = self.arguments.first().cloned().unwrap_or_default();
        self.set_arguments([&[script], operands].concat());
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
        match self.variables.get(name) {
            Some((variable, _)) => Some(variable.values(name)),
            None => Some(vec![self.inherited(name)?]),
        }
    }

    /// The same for its first value alone.
    pub fn get(&self, name: &str) -> Option<String> {
        match self.variables.get(name) {
            Some((variable, _)) => Some(variable.first(name)),
            None => self.inherited(name),
        }
    }

    fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name).map(|(variable, _)| variable)
    }

    /// An array's element, counted from 0, if it can be told.
    pub fn element(&self, name: &str, index: usize) -> Option<&str> {
        self.variable(name).filter(|variable| variable.is_array)?.element(index)
    }

    /// How many elements an array has, if that can be told.
    pub fn count(&self, name: &str) -> Option<usize> {
        self.variable(name).filter(|variable| variable.is_array)?.count()
    }

    /// A text that the call has set, and appended nothing to.
    pub fn sole_piece(&self, name: &str) -> Option<&String> {
        self.variable(name)?.sole_piece()
    }

    /// The value that a variable has before the call sets it.
    fn inherited(&self, name: &str) -> Option<String> {
        match name {
            "PWD" => Some(self.cwd.clone()),
            _ if self.host.is_some() => None,
            "HOME" => Some(windows::text(self.surroundings, self.surroundings.shell_home())),
            "OLDPWD" | "_" => None,
            _ => Some(conceal(name, self.surroundings.variable(name)?.to_owned())),
        }
    }

    /// A variable's value, or a hole.
    pub fn value(&self, name: &str) -> String {
        self.get(name).unwrap_or_else(|| word::hole(name))
    }

    /// Each value that the call has given to a variable, with its name.
    pub fn assigned(&self) -> impl Iterator<Item = (&str, String)> {
        self.variables
            .iter()
            .flat_map(|(name, variable)| variable.values(name).into_iter().map(move |value| (name, value)))
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.put(name, Variable::text(name, value, self.attribute(name)));
    }

    /// Makes a variable's value unknown.
    pub fn forget(&mut self, name: &str) {
        self.set(name, word::hole(name));
    }

    /// Adds text to the end of a variable's first value.
    pub fn append(&mut self, name: &str, text: String) {
        match self.variables.get_mut(name) {
            Some(variable) => variable.append(name, text),
            None => self.set(name, self.get(name).unwrap_or_default() + &text),
        }
    }

    pub fn set_array(&mut self, name: &str, elements: Vec<String>) {
        self.put(name, Variable::array(name, elements, self.attribute(name)));
    }

    pub fn extend_array(&mut self, name: &str, elements: Vec<String>) {
        self.change_array(name, |array| array.extend(name, elements));
    }

    /// Sets the element at an index, which is counted from 0 and `None` if it is unknown.
    pub fn set_element(&mut self, name: &str, index: Option<usize>, element: String) {
        self.change_array(name, |array| array.set_element(name, index, element));
    }

    /// Changes a variable's values, which makes it an array.
    fn change_array(&mut self, name: &str, change: impl FnOnce(&mut Variable)) {
        if !self.is_array(name) {
            self.set_array(name, self.values(name).unwrap_or_default());
        }
        if let Some(variable) = self.variables.get_mut(name) {
            change(variable);
        }
    }

    pub fn is_array(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|variable| variable.is_array)
    }

    /// Whether the call has set it, and not to an array.
    pub fn is_text(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|variable| !variable.is_array)
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        self.variable(name).map(|variable| variable.attribute).unwrap_or_default()
    }

    /// Gives a variable an attribute, for its present value and all later ones.
    pub fn give(&mut self, name: &str, attribute: Attribute) {
        if attribute == Attribute::Keyed {
            self.change_array(name, |array| array.attribute = array.attribute.max(attribute));
        } else {
            self.put(name, Variable::text(name, word::hole(name), attribute));
        }
    }

    fn put(&mut self, name: &str, variable: Variable) {
        let scope = match self.variables.get(name) {
            Some((_, scope)) => scope,
            None if name == "HOME" || self.surroundings.variable(name).is_some() => Scope::Exported,
            None => Scope::Shell,
        };
        self.variables.insert(name, variable, scope);
    }

    pub fn export(&mut self, name: &str) {
        if let Some((variable, Scope::Shell)) = self.variables.get(name) {
            self.variables.insert(name, variable.clone(), Scope::Exported);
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
        match earlier.variables.get(name) {
            Some((variable, scope)) => self.variables.insert(name, variable.clone(), scope),
            None => self.variables.remove(name),
        }
    }

    /// Joins two ways that the script may have gone: what they disagree on becomes unknown.
    pub fn merge(&mut self, other: &Self) {
        self.merge_after(&self.clone(), other);
    }

    /// The same where `previous` has been joined already, so that only what `other` has apart from that is compared.
    pub fn merge_after(&mut self, previous: &Self, other: &Self) {
        if self.cwd != other.cwd {
            self.cwd = word::hole("PWD");
        }
        if !self.has_directories_of(other) {
            self.earlier = rpds::Stack::new().push(word::hole("PWD"));
        }
        if self.arguments != other.arguments {
            self.arguments = Rc::new(self.arguments.agreed(&other.arguments));
        }
        for name in previous.variables.changed_apart(&other.variables) {
            let differs =
                self.values(&name) != other.values(&name) || self.may_be_unmade(&name) != other.may_be_unmade(&name);
            if differs && self.merge_temporary(other, &name).is_none() {
                self.forget(&name);
            }
            if self.attribute(&name) < other.attribute(&name) {
                self.give(&name, other.attribute(&name));
            }
        }
    }
}

impl PartialEq for Shell<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cwd == other.cwd
            && self.has_directories_of(other)
            && self.arguments == other.arguments
            && self.variables == other.variables
    }
}

/// How often a loop whose rounds are not counted is walked at most. A round that makes nothing more unknown ends it.
pub const MAX_ROUNDS: usize = 8;

/// Joins any number of ways, half by half: one by one, each would be compared with all that the others changed.
pub fn joined<T: Clone>(ways: &[T], merge: fn(&mut T, &T)) -> Option<T> {
    if ways.len() < 2 {
        return ways.first().cloned();
    }
    let (first, second) = ways.split_at(ways.len() / 2);
    let mut all = joined(first, merge)?;
    merge(&mut all, &joined(second, merge)?);
    Some(all)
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
