//! Another machine, by the name that the desktop's user has given it.

use std::fmt;

use serde::{Deserialize, Serialize};

const MAX_NAME_CHARS: usize = 64;

/// A machine whose agents may ask this desktop. Its `Display` form is the `host` of its requests and grants.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Host {
    /// How it reaches the desktop.
    pub kind: HostKind,
    /// What the user calls it.
    pub name: HostName,
}

/// How a host reaches the desktop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HostKind {
    /// Through a socket that the user's own `ssh` forwards.
    Ssh,
    /// Through a socket in a mounted folder.
    Container,
}

/// A name that is safe as a folder's, and that is no option and no syntax to a shell.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(String);

/// Why a text cannot name a host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a name has 1 to {MAX_NAME_CHARS} letters, digits and `._-@:+`, and starts with neither `-` nor `.`")]
pub struct BadName;

impl HostName {
    /// Whether a text is spelled as a name is, whatever its length.
    pub fn is_well_spelled(text: &str) -> bool {
        let fits = |c: char| c.is_alphanumeric() && !sayso_model::is_hidden(c) || "._-@:+".contains(c);
        !text.is_empty() && !text.starts_with(['-', '.']) && text.chars().all(fits)
    }

    /// The name itself.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for HostName {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        if Self::is_well_spelled(&text) && text.chars().count() <= MAX_NAME_CHARS {
            Ok(Self(text))
        } else {
            Err(BadName)
        }
    }
}

/// As in `devbox` or `container shop`. No name has a space, so no two hosts read alike.
impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            HostKind::Ssh => formatter.write_str(&self.name.0),
            HostKind::Container => write!(formatter, "container {}", self.name.0),
        }
    }
}
