//! What a session is told as it starts.

use std::path::PathBuf;

use anyhow::Result;

use super::caller::Caller;

/// The lines for the model, if there is anything to say.
pub fn briefing(_caller: &Caller, _cwd: Option<PathBuf>) -> Result<Option<String>> {
    Ok(None)
}
