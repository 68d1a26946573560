//! What a client fetches, and the file that it saves that in.

use super::endpoint::Endpoint;
use crate::files::{self, Content};
use crate::programs::Call;
use crate::walk::Walk;
use crate::word;

/// The name under which a client saves a URL.
pub(super) fn file_name(url: &str) -> &str {
    let address = url.split(['?', '#']).next().unwrap_or_default();
    address.rsplit("://").next().and_then(|rest| rest.rsplit_once('/')).map_or("", |(_, name)| name)
}

/// Writes a download to a file, so that running it later is running what nobody has seen.
pub(super) fn save(walk: &mut Walk, call: &Call, download: &str, folder: Option<&str>, path: &str) {
    if !path.is_empty() && path != "-" {
        let path = folder.map_or_else(|| path.to_owned(), |folder| format!("{folder}/{path}"));
        files::write(walk, call.shell, &path, Content::Text(download));
    }
}

/// What a client fetches: unknown text, labelled by the host alone, since the rest of a URL may be a secret.
pub(super) fn fetched(call: &Call) -> String {
    let url = call.args.iter().find(|word| word.starts_with("http://") || word.starts_with("https://"));
    word::output_of([call.program.to_owned()].into_iter().chain(url.map(|url| Endpoint::new(url).host)))
}
