//! A file's top level.

use std::time::Duration;

use sayso_model::Class;
use toml_spanner::Table;

use super::Reader;
use super::values::Entry;
use crate::{Origin, WAITS};

const KEYS: [&str; 5] = ["wait", "notifications", "trusted", "grants", "rule"];
const GRANT_KEYS: [&str; 2] = ["longest", "never"];

impl Reader<'_> {
    pub(super) fn settings(&mut self, table: &Table) {
        for entry in Entry::all(table) {
            let is_out_of_place = match entry.key {
                "trusted" => self.file.origin != Origin::User,
                key => self.file.project().is_some() && key != "rule" && KEYS.contains(&key),
            };
            match entry.key {
                key if is_out_of_place => {
                    let advice = "move it to `~/.sayso/config.toml`".to_owned();
                    self.ignore(entry.at, format!("`{key}` has no effect in this file"), advice);
                }
                "wait" => self.config.wait = self.duration(entry, WAITS).unwrap_or(self.config.wait),
                "notifications" => {
                    let is_on = entry.value.as_bool().or_else(|| self.wrong_type(entry, "`true` or `false`"));
                    self.config.notifications = is_on.unwrap_or(true);
                }
                "trusted" => entry.items().for_each(|item| self.trust(item)),
                "grants" => self.grants(entry),
                "rule" => self.rules(entry),
                key if super::rule::KEYS.contains(&key) && key != "timeout" => {
                    self.fault(entry.at, format!("`{key}` is outside any rule"), "put `[[rule]]` above it".to_owned());
                }
                _ => self.unknown_key(entry, &KEYS),
            }
        }
    }

    /// Reports a key that is not known where it stands. TOML gives a setting at the file's end to the last table.
    pub(super) fn stray_key(&mut self, entry: Entry, known: &[&str]) {
        if KEYS.contains(&entry.key) {
            let advice = "move it to the top of the file, above every `[…]` line".to_owned();
            self.fault(entry.at, format!("`{}` is a setting of the whole file", entry.key), advice);
        } else {
            self.unknown_key(entry, known);
        }
    }

    fn trust(&mut self, entry: Entry) {
        let Some(pattern) = self.path(entry) else { return };
        match pattern.base.filter(|_| pattern.rest.is_empty()) {
            Some(folder) => self.config.trusted.push(folder),
            None => {
                let advice = "list each project by its full path, as in \"~/code/shop\"".to_owned();
                self.fault(entry.at, format!("`{}` is not one folder", pattern.typed), advice);
            }
        }
    }

    fn grants(&mut self, entry: Entry) {
        let table = entry.value.as_table().or_else(|| self.wrong_type(entry, "`[grants]` on a line of its own"));
        for entry in table.into_iter().flat_map(Entry::all) {
            match entry.key {
                "longest" => {
                    if let Some(longest) = self.duration(entry, Duration::from_secs(1)..=Duration::from_secs(12 * 3600))
                    {
                        self.config.grants.longest = Some(self.config.grants.shorten(longest));
                    }
                }
                "never" => {
                    let classes = self.each(entry, Self::choice::<Class>);
                    self.config.grants.never.extend(classes);
                }
                _ => self.stray_key(entry, &GRANT_KEYS),
            }
        }
    }
}
