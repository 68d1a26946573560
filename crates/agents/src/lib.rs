//! Each agent's payloads, replies and settings file. Nothing else in Sayso knows one agent from another.
//!
//! An agent is a table of data, in a file of its own. To add one, write its table and list it in [`AGENTS`].

mod agent;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod envelope;
mod gemini;
mod goose;
mod install;
mod opencode;
mod payload;
mod probe;
mod qwen;
mod reply;
mod shell;
mod start;
mod surrogates;
mod tool;
mod transcript;

pub use agent::{Agent, EventKind, UnknownAgent};
pub use install::{
    Command, Edit, Flaw, Hook, InstallError, Installer, Obstacle, Receipts, Runner, SettingsFile, User, Wanted,
};
pub use payload::{Beginning, Delivery, Event, PayloadError};
pub use reply::REFUSED;
pub use start::{Start, may_concern_hooks};
pub use transcript::{PastCall, Transcript};

/// Every agent that Sayso guards.
pub static AGENTS: &[&Agent] = &[
    &claude::CLAUDE,
    &goose::GOOSE,
    &codex::CODEX,
    &gemini::GEMINI,
    &copilot::COPILOT,
    &qwen::QWEN,
    &opencode::OPENCODE,
    &cursor::CURSOR,
];
