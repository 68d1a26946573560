//! The little that the window remembers from one time to the next.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use sayso_store::Seen;
use serde::{Deserialize, Serialize};

use crate::Backend;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memo {
    /// Whether the first-run view has been shown and left.
    pub(crate) welcomed: bool,
    /// Any other missed call is news.
    pub(crate) seen: Seen,
}

impl Backend {
    /// One that cannot be read only has the window show some things again.
    pub(crate) fn memo(&self) -> Memo {
        fs::read(self.memo_file()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn remember(&self, memo: &Memo) -> Result<()> {
        let file = self.memo_file();
        sayso_model::replace_file(&file, &serde_json::to_string(memo)?)
            .map_err(|why| anyhow!("cannot save `{}`: {why}", self.places.show(&file)))
    }

    fn memo_file(&self) -> PathBuf {
        self.places.home.path().join("window.json")
    }
}
