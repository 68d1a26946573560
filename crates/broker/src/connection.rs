//! One client: its message, then its reply.

use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::tokio::Stream;
use sayso_consent::End;
use sayso_protocol::{Error, MAX_MESSAGE_BYTES, Message, Reply, check_peer, decode, encode};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::desk::Desk;

/// How long a client has to send its whole message.
const PATIENCE: Duration = Duration::from_secs(5);

/// Answers one client. An error is that client's own affair: it finds the connection closed, and refuses its call.
pub(crate) async fn answer(desk: Arc<Desk>, stream: Stream) -> Result<(), Error> {
    check_peer(&stream)?;
    let mut reader = BufReader::new(&stream).take(MAX_MESSAGE_BYTES);
    let message = {
        let mut line = Vec::new();
        tokio::select! {
            read = reader.read_until(b'\n', &mut line) => read?,
            () = desk.clock.sleep_until(desk.clock.now() + PATIENCE) => return Err(Error::TimedOut),
            _ = desk.stopping.wait() => return Err(Error::Closed),
        };
        decode(&line)
    };
    // A client says nothing more, so whatever ends this read withdraws its message.
    let mut rest = reader.into_inner();
    let gone = rest.read_u8();
    let reply = match message {
        Ok(Message::Ask(ask)) => Reply::Decided(desk.decide(*ask, gone).await),
        Ok(Message::Propose { terms, wait_ms, from_window }) => {
            Reply::Proposed(desk.propose(terms, from_window, Duration::from_millis(wait_ms.into()), gone).await)
        }
        Ok(Message::ListGrants) => Reply::Grants(desk.memory(|memory, _| memory.ledger.grants().cloned().collect())),
        Ok(Message::Revoke(chosen)) => Reply::Grants(desk.end_grants(End::Revoked, |grant| chosen.has(grant)).await),
        Ok(Message::SessionEnded { agent, session }) => {
            desk.end_session(&agent, &session).await;
            Reply::Done
        }
        Ok(Message::OpenWindow) => {
            desk.presenter.open_window();
            Reply::Done
        }
        // These two dialogs outlast their client, which need not wait for them.
        Ok(Message::OfferRetry(id)) => return tokio::join!(send(&desk, &stream, Reply::Done), desk.offer_retry(id)).0,
        Ok(Message::Correct(misread)) => {
            return tokio::join!(send(&desk, &stream, Reply::Done), desk.correct(misread)).0;
        }
        Err(error) => Reply::Rejected(error.to_string()),
    };
    send(&desk, &stream, reply).await
}

async fn send(desk: &Desk, mut stream: &Stream, reply: Reply) -> Result<(), Error> {
    let reply = encode(&reply)?;
    tokio::select! {
        written = stream.write_all(&reply) => Ok(written?),
        () = desk.clock.sleep_until(desk.clock.now() + PATIENCE) => Err(Error::TimedOut),
    }
}
