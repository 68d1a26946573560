//! Changes the user's file, and keeps the rest of its text.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use toml_edit::{DocumentMut, Value};

use crate::{Config, Fault, Origin, RuleFile, Sources, read};

/// Why the user's file was left as it was.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    /// It has a mistake, or would have one.
    #[error("{0}")]
    Fault(Fault),
    /// It cannot be written.
    #[error("the rule file cannot be saved: {0}")]
    Write(#[from] io::Error),
}

impl Sources {
    /// Sets `wait` in the user's file.
    pub fn set_wait(&self, wait: Duration) -> Result<(), EditError> {
        self.set("wait", format!("{:#}", SignedDuration::try_from(wait).unwrap_or(SignedDuration::MAX)).into())
    }

    /// Sets `notifications` in the user's file.
    pub fn set_notifications(&self, are_on: bool) -> Result<(), EditError> {
        self.set("notifications", are_on.into())
    }

    /// Adds rules at the end of the user's file. Call it only after the human's click.
    pub fn append_rules(&self, rules: &str) -> Result<(), EditError> {
        self.edit(
            |text| if text.trim().is_empty() { rules.to_owned() } else { format!("{}\n\n{rules}", text.trim_end()) },
        )
    }

    fn set(&self, key: &str, mut value: Value) -> Result<(), EditError> {
        self.edit(|text| {
            // Text that does not parse is refused as it stands.
            let Ok(mut document) = text.parse::<DocumentMut>() else { return text.to_owned() };
            match document.get_mut(key).and_then(|old| old.as_value_mut()) {
                Some(old) => {
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                    document.to_string()
                }
                None => format!("{key} = {value}\n{}{text}", if text.starts_with(['[', '#']) { "\n" } else { "" }),
            }
        })
    }

    fn edit(&self, change: impl FnOnce(&str) -> String) -> Result<(), EditError> {
        let old = read::text(&self.user, Origin::User).map_err(EditError::Fault)?.unwrap_or_default();
        let new = change(&old.replace("\r\n", "\n"));
        let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
        let (mut config, file) = (Config::default(), RuleFile { path: self.user.clone(), origin: Origin::User });
        read::into(&mut config, Arc::new(file), &new, &self.home);
        match config.faults.into_iter().next() {
            Some(fault) => Err(EditError::Fault(fault)),
            None => Ok(sayso_model::replace_file(&self.user, &new)?),
        }
    }
}
