//! Secrets in a URL: its password, a token in the user's place, and a webhook's path.

use super::text::is_quote;
use super::{Scan, Word, among_any_case, ends_with, shapes};

/// Services whose key is a part of the path.
const KEYED_HOSTS: &str = ".infura.io .alchemy.com .quiknode.pro";

/// Splits a URL, with or without a scheme, into its `user:password` and all that follows the `@`. The first is
/// empty if there is none, and neither has the scheme. A password may hold an unescaped `@`, `/`, `?` or `#`.
pub fn split_login(url: &str) -> (&str, &str) {
    let is_scheme = |scheme: &str| !scheme.contains(['/', '?', '@']);
    let (scheme, rest) = url.split_once("://").filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", url));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    // What follows the last colon of an authority is a port, a variable, or else the start of a password.
    let is_cut_short = |(_, port): (&str, &str)| {
        let is_variable = port.starts_with(['$', '{', '%']) || !port.is_ascii();
        !port.bytes().all(|byte| byte.is_ascii_digit()) && !is_variable && !authority.starts_with('[')
    };
    let at = match authority.rfind('@') {
        // A web address may have an `@` in its path. A database's has none.
        Some(at) if scheme.is_empty() || scheme.contains("http") || !authority.contains(':') => Some(at),
        Some(at) => rest.split('?').next().and_then(|address| address.rfind('@')).max(Some(at)),
        None if authority.rsplit_once(':').is_some_and(is_cut_short) => rest.rfind('@'),
        None => None,
    };
    at.and_then(|at| rest.get(..at).zip(rest.get(at + 1..))).unwrap_or(("", rest))
}

pub fn find(scan: &mut Scan, word: &Word) {
    let text = scan.text;
    let has_scheme = text.has(word.end, "://");
    let opener = text.before(word.start);
    let starts = opener.is_ascii_whitespace() || is_quote(opener) || opener == b'=';
    if !(has_scheme || starts && text.at(word.end) == b':') {
        return;
    }
    let end = text.seek(word.end, |index| {
        let is_around_password = text.before(index) == b':' || text.at(index + 1) == b'@';
        text.at(index).is_ascii_whitespace() || text.quote_at(index).is_some() && !is_around_password
    });
    let (login, address) = split_login(text.slice(word.start..end));
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    // With no scheme, `user:ann@example.com` is a member and `shop:v1@sha256:…` an image.
    if !(has_scheme || has_port || host.starts_with("tcp(") || host.starts_with("unix(")) {
        return;
    }
    if !login.is_empty() {
        let at = end - address.len() - 1;
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let quote = usize::from(password.len() > 1 && password.starts_with(['"', '\'']));
        scan.mask(at - password.len() + quote..at - quote);
        if shapes::is_opaque(user) || password.is_empty() && among_any_case("redis rediss nats", word.text) {
            scan.mask(at - login.len()..at - login.len() + user.len());
        }
    }
    webhook(scan, host, path, end - path.len());
}

/// Whoever knows a webhook's path can post to it.
fn webhook(scan: &mut Scan, host: &str, path: &str, mut start: usize) {
    let is_for_hooks = host.contains("hook") || among_any_case("hc-ping.com nosnch.in", host);
    let mut is_secret = is_for_hooks || KEYED_HOSTS.split(' ').any(|keyed| host.ends_with(keyed));
    let mut segments = path.split(['?', '#', ';', ')']).next().unwrap_or_default().split('/').peekable();
    while let Some(segment) = segments.next() {
        let is_last = segments.peek().is_none_or(|next| next.is_empty());
        let is_word = segment.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_.".contains(&byte));
        if segment.starts_with("bot") && (host.ends_with("telegram.org") || segment.contains(':')) {
            scan.mask(start + "bot".len()..start + segment.len());
        } else if is_secret
            && (shapes::is_opaque(segment)
                || shapes::is_mixed(segment)
                || segment.starts_with('$')
                || is_for_hooks && is_last && !is_word)
        {
            scan.mask(start..start + segment.len());
        }
        is_secret |= ends_with(segment, "hook") || ends_with(segment, "hooks");
        is_secret |= among_any_case("key token trigger ping push deploy heartbeat", segment);
        start += segment.len() + 1;
    }
}
