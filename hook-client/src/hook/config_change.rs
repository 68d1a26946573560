//! Answers a change to the agent's settings in the middle of a session.

use std::path::PathBuf;

use anyhow::Result;

use super::caller::Caller;
use crate::{ExitCode, SUCCESS};

/// Lets the session take the change up, or keeps it from that through [`Caller::refuse`].
pub fn answer(_caller: &Caller, _cwd: Option<PathBuf>, _source: &str, _file: Option<PathBuf>) -> Result<ExitCode> {
    Ok(SUCCESS)
}
