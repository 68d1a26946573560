//! The variables that a call has set.
//!
//! Every branch and subshell copies them, and branches are joined again. So a copy shares all that it has not
//! changed, and two copies are compared only where one of them has changed.

use std::collections::BTreeSet;
use std::rc::Rc;

use rpds::{List, RedBlackTreeMap};

use super::variable::Variable;

/// Which processes see a variable.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    Shell,
    Exported,
}

#[derive(Debug, Clone, Default)]
pub struct Variables {
    own: RedBlackTreeMap<Rc<str>, Variable>,
    exported: RedBlackTreeMap<Rc<str>, Variable>,
    changes: Changes,
}

/// The name in each change, the newest first. Two copies share the part from before they parted.
#[derive(Debug, Clone, Default)]
pub struct Changes(List<Rc<str>>);

impl Changes {
    pub fn note(&mut self, name: &str) {
        self.0.push_front_mut(name.into());
    }

    /// The names that either of two copies has changed since they parted.
    pub fn apart(&self, other: &Self) -> BTreeSet<Rc<str>> {
        let (longer, shorter) = match self.0.len() > other.0.len() {
            true => (&self.0, &other.0),
            false => (&other.0, &self.0),
        };
        let mut changes = longer.iter();
        let mut names: BTreeSet<_> = changes.by_ref().take(longer.len() - shorter.len()).cloned().collect();
        let apart = changes.zip(shorter).take_while(|(one, another)| !Rc::ptr_eq(one, another));
        names.extend(apart.flat_map(|(one, another)| [one, another]).cloned());
        names
    }
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<(&Variable, Scope)> {
        let own = self.own.get(name).map(|variable| (variable, Scope::Shell));
        own.or_else(|| Some((self.exported.get(name)?, Scope::Exported)))
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Variable> {
        self.changes.note(name);
        self.own.get_mut(name).or_else(|| self.exported.get_mut(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.exported.iter().chain(&self.own).map(|(name, variable)| (&**name, variable))
    }

    pub fn insert(&mut self, name: &str, variable: Variable, scope: Scope) {
        self.remove(name);
        let variables = if scope == Scope::Exported { &mut self.exported } else { &mut self.own };
        variables.insert_mut(name.into(), variable);
    }

    pub fn remove(&mut self, name: &str) {
        self.changes.note(name);
        self.own.remove_mut(name);
        self.exported.remove_mut(name);
    }

    /// Those that a new process sees.
    pub fn only_exported(&self) -> Self {
        Self { own: RedBlackTreeMap::new(), ..self.clone() }
    }

    pub fn changed_apart(&self, other: &Self) -> BTreeSet<Rc<str>> {
        self.changes.apart(&other.changes)
    }
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        self.changed_apart(other).iter().all(|name| self.get(name) == other.get(name))
    }
}
