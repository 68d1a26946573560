//! What a session is told as it starts.

use std::path::PathBuf;

use anyhow::Result;
use sayso_config::Config;

use super::caller::Caller;
use crate::setting;

/// The lines for the model, if there is anything to say.
pub fn briefing(caller: &Caller, cwd: Option<PathBuf>) -> Result<Option<String>> {
    let folder = cwd.or_else(|| caller.project()).map_or_else(setting::directory, Ok)?;
    Ok(Config::load(&setting::sources()?, &[&folder]).briefing())
}
