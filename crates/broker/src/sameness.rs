//! What makes two calls, or two sessions, the same.

use sayso_model::Request;
use sha2::{Digest, Sha256};

/// One session of one agent. Ids repeat from one machine to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Session<'a> {
    pub(crate) host: Option<&'a str>,
    pub(crate) agent: &'a str,
    pub(crate) id: &'a str,
}

impl<'a> Session<'a> {
    pub(crate) fn of(request: &'a Request) -> Self {
        Self { host: request.host.as_deref(), agent: &request.agent, id: &request.session }
    }

    /// No host's name is empty.
    fn parts(self) -> [&'a str; 3] {
        [self.host.unwrap_or_default(), self.agent, self.id]
    }
}

/// Whether a session makes the same call again.
pub(crate) fn is_same_call(a: &Request, b: &Request) -> bool {
    call_parts(a) == call_parts(b)
}

fn call_parts(request: &Request) -> [&str; 6] {
    let [host, agent, session] = Session::of(request).parts();
    [host, agent, session, &request.tool, &request.cwd, &request.command]
}

/// Stands for a call or a session that only has to be known again, however long it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub(crate) fn of_call(request: &Request) -> Self {
        Self::of(&call_parts(request))
    }

    pub(crate) fn of_session(session: Session) -> Self {
        Self::of(&session.parts())
    }

    fn of(parts: &[&str]) -> Self {
        let add = |hash: Sha256, part: &&str| hash.chain_update(part.len().to_le_bytes()).chain_update(part);
        Self(parts.iter().fold(Sha256::new(), add).finalize().into())
    }
}
