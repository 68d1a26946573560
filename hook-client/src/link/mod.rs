//! The link between a desktop and a host: one `ssh`, with `sayso connect` at one end and `sayso link` at the other.
//!
//! The far end reports where it wants the socket. The desktop has `ssh` forward it there, and from then on writes a
//! byte now and again. The far end tries the socket, reports that it is up, and removes it when the bytes stop.

pub mod desktop;
pub mod far_end;
mod ssh;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::ssh::Ssh;

/// How often the desktop shows the far end that it is still there.
const BEAT: Duration = Duration::from_secs(3);

/// What the far end prints, as lines of the protocol.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Report {
    /// Forward the socket to this path.
    Awaiting(String),
    /// The app has answered through it.
    Up,
}
