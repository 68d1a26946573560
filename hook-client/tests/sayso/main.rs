//! The real `sayso`, with no display.
#![cfg(test)]

mod agents;
mod alone;
mod consent;
mod doctor;
mod explain;
mod install;
#[cfg(target_os = "linux")]
mod limits;
mod log;
mod reloading;
#[cfg(unix)]
mod remote;
mod replay;
mod rules;
#[cfg(unix)]
mod starting;
#[cfg(unix)]
mod upgrading;
mod user;
#[cfg(windows)]
mod windows;
mod with_app;
