//! The pieces of a call that must each be covered.

use std::path::Path;
use std::time::SystemTime;

use sayso_model::{Action, Class, Effect, Extent};

/// One piece of an action. Different grants may cover different pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need<'a> {
    /// A file or a folder, which a grant's path must hold.
    Path(Class, &'a Path),
    /// A credential, a database or a `.git`, which a grant's path must name.
    Guarded(Class, &'a Path),
    /// One recipient, branch or other target.
    Outward {
        /// The action's class.
        class: Class,
        /// The directory that it runs in.
        directory: &'a Path,
        /// The whole target.
        target: &'a str,
        /// This piece of it.
        name: &'a str,
    },
}

impl<'a> Need<'a> {
    /// Every piece of a call, or `None` if no grant can cover it.
    pub fn of(actions: &'a [Action]) -> Option<Vec<Self>> {
        let is_incomplete = |action: &Action| {
            action.effect != Effect::Record && matches!(action.extent, Extent::Files { incomplete: true, .. })
        };
        Self::seen_in(actions).filter(|_| !actions.iter().any(is_incomplete))
    }

    /// The same, but only as far as the call's folders were searched.
    pub fn seen_in(actions: &'a [Action]) -> Option<Vec<Self>> {
        let asked = actions.iter().filter(|action| action.effect != Effect::Record);
        let needs = asked.map(Self::of_one).collect::<Option<Vec<_>>>()?.concat();
        (!needs.is_empty()).then_some(needs)
    }

    /// What else a call needs of grants that were made at `granted`: the places from which its files were moved since.
    pub fn of_moves_since(actions: &'a [Action], granted: SystemTime) -> Vec<Self> {
        let mut needs = Vec::new();
        for action in actions.iter().filter(|action| action.effect != Effect::Record) {
            let Extent::Files { moves, .. } = &action.extent else { continue };
            for moved in moves.iter().filter(|moved| moved.time > granted) {
                needs.push(Self::Path(action.class, &moved.from));
                needs.extend(moved.is_guarded.then_some(Self::Guarded(action.class, &moved.from)));
            }
        }
        needs
    }

    fn of_one(action: &'a Action) -> Option<Vec<Self>> {
        let class = action.class;
        let needs: Vec<Self> = match &action.extent {
            _ if action.effect != Effect::Ask || class == Class::Tamper => return None,
            Extent::Files { paths, guarded, .. } if class.is_local() => (paths.iter())
                .map(|path| Self::Path(class, path))
                .chain(guarded.iter().map(|path| Self::Guarded(class, path)))
                .collect(),
            Extent::Outward { directory, target, names } if !class.is_local() => {
                names.iter().map(|name| Self::Outward { class, directory, target, name }).collect()
            }
            _ => return None,
        };
        (!needs.is_empty()).then_some(needs)
    }

    /// Its action's class.
    pub fn class(self) -> Class {
        match self {
            Self::Path(class, _) | Self::Guarded(class, _) | Self::Outward { class, .. } => class,
        }
    }
}
