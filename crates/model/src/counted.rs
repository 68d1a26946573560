//! A number of things, in words.

use std::fmt::Display;

/// `1 file`, `2 branches`, `1,400 files`. `count` is a whole number of any type.
pub fn counted(count: impl Display, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let plural = if noun.ends_with("ch") || noun.ends_with("sh") { "es" } else { "s" };
    format!("{} {noun}{}", groups.join(","), if digits == "1" { "" } else { plural })
}
