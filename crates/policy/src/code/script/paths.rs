//! Paths taken apart and put together by their text alone. They may have holes.

use sayso_paths::text::has_drive;

use crate::programs::parent;
use crate::word;

/// The folder that holds a path.
pub fn folder_of(path: &str) -> String {
    let path = path.trim_end_matches('/');
    if path.contains('/') || word::is_known(path) { parent(path).to_owned() } else { word::hole("folder") }
}

pub fn name_of(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// A name's ending with its dot, which is unknown if the end of the name is.
pub fn ending_of(path: &str) -> String {
    match name_of(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) {
        Some((_, ending)) => format!(".{ending}"),
        None if word::is_known(name_of(path)) => String::new(),
        None => word::hole("ending"),
    }
}

/// Joins the parts of a path. If `restarts`, an absolute part replaces those before it.
pub fn join(parts: &[String], restarts: bool) -> String {
    let start = parts.iter().rposition(|part| restarts && (part.starts_with('/') || has_drive(part))).unwrap_or(0);
    let parts: Vec<&str> = parts.iter().skip(start).map(String::as_str).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { ".".to_owned() } else { word::bounded(parts.join("/")) }
}
