//! Each agent's settings: puts Sayso's hooks in, takes them out, and says whether they would run.
#![expect(clippy::indexing_slicing, reason = "only JSON values are indexed, and a key that is absent reads as null")]

mod command;
mod document;
mod entry;
mod file;
mod installer;
mod json;
mod obstacle;
mod plugin;
mod receipt;
mod runner;
mod schema;
mod settings;
mod settings_file;
mod switch;
mod trust;
mod user;
mod weakening;

use sha2::{Digest, Sha256};

pub use self::command::{Command, Wanted};
pub use self::entry::{Flaw, Hook};
pub use self::installer::{Edit, InstallError, Installer};
pub use self::obstacle::Obstacle;
pub use self::receipt::Receipts;
pub use self::runner::Runner;
pub use self::settings_file::SettingsFile;
pub use self::user::User;

// What each agent's table is written in.
pub(crate) use self::{
    json::Extras,
    schema::{Schema, is_text_if_any, is_typed_hook},
    settings::{Form, Settings, Shape, Trust, Unit, on_windows},
    switch::{Off, Switch},
    user::{Folder, Move, Place, system_file},
};

/// SHA-256, in hexadecimal.
fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
