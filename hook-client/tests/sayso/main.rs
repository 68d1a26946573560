//! The real `sayso`, with no display.
#![cfg(test)]
#![cfg(unix)]

mod agents;
mod alone;
mod consent;
mod doctor;
mod explain;
mod install;
mod log;
mod reloading;
mod remote;
mod replay;
mod rules;
mod starting;
mod user;
mod with_app;
