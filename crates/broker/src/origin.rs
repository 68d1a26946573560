//! Which socket a message arrived on, and what that allows. Nothing that a client says has a part in it.

use interprocess::local_socket::tokio::Stream;
use sayso_consent::Grant;
use sayso_model::{Outcome, Request, THIS_COMPUTER, clip, mask_secrets};
use sayso_protocol::{Error, HostKind, Message, Record};
use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;
use uuid::{Builder, Uuid};

use crate::os::check_peer;

const MAX_DETAIL_CHARS: usize = 1000;

pub(crate) enum Origin {
    /// The main socket.
    Desktop,
    /// A host's socket.
    Host { kind: HostKind, name: String, _place: OwnedSemaphorePermit },
}

impl Origin {
    pub(crate) fn host(&self) -> Option<&str> {
        match self {
            Self::Desktop => None,
            Self::Host { name, .. } => Some(name),
        }
    }

    /// Fails unless the client may use this socket at all.
    pub(crate) fn check(&self, stream: &Stream) -> Result<(), Error> {
        match self {
            // A container's users have any ids. Only the mount leads to its socket, past the user's private folder.
            Self::Host { kind: HostKind::Container, .. } => Ok(()),
            Self::Desktop | Self::Host { kind: HostKind::Ssh, .. } => check_peer(stream),
        }
    }

    /// Whether the client may list and revoke a grant.
    pub(crate) fn sees(&self, grant: &Grant) -> bool {
        self.host().is_none_or(|host| grant.terms.are_for(Some(host)))
    }

    /// The message as it is to be acted on, or why it is not.
    pub(crate) fn admit(&self, mut message: Message) -> Result<Message, String> {
        match (self.host(), &mut message) {
            (Some(host), message) => confine(message, host)?,
            (None, Message::Ask(ask)) => ask.request.host = None,
            (None, Message::Record(_)) => return Err("only another machine reports its calls".into()),
            (None, _) => {}
        }
        Ok(message)
    }
}

/// Makes a message speak of `host` alone. A host can send only those that are listed here.
fn confine(message: &mut Message, host: &str) -> Result<(), String> {
    match message {
        Message::Ask(ask) => claim(&mut ask.id, &mut ask.request, host),
        Message::Record(record) if is_reportable(record) => {
            claim(&mut record.id, &mut record.request, host);
            record.detail = record.detail.as_ref().map(|detail| clip(&mask_secrets(detail), MAX_DETAIL_CHARS));
        }
        Message::Propose { terms, from_window, .. } => {
            *from_window = false;
            terms.iter_mut().for_each(|terms| terms.host = Some(host.to_owned()));
        }
        Message::ListGrants | Message::Revoke(_) | Message::SessionEnded { .. } => {}
        _ => return Err("another machine cannot ask for that".into()),
    }
    Ok(())
}

/// Only the app can say what a human answered.
fn is_reportable(record: &Record) -> bool {
    use Outcome::{Cancelled, Forbidden, Interrupted, Recorded, TimedOut, Unavailable};
    matches!(record.outcome, Forbidden | Recorded | Unavailable | TimedOut | Cancelled | Interrupted)
        && !record.request.actions.is_empty()
}

/// Marks a call as the host's. Its id is derived from the host's name, so that no choice of id reaches another's row.
fn claim(id: &mut Uuid, request: &mut Request, host: &str) {
    let digest = Sha256::new().chain_update(id.as_bytes()).chain_update(host).finalize();
    *id = Builder::from_custom_bytes(digest.first_chunk().copied().unwrap_or_default()).into_uuid();
    request.host = Some(host.to_owned());
    for action in &mut request.actions {
        if let Some(place) = action.target.strip_suffix(THIS_COMPUTER) {
            action.target = format!("{place}{host}");
        }
    }
}
