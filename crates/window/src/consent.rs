//! Asking for grants, and ending them.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sayso_consent::{On, Scope, Terms, Unfit};
use sayso_model::{Class, Outcome, Request};
use sayso_protocol::{Ask, Chosen, Decision, Granting, Message};
use sayso_store::GrantPage;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::broker::WAIT_MS;
use crate::{Backend, Places};

/// The form for a new grant, as it was filled in.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct GrantForm {
    classes: Vec<Class>,
    folder: String,
    /// A pattern. Empty for none.
    target: String,
    minutes: u32,
    /// Empty for any number.
    uses: String,
}

impl GrantForm {
    pub(crate) fn terms(mut self, places: &Places) -> Result<Terms> {
        let typed = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        self.classes.sort_unstable();
        self.classes.dedup();
        if self.classes.is_empty() {
            bail!("choose at least one thing to allow");
        }
        let path = places.folder(&self.folder)?;
        // An input method may have left full-width digits. In a name, such characters may be meant.
        let uses = typed(&self.uses).map(|uses| uses.nfkc().collect::<String>().parse::<NonZeroU32>()).transpose();
        let terms = Terms {
            host: None,
            holder: None,
            scopes: vec![Scope { classes: self.classes, path, on: typed(&self.target).map(On::Pattern) }],
            duration: Duration::from_secs(u64::from(self.minutes) * 60),
            uses: uses.context("the number of calls is a whole number from 1, or empty")?.map(NonZeroU32::get),
        };
        terms.check().map_err(|unfit| match unfit {
            Unfit::NoTarget(class) => anyhow!("`{class}` reaches beyond this computer, so it needs a target"),
            other => other.into(),
        })?;
        Ok(terms)
    }
}

impl Backend {
    pub(crate) fn past_grants(&self, limit: usize) -> Result<GrantPage> {
        self.glance(|history| history.past_grants(None, limit))
    }

    /// Succeeds once the human has approved it in the dialog.
    pub(crate) fn propose(&self, form: GrantForm) -> Result<()> {
        let terms = form.terms(&self.places)?;
        match self.broker()?.propose_from_window(terms, WAIT_MS)? {
            Granting::Granted(_) => Ok(()),
            Granting::Refused(decision) => bail!("nothing was granted, because {}", decision.why_not()),
        }
    }

    pub(crate) fn revoke(&self, id: Uuid) -> Result<()> {
        Ok(self.broker()?.grants(&Message::Revoke(Chosen::Id(id.to_string()))).map(drop)?)
    }

    pub(crate) fn revoke_all(&self) -> Result<()> {
        Ok(self.broker()?.grants(&Message::Revoke(Chosen::All)).map(drop)?)
    }

    pub(crate) fn offer_retry(&self, call: Uuid) -> Result<()> {
        Ok(self.broker()?.tell(&Message::OfferRetry(call))?)
    }

    pub(crate) fn demo(&self) -> Result<Outcome> {
        let request = Request::demo(&self.places.sources.home);
        let ask = Ask { id: Uuid::new_v4(), request, wait_ms: WAIT_MS, denied_since_prompt: false, route: None };
        match self.broker()?.ask(ask)? {
            Decision::Unavailable(why) => bail!(why),
            decision => Ok(decision.outcome()),
        }
    }
}
