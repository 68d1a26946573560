//! Puts to the human the changes that would make Sayso ask less, and adds a rule after their click.

use std::path::Path;
use std::time::Duration;

use sayso_config::Config;
use sayso_consent::Question;
use sayso_protocol::Decision;
use sayso_store::History;
use uuid::Uuid;

use crate::desk::Desk;

/// How long the dialog for a new rule, or for disconnecting an agent, waits.
const CONFIRM_WAIT: Duration = Duration::from_secs(60);

impl Desk {
    /// Shows the rules that would pass a recorded call, and saves them if the human approves. The client names only
    /// the call, so it has no say in their text.
    pub(crate) async fn propose_rule(&self, call: Uuid, gone: impl Future) -> Decision {
        let (history, sources) = (self.history.clone(), self.sources.clone());
        let draft = tokio::task::spawn_blocking(move || {
            let request =
                History::open(&history).and_then(|history| history.request(call)).map_err(|why| why.to_string())?;
            let request = request.ok_or("that call is no longer in the history")?;
            let config = Config::load(&sources, &[Path::new(&request.cwd)]);
            let text = config.narrow_rules(&request, &sources.home).map_err(|why| why.to_string())?;
            Ok((request, text))
        });
        let (request, text) = match draft.await.unwrap_or_else(|why| Err(why.to_string())) {
            Ok(draft) => draft,
            Err(why) => return Decision::Unavailable(why),
        };
        let question = Question::Rule { request, text: text.clone(), file: self.sources.user.clone() };
        match self.confirm(question, gone).await {
            Decision::Approved => self
                .sources
                .append_rules(&text)
                .map_or_else(|why| Decision::Unavailable(why.to_string()), |()| Decision::Approved),
            refusal => refusal,
        }
    }

    /// Puts to the human, in its turn, a change that would make Sayso ask less.
    pub(crate) async fn confirm(&self, question: Question, gone: impl Future) -> Decision {
        self.put(question, CONFIRM_WAIT, gone).await
    }
}
