//! What a script takes from libraries, which is known only by how it was reached.

use std::rc::Rc;

use serde_json::Value as Json;

/// How many names and arguments on the way to something foreign are kept: the first ones, and the latest.
const MAX_TRAIL: usize = 16;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct Foreign {
    /// As in `boto3`, `client`, `delete_bucket`.
    pub names: Vec<String>,
    /// The arguments of the calls on the way.
    pub settings: Vec<Rc<Json>>,
    pub database: Option<Database>,
}

#[derive(Debug, Clone)]
pub struct Database {
    pub name: String,
    pub is_file: bool,
}

impl Foreign {
    pub fn named<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        let names = names.into_iter().take(MAX_TRAIL).map(|name| shortened(name.as_ref()));
        Self { names: names.collect(), ..Self::default() }
    }

    pub fn member(&self, name: &str) -> Self {
        let mut member = self.clone();
        push_within_limit(&mut member.names, shortened(name));
        member
    }

    pub fn with(&self, setting: Json) -> Self {
        let mut result = self.clone();
        push_within_limit(&mut result.settings, Rc::new(setting));
        result
    }
}

pub fn shortened(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

fn push_within_limit<T>(trail: &mut Vec<T>, item: T) {
    if trail.len() >= MAX_TRAIL {
        trail.remove(MAX_TRAIL / 2);
    }
    trail.push(item);
}
