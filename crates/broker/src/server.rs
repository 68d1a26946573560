//! The user's one app, and its main socket.

use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use interprocess::local_socket::tokio::Listener;
use jiff::Timestamp;
use sayso_config::Sources;
use sayso_consent::End;
use sayso_protocol::{Address, Home, HomeError};
use tokio::task::JoinSet;

use crate::desk::Desk;
use crate::hosts::Hosts;
use crate::origin::Origin;
use crate::recorder::Recorder;
use crate::{Clock, Presenter, connection, os};

/// The lock and the socket, ready to serve. Clients that connect now wait for [`Server::serve`].
#[derive(Debug)]
pub struct Server {
    // Dropped in this order: the socket is removed, by its address, while the lock is still held.
    listener: Listener,
    _address: Address,
    home: Home,
    _lock: File,
}

/// Why this process cannot be the user's app.
#[derive(Debug, thiserror::Error)]
pub enum BindError {
    /// Another process holds the lock. It may not be listening yet.
    #[error("Sayso is already running")]
    AlreadyRunning,
    /// Sayso's folder cannot be used.
    #[error(transparent)]
    Home(#[from] HomeError),
    /// The lock or the socket failed.
    #[error("cannot listen in `{folder}`: {cause}")]
    Listen {
        /// Sayso's folder.
        folder: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

impl Server {
    /// Takes the single-instance lock and, under it, binds the socket.
    ///
    /// Await it on the runtime that will serve.
    pub async fn bind(home: &Home) -> Result<Self, BindError> {
        let failed = |cause| BindError::Listen { folder: home.path().to_owned(), cause };
        home.create()?;
        let lock = File::create(home.lock()).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => BindError::AlreadyRunning,
            TryLockError::Error(cause) => failed(cause),
        })?;
        let address = home.address().map_err(failed)?;
        let listener = os::listen(&address).await.map_err(failed)?;
        Ok(Self { listener, _address: address, home: home.clone(), _lock: lock })
    }

    /// Serves until `stop` ends. Then it interrupts each waiting request, ends each grant, and returns.
    ///
    /// `sources` are the rule files, which limit grants.
    pub async fn serve(
        self,
        sources: Sources,
        presenter: Arc<dyn Presenter>,
        clock: Arc<dyn Clock>,
        stop: impl Future,
    ) {
        let desk = Arc::new(Desk::new(presenter, clock, self.home.history(), sources));
        let (hosts, mut arrivals) = Hosts::start(self.home, desk.clock.clone());
        let mut clients = JoinSet::new();
        end_orphans(&desk.recorder).await;
        let watcher = tokio::spawn({
            let desk = desk.clone();
            async move {
                tokio::select! {
                    () = desk.watch_grants() => {}
                    () = desk.recorder.keep_settling() => {}
                }
            }
        });
        tokio::pin!(stop);
        loop {
            tokio::select! {
                _ = &mut stop => break,
                Some(_) = clients.join_next() => {}
                stream = connection::accept(&self.listener, &*desk.clock) => {
                    clients.spawn(connection::answer(desk.clone(), hosts.clone(), stream, Origin::Desktop));
                }
                Some((stream, origin)) = arrivals.recv() => {
                    clients.spawn(connection::answer(desk.clone(), hosts.clone(), stream, origin));
                }
            }
        }
        drop((self.listener, arrivals));
        let _ = desk.stopping.set(());
        while clients.join_next().await.is_some() {}
        let _ = watcher.await;
        desk.end_grants(End::AppStopped, |_| true).await;
        desk.recorder.settle().await;
    }
}

/// Clears up after a killed app. If the history cannot be written, this one still serves, to work once it can be.
async fn end_orphans(recorder: &Recorder) {
    let started = Timestamp::now();
    if recorder.now(move |store| store.end_orphans(Timestamp::MAX, started)).await.is_err() {
        recorder.owe(move |store| store.end_orphans(started, started)).await;
    }
}
