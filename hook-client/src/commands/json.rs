//! JSON for a terminal.

use anyhow::Result;
use sayso_model::visible_json;
use serde::Serialize;

pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(visible_json(&serde_json::to_string(value)?))
}
