//! The classes of Tier 0.

use serde::{Deserialize, Serialize};

/// The kind of harm that a Tier-0 action does.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Class {
    /// Deleting files that have no other copy.
    Delete,
    /// Replacing such a file's content.
    Overwrite,
    /// Git dropping uncommitted work, a stash, a branch or the reflog.
    Discard,
    /// Rewriting or deleting a remote branch or tag.
    ForcePush,
    /// Dropping or emptying stored data.
    Database,
    /// Destroying infrastructure or hosted documents.
    Cloud,
    /// Releasing, deploying or making something public.
    Publish,
    /// Mail, chat and social posts.
    Send,
    /// Disks, accounts and the machine itself.
    System,
    /// Code that Sayso cannot read.
    Unseen,
    /// Switching Sayso off, or answering for the human.
    Tamper,
    /// Whatever a rule file guards without naming a class.
    Custom,
}

impl Class {
    /// Those that a grant can cover.
    pub fn grantable() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter().filter(|class| *class != Self::Tamper)
    }

    /// Whether it harms files, so that a grant goes by their paths and not by the working directory.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Delete | Self::Overwrite | Self::Discard)
    }

    /// Whether it acts on something beyond this computer, so that a grant must name its target.
    pub fn is_outward(self) -> bool {
        matches!(self, Self::ForcePush | Self::Database | Self::Cloud | Self::Publish | Self::Send)
    }
}
