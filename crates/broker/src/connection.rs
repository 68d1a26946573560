//! One client: its message, then its reply.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use sayso_consent::{End, Grant, Question};
use sayso_protocol::{
    About, Error, MAX_MESSAGE_BYTES, Message, PULSE, PULSE_INTERVAL, Reply, decode_with_limits, encode,
};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::Clock;
use crate::desk::Desk;
use crate::hosts::Hosts;
use crate::origin::Origin;
use crate::sameness::Session;

/// How long a client has to send its whole message.
const PATIENCE: Duration = Duration::from_secs(5);
/// The same for a client on another machine, whose link may be slow.
const LINK_PATIENCE: Duration = Duration::from_secs(30);
/// The pause after a failed accept, which most often means that no file handle is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Waits for the next client.
pub(crate) async fn accept(listener: &Listener, clock: &dyn Clock) -> Stream {
    loop {
        match listener.accept().await {
            Ok(stream) => return stream,
            Err(_) => clock.sleep_until(clock.now() + ACCEPT_PAUSE).await,
        }
    }
}

/// Answers one client. An error is that client's own affair: it finds the connection closed, and refuses its call.
pub(crate) async fn answer(desk: Arc<Desk>, hosts: Arc<Hosts>, stream: Stream, origin: Origin) -> Result<(), Error> {
    let reply = tokio::select! {
        biased;
        never = pulse(&desk, &stream), if origin.host().is_some() => match never {},
        reply = reply(&desk, &hosts, &stream, &origin) => reply?,
    };
    match reply {
        Some(reply) => send(&desk, &stream, reply).await,
        None => Ok(()),
    }
}

/// Reads the message and acts on it. `None` if the reply has been sent already.
async fn reply(desk: &Desk, hosts: &Hosts, stream: &Stream, origin: &Origin) -> Result<Option<Reply>, Error> {
    let host = origin.host();
    let mut reader = BufReader::new(stream).take(MAX_MESSAGE_BYTES);
    let message = {
        let (mut line, patience) = (Vec::new(), if host.is_some() { LINK_PATIENCE } else { PATIENCE });
        tokio::select! {
            read = reader.read_until(b'\n', &mut line) => read?,
            () = desk.clock.sleep_until(desk.clock.now() + patience) => return Err(Error::TimedOut),
            _ = desk.stopping.wait() => return Err(Error::Closed),
        };
        // Windows may not say who a client is until something has been read.
        origin.check(stream)?;
        decode_with_limits(&line).map_err(|error| error.to_string()).and_then(|(message, limits)| {
            if let Some((host, limits)) = host.zip(limits) {
                desk.memory(|memory, _| memory.host_limits.insert(host.to_owned(), limits));
            }
            origin.admit(message)
        })
    };
    // A client says nothing more, so whatever ends this read withdraws its message.
    let mut rest = reader.into_inner();
    let gone = rest.read_u8();
    let done = |result: Result<(), String>| result.map_or_else(Reply::Rejected, |()| Reply::Done);
    Ok(Some(match message {
        Ok(Message::Ask(ask)) => Reply::Decided(desk.decide(*ask, gone).await),
        Ok(Message::Propose { terms, wait_ms, from_window }) => {
            Reply::Proposed(desk.propose(terms, from_window, Duration::from_millis(wait_ms.into()), gone).await)
        }
        Ok(Message::ProposeRule(call)) => Reply::Decided(desk.propose_rule(call, gone).await),
        Ok(Message::ProposeDisconnect(name)) => Reply::Decided(desk.confirm(Question::Disconnect(name), gone).await),
        Ok(Message::ListGrants) => Reply::Grants(
            desk.memory(|memory, _| memory.ledger.grants().filter(|grant| origin.sees(grant)).cloned().collect()),
        ),
        Ok(Message::Revoke(chosen)) => {
            let is_chosen = |grant: &Grant| origin.sees(grant) && chosen.has(grant, host);
            Reply::Grants(desk.end_grants(End::Revoked, is_chosen).await)
        }
        Ok(Message::SessionEnded { agent, session }) => {
            desk.end_session(Session { host, agent: &agent, id: &session }).await;
            Reply::Done
        }
        Ok(Message::Record(record)) => done(desk.record_reported(*record).await),
        // Any visit to the history finds its successor.
        Ok(Message::HistoryReplaced) => done(desk.recorder.now(|_| Ok(())).await.map_err(|why| why.to_string())),
        Ok(Message::Listen(host)) => {
            done(hosts.listen(&host).map_err(|why| format!("cannot listen for {host}: {why}")))
        }
        Ok(Message::About) => {
            let presenter = Arc::clone(&desk.presenter);
            let has_tray = tokio::task::spawn_blocking(move || presenter.has_tray()).await.unwrap_or(false);
            Reply::About(About { version: env!("CARGO_PKG_VERSION").into(), has_tray })
        }
        Ok(Message::OpenWindow) => {
            desk.presenter.open_window();
            Reply::Done
        }
        // These two dialogs outlast their client, which need not wait for them.
        Ok(Message::OfferRetry(id)) => {
            return tokio::join!(send(desk, stream, Reply::Done), desk.offer_retry(id)).0.map(|()| None);
        }
        Ok(Message::Correct(misread)) => {
            return tokio::join!(send(desk, stream, Reply::Done), desk.correct(misread)).0.map(|()| None);
        }
        Err(why) => Reply::Rejected(why),
    }))
}

/// Shows a host that its link is up, for as long as it is awaited.
async fn pulse(desk: &Desk, mut stream: &Stream) -> Infallible {
    loop {
        let next = desk.clock.now() + PULSE_INTERVAL;
        // A client that has gone is noticed by the read.
        let _ = stream.write_all(PULSE).await;
        desk.clock.sleep_until(next).await;
    }
}

async fn send(desk: &Desk, mut stream: &Stream, reply: Reply) -> Result<(), Error> {
    let reply = encode(&reply)?;
    tokio::select! {
        written = stream.write_all(&reply) => Ok(written?),
        () = desk.clock.sleep_until(desk.clock.now() + PATIENCE) => Err(Error::TimedOut),
    }
}
