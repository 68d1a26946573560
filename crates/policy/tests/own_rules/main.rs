//! The rules of an organisation, a user and a project. Commands are only ever judged here, never run.
#![allow(clippy::unwrap_used, reason = "a broken fixture should panic")]

#[path = "../common/mod.rs"]
mod common;
mod conditions;
mod examples;
mod precedence;
