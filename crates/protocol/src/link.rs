//! The far end of a link: the sockets on a host that lead to a desktop.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::os::MOUNT;
use crate::{Address, Client, Error, Home};

/// What the app sends to a host as soon as it connects, and then until its reply. To JSON it is only white space.
pub const PULSE: &[u8; 1] = b" ";
/// How often the app sends it.
pub const PULSE_INTERVAL: Duration = Duration::from_secs(1);

/// How long a link has to bring the first pulse. A forwarded socket accepts connections long after its desktop has
/// gone to sleep, so nothing is sent before that.
pub(crate) const FIRST_PULSE: Duration = Duration::from_secs(3);
/// How long a link that was up may stay silent. Longer, so that a hiccup costs no open dialog.
pub(crate) const SILENCE: Duration = Duration::from_secs(8);

impl Home {
    /// The folder of the sockets that desktops have forwarded to this machine.
    pub fn links(&self) -> PathBuf {
        self.path().join("links")
    }

    /// The names of those sockets, newest first.
    pub fn link_names(&self) -> Vec<String> {
        let files = fs::read_dir(self.links()).into_iter().flatten().flatten();
        let mut names: Vec<_> = files
            .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.file_name().into_string().ok()?)))
            .collect();
        names.sort();
        names.into_iter().rev().map(|(_, name)| name).collect()
    }

    /// Whether this machine is a host of some desktop, and has never run an app of its own.
    pub fn relies_on_link(&self) -> bool {
        (self.links().exists() || Path::new(MOUNT).exists()) && !self.lock().exists()
    }

    /// Where one of the forwarded sockets is.
    pub fn link_address(&self, name: &str) -> io::Result<Address> {
        Address::of(&self.links(), name)
    }
}

impl Client {
    /// Connects to each desktop whose link is up, as the iterator is advanced. The newest link comes first.
    pub fn through_links(home: &Home, deadline: Instant) -> impl Iterator<Item = Self> {
        let forwarded = home.link_names().into_iter().map(move |name| Self::through_link(home, &name, deadline));
        // Seen from a container the app's user may be anyone, or nobody. Only root can mount or make this folder.
        let mounted = std::iter::once_with(move || {
            Self::open(&Address::within(Path::new(MOUNT))?, deadline, |_| Ok(()))?.await_pulse()
        });
        forwarded.chain(mounted).flatten()
    }

    /// Connects through one forwarded socket.
    pub fn through_link(home: &Home, name: &str, deadline: Instant) -> Result<Self, Error> {
        Self::open(&home.link_address(name)?, deadline, crate::os::check_forwarder)?.await_pulse()
    }
}
