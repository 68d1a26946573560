//! The two ways in which the user's own `ssh` is run.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use sayso_protocol::HostName;

/// The same text for every host. A shell that is not interactive seldom has the user's own folders on its `PATH`.
const FAR_END: &str = r#"sh -c 'PATH="$HOME/.local/bin:$HOME/.sayso/bin:$HOME/.cargo/bin:$PATH" exec sayso link'"#;

/// What the link cannot do without. The first value of an option stands, so these come before the user's.
const FIXED: [&str; 5] = [
    // A connection that is shared with the user's other sessions would keep the socket after `sayso connect` ends.
    "ControlMaster=yes",
    "ControlPersist=no",
    // The ports that the user's configuration forwards belong to their own sessions.
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
    "PermitLocalCommand=no",
];
/// What the user's options may override.
const DEFAULTS: [&str; 2] = ["ServerAliveInterval=5", "ServerAliveCountMax=3"];

/// How to reach a host.
pub struct Ssh {
    destination: String,
    options: Vec<OsString>,
}

impl Ssh {
    /// Fails on a destination that `ssh`, or a `ProxyCommand`'s shell, could take for anything else.
    pub fn new(destination: &str, options: &[OsString]) -> Result<Self> {
        let address = without_scheme(destination);
        ensure!(
            HostName::is_well_spelled(address) && address.split('@').all(HostName::is_well_spelled),
            "`{destination}` is no host: give `host`, `user@host` or an alias from your SSH configuration"
        );
        let starts_well = options.first().is_none_or(|first| first.as_encoded_bytes().starts_with(b"-"));
        ensure!(starts_well, "only options for `ssh` come after `--`, as in `-- -p 2222`");
        Ok(Self { destination: destination.to_owned(), options: options.to_vec() })
    }

    /// What the host is called unless the user says otherwise.
    pub fn default_name(&self) -> &str {
        without_scheme(&self.destination)
    }

    /// Logs in, and runs the far end. The connection takes orders on the socket at `control`.
    pub(super) fn session(&self, control: &str) -> Command {
        let mut command = Command::new("ssh");
        command.args(FIXED.iter().flat_map(|option| ["-o", option])).args(&self.options);
        command.args(DEFAULTS.iter().flat_map(|option| ["-o", option]));
        // No terminal, and neither the user's keys nor their display go along.
        command.args(["-T", "-a", "-x", "-S", control, "--", &self.destination, FAR_END]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Adds the forwarding to that session, which spares the user a second login. It reads no configuration, whose
    /// forwardings would be added too.
    pub(super) fn forward(&self, control: &str, far: &str, near: &str) -> Command {
        let mut command = Command::new("ssh");
        command.args(["-F", "/dev/null", "-S", control, "-O", "forward", "-R", &format!("{far}:{near}")]);
        command.args(["--", &self.destination]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

fn without_scheme(destination: &str) -> &str {
    destination.strip_prefix("ssh://").unwrap_or(destination)
}
