//! What programs, task runners, scripts and services' calls would do.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod growth;
mod mcp;
mod scripts;
mod services;
mod tasks;
