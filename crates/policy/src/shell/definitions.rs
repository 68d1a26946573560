//! The functions that a script has defined.

use std::rc::Rc;

use rpds::{RedBlackTreeMap, RedBlackTreeSet};

/// How many bodies one name is followed with. The earliest and the latest are kept.
const MAX_BODIES: usize = 8;

/// By name, each body that a function may have. Cheap to clone.
pub struct Definitions<T> {
    bodies: RedBlackTreeMap<String, Vec<Rc<T>>>,
    /// The names that only a branch has defined, or that one has removed.
    doubtful: RedBlackTreeSet<String>,
    /// How many branches are being walked.
    pub branches: usize,
}

impl<T> Default for Definitions<T> {
    fn default() -> Self {
        Self { bodies: RedBlackTreeMap::new(), doubtful: RedBlackTreeSet::new(), branches: 0 }
    }
}

impl<T> Clone for Definitions<T> {
    fn clone(&self) -> Self {
        Self { bodies: self.bodies.clone(), doubtful: self.doubtful.clone(), branches: self.branches }
    }
}

impl<T: PartialEq> Definitions<T> {
    /// In a branch, or where a jump may skip it, the earlier bodies stay.
    pub fn define(&mut self, name: &str, body: Rc<T>, may_be_skipped: bool) {
        let is_sure = self.branches == 0 && !may_be_skipped;
        let mut bodies = if is_sure { Vec::new() } else { self.of(name).to_vec() };
        if is_sure {
            self.doubtful.remove_mut(name);
        } else if bodies.is_empty() {
            self.doubtful.insert_mut(name.to_owned());
        }
        bodies.retain(|earlier| *earlier != body);
        bodies.truncate(MAX_BODIES - 1);
        bodies.push(body);
        self.bodies.insert_mut(name.to_owned(), bodies);
    }

    pub fn remove(&mut self, name: &str, may_be_skipped: bool) {
        if self.branches == 0 && !may_be_skipped {
            self.bodies.remove_mut(name);
            self.doubtful.remove_mut(name);
        } else if !self.of(name).is_empty() {
            self.doubtful.insert_mut(name.to_owned());
        }
    }

    pub fn of(&self, name: &str) -> &[Rc<T>] {
        self.bodies.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the name may still be a program's, as `rm` is after `if dry_run; then rm() { …; }; fi`.
    pub fn is_doubtful(&self, name: &str) -> bool {
        self.doubtful.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.bodies.keys()
    }
}
