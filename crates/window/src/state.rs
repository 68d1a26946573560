//! What every view needs.

use std::sync::atomic::Ordering;

use anyhow::Result;
use sayso_model::Class;
use sayso_store::{GrantRecord, History};
use serde::Serialize;
use uuid::Uuid;

use crate::memo::Memo;
use crate::{Backend, Live};

/// What seldom changes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Start {
    version: &'static str,
    /// The user's home folder.
    home: String,
    /// Whether the first-run view has been shown and left.
    welcomed: bool,
    /// The classes that a grant can name.
    grantable: Vec<Grantable>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Grantable {
    class: Class,
    /// Whether it goes by files alone, and so takes no target.
    local: bool,
}

/// What the page keeps asking for while it is open.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Pulse {
    /// Changes whenever a call or a grant is recorded or ends, whoever writes it, and after pruning.
    revision: String,
    /// How often the history has been pruned or replaced. Rows that were read before may be gone.
    prunes: u32,
    /// How many requests wait for an answer.
    waiting: usize,
    /// The live grants, oldest first.
    grants: Vec<GrantRecord>,
    /// The missed calls that can still be allowed.
    retries: Vec<Uuid>,
}

impl Backend {
    pub(crate) fn start(&self) -> Result<Start> {
        let never = self.config().grants.never;
        let classes = Class::grantable().filter(|class| !never.contains(class));
        Ok(Start {
            version: env!("CARGO_PKG_VERSION"),
            home: self.places.sources.home.display().to_string(),
            welcomed: self.memo().welcomed,
            grantable: classes.map(|class| Grantable { class, local: class.is_local() }).collect(),
        })
    }

    /// It outlives a history that cannot be read, so that grants can still be revoked. The views tell of that fault.
    pub(crate) fn pulse(&self) -> Result<Pulse> {
        let Live { waiting, grants, retries } = self.app.live();
        let cursor = self.glance(History::cursor).ok();
        let prunes = self.prunes.load(Ordering::Relaxed) + self.unindexed.replacements();
        let revision = serde_json::to_string(&(cursor, prunes))?;
        Ok(Pulse { revision, prunes, waiting, grants: grants.iter().map(GrantRecord::of).collect(), retries })
    }

    pub(crate) fn welcomed(&self) -> Result<()> {
        self.remember(&Memo { welcomed: true, ..self.memo() })
    }

    pub(crate) fn close(&self) -> Result<()> {
        self.app.close();
        Ok(())
    }

    pub(crate) fn quit(&self) -> Result<()> {
        self.app.quit();
        Ok(())
    }

    pub(crate) fn pick_folder(&self) -> Result<Option<String>> {
        Ok(self.app.pick_folder().map(|folder| self.places.show(&folder)))
    }
}
