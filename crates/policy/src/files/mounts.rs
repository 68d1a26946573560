//! The folders of a container that are really folders here.

use std::collections::BTreeMap;
use std::path::Path;

use super::locate::{MAX_PATH_BYTES, tidy};

/// Pairs of a folder there and a folder here, in the order that `mounted` searches.
pub fn mount_table<'m>(mounts: impl Iterator<Item = (&'m str, String)>) -> Vec<(String, String)> {
    mounts.map(|(there, here)| (tidy(there), here)).collect::<BTreeMap<_, _>>().into_iter().collect()
}

/// What a tidy path there is here, by the innermost mount that holds it.
pub(super) fn mounted(table: &[(String, String)], path: &str) -> Option<String> {
    let path = Path::new(path);
    let folders = path.ancestors().filter(|folder| folder.as_os_str().len() <= MAX_PATH_BYTES);
    folders.filter_map(Path::to_str).find_map(|folder| {
        let (_, here) = table.get(table.binary_search_by_key(&folder, |(there, _)| there).ok()?)?;
        Some(Path::new(here).join(path.strip_prefix(folder).ok()?).to_string_lossy().into_owned())
    })
}
