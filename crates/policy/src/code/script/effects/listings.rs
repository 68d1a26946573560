//! Calls that list files.

use super::super::value::MAX_ITEMS;
use super::{Script, Value};
use crate::files::glob;
use crate::word;

impl Script<'_, '_, '_> {
    pub(super) fn matching(&mut self, pattern: &str, hidden_too: bool) -> Vec<String> {
        let found = glob::expand(self.walk, &self.shell, pattern, pattern, hidden_too);
        let unknown = || pattern.replacen(['*', '?', '['], &(word::hole("") + "*"), 1);
        match found.as_slice() {
            [only]
                if only == pattern
                    && glob::has_wildcard(pattern)
                    && word::is_known(pattern)
                    && self.shell.host.is_none() =>
            {
                Vec::new()
            }
            _ if found.len() > MAX_ITEMS => vec![unknown()],
            _ => found,
        }
    }

    pub(super) fn children(&self, folder: &str) -> Option<Vec<(String, bool)>> {
        self.walk
            .may_look_closer()
            .then(|| glob::list(self.walk, &self.shell, folder))?
            .filter(|names| names.len() <= MAX_ITEMS)
    }

    /// Each folder with the folders and files in it, as `os.walk` yields them. A large tree has one unknown level.
    pub(super) fn tree(&mut self, top: String) -> Value {
        let (mut levels, mut folders, mut count) = (Vec::new(), vec![top.clone()], 0);
        while let Some(folder) = folders.pop() {
            let Some(children) = self.children(&folder).filter(|_| count <= MAX_ITEMS) else {
                let unknown = vec![(word::hole("name"), true), (word::hole("name"), false)];
                levels = vec![(format!("{top}/{}", word::hole("folder")), unknown)];
                break;
            };
            count += children.len();
            folders.extend(
                children.iter().filter(|(_, is_folder)| *is_folder).map(|(name, _)| format!("{folder}/{name}")),
            );
            levels.push((folder, children));
        }
        let level = |(folder, children): (String, Vec<(String, bool)>)| {
            let [inner, files] = [true, false].map(|wanted| {
                self.heap.texts(children.iter().filter(|(_, is_folder)| *is_folder == wanted).map(|(name, _)| name))
            });
            self.heap.list([Value::text(folder), inner, files])
        };
        let levels: Vec<Value> = levels.into_iter().map(level).collect();
        self.heap.list(levels)
    }
}
