//! The desktop's end of one link, from logging in to its drop.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, anyhow};
use sayso_model::visible;
use sayso_protocol::{Address, Error, Home, Host, decode, is_plain_socket_path};

use super::{BEAT, Report, Ssh};

/// A longer line from the host is taken in pieces.
const MAX_LINE_BYTES: u64 = 4096;
/// How long `ssh` has to finish once the far end's output has ended.
const WINDING_UP: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(10);

/// What `ssh` says when trying again would only get the user locked out, or prompt them for ever.
const TURNED_AWAY: [&str; 3] =
    ["Permission denied (", "Too many authentication failures", "Host key verification failed"];

/// How `ssh` exits: with the far shell's status, or with its own.
const USAGE_ERROR: i32 = 2;
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;
const SSH_FAILED: i32 = 255;

/// Why a link did not come up.
pub enum Failure {
    /// It may be different next time.
    Passing(anyhow::Error),
    /// It stays so until the user does something.
    Lasting(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Passing(error.into())
    }
}

enum Event {
    Said(Vec<u8>),
    Complained(Vec<u8>),
    /// The far end's output has ended.
    Ended,
}

/// A link that is up, or on its way. Dropping it ends its `ssh`.
pub struct Link {
    ssh: Child,
    events: Receiver<Event>,
    /// When the far end is next shown that the desktop is there. `None` until the socket is forwarded.
    next_beat: Option<Instant>,
    is_turned_away: bool,
    /// The host's socket on the desktop, whose path `ssh` uses for each request.
    _near: Address,
}

impl Link {
    /// Logs in, forwards the host's socket, and returns once the app has answered through it.
    pub fn open(home: &Home, host: &Host, ssh: &Ssh) -> Result<Self, Failure> {
        let (mut near, mut control) = (home.host_address(host)?, Address::of(&home.host_folder(host), "ssh.sock")?);
        let (near_path, control_path) = (near.plain_path()?, control.plain_path()?);
        let _ = fs::remove_file(control.path());
        let mut link = Self::start(ssh, &control_path, near)?;

        let far_path = match link.next_report() {
            Some(Ok(Report::Awaiting(path))) if is_plain_socket_path(&path) => path,
            Some(Err(Error::PeerOlder)) => return Err(mismatch(host, "an older")),
            Some(Err(Error::PeerNewer)) => return Err(mismatch(host, "a newer")),
            Some(_) => return Err(Failure::Lasting(anyhow!("what answers on {host} is not `sayso`"))),
            None => return Err(link.why_it_ended(host)),
        };
        let forwarded = ssh.forward(&control_path, &far_path, &near_path).status();
        // Any program of the user's could otherwise log in to the host through it.
        let _ = fs::remove_file(control.path());
        if !forwarded?.success() {
            return Err(Failure::Passing(anyhow!(
                "{host} refuses to forward a socket: its `sshd_config` needs `AllowStreamLocalForwarding` and \
                 `AllowTcpForwarding` to be `yes` or `remote`, and your key there must not be `restrict`ed"
            )));
        }
        link.next_beat = Some(Instant::now());
        match link.next_report() {
            Some(Ok(Report::Up)) => Ok(link),
            _ => Err(link.why_it_ended(host)),
        }
    }

    /// Returns when the link drops.
    pub fn hold(mut self) {
        while self.next_report().is_some() {}
        self.wind_up();
    }

    fn start(ssh: &Ssh, control: &str, near: Address) -> Result<Self, Failure> {
        let mut ssh =
            ssh.session(control).spawn().map_err(|why| Failure::Lasting(anyhow!("cannot run `ssh`: {why}")))?;
        let (sender, events) = mpsc::sync_channel(0);
        let (said, complained) = ssh.stdout.take().zip(ssh.stderr.take()).context("`ssh` has no output")?;
        thread::spawn({
            let sender = sender.clone();
            move || relay(complained, Event::Complained, &sender)
        });
        thread::spawn(move || {
            relay(said, Event::Said, &sender);
            sender.send(Event::Ended)
        });
        Ok(Self { ssh, events, next_beat: None, is_turned_away: false, _near: near })
    }

    /// The far end's next report, or `None` when it has ended. Other lines come from the user's shell there.
    fn next_report(&mut self) -> Option<Result<Report, Error>> {
        loop {
            if self.next_beat.is_some_and(|time| time <= Instant::now()) {
                self.ssh.stdin.as_mut()?.write_all(b"\n").ok()?;
                self.next_beat = Some(Instant::now() + BEAT);
            }
            let wait = self.next_beat.map_or(Duration::MAX, |time| time.saturating_duration_since(Instant::now()));
            match self.events.recv_timeout(wait) {
                Ok(Event::Said(line)) if line.starts_with(br#"{"version":"#) => return Some(decode(&line)),
                Ok(Event::Complained(line)) => self.pass_on(&line),
                Ok(Event::Said(_)) | Err(RecvTimeoutError::Timeout) => {}
                Ok(Event::Ended) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }

    /// Shows a line from `ssh` or the host, as text and nothing more.
    fn pass_on(&mut self, line: &[u8]) {
        let line = String::from_utf8_lossy(line);
        self.is_turned_away |= TURNED_AWAY.iter().any(|words| line.contains(words));
        let _ = writeln!(io::stderr(), "{}", visible(line.trim_end()));
    }

    /// Passes on the last words of `ssh`, and returns its exit code if it ends in time.
    fn wind_up(&mut self) -> Option<i32> {
        let give_up = Instant::now() + WINDING_UP;
        while let Ok(event) = self.events.recv_timeout(give_up.saturating_duration_since(Instant::now())) {
            match event {
                _ if Instant::now() >= give_up => break,
                Event::Complained(line) => self.pass_on(&line),
                Event::Said(_) | Event::Ended => {}
            }
        }
        loop {
            match self.ssh.try_wait().ok()? {
                None if Instant::now() < give_up => thread::sleep(EXIT_POLL),
                status => return status?.code(),
            }
        }
    }

    fn why_it_ended(&mut self, host: &Host) -> Failure {
        match self.wind_up() {
            _ if self.is_turned_away => Failure::Lasting(anyhow!("`ssh` cannot log in to {host}")),
            Some(NOT_FOUND) => {
                Failure::Lasting(anyhow!("`sayso` is not installed on {host}: put it in `~/.local/bin` there"))
            }
            Some(CANNOT_RUN) => {
                Failure::Lasting(anyhow!("the `sayso` on {host} cannot run there: build it on that machine"))
            }
            // It does not know `sayso link`.
            Some(USAGE_ERROR) => mismatch(host, "an older"),
            Some(SSH_FAILED) | None => Failure::Passing(anyhow!("`ssh` cannot reach {host}")),
            Some(code) => Failure::Passing(anyhow!("`sayso link` on {host} ended with status {code}")),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.ssh.kill().and_then(|()| self.ssh.wait());
    }
}

fn mismatch(host: &Host, age: &str) -> Failure {
    Failure::Lasting(anyhow!("the `sayso` on {host} speaks {age} protocol: install the same version on both machines"))
}

fn relay(output: impl Read, event: fn(Vec<u8>) -> Event, events: &SyncSender<Event>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        if !read.is_ok_and(|bytes| bytes > 0) || events.send(event(line)).is_err() {
            return;
        }
    }
}
