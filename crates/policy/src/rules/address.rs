//! Where a host name or a URL leads.

use std::net::IpAddr;

use crate::word;

/// A URL without its scheme, user, password and query.
pub fn host_and_path(url: &str) -> String {
    word::without_login(url).split('?').next().unwrap_or_default().to_owned()
}

/// Whether a host, with or without a port, or a URL, is this computer.
pub fn is_loopback(address: &str) -> bool {
    let authority = word::without_login(address).split(['/', '?']).next().unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None if authority == "::1" => Some(authority),
        None => authority.split(':').next(),
    };
    host.is_some_and(|host| {
        word::fits("localhost", host)
            || word::fits("*.localhost", host)
            || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
    })
}
