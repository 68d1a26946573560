//! Adds calls and their outcomes.

use rusqlite::{Transaction, TransactionBehavior, params};
use sayso_model::{Outcome, Request};

use crate::{Call, Ending, Error, Store};

/// What a change survives, by the name that SQLite's `synchronous` has for it.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(crate) enum Survives {
    #[strum(serialize = "NORMAL")]
    Crash,
    #[strum(serialize = "FULL")]
    PowerCut,
}

impl Store {
    /// Records a call that has begun to wait. False if the history already has it.
    pub fn begin(&mut self, call: &Call) -> Result<bool, Error> {
        let Some(request) = self.to_store(call)? else { return Ok(false) };
        self.write(Survives::Crash, |transaction| insert(transaction, call, request))
    }

    /// Records how a call ended, and the call too if it is new. False if it had already ended.
    ///
    /// A human's decision, and a call that a grant covered, have reached the disk itself when this returns.
    pub fn end(&mut self, call: &Call, ending: &Ending) -> Result<bool, Error> {
        let by_human = matches!(ending.outcome, Outcome::Approved | Outcome::Consented | Outcome::Denied);
        let request = self.to_store(call)?;
        self.write(if by_human { Survives::PowerCut } else { Survives::Crash }, |transaction| {
            request.map(|request| insert(transaction, call, request)).transpose()?;
            let changed = transaction.execute(
                "UPDATE calls SET outcome = ?2, detail = ?3, waited_ms = ?4 WHERE uuid = ?1 AND outcome IS NULL",
                params![
                    call.id.to_string(),
                    ending.outcome.to_string(),
                    ending.detail,
                    ending.waited.map(|waited| clamp(waited.as_millis())),
                ],
            )?;
            for grant in ending.grants.iter().filter(|_| changed > 0) {
                transaction.execute(
                    "INSERT INTO grant_uses SELECT calls.id, grants.id FROM calls, grants
                     WHERE calls.uuid = ?1 AND grants.uuid = ?2",
                    [call.id.to_string(), grant.to_string()],
                )?;
            }
            Ok(changed > 0)
        })
    }

    /// Fails if a call could not be recorded now. It changes nothing.
    pub fn check_writable(&mut self) -> Result<(), Error> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute("DELETE FROM calls WHERE id = (SELECT min(id) - 1 FROM calls)", [])?;
        Ok(transaction.rollback()?)
    }

    /// What may be stored of a call, unless the history has it. All that is stored of a request passes through here,
    /// and before the write lock is taken, since masking a long command takes far longer than writing it.
    fn to_store(&self, call: &Call) -> rusqlite::Result<Option<Request>> {
        let is_known = self.connection.prepare("SELECT 1 FROM calls WHERE uuid = ?1")?.exists([call.id.to_string()])?;
        Ok((!is_known).then(|| call.request.redacted()))
    }

    pub(crate) fn write<T>(
        &mut self,
        survives: Survives,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        self.connection.pragma_update(None, "synchronous", <&str>::from(survives))?;
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

/// Adds the call as waiting, with that form of its request, unless another writer just has.
fn insert(transaction: &Transaction, call: &Call, request: Request) -> rusqlite::Result<bool> {
    let added = transaction.execute(
        "INSERT INTO calls (uuid, time_ms, agent, agent_name, session, host, tool, cwd, project, branch, demo, command)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uuid) DO NOTHING",
        params![
            call.id.to_string(),
            call.time.as_millisecond(),
            request.agent,
            request.agent_name,
            request.session,
            request.host,
            request.tool,
            request.cwd,
            request.project,
            request.branch,
            request.demo,
            request.command,
        ],
    )?;
    if added == 0 {
        return Ok(false);
    }
    let row = transaction.last_insert_rowid();
    let mut insert_action = transaction.prepare(
        "INSERT INTO actions (call_id, position, class, effect, rule, summary, target, object,
                              loss_files, loss_bytes, loss_commits, loss_text, reason, safer, steps)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, action) in (0_i64..).zip(request.actions) {
        let loss = action.loss.as_ref();
        insert_action.execute(params![
            row,
            position,
            action.class.to_string(),
            action.effect.to_string(),
            action.rule,
            action.summary,
            action.target,
            action.object,
            loss.map(|loss| clamp(loss.files)),
            loss.map(|loss| clamp(loss.bytes)),
            loss.map(|loss| clamp(loss.commits)),
            loss.map(|loss| &loss.text),
            action.reason,
            action.safer,
            serde_json::Value::from(action.steps).to_string(),
        ])?;
    }
    Ok(true)
}

pub(crate) fn clamp(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
